package catalog

import "github.com/approachsim/approachsim/internal/config"

// newScopedType returns an option type whose decoder depends on the scope or on earlier options.
func newScopedType[T any](name string, s *config.Schema, decode func(*entryArgs, config.Node) (T, error)) config.Type[T] {
	return config.Type[T]{Name: name, Schema: s, Decode: func(a config.ArgSource, n config.Node) (T, error) { return decode(a.(*entryArgs), n) }}
}

var (
	elementSchema  = config.ExcludeNull(config.NewRefSchema("number"))
	vectorSchema   = config.NewItemOrListSchema(config.NewRefSchema("number"), config.NewListSchema(elementSchema))
	tableSchema    = config.NewListSchema(config.ExcludeNull(config.NewRefSchema("table")))
	nameListSchema = config.NewListSchema(config.ExcludeNull(config.NewScalarSchema()))
	// weightsSchema is a list, a mapping by name, or one word or number.
	weightsSchema     = &config.Schema{Type: config.ListNullableTypes("array", "object", "string", "number", "boolean"), Items: elementSchema, MinItems: 1, PatternProperties: map[string]*config.Schema{".": elementSchema}}
	weightsListSchema = config.NewListSchema(config.ExcludeNull(weightsSchema))
)

var (
	numberType       = config.NewType("number", config.NewRefSchema("number"), config.Node.DecodeNumber)
	nameListType     = config.NewType("list of names", nameListSchema, config.Node.DecodeNames)
	payoffMatrixType = config.NewType("table", tableSchema, decodePayoffMatrix)
	// pathType leaves it to the entry to open the file and substitute its contents.
	pathType = config.NewType("path", config.NewScalarSchema(), config.Node.DecodeText)

	vectorType     = newScopedType("vector", vectorSchema, func(a *entryArgs, n config.Node) ([]float64, error) { return a.getCoordinateAxis().DecodeNumbers(n) })
	weightsType    = newScopedType("weights", weightsSchema, func(a *entryArgs, n config.Node) ([]float64, error) { return a.getCoordinateAxis().decodeWeights(n) })
	vectorListType = newScopedType("list of vectors", config.NewListSchema(config.ExcludeNull(vectorSchema)), func(a *entryArgs, n config.Node) ([][]float64, error) {
		return config.DecodeList(n, "vectors", a.getCoordinateAxis().DecodeNumbers)
	})
)
