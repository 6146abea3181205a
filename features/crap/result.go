package crap

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"gutcheck/internal/text"
)

// Result is the scores.
type Result struct {
	Threshold     float64 `json:"threshold"`
	CoverageFloor float64 `json:"coverageFloor"`
	// Coverage is the total, from 0 to 1, or nil if the exports give none.
	Coverage *float64 `json:"coverage"`
	// Functions are ordered worst first.
	Functions []Score  `json:"functions"`
	Warnings  []string `json:"warnings"`
}

// Score is one function's.
type Score struct {
	File        string  `json:"file"`
	Line        int     `json:"line"`
	Fn          string  `json:"fn"`
	Complexity  int     `json:"complexity"`
	Coverage    float64 `json:"coverage"`
	Crap        float64 `json:"crap"`
	NeverLoaded bool    `json:"neverLoaded"`
	// Advice is set when Crap is over the threshold.
	Advice Advice `json:"advice,omitempty"`
}

// Advice says what would bring a score under the threshold.
type Advice string

// The advice.
const (
	Test  Advice = "test"
	Split Advice = "split" // even full coverage would not do
)

// Passed reports whether no function is over the threshold and the coverage reaches the floor.
func (r Result) Passed() bool { return r.over() == 0 && !r.underFloor() }

func (r Result) over() int {
	return len(slices.DeleteFunc(slices.Clone(r.Functions), func(score Score) bool { return score.Advice == "" }))
}

// noise is more than the error of floating point, and less than any difference that counts.
const noise = 1e-9

func (r Result) underFloor() bool {
	return r.Coverage != nil && *r.Coverage*100+noise < r.CoverageFloor
}

// MarshalJSON adds the format's version and the outcome.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	return json.Marshal(struct {
		Schema int  `json:"schema"`
		Passed bool `json:"passed"`
		fields
	}{1, r.Passed(), fields(r)})
}

// Text is the table, worst first: every function over the threshold, or at least the ten worst.
func (r Result) Text() string {
	const fewest = 10
	var out strings.Builder
	if rows := r.Functions[:min(len(r.Functions), max(fewest, r.over()))]; len(rows) > 0 {
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "  CRAP\tcomplexity\tcoverage\tto do\tfunction")
		for _, score := range rows {
			// Scores round up and coverage down, so that a figure never seems to pass where it fails.
			fmt.Fprintf(table, "%6.1f\t%10d\t%7.0f%%\t%s\t%s\n", math.Ceil(score.Crap*10-noise)/10, score.Complexity,
				math.Floor(score.Coverage*100+noise), score.Advice, score.label())
		}
		_ = table.Flush() // a strings.Builder cannot fail
		if more := len(r.Functions) - len(rows); more > 0 {
			fmt.Fprintf(&out, "and %d more within the threshold\n", more)
		}
		out.WriteString("\n")
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "warning: %s\n", text.Block(warning))
	}
	return out.String() + r.summary()
}

func (s Score) label() string {
	label := text.Line(fmt.Sprintf("%s  %s:%d", s.Fn, s.File, s.Line))
	if s.NeverLoaded {
		label += "  (never loaded)"
	}
	return label
}

func (r Result) summary() string {
	summary := fmt.Sprintf("%d of %s over the CRAP threshold of %v.", r.over(), text.Count(len(r.Functions), "function"), r.Threshold)
	if len(r.Functions) == 0 {
		summary = "No function changed."
	}
	if r.Coverage != nil {
		summary += fmt.Sprintf(" Total coverage is %.1f%%", math.Floor(*r.Coverage*1000+noise)/10)
		if r.underFloor() {
			summary += fmt.Sprintf(", under the floor of %v%%", r.CoverageFloor)
		}
		summary += "."
	}
	for _, legend := range []struct {
		advice  Advice
		meaning string
	}{{Test, "more tests can bring the score down."}, {Split, "too complex to pass even with full coverage."}} {
		if slices.ContainsFunc(r.Functions, func(score Score) bool { return score.Advice == legend.advice }) {
			summary += fmt.Sprintf("\n%s: %s", legend.advice, legend.meaning)
		}
	}
	return summary + "\n"
}
