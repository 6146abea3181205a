package catalog

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"

	"gutcheck/internal/source"
)

// Users store ids in ignores and baselines, so the way they are made must never change.

const (
	fileDigits  = 3
	otherDigits = 6
)

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz")

// ID makes the id of something in a file. Its first digits are the file's, so that it can be found quickly.
func ID(path string, parts ...string) string {
	return digits(path)[:fileDigits] + digits(strings.Join(append([]string{path}, parts...), "\x00"))[:otherDigits]
}

// MayHold reports whether an id may be that of something in a file.
func MayHold(path, id string) bool { return strings.HasPrefix(id, digits(path)[:fileDigits]) }

func digits(text string) string {
	sum := sha256.Sum256([]byte(text))
	return idEncoding.EncodeToString(sum[:5])
}

// ID is the function's id. Namesakes are told apart by their order.
func (d Definition) ID() string {
	ordinal := countBefore(d.Document.Functions, d.Function, func(other *source.Function) bool {
		return other.Qualified == d.Function.Qualified
	})
	return ID(d.Document.Path, "function", d.Function.Qualified, fmt.Sprint(ordinal+d.Function.Unlisted))
}

// Registrar returns the function that registers a handler, or else the function itself. The ids of the handler's line
// mutants are made from it, and a decision on it covers the handler.
func (d Definition) Registrar() Definition {
	if !d.Function.Registered {
		return d
	}
	around := d.Document.FunctionWhere(func(f *source.Function) bool { return !f.Registered && holds(f.Span, d.Function.Span) })
	if around.Function == nil {
		return d
	}
	return around
}

// ID is the test's id.
func (w Written) ID() string {
	ordinal := countBefore(w.Document.Tests, w.Test, func(other *source.Test) bool {
		return other.Name == w.Test.Name && slices.Equal(other.Suite, w.Test.Suite)
	})
	return ID(w.Document.Path, "test", strings.Join(w.Test.Suite, "\x00"), w.Test.Name, fmt.Sprint(ordinal))
}

func countBefore[T any](list []T, item *T, same func(*T) bool) int {
	count := 0
	for i := 0; i < len(list) && &list[i] != item; i++ {
		if same(&list[i]) {
			count++
		}
	}
	return count
}
