package report

import (
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// screen builds text for a terminal. All that others wrote goes through paint, which makes it harmless.
type screen struct {
	Style
	out strings.Builder
}

var levelColors = map[Level]color.Attribute{Error: color.FgRed, Warning: color.FgYellow, Note: color.FgBlue}

func (s *screen) paint(raw string, attributes ...color.Attribute) string {
	safe := text.Line(raw)
	if !s.Color || len(attributes) == 0 || safe == "" {
		return safe
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(safe)
}

// line writes parts that are already painted.
func (s *screen) line(parts ...string) {
	s.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// sentence writes wrapped text after a painted lead that is indent columns wide.
func (s *screen) sentence(lead string, indent int, raw string, attributes ...color.Attribute) {
	s.hang(lead, indent, wrap(raw, s.Width-indent), attributes...)
}

// verbatim is sentence for code and runner output, which is never wrapped.
func (s *screen) verbatim(lead string, indent int, raw string, attributes ...color.Attribute) {
	s.hang(lead, indent, strings.Split(strings.ReplaceAll(text.Visible(raw), "\t", "    "), "\n"), attributes...)
}

func (s *screen) hang(lead string, indent int, lines []string, attributes ...color.Attribute) {
	for _, line := range lines {
		s.line(lead, s.paint(line, attributes...))
		lead = pad("", indent)
	}
}

// facts writes labels and texts in two columns.
func (s *screen) facts(indent int, facts []Fact) {
	width := 0
	for _, fact := range facts {
		width = max(width, len(fact.Label)+2)
	}
	for _, fact := range facts {
		s.verbatim(pad("", indent)+s.paint(pad(fact.Label, width), color.Faint), indent+width, fact.Text)
	}
}

// where gives a place as it is reached from the user's folder.
func (s *screen) where(place probe.Place) string { return whereFrom(s.Dir, place) }

// elsewhere says that the probed folder is not the user's.
func (s *screen) elsewhere() bool { return filepath.Clean(s.Dir) != "." }

func (s *screen) flush(w io.Writer) error {
	_, err := io.WriteString(w, s.out.String())
	return err
}

func pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(s)))
}

func wrap(raw string, width int) []string {
	const narrowest = 30
	var lines []string
	for paragraph := range strings.SplitSeq(text.Visible(raw), "\n") {
		line := ""
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if width >= narrowest && line != "" && utf8.RuneCountInString(line+strings.TrimSpace(word)) > width {
				lines, line = append(lines, strings.TrimRight(line, " ")), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}
