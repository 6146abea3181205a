package rust

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/markertest"
)

func TestOldBodiesAndMarksRun(t *testing.T) {
	fixture.Need(t, "rustc")
	archive, err := os.ReadFile("testdata/marks.txtar")
	require.NoError(t, err)
	markertest.Project{
		Language: Language{}, Mutator: Language{}, Archive: string(archive),
		Build: "rustc --edition=2021 --test -o tests.exe " + lib, Run: "./tests.exe --nocapture | grep '<'",
	}.CheckBoth(t, lib)
}

// fate says what becomes of an old body: "" if it is placed, "rebuilt" or "misfit".
func fate(t *testing.T, old, today string) string {
	t.Helper()
	switch (markertest.Project{Language: Language{}, Archive: "-- " + lib + " --\n«" + old + "¦" + today + "»\n"}).Refusal(t, lib) {
	case "":
		return ""
	case source.Misfit:
		return "misfit"
	}
	return "rebuilt"
}

func TestOldBodiesThatDoNotFit(t *testing.T) {
	for _, c := range [][3]string{
		{"fn f(a: u8) { g() }", "pub fn f(b: u8) { h() }", ""},
		{"fn f(a: u8) {}", "fn f(a: u16) {}", "misfit"},
		{"fn f() -> u8 { 1 }", "fn f() -> Option<u8> { None }", "misfit"},
		{"impl S { fn f(&self) {} }", "impl S { fn f(&mut self) {} }", "misfit"},
		{"fn f() { g() } fn g() {}", "fn f() {}", "misfit"},
		{"fn f() { let g = 1; h(g) } fn g() {}", "fn f() {}", ""},
		{"fn f() { g() } fn g() {}", "use a::g; fn f() { g(); g() }", ""},
		{"fn g() {} fn f() { g() }", "fn g(a: u8) {} fn f() { g(1) }", "misfit"},
		{"fn f() { Vec::new(); } impl S { fn new() {} }", "fn f() {}", ""},
		{"struct S { a: u8 } impl S { fn f() -> Self { Self { a: 1 } } }", "struct S { a: u8, b: u8 } impl S { fn f() -> Self { g() } }", "misfit"},
		{"enum E { A } fn f(e: E) { match e { E::A => {} } }", "enum E { A, B } fn f(e: E) {}", "misfit"},
		{"enum E { A } fn f(e: E) { match e { E::A => {} _ => {} } }", "enum E { A, B } fn f(e: E) {}", ""},
		{"use crate::gone::g; fn f() { g() }", "fn f() {}", "misfit"},
		{"fn f() -> impl Iterator<Item = u8> { 0..1 }", "fn f() -> impl Iterator<Item = u8> { 0..=1 }", "rebuilt"},
		{"fn f() { g(r\"a\nb\") }", "fn f() {}", "rebuilt"},
		{"fn f((a, b): (u8, u8)) {}", "fn f((b, a): (u8, u8)) {}", "rebuilt"},
		{"const N: u8 = f(); const fn f() -> u8 { 1 }", "const N: u8 = f(); const fn f() -> u8 { 2 }", "rebuilt"},
	} {
		assert.Equal(t, c[2], fate(t, c[0], c[1]), c[0])
	}
}

func TestChecksKnowTheirPlace(t *testing.T) {
	const code = "/// ```\n/// assert!(f());\n/// ```\nfn f() {}\n#[test] fn t() { for x in f() { assert_eq!(x.unwrap(), 1); } verify(g()); }"
	var places []int
	for _, test := range parseLib(t, code).Tests {
		test.Body.Walk(func(n *steps.Node) bool {
			if n.Kind == steps.Check {
				places = append(places, n.At)
			}
			return true
		})
	}
	assert.Equal(t, []int{0, strings.Index(code, "assert_eq"), strings.Index(code, "assert_eq"), strings.Index(code, "verify")}, places)
}
