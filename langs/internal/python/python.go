// Package python reads Python source and puts guards in it.
package python

import (
	"path"
	"regexp"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

// Language is Python.
type Language struct{}

var (
	importsSetup      = regexp.MustCompile(`(?m)^\s*(from|import) (setuptools|distutils)\b`)
	importsTestRunner = regexp.MustCompile(`(?m)^(from|import) (pytest|unittest)\b`)
)

// Name is the language's name.
func (Language) Name() string { return "python" }

// Parse lists a file's functions, tests and comments.
func (l Language) Parse(tree *source.Tree, name string, content []byte) (*source.File, error) {
	root, err := parse(content)
	if err != nil {
		return nil, err
	}
	file := &source.File{Path: name, Role: l.Role(name), Comments: syntax.Comments(root), Damaged: root.Damaged}
	if file.Role == source.Production {
		file.Role = roleByContent(file, root, content)
	}
	switch file.Role {
	case source.Production:
		for _, found := range definitions(root) {
			file.Functions = append(file.Functions, found.describe(content))
		}
		file.Tests = doctests(root, name)
	case source.TestCode:
		file.Tests, file.Helpers = newTestFile(tree, name, root).read()
	}
	return file, nil
}

func roleByContent(file *source.File, root *syntax.Node, content []byte) source.Role {
	if convention.HasGeneratedHeader(file.Comments, root.FirstCodeLine()) || path.Base(file.Path) == "setup.py" && importsSetup.Match(content) {
		return source.Ignored
	}
	if importsTestRunner.Match(content) && len(testDefinitions(root)) > 0 {
		return source.TestCode
	}
	return source.Production
}
