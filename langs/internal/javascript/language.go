// Package javascript reads and guards JavaScript and TypeScript, with or without JSX.
package javascript

import (
	"gutcheck/internal/source"
	"gutcheck/langs/internal/syntax"
)

// Language is JavaScript and TypeScript.
type Language struct{}

// Name implements source.Language.
func (Language) Name() string { return "javascript" }

var generatedHeader = compile(`(?i)@generated\b|\bdo not edit\b|^(this (file|code) (is|was|has been) )?(auto-?|automatically )generated\b|^(code )?generated (by|with|from)\b`)

// Parse implements source.Language.
func (l Language) Parse(tree *source.Tree, path string, content []byte) (*source.File, error) {
	m, err := parseModule(tree, path, content)
	if err != nil {
		return nil, err
	}
	file := &source.File{Path: path, Role: l.Role(path), Comments: syntax.Comments(m.root), Damaged: m.root.Damaged}
	if file.Role == source.Production && m.isGenerated(file.Comments) {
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

// isGenerated looks for a marker in the comments that open the file.
func (m *module) isGenerated(comments []source.Comment) bool {
	first := m.root.Kid(0)
	for _, comment := range comments {
		if (first == nil || comment.EndLine <= first.Line) && generatedHeader().MatchString(comment.Text) {
			return true
		}
	}
	return false
}
