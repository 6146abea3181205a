package report

import (
	"fmt"
	"io"
	"strings"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commandNames    = map[Level]string{Error: "error", Warning: "warning", Note: "notice"}
)

// Annotation is a workflow command for GitHub Actions that is about no line.
func Annotation(level Level, message string) string {
	return annotation(level, "title=gutcheck", message)
}

func annotation(level Level, properties, message string) string {
	const mostCharacters = 4000
	return fmt.Sprintf("::%s %s::%s\n", commandNames[level], properties, messageEscapes.Replace(text.Clip(text.Block(message), mostCharacters)))
}

func writeGitHub(w io.Writer, doc Document, _ Style) error {
	var out strings.Builder
	for _, f := range doc.Findings {
		if f.settledAs(probe.InBaseline) {
			continue
		}
		properties := fmt.Sprintf("file=%s,line=%d", propertyEscapes.Replace(text.Block(doc.fromRoot(f.File))), max(1, f.Line))
		if f.Column > 0 && f.EndLine == f.Line { // GitHub takes columns only within one line
			properties += fmt.Sprintf(",endLine=%d,col=%d,endColumn=%d", f.EndLine, f.Column, f.EndColumn)
		}
		out.WriteString(annotation(f.level(), properties+",title="+propertyEscapes.Replace(doc.Command+": "+f.label()), f.prose(doc.Dir)))
	}
	for _, warning := range doc.Warnings {
		out.WriteString(Annotation(Warning, warning))
	}
	_, err := fmt.Fprintf(w, "%s%s: %s\n", out.String(), doc.Command, text.Line(doc.Summary))
	return err
}
