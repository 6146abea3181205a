package rust

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/markertest"
)

func TestOldBodiesAndMarksRun(t *testing.T) {
	fixture.Need(t, "rustc")
	c := markertest.FromFiles(t, Language{}, lib)
	program := filepath.Join(c.Root, "tests.exe")
	c.Run(0, "rustc", "--edition=2021", "--cap-lints=warn", "--test", "-o", program, lib)

	printed, hits := c.Run(0, program, "--nocapture")
	assert.Contains(t, printed, `<1 90 "" None 0 [2] 75>`)
	c.CheckMarks(hits)

	printed, hits = c.Run(c.Old["discount"], program, "--nocapture")
	assert.Contains(t, printed, `<1 100 "" None 0 [2] 75>`)
	assert.Contains(t, hits, c.Old["discount"])
	assert.NotContains(t, hits, markertest.All)

	printed, hits = c.Run(markertest.All, program, "--nocapture")
	assert.Contains(t, printed, `<2 100 "a b\\\nc // d1" Some(2) 1 [1] 75>`)
	assert.Contains(t, hits, markertest.All)
	assert.NotContains(t, hits, c.Old["discount"])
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
		{"fn f() { g() } fn g() {}", "fn f() { g(1) } fn g(a: u8) {}", "misfit"},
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
		assert.Equal(t, c[2], markertest.Refusal(t, Language{}, lib, c[0], c[1]), c[0])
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
