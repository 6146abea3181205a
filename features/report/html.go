package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/text"
	"gutcheck/probe"
)

var (
	//go:embed page/report.html
	pageTemplate string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

// page is what the template shows. The page is whole without its script, which adds only filters and buttons.
type page struct {
	Document
	Outcome outcome
	// Sentences are the summary, of which the first is the headline.
	Sentences []string
	About     []Fact
	HasTests  bool
	// Bar has a part for each colour of the functions' cards. Verdicts and Extras are the filters.
	Bar, Verdicts, Extras []filter
	// Problems are the changed tests, and the other findings that are not about one function.
	Problems, Functions []card

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type filter struct {
	Tag, Tone string
	Count     int
}

// card is one test, function or other finding, with all that is known of it.
type card struct {
	Finding
	// Label is its badge, Tone its colour, and Tags the filters that show it.
	Label, Tone string
	Tags        []string
	// Gaps are further badges, for what the verdict leaves unsaid of an edit.
	Gaps       []string
	Open       bool
	Source     []sourceLine
	Evidence   probe.Evidence
	Mutants    []probe.LineMutant
	Advisories []Finding
}

const (
	missedMutantsTag = "with missed mutants"
	unpinnedTag      = "unpinned"
	unrunTag         = "with unrun lines"
)

var (
	levelTones  = map[Level]string{Error: "bad", Warning: "warn", Note: "info"}
	statusTones = map[string]string{
		"proven": "good", "hollow": "bad", "one-sided": "warn", "untested": "plain", "unverifiable": "info",
		"caught": "good", "killed": "good", "survived": "bad", "uncovered": "bad", "inconclusive": "warn",
		"pins": "good", "catches": "good", unpinnedTag: "warn", unrunTag: "warn", missedMutantsTag: "bad",
	}
)

func tone(status string) string { return cmp.Or(statusTones[status], "plain") }

func writeHTML(w io.Writer, doc Document, _ Style) error {
	// A browser hashes the script after it has made every line end a line feed.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Document: doc, Outcome: doc.outcome(), Sentences: []string{doc.Summary},
		Style: template.CSS(pageStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if doc.run != nil {
		p.addRun(*doc.run)
	}
	if p.addProblems(); doc.run != nil {
		p.addSoundTests(doc.run.Tests)
	}
	p.About = facts(append(p.About, Fact{"version", buildinfo.Version()})...)
	parsed, err := template.New("report").Funcs(template.FuncMap{
		"visible": text.Visible, "flat": text.Flat, "where": where, "valueName": valueName, "tone": tone, "join": strings.Join,
		"levelTone": func(f Finding) string { return levelTones[f.level()] },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, p)
}

func (p *page) addRun(r probe.Report) {
	p.Sentences, p.HasTests = summarySentences(r), len(r.Tests) > 0
	p.About = []Fact{{"since", r.Since}, {"base", r.Base[:min(len(r.Base), 7)]}, {"runners", strings.Join(r.Runners, ", ")}}
	if r.Dir != "." {
		p.About = slices.Insert(p.About, 0, Fact{"folder", r.Dir})
	}
	for _, change := range worstChangesFirst(r.Changes) {
		c := p.functionCard(change)
		p.Functions, p.Verdicts = append(p.Functions, c), counted(p.Verdicts, c.Label, tone(c.Label))
		p.Bar = counted(p.Bar, c.Tone, c.Tone)
		for _, tag := range c.Tags[1:] {
			p.Extras = counted(p.Extras, tag, tone(tag))
		}
	}
	slices.SortStableFunc(p.Functions, func(a, b card) int { return a.rank() - b.rank() })
}

// rank puts first the cards that fail a run.
func (c card) rank() int {
	if !excused(c.Finding.Finding) && c.Label == string(probe.Hollow) || slices.Contains(c.Tags, missedMutantsTag) {
		return 0
	}
	if c.Tone == "good" {
		return 2
	}
	return 1
}

func (p *page) functionCard(change probe.Change) card {
	evidence, status := change.Evidence, string(change.Status)
	c := card{
		Finding: Finding{Finding: change.Finding, Place: change.Place, Subject: nameOf(change), Message: evidence.Detail, Advice: evidence.Advice},
		Label:   status, Tone: tone(status), Tags: []string{status}, Evidence: evidence, Advisories: editFindings(*p.run, change),
	}
	if change.Status != probe.Proven {
		c.Finding = changeFinding(change)
	}
	c.Facts = append(c.evidence(""), facts(oldBodyFact("", change))...)
	if showsUnpinned(change) {
		c.Tags, c.Gaps = append(c.Tags, unpinnedTag), append(c.Gaps, UnpinnedChange.Label)
	}
	if len(change.UnrunLines) > 0 {
		c.Tags, c.Gaps = append(c.Tags, unrunTag), append(c.Gaps, UnrunLines.Label)
	}
	if len(c.Gaps) > 0 && change.Status == probe.Proven {
		c.Tone = levelTones[Warning]
	}
	for _, mutant := range p.run.Mutants {
		if mutant.Status == probe.MutantInvalid || !holds(change, mutant) {
			continue
		}
		if mutant.Status != probe.MutantKilled && !excused(mutant.Finding) && !slices.Contains(c.Tags, missedMutantsTag) {
			c.Tags = append(c.Tags, missedMutantsTag)
		}
		c.Mutants = append(c.Mutants, mutant)
	}
	c.Open = !excused(change.Finding) && change.Status != probe.Proven && len(evidence.Values) > 0 || len(c.Tags) > 1 || len(c.Advisories) > 0
	c.Source = p.excerpt(change.Place, change.EndLine, evidence.Values, c.Mutants)
	for i, line := range c.Source {
		c.Source[i].Unrun = slices.Contains(change.UnrunLines, line.Number)
	}
	return c
}

func holds(change probe.Change, mutant probe.LineMutant) bool {
	return mutant.File == change.File && change.Line <= mutant.Line && mutant.Line <= change.EndLine &&
		(mutant.Function == change.Function || mutant.Function == change.Qualified)
}

func (p *page) addProblems() {
	onCards := map[string]bool{}
	for _, c := range p.Functions {
		onCards[c.ID] = true
		for _, mutant := range c.Mutants {
			onCards[mutant.ID] = true
		}
	}
	for _, f := range p.Findings {
		if onCards[f.ID] {
			continue
		}
		c := card{Finding: f, Label: strings.ReplaceAll(f.Rule.ID, "-", " "), Tone: levelTones[f.level()], Open: !excused(f.Finding)}
		c.Tags, c.Facts = []string{c.Label}, f.evidence("")
		if f.Rule == HollowTest && p.run != nil {
			test := p.run.Hollow[slices.IndexFunc(p.run.Hollow, func(t probe.HollowTest) bool { return t.Finding == f.Finding && t.Place == f.Place })]
			c.Evidence, c.EndLine = receiptOf(*p.run, test), test.EndLine
		}
		if row, has := p.rowOf(f); has {
			c.Evidence, c.EndLine, c.Open = row.Evidence, row.EndLine, false
		}
		if f.Rule != FailingTest {
			c.Source = p.excerpt(f.Place, c.EndLine, nil, nil)
		}
		p.Problems, p.Extras = append(p.Problems, c), counted(p.Extras, c.Label, c.Tone)
	}
}

// rowOf returns the row behind a finding that is in no other list.
func (p *page) rowOf(f Finding) (probe.ChangedTest, bool) {
	if p.run == nil || f.Rule == HollowTest || f.Rule == FailingTest {
		return probe.ChangedTest{}, false
	}
	i := slices.IndexFunc(p.run.Tests, func(test probe.ChangedTest) bool { return test.ID == f.ID })
	if i < 0 {
		return probe.ChangedTest{}, false
	}
	return p.run.Tests[i], true
}

// addSoundTests gives a closed card to each changed test that is no finding.
func (p *page) addSoundTests(tests []probe.ChangedTest) {
	for _, test := range worstTestsFirst(tests) {
		if test.Status != probe.TestPins && test.Status != probe.TestCatches {
			continue
		}
		status := string(test.Status)
		p.Problems, p.Extras = append(p.Problems, card{
			Finding: Finding{Finding: test.Finding, Place: test.Place, Subject: test.Name, Message: test.Evidence.Detail},
			Label:   status, Tone: tone(status), Tags: []string{status}, Evidence: test.Evidence, Source: p.excerpt(test.Place, test.EndLine, nil, nil),
		}), counted(p.Extras, status, tone(status))
	}
}

func counted(filters []filter, tag, tone string) []filter {
	i := slices.IndexFunc(filters, func(f filter) bool { return f.Tag == tag })
	if i < 0 {
		return append(filters, filter{tag, tone, 1})
	}
	filters[i].Count++
	return filters
}
