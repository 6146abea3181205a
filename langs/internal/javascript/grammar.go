package javascript

import (
	"bytes"
	"slices"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"gutcheck/langs/internal/syntax"
)

type node = syntax.Node

// masks hide valid syntax that the grammars do not know. The first group of each match is overwritten with the
// text, and padded with spaces. A match inside a string or comment does no harm, since text comes from the original.
var masks = []struct {
	pattern lazyRegexp
	text    string
}{
	{compile(`export\s+(type)\s*\*`), ""},
	{compile(`import\s+(defer|source)\s+(?:\*|\w+\s+from)`), ""},
	{compile(`from\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^{}]*\})`), ""},
	{compile(`import\s*['"][^'"\n]*['"][ \t]*((?:with|assert)\s*\{[^{}]*\})`), ""},
	{compile(`[<,]\s*(?:const\s+)?(in\s+out|in|out)\s+[A-Z]`), ""},
	{compile(`\b((?:await[ \t]+)?using)[ \t]+[\w$]+\s*(?:[=:]|of\b)`), "const"},
	{compile(`\b(accessor)[ \t]+[#\w$]+\s*[=;:!?\n]`), ""},
	{compile(`\babstract\s+(override)\b`), ""},
	{compile(`\b(import\(\s*['"][^'"\n]*['"]\s*\))\.[A-Z]`), "_"},
	{compile(`(?m)^\s*(?:(?:public|private|protected|readonly|static)\s+)*(override|abstract|declare|accessor|async|get|set)\s*[?!]?[:=;]`), "_"},
	// In JSX, & is read as the start of an entity. Anywhere else | parses in its place.
	{compile(`[^&](&)(?:[^&]|$)`), "|"},
}

// parse returns the least damaged tree that the grammars and masks give. code is content, less any markup.
func parse(dialect string, content, code []byte) (*node, error) {
	var best *node
	for _, grammar := range grammars(dialect) {
		for _, prepare := range []func([]byte) []byte{blankMark, mask} {
			root, err := syntax.ParseMasked(grammar, content, prepare(code))
			if err != nil || !root.Damaged {
				return root, err
			}
			if best == nil || damage(root) < damage(best) {
				best = root
			}
		}
	}
	return best, nil
}

func grammars(dialect string) []*sitter.Language {
	switch {
	case dialect == ".tsx":
		return []*sitter.Language{tsx.GetLanguage()}
	case isTypeScript(dialect):
		return []*sitter.Language{typescript.GetLanguage()}
	}
	// Most Flow annotations read as TypeScript.
	return []*sitter.Language{javascript.GetLanguage(), tsx.GetLanguage()}
}

var byteOrderMark = []byte("\ufeff")

func blankMark(content []byte) []byte {
	if rest, found := bytes.CutPrefix(content, byteOrderMark); found {
		return slices.Concat([]byte("   "), rest)
	}
	return content
}

func mask(content []byte) []byte {
	masked := slices.Clone(blankMark(content))
	for _, each := range masks {
		for _, match := range each.pattern().FindAllSubmatchIndex(masked, -1) {
			hidden := masked[match[2]:match[3]]
			syntax.Blank(hidden, ' ')
			copy(hidden, each.text)
		}
	}
	return masked
}

// damage counts the bytes that did not parse.
func damage(root *node) int {
	total := 0
	root.Walk(func(n *node) bool {
		if n.Missing || n.Is("ERROR") {
			total += 1 + n.Span.End - n.Span.Start
			return false
		}
		return n.Damaged
	})
	return total
}
