package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/fatih/color"

	"gutcheck/internal/proc"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

const (
	bodyIndent = 4
	// screenful is the number of findings after which the summary has scrolled away, and is repeated.
	screenful = 8
)

var outcomeMarks = map[outcome]struct {
	mark  string
	color color.Attribute
}{
	failed: {"✗", color.FgRed}, mixed: {"!", color.FgYellow}, passed: {"✓", color.FgGreen}, neutral: {"○", color.Faint},
}

func writeTerminal(w io.Writer, doc Document, style Style) error {
	s := &screen{Style: style}
	s.headline(doc.outcome(), doc.Summary)
	shown := slices.DeleteFunc(slices.Clone(doc.Findings), func(f Finding) bool { return f.settledAs(probe.InBaseline) })
	for i, f := range shown {
		// Uncovered mutants come in numbers, and take one line each with the edit in their heading.
		if f.Rule == UncoveredMutant && len(f.Facts) == 1 {
			shown[i].Subject, shown[i].Facts = f.Subject+": "+f.Facts[0].Text, nil
		}
	}
	entries := 0
	for rest := underFunctions(shown); len(rest) > 0; {
		alike := 1
		for alike < len(rest) && sameWords(rest[0], rest[alike]) {
			alike++
		}
		listed := foldNotProbed(rest[:alike])
		s.findings(listed)
		rest, entries = rest[alike:], entries+len(listed)
	}
	s.footer(doc, shown)
	if entries > screenful {
		s.line()
		s.headline(doc.outcome(), doc.Summary)
	}
	return s.flush(w)
}

// underFunctions moves unrun lines into their function's first finding, where it has another.
func underFunctions(findings []Finding) []Finding {
	var kept []Finding
	for _, f := range findings {
		if i := slices.IndexFunc(kept, func(first Finding) bool { return f.Rule == UnrunLines && first.ID == f.ID }); i >= 0 {
			kept[i].Message += " " + f.Message
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

// foldNotProbed gives one finding for many functions or tests that a limit cut off, whose names would bury the verdicts.
func foldNotProbed(alike []Finding) []Finding {
	noun := map[Rule]string{NotProbed: "function", NotProbedTest: "test"}[alike[0].Rule]
	if noun == "" || len(alike) <= mostListed {
		return alike
	}
	files := map[string]bool{}
	for _, f := range alike {
		files[f.File] = true
	}
	count := text.Count(len(alike), noun) + " in " + text.Count(len(files), "file")
	return []Finding{{Rule: alike[0].Rule, Subject: count, Message: alike[0].Message, Advice: alike[0].Advice}}
}

func (s *screen) headline(how outcome, summary string) {
	look := outcomeMarks[how]
	s.sentence(s.paint(look.mark, look.color, color.Bold)+" ", 2, text.Flat(summary), color.Bold)
}

func sameWords(a, b Finding) bool {
	return a.Rule == b.Rule && a.Message == b.Message && a.Advice == b.Advice && a.Code == b.Code && slices.Equal(a.evidence(""), b.evidence(""))
}

// findings writes a heading for each of some findings, and once the words that they share.
func (s *screen) findings(alike []Finding) {
	s.line()
	width := 0
	for _, f := range alike {
		width = max(width, len([]rune(s.where(f.Place))))
	}
	for _, f := range alike {
		s.heading(f.label(), levelColors[f.level()], pad(s.where(f.Place), width), f.Subject, f.ID)
	}
	f := alike[0]
	s.sentence(pad("", bodyIndent), bodyIndent, f.Message)
	s.facts(bodyIndent, f.evidence(s.Dir))
	if f.Rule != IdleTest && f.Rule != SkippedTest { // they are often as they should be
		s.advice(f.Advice, f.Code)
	}
}

func (s *screen) heading(label string, hue color.Attribute, place, subject, id string) {
	parts := []string{"  ", s.paint(label, hue, color.Bold)}
	if place != "" {
		parts = append(parts, "  ", s.paint(place, color.FgCyan))
	}
	if subject != "" {
		parts = append(parts, "  ", s.paint(subject, color.Bold))
	}
	if id != "" {
		parts = append(parts, "  ", s.paint("["+id+"]", color.Faint))
	}
	s.line(parts...)
}

func (s *screen) advice(advice, code string) {
	if advice != "" {
		s.sentence(pad("", bodyIndent)+s.paint("→ ", color.FgGreen), bodyIndent+2, advice)
	}
	if code != "" {
		s.verbatim(pad("", bodyIndent+2), bodyIndent+2, code, color.FgGreen)
	}
}

func (s *screen) footer(doc Document, shown []Finding) {
	var hints []Fact
	if backlog := len(doc.Findings) - len(shown); backlog > 0 {
		hints = append(hints, Fact{"baseline", fmt.Sprintf("%s not shown", text.Count(backlog, "known finding"))})
	}
	if ignored := doc.ignored(); ignored > 0 {
		hints = append(hints, Fact{"ignored", fmt.Sprintf("%s not shown", text.Count(ignored, "finding"))})
	}
	if doc.run != nil && len(shown) > 0 {
		words := []string{"gutcheck", "--explain", s.where(shown[0].Place)}
		if s.elsewhere() {
			words = slices.Insert(words, 1, s.Dir)
		}
		if doc.run.Base != "" {
			words = append(words, "--since", shortSince(*doc.run))
		}
		if shown[0].Column > 0 {
			words = append(words, "--lines")
		}
		hints = append(hints, Fact{"receipt", proc.Quote(words...)})
	}
	if len(hints)+len(doc.Warnings) > 0 {
		s.line()
	}
	s.warnings(doc.Warnings)
	s.facts(2, hints)
}

func (s *screen) warnings(warnings []string) {
	const label = "  warning  "
	for _, warning := range warnings {
		s.sentence(s.paint(label, color.FgYellow), len(label), warning)
	}
}

// ignored counts the findings that people have decided not to see.
func (d Document) ignored() int {
	if d.run == nil {
		return 0
	}
	return len(allFindings(*d.run)) - len(d.Findings)
}
