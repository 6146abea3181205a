package jvm

import (
	"slices"
	"strings"

	"gutcheck/internal/source"
	"gutcheck/langs/internal/mutate"
	"gutcheck/langs/internal/syntax"
)

// Mutations implements source.Mutator.
func (l Language) Mutations(_ *source.Tree, path string, content []byte) ([]source.Mutation, error) {
	unit, err := l.Read(content)
	if err != nil || otherPlatform.MatchString(sourceSet(path)) {
		return nil, err
	}
	return mutate.Mutations(unit.Mutants()), nil
}

var returned = map[string][]string{
	"boolean": {"true", "false"}, "int": {"0"}, "long": {"0L"}, "double": {"0.0"}, "float": {"0f"}, "string": {`""`},
}

// OtherResults returns what to return in place of a value whose type has an obvious other one.
func OtherResults(value *syntax.Node, typeName string) []string {
	if slices.Contains([]string{"true", "false", "null", "0"}, value.Text()) {
		return nil
	}
	return returned[strings.ToLower(typeName)]
}

// inline returns a mutant's text on one line, so that its copy beside the original moves no line.
func inline(m mutate.Mutant) string {
	if m.Left == "" {
		return m.With
	}
	return Flatten(m.Node.Children[0].Tree()) + " " + m.With + " " + Flatten(m.Node.Children[1].Tree())
}

// Flatten returns a node's text with its comments and line breaks turned into spaces.
func Flatten(node *syntax.Node) string {
	text := []byte(node.Text())
	node.Walk(func(n *syntax.Node) bool {
		if n.IsComment() {
			copy(text[n.Span.Start-node.Span.Start:], strings.Repeat(" ", n.Span.End-n.Span.Start))
		}
		return true
	})
	return strings.NewReplacer("\r", " ", "\n", " ").Replace(string(text))
}
