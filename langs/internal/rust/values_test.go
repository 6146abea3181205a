package rust

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

// wrongValues describes the values of a file's last function: "high | low", with "?" after a stand-in.
func wrongValues(t *testing.T, tree *source.Tree, name string) string {
	t.Helper()
	file := moduleOf(tree, name)
	functions := functionsIn(file.body)
	require.NotEmpty(t, functions)
	s := signatureOf(file, functions[len(functions)-1])
	words := []string{"-", "-"}
	for _, which := range s.values() {
		i := map[source.Value]int{source.High: 0, source.Low: 1}[which]
		wrong := s.wrong(which == source.High, manner{guess: true})
		words[i] = strings.ReplaceAll(wrong.words, "gutcheck-wrong", "w") + map[bool]string{true: "?"}[wrong.standIn]
	}
	return strings.Join(words, " | ")
}

func TestWrongValues(t *testing.T) {
	for code, want := range map[string]string{
		"fn f() -> i64 { g() }":                                                                    "987654321 | -987654321",
		"fn f() -> (u8, i8, bool) { g() }":                                                         "(255, 127, true) | (0, -128, false)",
		"fn f() -> Result<Option<String>, E> { g() }":                                              `Ok(Some("w")) | Ok(Some(""))`,
		"fn f() -> HashMap<String, Vec<f32>> { g() }":                                              `[("w", [987654321])] | []`,
		"fn f() -> &'static [u8] { g() }":                                                          `b"w" | []`,
		"fn cache_dir() -> String { g() }":                                                         `"w-high" | "w-low"`,
		"fn f() -> std::path::PathBuf { g() }":                                                     `"w-high" | "w-low"`,
		"fn f() -> Box<dyn Fn(u8) -> bool> { g() }":                                                "|_| true | |_| false",
		"enum E { A, B, C(u16) } fn f() -> E { g() }":                                              "A | C(0)",
		"struct P<T> { x: T } type Q = P<i16>; fn f() -> Q { g() }":                                "P { x: 32767 } | P { x: -32768 }",
		"struct N { next: Option<Box<N>> } fn f() -> N { g() }":                                    "N { next: None } | -",
		"impl Iterator for S { type Item = u8; fn next(&mut self) -> Option<Self::Item> { g() } }": "Some(255) | Some(0)",
		"impl Display for S { fn fmt(&self, f: &mut Formatter) -> fmt::Result { g() } }":           `"w" | ""`,

		"fn f() { g() }":                     "() | -",
		"fn f() { assert!(g()) }":            "() | a panic",
		"fn f() -> io::Result<()> { g() }":   `Ok(()) | Err("w")`,
		"fn f<E>() -> Result<(), E> { g() }": "Ok(()) | -",

		"fn f<T>() -> Option<T> { g() }":                                            "None? | -",
		"fn f<T: Copy>(all: &[T]) -> T { g() }":                                     "all[0]? | -",
		"fn f<T>() -> Vec<T> { g() }":                                               "- | []",
		"fn f<T: Default>() -> T { g() }":                                           "Default::default()? | -",
		"fn f() -> std::fs::Metadata { g() }":                                       "- | -",
		"struct S<R> { r: R, n: u8 } impl<R> S<R> { fn new(r: R) -> Self { g() } }": "S { r: r, n: 255 }? | S { r: r, n: 0 }?",

		"fn f() {}":                       "- | -",
		"fn f() -> bool { return true; }": "- | false",
		"fn f() -> f64 { 0.0 }":           "987654321 | -987654321",
		"fn f() -> usize { 0_usize }":     "987654321 | -",
		`fn f() -> String { "".into() }`:  `"w" | -`,
		"struct S { a: u8, b: Vec<u8> } impl S { fn new() -> Self { Self { b: vec![], a: 0 } } }": `S { a: 255, b: b"w" } | -`,
	} {
		assert.Equal(t, want, wrongValues(t, newTree(t, map[string]string{lib: code}), lib), code)
	}
}

func TestValuesRespectPrivacy(t *testing.T) {
	const types = "pub struct Open { pub n: u8 } pub struct Made { n: u8 } pub struct Shut { n: u8 }\n" +
		"impl Made { pub fn new(n: u8) -> Self { Made { n } } }"
	for name, want := range map[string]string{
		"Open": "Open { n: 255 } | Open { n: 0 }", "Made": "Made::new(255)? | Made::new(0)?", "Shut": "- | -",
	} {
		tree := newTree(t, map[string]string{
			"app/Cargo.toml":   "[package]\nname = 'app'\n[dependencies]\nmy-units = { path = '../units' }",
			"app/src/lib.rs":   "use my_units::*; fn f() -> " + name + " { g() }",
			"units/Cargo.toml": "[package]\nname = 'my-units'", "units/src/lib.rs": "mod types; pub use types::*;", "units/src/types.rs": types,
		})
		assert.Equal(t, want, wrongValues(t, tree, "app/src/lib.rs"), name)
	}
}

func TestTakesIdentity(t *testing.T) {
	for code, want := range map[string]bool{
		"fn f(a: u8) -> u8 { a + 1 }":                     true,
		"fn f(&self, a: &str) -> &str { a.trim() }":       true,
		"fn f(a: u8) -> u16 { a.into() }":                 false,
		"fn f(a: u8) -> u8 { if a > 9 { 9 } else { a } }": false,
	} {
		assert.Equal(t, want, parseLib(t, code).Functions[0].TakesIdentity, code)
	}
}
