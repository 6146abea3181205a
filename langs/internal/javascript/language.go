// Package javascript reads and guards JavaScript and TypeScript, with or without JSX.
package javascript

import (
	"gutcheck/internal/source"
	"gutcheck/langs/internal/convention"
	"gutcheck/langs/internal/syntax"
)

// Language is JavaScript and TypeScript.
type Language struct{}

// Name implements source.Language.
func (Language) Name() string { return "javascript" }

// Parse implements source.Language.
func (l Language) Parse(tree *source.Tree, path string, content []byte) (*source.File, error) {
	m, err := parseModule(tree, path, content)
	if err != nil {
		return nil, err
	}
	file := &source.File{Path: path, Role: l.Role(path), Comments: syntax.Comments(m.root), Damaged: m.root.Damaged}
	if file.Role == source.Production && convention.HasGeneratedHeader(file.Comments, m.root.FirstCodeLine()) {
		file.Role = source.Ignored
	}
	if file.Role == source.Ignored {
		return file, nil
	}
	inSource := m.inSourceTests()
	if file.Role == source.Production && inSource == nil && m.startsTests() {
		file.Role = source.TestCode
	}
	if file.Role == source.TestCode {
		file.Tests, file.Helpers = m.tests(m.root)
		return file, nil
	}
	file.Tests, file.Helpers = m.tests(inSource)
	for _, f := range m.functions() {
		file.Functions = append(file.Functions, m.describe(f))
	}
	return file, nil
}
