// Package golang reads Go source with go/parser, and guards it with calls of a run-time that builds wrong values
// by reflection, so that guarding needs no type check.
package golang

import (
	"errors"
	"go/ast"
	"path"
	"regexp"
	"strings"

	"gutcheck/internal/gobuild"
	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
)

// Language is Go.
type Language struct{}

var (
	_ source.Mutator  = Language{}
	_ source.Refitter = Language{}
)

// Name implements source.Language.
func (Language) Name() string { return "go" }

var (
	supportFolder = regexp.MustCompile(`(^|/)test_?(utils?|helpers?|support)/`)
	// mayBeSupport matches folders whose files are test code if they work on a testing.T.
	mayBeSupport = regexp.MustCompile(`(^|/)(internal|e2e|tests?|\w+test)/`)
)

// Role implements source.Language.
func (Language) Role(name string) source.Role {
	switch {
	case !strings.HasSuffix(name, ".go"):
		return source.Foreign
	case gobuild.Skipped(name) || convention.IsVendored(path.Dir(name)) || convention.IsGeneratedPath(path.Dir(name), path.Base(name)):
		return source.Ignored
	case strings.HasSuffix(name, "_test.go") || supportFolder.MatchString(name):
		return source.TestCode
	}
	return source.Production
}

// Parse implements source.Language.
func (l Language) Parse(tree *source.Tree, name string, content []byte) (*source.File, error) {
	f := parse(tree, name, content)
	if f.tooDeep {
		return nil, errors.New("the code nests deeper than Go's parser allows")
	}
	parsed := &source.File{Path: name, Role: l.Role(name), Comments: f.comments(), Damaged: f.damaged}
	switch {
	case strings.HasSuffix(name, "_test.go"):
		parsed.Tests, parsed.Helpers = f.tests()
	case parsed.Role != source.Production:
	case convention.HasGeneratedHeader(parsed.Comments, f.line(f.syntax.Package)):
		parsed.Role = source.Ignored
	case mayBeSupport.MatchString(name) && f.servesTests():
		parsed.Role = source.TestCode
	default:
		parsed.Functions = f.describeFunctions()
	}
	return parsed, nil
}

// servesTests reports whether the file has a function or a type that holds a test's T.
func (f *file) servesTests() (found bool) {
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok {
			name := f.libraryName(pointee(field.Type))
			found = found || name == "testing.T" || name == "testing.TB"
		}
		return !found
	})
	return found
}
