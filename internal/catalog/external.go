package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/approachsim/approachsim/internal/config"
	"github.com/approachsim/approachsim/internal/suggest"
	"github.com/approachsim/approachsim/pkg/external"
)

// Programs are the command lines that --command gives, by name.
type Programs map[string]*program

type program struct {
	Command string
	isUsed  bool
}

// ParseCommands parses the NAME=CMD of each --command.
func ParseCommands(flags []string) (Programs, error) {
	programs := Programs{}
	for _, text := range flags {
		name, command, _ := strings.Cut(text, "=")
		switch name = strings.TrimSpace(name); {
		case name == "" || strings.TrimSpace(command) == "":
			return nil, fmt.Errorf("--command: expected NAME=CMD, such as 'mine=python3 mine.py', found %s", suggest.QuoteText(text))
		case programs[name] != nil:
			return nil, fmt.Errorf("--command: the name %s is given twice", suggest.QuoteText(name))
		}
		programs[name] = &program{Command: command}
	}
	return programs, nil
}

// useCommand marks name as used, and returns its command line or "".
func (programs Programs) useCommand(name string) string {
	p := programs[name]
	if p == nil {
		return ""
	}
	p.isUsed = true
	return p.Command
}

// CheckUsed refuses a program that no player names, since the results could be mistaken for that program's.
func (programs Programs) CheckUsed() error {
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		if !programs[name].isUsed {
			return fmt.Errorf("--command: no player is named %s; add --strategy or --opponent %s", suggest.QuoteText(name), formatExternalSpec(name))
		}
	}
	return nil
}

func formatExternalSpec(name string) string { return "'{type: external, name: " + name + "}'" }

var (
	programNameOption = config.Option[string]{Name: "name", Type: config.TextType, Required: true, Doc: "the NAME to which --command gives a program"}
	timeoutOption     = config.Option[duration]{Name: "timeout", Type: config.NewType("duration", &config.Schema{Type: config.ListNullableTypes("string", "number"), Pattern: `^[0-9.]`, ExclusiveMinimum: new(0.0)}, decodeDuration), Default: external.DefaultTimeout.String(), Doc: "the longest wait for an answer"}
)

func newExternalEntry(isOpponent bool) Entry[external.Player] {
	return Entry[external.Player]{
		Name:        "external",
		Summary:     "another program, which plays over JSON Lines",
		Needs:       "--command NAME=CMD, since a file can never name a program",
		Options:     config.OptionList{programNameOption, timeoutOption},
		checkPlayed: checkCommand,
		build: func(a *entryArgs) (p external.Player, err error) {
			if isOpponent { // every opponent is played, but not every strategy
				err = checkCommand(a)
			}
			name := programNameOption.GetValue(a)
			return external.Player{Name: name, Command: a.Files.Programs.useCommand(name), Timeout: time.Duration(timeoutOption.GetValue(a)), Opponent: isOpponent}, err
		},
	}
}

func checkCommand(a *entryArgs) error {
	if name := programNameOption.GetValue(a); a.Files.Programs[name] == nil {
		return a.Node.Errorf("the external player %s has no program, and a file cannot name one; add --command %s",
			suggest.QuoteText(name), suggest.QuoteText(name+"=CMD"))
	}
	return nil
}

type duration time.Duration

func (d duration) GetEncodedForm() any { return time.Duration(d).String() }

// decodeDuration reads a time with its unit, or else in seconds.
func decodeDuration(n config.Node) (duration, error) {
	d, err := time.ParseDuration(n.Text)
	if err != nil {
		d, err = time.ParseDuration(n.Text + "s")
	}
	if err != nil || d <= 0 {
		return 0, n.NewExpectedError("a time above 0, such as 500ms, 10s or 2m")
	}
	return duration(d), nil
}
