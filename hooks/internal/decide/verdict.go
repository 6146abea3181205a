package decide

import (
	"cmp"
	"fmt"
	"strings"

	"gutcheck/features/report"
	"gutcheck/internal/text"
)

// Outcome answers whether a task is done.
type Outcome string

// The outcomes.
const (
	Done    Outcome = "done"
	Held    Outcome = "held"
	Unknown Outcome = "unknown"
)

// Verdict is the gate's answer, and the JSON of gate check. Fields are only ever added within one Schema.
type Verdict struct {
	Schema  int     `json:"schema"`
	Outcome Outcome `json:"outcome"`
	Base    string  `json:"base"`
	Strict  bool    `json:"strict"`
	// RequireReport is set when the verdict rests on a stored report, and can change while no file does.
	RequireReport bool `json:"requireReport"`
	// Unfinished is set when time ran out. The next check carries on from there.
	Unfinished bool `json:"unfinished,omitempty"`
	// Summary says in one line what was proven and what was not. It is empty if there was nothing to probe.
	Summary string `json:"summary"`
	// Unchecked lists the changed source files that gutcheck does not read.
	Unchecked []string `json:"unchecked,omitempty"`
	// Open is what holds the task, and Notes what a person should know although it does not.
	Open  []Concern `json:"open"`
	Notes []string  `json:"notes"`
}

// Concern is one thing that holds a task.
type Concern struct {
	Rule string `json:"rule"`
	// ID is the finding's, where the probe made it.
	ID   string `json:"id,omitempty"`
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	// Title is one line for a person, and Card is for the agent.
	Title string `json:"title"`
	Card  string `json:"card"`
}

const (
	schema       = 1
	longestCard  = 2500
	longestTitle = 400
)

// Key is the same for the same concern at a later check.
func (c Concern) Key() string { return c.Rule + " " + cmp.Or(c.ID, c.File) }

func (v *Verdict) hold(findings ...report.Finding) {
	for _, f := range findings {
		v.Outcome = Held
		v.Open = append(v.Open, Concern{f.Rule.ID, f.ID, f.File, f.Line, title(f), report.Cards([]report.Finding{f}, longestCard)})
	}
}

// flag is for what holds only a strict task.
func (v *Verdict) flag(findings ...report.Finding) {
	if v.Strict {
		v.hold(findings...)
		return
	}
	for _, f := range findings {
		v.Notes = append(v.Notes, title(f)+" "+text.Line(f.Advice))
	}
}

func (v *Verdict) note(format string, args ...any) {
	v.Notes = append(v.Notes, text.Line(fmt.Sprintf(format, args...)))
}

func title(f report.Finding) string {
	place := f.File
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	heading := strings.TrimSpace(fmt.Sprint(cmp.Or(f.Rule.Label, f.Rule.ID), " ", place, " ", f.Subject))
	return text.Line(text.Clip(heading+": "+f.Message, longestTitle))
}

// Headline is the verdict in one line.
func (v Verdict) Headline() string {
	word := map[Outcome]string{Done: "done.", Held: "not done.", Unknown: "could not tell whether the task is done."}[v.Outcome]
	if v.Outcome == Done && v.Summary == "" {
		word += " No source or test changed, so nothing was probed."
	}
	return strings.TrimSpace("gutcheck: " + word + " " + v.Summary)
}

// Titles gives a line for each concern.
func (v Verdict) Titles() []string {
	var titles []string
	for _, concern := range v.Open {
		titles = append(titles, concern.Title)
	}
	return titles
}

// Brief words the verdict for a person.
func (v Verdict) Brief() string {
	return v.Headline() + Bullets(v.Titles()) + Bullets(v.Notes)
}

// Cards words the verdict for an agent. With a limit above 0, it leaves out what would pass that many bytes.
func (v Verdict) Cards(limit int) string {
	parts := []string{v.Headline()}
	for _, concern := range v.Open {
		parts = append(parts, "\n\n"+concern.Card)
	}
	for i, note := range v.Notes {
		if i == 0 && len(v.Open) > 0 {
			note = "\n\nnote: " + note
		} else {
			note = "\nnote: " + note
		}
		parts = append(parts, note)
	}
	var out strings.Builder
	for i, part := range parts {
		if limit > 0 && out.Len()+len(part) > limit {
			return fmt.Sprintf("%s\n\n… and %d more.", out.String(), len(parts)-i)
		}
		out.WriteString(part)
	}
	return out.String()
}

// Bullets lists the first few lines, each after a line break.
func Bullets(lines []string) string {
	const most = 8
	var out strings.Builder
	for _, line := range lines[:min(len(lines), most)] {
		out.WriteString("\n- " + line)
	}
	if len(lines) > most {
		fmt.Fprintf(&out, "\n- … and %d more", len(lines)-most)
	}
	return out.String()
}

// Some lists the first few names on one line.
func Some(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
