package rust

import (
	"bytes"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gutcheck/internal/source"
)

// instrumentAll guards every function, marks every block and switches every mutant of a file.
func instrumentAll(t require.TestingT, tree *source.Tree, code string, fallback int) source.Instrumented {
	file, err := Language{}.Parse(tree, lib, []byte(code))
	require.NoError(t, err)
	mutations, err := Language{}.Mutations(tree, lib, []byte(code))
	require.NoError(t, err)
	job := source.FileJob{Path: lib, Content: []byte(code)}
	for i, function := range file.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function, Fallback: fallback})
	}
	for i, block := range (Language{}).Blocks(tree, lib, job.Content) {
		job.Marks = append(job.Marks, source.Mark{ID: 7000 + i, Block: block})
	}
	for i, mutation := range mutations {
		job.Switches = append(job.Switches, source.NewSwitch(1000+i, 5000+i, mutation))
	}
	result, err := Language{}.Instrument(source.Job{Tree: tree, Root: "/copy", State: "/state", Files: []source.FileJob{job}})
	require.NoError(t, err)
	return result
}

func TestGuardedFileParsesAndKeepsItsLines(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	empty := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
		statement := func() string {
			return pick("", "g(a);", "if a > 1 &&\n b { return h(a + 2); }", "let c = || { return 1; };", "fn inner() -> bool {true}",
				"// note\n", "let s = \"x\ny\" == t;", "match a { 1 if b => return(k), _ => a -= 1, }", "while a < 9 { g()?; }")
		}
		function := pick("", "pub ", "pub async ", "const ", "unsafe ") + "fn f<T>(a: u32,\n b: bool)" +
			pick("", " -> u8", " -> Option<\nVec<T>, // why\n>", " -> Result<(), String>", " -> impl Iterator<Item = u8>", " -> impl Fn() -> u8") +
			" {" + pick("", "#![allow(x)]", "//! docs\n") + statement() + statement() + pick("", "a * 2", "if b { 1 } else { x }") + "}"
		code := strings.Replace(pick("@", "mod m {\n@}", "impl S { @ }", "cfg_if! { if #[cfg(a)] { @ } }"), "@", function, 1) + pick("", "\n", " // end")
		code = strings.ReplaceAll(code, "\n", pick("\n", "\r\n"))

		result := instrumentAll(t, source.NewTree(empty, nil), code, 0)
		require.Empty(t, result.Refused)
		guarded := result.Files[lib]
		root, err := parse(guarded)
		require.NoError(t, err)
		require.False(t, root.Damaged, "%s", guarded)
		require.NotNil(t, root.Kid(-1).Get("name"))
		require.Contains(t, root.Kid(-1).Get("name").Text(), "gutcheck_", "%s", guarded)
		require.Equal(t, strings.Count(code, "\n"), bytes.Count(guarded, []byte("\n")))
	})
}

func TestFallbackEndsInRefusal(t *testing.T) {
	const code = "fn f() -> Vec<other::Thing> { g() }"
	tree := newTree(t, map[string]string{lib: code})
	guess := "from_iter([self::"
	assert.Contains(t, string(instrumentAll(t, tree, code, 0).Files[lib]), guess)
	assert.NotContains(t, string(instrumentAll(t, tree, code, 1).Files[lib]), guess)
	assert.Contains(t, instrumentAll(t, tree, code, 4).Refused[1], "Vec<other::Thing>")
}

func TestConstIsKeptWhereConstantsNeedIt(t *testing.T) {
	const code = "impl S { const fn new() -> u8 { inner() } } const fn inner() -> u8 { 3 }"
	for other, refused := range map[string]int{
		"static M: Mutex<u8> = Mutex::new(1);": 0, "static L: Lazy<u8> = Lazy::new(|| S::new());": 0, "fn g() { S::new(); }": 0,
		"const N: u8 = inner();": 1, "const N: u8 = S::new();": 2, "struct A([u8; S::new()]);": 2,
	} {
		result := instrumentAll(t, newTree(t, map[string]string{lib: code, "src/other.rs": other}), code, 0)
		assert.Len(t, result.Refused, 2*refused, other) // each guard, and the mark of its body
	}
}

func TestGutWritesAConstantValue(t *testing.T) {
	const code = "const fn f() -> Option<i32> {\n g()\n}\n"
	tree := newTree(t, map[string]string{lib: code})
	gutted, words, ok := Language{}.Gut(tree, lib, []byte(code), parseIn(t, tree, lib).Functions[0], source.Low)
	require.True(t, ok)
	assert.Equal(t, "Some(-987654321)", words)
	assert.Regexp(t, `const fn f\(\) -> Option<i32> \{\S+::Some\(-987654321i32\)\n\n\}`, string(gutted))
}

func TestMutations(t *testing.T) {
	for code, want := range map[string][]string{
		"fn f() { if a >= 1 { g(); } }":                                            {"true", "false", "a < 1", "a > 1", ""},
		"fn f() { while a && b && c {} }":                                          {"false", "a && b || c", "(a || b)"},
		"fn f() { x = a || (b && cfg!(unix)) }":                                    {"a && (b && cfg!(unix))", "false", "false", "b || cfg!(unix)", "true"},
		"fn f() { n += a % 2 }":                                                    {"n -= a % 2", "a * 2"},
		"fn f() -> Option<u8> { if let A = b { return None; } Some(1) }":           {"None"},
		"fn f() -> u8 { if a > b { a } else { b } }":                               {"true", "false", "a <= b", "0", "0"},
		"fn f() { match a { true => false, _ => b } }":                             {"true"},
		"fn f() { s + \"x\"; a * 1; const N: u8 = 1 + 2; }":                        nil,
		"fn f() { if a > 1 { debug!(\"{}\", a + 1); } Vec::with_capacity(n * 2) }": nil,
		"#[test] fn t() { g(1 + 2); }":                                             nil,
	} {
		mutations, err := Language{}.Mutations(newTree(t, nil), lib, []byte(code))
		require.NoError(t, err)
		var got []string
		for _, mutation := range mutations {
			if mutation.Skip == "" {
				got = append(got, mutation.Replacement)
			}
			assert.Equal(t, mutation.Original, code[mutation.Span.Start:mutation.Span.End])
		}
		assert.Equal(t, want, got, code)
	}
}
