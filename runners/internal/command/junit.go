package command

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"gutcheck/internal/trial"
)

// suite is a testsuites or testsuite element.
type suite struct {
	Name   string     `xml:"name,attr"`
	File   string     `xml:"file,attr"`
	Suites []suite    `xml:"testsuite"`
	Cases  []testCase `xml:"testcase"`
}

type testCase struct {
	Name     string    `xml:"name,attr"`
	Class    string    `xml:"classname,attr"`
	File     string    `xml:"file,attr"`
	Seconds  string    `xml:"time,attr"`
	Failures []problem `xml:"failure"`
	Errors   []problem `xml:"error"`
	Skipped  *problem  `xml:"skipped"`
	// suites are the names of the testsuite elements around it, outermost first.
	suites []string
}

type problem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// notXML matches the colour codes and other control characters that runners copy from a test's output.
var notXML = regexp.MustCompile(`(?i)(\x1b|&#x1b;|&#27;)\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*([0-8bcef]|1[0-9a-f]);|&#0*([0-8]|1[124-9]|2\d|3[01]);`)

// readReport returns the cases of a JUnit XML file. One that is cut short has none.
func readReport(file string) []testCase {
	content, _ := os.ReadFile(file)
	return parseReport(content)
}

func parseReport(content []byte) []testCase {
	content = notXML.ReplaceAll(bytes.TrimPrefix(content, []byte("\uFEFF")), nil)
	if head, _, _ := bytes.Cut(bytes.ToLower(content[:min(100, len(content))]), []byte("?>")); !bytes.Contains(head, []byte("encoding")) || bytes.Contains(head, []byte("utf-8")) {
		content = bytes.ToValidUTF8(content, []byte("\uFFFD"))
	}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.Strict = false
	decoder.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	var root struct {
		XMLName xml.Name
		suite
	}
	if decoder.Decode(&root) != nil || !strings.HasPrefix(root.XMLName.Local, "testsuite") {
		return nil
	}
	if root.XMLName.Local == "testsuites" {
		root.Name = ""
	}
	return root.flatten(nil, "")
}

func (s suite) flatten(outer []string, file string) []testCase {
	if file = cmp.Or(s.File, file); s.Name != "" {
		outer = append(slices.Clip(outer), s.Name)
	}
	var cases []testCase
	for _, c := range s.Cases {
		c.File, c.suites = cmp.Or(c.File, file), outer
		cases = append(cases, c)
	}
	for _, inner := range s.Suites {
		cases = append(cases, inner.flatten(outer, file)...)
	}
	return cases
}

var (
	// timedOut and cancelled match the start of a failure's type or text. Further on, an assertion may quote anything.
	timedOut = regexp.MustCompile(`(?i)^((\w*Error|Failed|panic|thrown): "?)*(testTimeoutFailure|Exceeded timeout of \d|Timeout of \d+ms exceeded|` +
		`(test|hook) timed out (in|after) \d|test timeout( exceeded|$)|Timeout \(?>|execution (timed out after|exceeded timeout of) \d|` +
		`(\w+\.)+\w*Timed?OutException(:|$))`)
	asserted     = regexp.MustCompile(`(?i)assert|expect\(|ComparisonFailure|snapshot|DID NOT RAISE`)
	isComparison = regexp.MustCompile(`\bERR_ASSERTION\b| ==> expected: <`)
	exception    = regexp.MustCompile(`\b\w+(Error|Exception)\b|\bpanic(:|ked)`)
	// cancelled is for a test that a runner gave up on, which says nothing of the mutant.
	cancelled = regexp.MustCompile(`^(cancelledByParent|test ?[aA]bort(ed)?$|(=== |--- )?FAIL: .* \(unknown\)$)`)
)

// longestTest bounds a believable duration. Time limits are made from them, and a clock that was set can give any.
const longestTest = 24 * time.Hour

// outcome reads the kind of a failure from its text, since most runners file every exception under failure.
func (c testCase) outcome() trial.Outcome {
	seconds, _ := strconv.ParseFloat(strings.ReplaceAll(c.Seconds, ",", ""), 64)
	outcome := trial.Outcome{Status: trial.Passed}
	if seconds > 0 && seconds < longestTest.Seconds() {
		outcome.Duration = time.Duration(seconds * float64(time.Second))
	}
	problems := slices.Concat(c.Failures, c.Errors)
	if c.Skipped != nil {
		outcome.Status, outcome.Message = trial.Skipped, cmp.Or(c.Skipped.Message, strings.TrimSpace(c.Skipped.Text))
	}
	if c.Skipped != nil || len(problems) == 0 {
		return outcome
	}
	first := problems[0]
	outcome.Message = strings.TrimSpace(first.Text)
	if !strings.Contains(outcome.Message, first.Message) {
		outcome.Message = strings.TrimSpace(first.Message + "\n" + outcome.Message)
	}
	headline, _, _ := strings.Cut(outcome.Message, "\n")
	switch {
	case timedOut.MatchString(first.Type) || timedOut.MatchString(headline) && !isComparison.MatchString(outcome.Message):
		outcome.Status = trial.TimedOut
	case cancelled.MatchString(first.Type) || cancelled.MatchString(headline):
		outcome.Status = trial.Unfinished
	case asserted.MatchString(first.Type + " " + headline):
		outcome.Status = trial.Failed
	case len(c.Failures) == 0 || exception.MatchString(outcome.Message) && !strings.Contains(strings.ToLower(outcome.Message), "assertion"):
		outcome.Status = trial.Crashed
	default:
		outcome.Status = trial.Failed
	}
	return outcome
}
