package render

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"

	"github.com/approachsim/approachsim/internal/expect"
	"github.com/approachsim/approachsim/internal/textio"
)

type junitCounts struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes JUnit XML with a test case for each verdict: its class is the
// strategy, and its name the expectation. Times are 0 unless play was timed, so the output is
// deterministic; some parsers fail or show NaN where the attribute is absent.
func WriteJUnit(w io.Writer, verdicts expect.Verdicts) error {
	suite := junitSuite{Name: "approachsim", Tests: len(verdicts)}
	seconds := 0.0
	for _, v := range verdicts {
		seconds += v.Seconds
		suite.Name = cmp.Or(textio.EscapeControls(v.Scenario), suite.Name)
		c := junitCase{Class: textio.EscapeControls(v.Strategy), Name: string(v.Scope) + ": " + textio.EscapeControls(v.TrimText()), Time: formatSeconds(v.Seconds)}
		if v.FailureCount > 0 {
			suite.Failures++
			c.Failure = &junitMessage{v.FormatOutcome() + ": " + v.Failures[0].String(), v.String()}
		} else if v.SkipReason != "" {
			suite.Skipped++
			c.Skipped = &junitMessage{Message: v.SkipReason}
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Time = formatSeconds(seconds)
	text, err := xml.MarshalIndent(junitFile{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

// formatSeconds writes a decimal with no exponent, to the millisecond.
func formatSeconds(seconds float64) string { return strconv.FormatFloat(seconds, 'f', 3, 64) }
