package scenario

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/approachsim/approachsim/internal/catalog"
	"github.com/approachsim/approachsim/internal/config"
)

var (
	profileSchema   = config.NewItemOrListSchema(config.NewRefSchema("learner"), config.NewListSchema(config.NewRefSchema("learner")))
	expressionsType = config.NewType("expressions", config.NewItemOrListSchema(config.NewScalarSchema(), config.NewOptionalListSchema(config.NewScalarSchema())), decodeExpectations)
	trimmedTextType = config.NewType("text", config.NewScalarSchema(), func(n config.Node) (string, error) {
		if n.Shape != config.Scalar {
			return "", n.NewExpectedError("text")
		}
		return strings.TrimSpace(n.Text), nil
	})
)

var (
	titleOption        = config.Option[string]{Name: "name", Type: trimmedTextType, Doc: "the title of the report"}
	descriptionOption  = config.Option[string]{Name: "description", Type: trimmedTextType, Doc: "a paragraph under the title"}
	updatesOption      = config.Option[string]{Name: "updates", Type: config.NewEnumType("simultaneous", "alternating"), Doc: "whether many players learn at once or in turn"}
	averagingOption    = config.Option[string]{Name: "averaging", Type: config.NewEnumType(slices.Sorted(maps.Keys(averagingByName))...), Doc: "how the rounds are weighed in many players' marginals"}
	roundsOption       = config.Option[int]{Name: "rounds", Type: config.NewIntegerType(1, catalog.MaxRounds), Doc: "the length of a run"}
	seedOption         = config.Option[uint64]{Name: "seed", Type: config.SeedType, Doc: "picks the random draws"}
	replicationsOption = config.Option[int]{Name: "replications", Type: config.NewIntegerType(1, maxRuns), Doc: "runs of each strategy, with fresh draws"}
	playOption         = config.Option[string]{Name: "play", Type: config.NewEnumType("sampled", "mixed"), Doc: "whether actions are drawn from the mixes"}
	expectOption       = config.Option[[]Expectation]{Name: "expect", Type: expressionsType, Doc: "what must hold at the last round"}
	expectAlwaysOption = config.Option[[]Expectation]{Name: "expect_always", Type: expressionsType, Doc: "what must hold at every checkpoint"}
	expectMeanOption   = config.Option[[]Expectation]{Name: "expect_mean", Type: expressionsType, Doc: "what must hold on the means over replications"}
)

// topOptions declares a scenario's keys, for both the loader and the schema.
var topOptions = config.OptionList{
	titleOption, descriptionOption,
	declareKey("game", config.NewRefSchema("game"), "the payoffs, or the data"),
	declareKey("target", config.NewRefSchema("target"), "the set or goal to approach"),
	declareKey("agent", config.NewRefSchema("strategy"), "the strategy that run plays"),
	declareKey("compare", config.NewItemOrListSchema(config.NewRefSchema("strategy"), config.NewListSchema(&config.Schema{AnyOf: []*config.Schema{config.NewRefSchema("strategy"), profileSchema}})), "the strategies that compare plays"),
	declareKey("opponent", config.NewRefSchema("opponent"), "who plays against the agent"),
	declareKey("strategies", profileSchema, "for many players: one learner for all, or one for each"),
	updatesOption, averagingOption, roundsOption, seedOption, replicationsOption, playOption,
	declareKey("checkpoints", buildCheckpointsSchema(), "the rounds to measure"),
	declareKey("plot_checkpoints", buildCheckpointsSchema(), "more rounds to measure, for plots and JSON alone"),
	declareKey("vary", &config.Schema{Type: config.ListNullableTypes("object"), PatternProperties: map[string]*config.Schema{".": config.NewListSchema(nil)}}, "a list of values for each key that compare sweeps"),
	declareKey("sweep", config.NewListSchema(&config.Schema{Type: []string{"object"}}), "the points of a sweep, as a saved result records them"),
	expectOption, expectAlwaysOption, expectMeanOption,
	declareKey("$schema", config.NewScalarSchema(), "the location of this schema, for editors; the loader ignores it"),
}

var topKeys = topOptions.ListKeys()

// declareKey declares a key whose decoding depends on the command or on other keys.
func declareKey(name string, s *config.Schema, doc string) config.AnyOption {
	return config.Option[config.Node]{Name: name, Type: config.NewNodeType(name, s), Doc: doc}
}

func buildCheckpointsSchema() *config.Schema {
	spacing := config.NewObjectSchema(map[string]*config.Schema{"every": config.NewIntegerSchema(1), "per_decade": config.NewIntegerSchema(1)})
	spacing.AllOf = []*config.Schema{config.RequireAnyKey("every", "per_decade"), config.ExcludeKeyPairs([]string{"every"}, []string{"per_decade"})}
	return &config.Schema{AnyOf: []*config.Schema{config.NewOptionalListSchema(config.NewIntegerSchema(1)), spacing}}
}

// WriteSchema writes a JSON Schema (draft 7) of a scenario, made from the registry.
// It checks keys and the shapes of values. Only Load knows whether sizes agree.
func WriteSchema(w io.Writer) error {
	root := topOptions.BuildSchema()
	root.Draft, root.Title, root.Required = "http://json-schema.org/draft-07/schema#", "approachsim scenario", []string{"game"}
	root.Definitions = catalog.BuildDefinitions()
	root.AllOf = []*config.Schema{config.ExcludeKeyPairs(twoPlayerKeys, groupKeys)}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(root)
}
