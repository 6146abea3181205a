package flow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/langs"
)

var frames = map[string]string{
	"js":   "function f(a, b) {\n%\n}\n",
	"py":   "def f(a, b):\n %\n",
	"go":   "package p\nfunc f(a, b int) int {\n%\n}\n",
	"rs":   "fn f(mut a: i32, b: i32) -> i32 {\n%\n}\n",
	"java": "class A { int f(int a, int b) {\n%\n} }\n",
	"kt":   "fun f(a: Int, b: Int): Int {\n%\n}\n",
}

// equivalentIn lists, as "original → replacement", the equivalent mutants of a function's body.
func equivalentIn(t *testing.T, extension, body string) []string {
	t.Helper()
	path, root := "a."+extension, t.TempDir()
	if extension == "py" {
		body = strings.ReplaceAll(body, "\n", "\n ")
	}
	content := []byte(strings.Replace(frames[extension], "%", body, 1))
	require.NoError(t, os.WriteFile(filepath.Join(root, path), content, 0o600))
	language, _ := langs.For(path)
	mutator := language.(source.Mutator)
	mutations, err := mutator.Mutations(source.NewTree(root, []string{path}), path, content)
	require.NoError(t, err)
	require.NotEmpty(t, mutations, body)
	var found []string
	for _, m := range mutator.Equivalent(path, content, mutations) {
		found = append(found, m.Original+" → "+m.Replacement)
	}
	return found
}

func TestEarlierChecksRuleOutTheDifference(t *testing.T) {
	const moved = "a > b → a >= b"
	for _, c := range []struct{ extension, body, want string }{
		{"js", "if (a === b) return 0; return a > b ? 1 : -1", moved},
		{"py", "if b == a: return 0\nreturn 1 if a > b else -1", moved},
		{"py", "if a == b: g()\nelif g is None: h()\nelif a > b: i()", moved},
		{"py", "return a != b and a > b", moved},
		{"go", "if a == b { return 0 }\nif a > b { return 1 }\nreturn -1", moved},
		{"rs", "if a == b { return 0; }\nif a > b { 1 } else { -1 }", moved},
		{"java", "if (a == b) return 0; return a > b ? 1 : -1;", moved},
		{"kt", "if (a == b) return 0\nreturn if (a > b) 1 else -1", moved},
		{"go", "if a&^0b111 == 0 { return 1 }\nfor n := a; n != 0; n /= 10 { g(a) }\nif a < 0 { return 2 }\nreturn 3", "a < 0 → a <= 0"},
		{"js", "if (a < 11) g(); else if (a >= 11 && b) h()", "a >= 11 → true"},
		{"js", "if (b === 'x' && a === null) return 1; a.g(); if (b === 'x' && a !== null) return 2", "a !== null → true"},
		{"py", "while a.n != 0:\n if a.n > 0: g()", "a.n > 0 → a.n >= 0"},
	} {
		assert.Equal(t, []string{c.want}, equivalentIn(t, c.extension, c.body), c.body)
	}
}

func TestBothWaysEndAlike(t *testing.T) {
	for _, c := range []struct{ extension, body, want string }{
		{"js", "return a < 0 ? -a : a", "a < 0 → a <= 0"},
		{"js", "if (a && a < b) { b = a } return b", "a < b → a <= b"},
		{"java", "if (a < 0) { a = -a; } return g(a);", "a < 0 → a <= 0"},
		{"kt", "return if (a < 0) -a else a", "a < 0 → a <= 0"},
		{"rs", "let c = if a < 0 { -a } else { a }; g(c)", "a < 0 → a <= 0"},
		{"py", "if a != b: a = b\ng(a)", "a != b → True"},
		{"js", "if (b) { a = b(a); if (!a) return '' } if (!a) return ''; g()", "!a → false"},
		{"py", "if a <= 0: return g(b)\nend = a\nwhile end > 0: end = g(end)\nif not end: return g(b)\nreturn end", "a <= 0 → a < 0"},
	} {
		assert.Equal(t, []string{c.want}, equivalentIn(t, c.extension, c.body), c.body)
	}
}

func TestAMutantThatSomeInputTellsApartIsKept(t *testing.T) {
	for extension, bodies := range map[string][]string{
		"js": {
			"if (a === b) g(); return a > b",
			"if (g) { if (a === b) return 0 } return a > b",
			"if (a === b) return 0; a = g(); return a > b",
			"if (a === 0) return 0; a--; return a > 0",
			"if (a === 0) return 0; [a] = b; return a > 0",
			"if (a === 0) return 0; ({ a } = b); return a > 0",
			"if (a === 0) return 0; while (g()) { h(a > 0); a -= 1 }",
			"const reset = () => { a = 0 }; if (a === 0) return 0; reset(); return a > 0",
			"if (a === 0) return 0; const later = () => a > 0; a = 0; return later",
			"if (count === 0) return 0; g(); return count > 0",
			"if (a.n === 0) return 0; g(); return a.n > 0",
			"if (a.n === 0) return 0; b.n = 0; return a.n > 0",
			"if (a.n === 0 || g()) return 0; return a.n > 0",
			"if (g() === 0) return 0; return g() > 0",
			"if (a === 0) return 0; { let a = g(); return a > 0 }",
			"if (a === b) return 0; if (a == b) return 1",
			"if (!b) return 0; return a && b",
			"if (a < 0) { a = -a; sign = 1 } return a",
			"if (a <= 0) return 1; seen = 1; return 1",
			"let c = 0; if (a <= 0) return c; c = 1; return c",
			"let c, d; if (a > 0) { c = 1; d = c } else { c = 2; d = c } return d",
			"return a === 0 ? 0 : a",
			"if (1 >= a) return a < 0",
			"if (a > 0) b += a; return b",
			"if (b) { if (!a) return 1 } if (!a) return 2; g()",
		},
		"py": {
			"if not a: return 0\na.pop()\nif a: g()",
			"if a is b: return 0\nif a == b: g()",
			"if a < b: return 0\nif a >= b: g()",
			"global n\nif n == 0: return 0\nn = n\ng()\nif n > 0: h()",
			"if a == 0: return 0\nfor a in b:\n if a > 0: g()",
			"if len(a) == 0: return 0\ndel a[0]\nif len(a) > 0: g()",
			"if a and a < b: b = a\nelse: b = 0\nreturn b",
		},
		"go": {
			"if a == 0 { return 0 }\ng(&a)\nif a > 0 { return 1 }\nreturn 2",
			"p := &a\nif a == 0 { return 0 }\n*p = 0\nif a > 0 { return 1 }\nreturn 2",
			"if a == 0 { return 0 }\na.reset()\nif a > 0 { return 1 }\nreturn 2",
			"if a == 0 { return 0 }\nif a := g(); a > 0 { return 1 }\nreturn 2",
			"if a := g(); a == 0 { return 0 }\nif a > 0 { return 1 }\nreturn 2",
			"if b > 9 { goto end }\nif a == 0 { return 0 }\nend:\nif a > 0 { return 1 }\nreturn 2",
		},
		"rs": {
			"if a == 0 { return 0; }\nlet a = g();\nif a > 0 { 1 } else { 2 }",
			"if a == 0 { return 0; }\nif let Some(a) = g() { if a > 0 { h(); } }\n2",
			"if a == 0 { return 0; }\nreset!(a);\nif a > 0 { 1 } else { 2 }",
		},
		"java": {
			"if (n == 0) return 0; this.n = a; return n > 0 ? 1 : 2;",
			"if (c == null) { synchronized (this) { if (c == null) g(); } } return 1;",
		},
		"kt": {
			"var c = a\nif (c == 0) return 0\nc -= 1\nreturn if (c > 0) 1 else 2",
			"var c = a\nif (c == 0) return 0\nc--\nreturn if (c > 0) 1 else 2",
			"var c = a\nif (c == 0) return 0\nrun { c = b }\nreturn if (c > 0) 1 else 2",
		},
	} {
		for _, body := range bodies {
			assert.Empty(t, equivalentIn(t, extension, body), body)
		}
	}
}
