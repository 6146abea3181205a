package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/fatih/color"

	"gutcheck/internal/text"
	"gutcheck/probe"
)

// PatchSurvived says that no test minds a patch. A patch that does not load or compile is neither killed nor a survivor.
func PatchSurvived(r probe.PatchResult) bool { return !r.Killed && (r.Detail == "" || r.Tests == 0) }

// Patch writes what the tests made of a breaking patch.
func Patch(w io.Writer, r probe.PatchResult, style Style) error {
	s := &screen{Style: style}
	file := s.where(probe.Place{File: r.File})
	switch {
	case r.Killed:
		s.headline(passed, fmt.Sprintf("The mutation of %s was killed by %s.", file, text.Count(len(r.KilledBy), "test")))
		for _, test := range r.KilledBy {
			s.line()
			s.heading("killed by", color.FgGreen, s.where(test.Place), test.Name, "")
			s.facts(bodyIndent, FailingFinding(test).Facts)
		}
	case PatchSurvived(r):
		s.headline(failed, fmt.Sprintf("The mutation of %s survived. %s", file, cmp.Or(r.Detail, text.Count(r.Tests, "test")+" passed with it.")))
		s.advice("Assert the behaviour that the patch breaks.", "")
	default:
		s.headline(neutral, fmt.Sprintf("The mutation of %s could not be judged.", file))
	}
	return s.flush(w)
}
