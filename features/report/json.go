package report

import (
	"encoding/json"
	"io"

	"gutcheck/probe"
)

type listJSON struct {
	Schema   int           `json:"schema"`
	Dir      string        `json:"dir"`
	Summary  string        `json:"summary"`
	Findings []findingJSON `json:"findings"`
	Warnings []string      `json:"warnings,omitempty"`
}

type findingJSON struct {
	ID string `json:"id,omitempty"`
	probe.Place
	Rule    string `json:"rule"`
	Name    string `json:"name,omitempty"`
	Message string `json:"message"`
	Advice  string `json:"advice,omitempty"`
}

func writeJSON(w io.Writer, doc Document, _ Style) error {
	if doc.run != nil {
		return Encode(w, doc.run)
	}
	list := listJSON{Schema: probe.Schema, Dir: doc.Dir, Summary: doc.Summary, Findings: []findingJSON{}, Warnings: doc.Warnings}
	for _, f := range doc.Findings {
		list.Findings = append(list.Findings, findingJSON{f.ID, f.Place, f.Rule.ID, f.Subject, f.Message, f.Advice})
	}
	return Encode(w, list)
}

// Encode writes JSON as every command prints it.
func Encode(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
