// Package langs is the table of the languages that gutcheck reads. It serves gutcheck's own packages.
package langs

import (
	"gutcheck/internal/source"
	"gutcheck/langs/internal/golang"
	"gutcheck/langs/internal/javascript"
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/jvm/java"
	"gutcheck/langs/internal/jvm/kotlin"
	"gutcheck/langs/internal/python"
	"gutcheck/langs/internal/rust"
)

var table = []source.Language{
	golang.Language{},
	javascript.Language{},
	jvm.Language{Dialect: java.Dialect{}},
	jvm.Language{Dialect: kotlin.Dialect{}},
	python.Language{},
	rust.Language{},
}

// For returns the language of a file and the file's role in it, or nil.
func For(path string) (source.Language, source.Role) {
	for _, language := range table {
		if role := language.Role(path); role != source.Foreign {
			return language, role
		}
	}
	return nil, source.Foreign
}
