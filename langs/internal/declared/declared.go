// Package declared tells whether the old body of a function would still compile among today's declarations. It serves
// the languages in which a build that fails is dear.
package declared

import (
	"slices"

	"gutcheck/langs/internal/syntax"
)

// File is what one version of a file declares and mentions.
type File struct {
	// forms holds, for each name, what its users rely on: the types of a function, or nothing.
	forms    map[string][]string
	mentions map[string]bool
}

// In starts with no declarations.
func In(root *syntax.Node) File { return File{map[string][]string{}, Words(root)} }

// Words returns the tokens under a node.
func Words(root *syntax.Node) map[string]bool {
	words := map[string]bool{}
	root.Walk(func(n *syntax.Node) bool {
		if len(n.Children) == 0 && n.Named && !n.IsComment() {
			words[n.Text()] = true
		}
		return true
	})
	return words
}

// Add notes one form of a name.
func (f File) Add(name, form string) { f.forms[name] = append(f.forms[name], form) }

// Mentions reports whether the code has a word.
func (f File) Mentions(name string) bool { return f.mentions[name] }

// Keeps reports whether a name still means all that it did in an older version. One that is no longer declared here,
// but is still in use, has moved.
func (f File) Keeps(name string, older File) bool {
	if len(f.forms[name]) == 0 && f.mentions[name] {
		return true
	}
	return !slices.ContainsFunc(older.forms[name], func(form string) bool { return !slices.Contains(f.forms[name], form) })
}

// Declares reports whether a name has any form.
func (f File) Declares(name string) bool { return len(f.forms[name]) > 0 }
