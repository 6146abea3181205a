// Package langs is the table of the languages that gutcheck reads. It serves gutcheck's own packages.
package langs

import "gutcheck/internal/source"

var table []source.Language

// For returns the language of a file and the file's role in it, or nil.
func For(path string) (source.Language, source.Role) {
	for _, language := range table {
		if role := language.Role(path); role != source.Foreign {
			return language, role
		}
	}
	return nil, source.Foreign
}
