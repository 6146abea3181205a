package report

import (
	"io"
	"strings"
)

// object is a JSON object in someone else's format, which gutcheck only writes.
type object = map[string]any

func writeGitLab(w io.Writer, doc Document, _ Style) error {
	issues := []object{}
	for i, fingerprint := range doc.fingerprints() {
		f := doc.Findings[i]
		issues = append(issues, object{
			"description": strings.Join(strings.Fields(f.prose(doc.Dir)), " "),
			"check_name":  "gutcheck/" + f.Rule.ID,
			"fingerprint": fingerprint,
			"severity":    map[Level]string{Error: "major", Warning: "minor", Note: "info"}[f.level()],
			"location":    object{"path": doc.fromRoot(f.File), "lines": object{"begin": max(1, f.Line)}},
		})
	}
	return Encode(w, issues)
}
