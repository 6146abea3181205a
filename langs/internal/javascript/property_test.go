package javascript

import (
	"bytes"
	"flag"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gutcheck/internal/source"
)

// In a form, E stands for an expression and S for a statement.
var (
	functionForms = []string{
		"function f(a, b) {S}", "export default async function (a) {'use strict'\nS\nS}", "function* f(a) {yield E;S}",
		"const f = (a, {b = 1}, ...c) =>\n(E)", "exports.f = function () {S // last\n}", "const o = {get f() {S}}",
		"class A extends B {constructor(a) {super(E)\nS}\nf = (a) => [E]}",
	}
	statementForms = []string{
		"return E", "return", "return(E)", "g(E)", "a += E", "throw E", "if (E) {S} else {S}", "if (E) return\nelse {S}",
		"for (let i = 0; E; i++) {S}", "try {S} finally {S}", "function h() {S}", "var h = E", "S\r\nS", "a && g(E)",
	}
	expressionForms = []string{
		"a", "1", "true", "'é'", "`${E}\n`", "(E) < (E)", "(E)\n+ 1", "(E) && (E)", "a || (E)", "(E) ? (E) : null",
		"[E].map((c) => (E))", "g(E, function () {S})", "({k: () => (E)})",
	}
	placeholders = regexp.MustCompile(`\b[ES]\b`)
)

func expand(t *rapid.T, forms []string, depth int) string {
	if depth == 0 {
		return "a"
	}
	return placeholders.ReplaceAllStringFunc(rapid.SampledFrom(forms).Draw(t, "form"), func(kind string) string {
		if kind == "S" {
			return expand(t, statementForms, depth-1)
		}
		return expand(t, expressionForms, depth-1)
	})
}

func instrumentAll(t require.TestingT, path string, content []byte) []byte {
	tree := source.NewTree("", nil)
	done, err := Language{}.Instrument(source.Job{Tree: tree, Files: []source.FileJob{everything(t, tree, path, content, true)}})
	require.NoError(t, err)
	return done.Files[path]
}

func TestAGuardedFileParsesAndKeepsItsLines(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"} {
		require.NoError(t, flag.Set(name, value))
	}
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"a.js", "a.ts", "a.tsx"}).Draw(t, "path")
		content := []byte("import 'a';\n" + expand(t, functionForms, 4) + "\n")
		if parsed(t, path, string(content)).Damaged {
			t.Skip("the forms do not combine")
		}
		guarded := instrumentAll(t, path, content)
		require.False(t, parsed(t, path, string(guarded)).Damaged, "%s", guarded)
		require.Equal(t, bytes.Count(content, []byte("\n")), bytes.Count(guarded, []byte("\n")), "%s", guarded)
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"export default class A<in T> { accessor #a = () => <b>&</b>; m(): Promise<A | 'a'> { return this } }",
		"it.each`a`('%s', async (t) => { await expect(f(`\\u{1F600}${a}`)).resolves.not.to.be.a('a') })",
		"function f() { for (;;) try { return a ? yield* b : (",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, path := range []string{"a.tsx", "a.test.js"} {
			file, err := Language{}.Parse(source.NewTree("", nil), path, content)
			if err != nil {
				t.Skip("nests too deep")
			}
			for _, function := range file.Functions {
				require.LessOrEqual(t, function.Span.End, len(content))
			}
		}
		instrumentAll(t, "a.tsx", content)
	})
}
