package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gutcheck/internal/text"
)

// Cards words findings for a coding agent: for each the place, the evidence, the test to write and the command that
// shows it is fixed. With a limit above 0 the text has at most that many bytes, and says how many cards it left out.
func Cards(findings []Finding, limit int) string {
	return (&screen{}).cards(findings, limit)
}

func (s *screen) cards(findings []Finding, limit int) string {
	var cards []string
	for _, f := range findings {
		cards = append(cards, s.card(f))
	}
	return strings.TrimSpace(fit(cards, limit, func(left int) string {
		return fmt.Sprintf("… and %s. Add --format agent to a gutcheck run to see them all.", text.Count(left, "more finding"))
	}))
}

func (s *screen) card(f Finding) string {
	card := &screen{Style: Style{Dir: s.Dir}}
	card.line(card.paint(strings.ToUpper(f.label())+" "+s.where(f.Place)), " ", card.paint(f.Subject))
	rows := slices.Concat([]Fact{{"evidence", f.Message}}, f.evidence(s.Dir), []Fact{{"do", f.Advice}, {"write", f.Code}, {"check", f.Verify}})
	for _, row := range facts(rows...) {
		card.verbatim("  "+row.Label+": ", bodyIndent, row.Text)
	}
	card.line()
	return card.out.String()
}

// fit joins as many leading parts as there is room for in limit bytes, with a last word on those left out.
func fit(parts []string, limit int, leftOut func(count int) string) string {
	if whole := strings.Join(parts, ""); limit <= 0 || len(whole) <= limit {
		return whole
	}
	var kept strings.Builder
	room := max(0, limit-len(leftOut(len(parts))))
	for len(parts[0]) <= room-kept.Len() {
		kept.WriteString(parts[0])
		parts = parts[1:]
	}
	if kept.Len() == 0 && room > 1 {
		kept.WriteString(strings.ToValidUTF8(parts[0][:room-1], "") + "\n")
		if parts = parts[1:]; len(parts) == 0 {
			return kept.String()
		}
	}
	return kept.String() + leftOut(len(parts))
}

func writeAgent(w io.Writer, doc Document, style Style) error {
	s := &screen{Style: Style{Dir: style.Dir}}
	s.line(s.paint(doc.Command + ": " + doc.Summary))
	s.warnings(doc.Warnings)
	if open := stillOpen(doc.Findings); len(open) > 0 {
		s.line()
		s.line(s.cards(open, 0))
	}
	return s.flush(w)
}
