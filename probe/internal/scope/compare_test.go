package scope

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/langs/catalog"
)

// changedFunctions takes each version as pairs of a path and its text.
func changedFunctions(t *testing.T, before, after []string) int {
	t.Helper()
	parse := func(files []string) (documents []*catalog.Document) {
		for i := 0; i < len(files); i += 2 {
			document, err := (&catalog.Catalog{Tree: source.NewTree(t.TempDir(), nil)}).Parse(files[i], []byte(files[i+1]))
			require.NoError(t, err)
			require.NotEmpty(t, document.Functions, files[i])
			documents = append(documents, document)
		}
		return documents
	}
	change := Change{Documents: parse(after), Before: map[string]*catalog.Document{}}
	for _, document := range parse(before) {
		change.Before[document.Path] = document
	}
	change.compare()
	return len(change.Functions)
}

func TestFunctionsThatTradeBodiesHaveBothChanged(t *testing.T) {
	for path, text := range map[string]string{
		"classes.js": "class A { rate() { return %d; } }\nclass B { rate() { return %d; } }\n",
		"objects.js": "export default [{ rate() { return %d; } }, { rate() { return %d; } }];\n",
		"classes.py": "class A:\n    def rate(self):\n        return %d\nclass B:\n    def rate(self):\n        return %d\n",
		"either.py":  "if X:\n    def rate():\n        return %d\nelse:\n    def rate():\n        return %d\n",
		"types.go":   "package a\nfunc (A) Rate() int { return %d }\nfunc (B) Rate() int { return %d }\n",
		"src/lib.rs": "impl A { fn rate(&self) -> i32 { %d } }\nimpl B { fn rate(&self) -> i32 { %d } }\n",
		"A.java":     "class A { int rate() { return %d; } }\nclass B { int rate() { return %d; } }\n",
		"B.java":     "class B { P[] all = { new P() { int rate() { return %d; } }, new P() { int rate() { return %d; } } }; }\n",
		"A.kt":       "class A {\n  fun rate(): Int = %d\n}\nclass B {\n  fun rate(): Int = %d\n}\n",
	} {
		assert.Equal(t, 2, changedFunctions(t, []string{path, fmt.Sprintf(text, 5, 20)}, []string{path, fmt.Sprintf(text, 20, 5)}), path)
	}
	const low, high = "export function rate() { return 5; }\n", "export function rate() { return 20; }\n"
	assert.Equal(t, 2, changedFunctions(t, []string{"a.js", low, "b.js", high}, []string{"a.js", high, "b.js", low}))
}

func TestAMoveIsNoChange(t *testing.T) {
	const one, two = "int rate(int a) { return 5; }\n", "int rate(long a) { return 20; }\n"
	assert.Zero(t, changedFunctions(t, []string{"A.java", "class A {" + one + two + "}"}, []string{"A.java", "class A {" + two + one + "}"}))
	assert.Zero(t, changedFunctions(t,
		[]string{"A.java", "class A {" + one + "}", "B.java", "class B {" + two + "}"}, []string{"A.java", "class A {" + one + two + "}"}))
}

func TestANewRowChangesTheTestThatLoopsOverItsTable(t *testing.T) {
	const file = "%s\nconst rows = [\n  { text: 'a' },\n%s];\nfor (const row of rows) test(row.text, () => { f(row) });\ntest('other', () => { f(1) });\n"
	changed := func(top, rows string) int {
		parse := func(text string) *catalog.Document {
			document, err := (&catalog.Catalog{Tree: source.NewTree(t.TempDir(), nil)}).Parse("a.test.js", []byte(text))
			require.NoError(t, err)
			return document
		}
		change := Change{
			Documents: []*catalog.Document{parse(fmt.Sprintf(file, top, rows))},
			Before:    map[string]*catalog.Document{"a.test.js": parse(fmt.Sprintf(file, "", ""))},
		}
		change.compare()
		return len(change.Tests)
	}
	assert.Equal(t, 1, changed("", "  { text: 'b' },\n"))
	assert.Zero(t, changed("import { g } from './g.js';", "  // 'a' is the shortest,\n"))
}
