package rust

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/steps"
)

func read(t *testing.T, test string) steps.Reading {
	t.Helper()
	tree := newTree(t, map[string]string{
		"Cargo.toml":          "[package]\nname = 'a'",
		"tests/common/mod.rs": "pub fn compare(n: u8) { inner(n) } fn inner(n: u8) { assert!(n > 0) }",
		"tests/it.rs": "fn same(a: u8, b: u8) { assert_eq!(a, b) } fn is_send(_: impl Send) {}\n" +
			"impl Rig { fn feed(&self, n: u8) { assert!(n > 0) } }\n#[test] " + test,
	})
	file := parseIn(t, tree, "tests/it.rs")
	require.Len(t, file.Tests, 1)
	require.NotNil(t, file.Tests[0].Body, test)
	return steps.Read(file.Tests[0].Body, file.Helpers)
}

func TestWhatATestDoesWithAResult(t *testing.T) {
	for body, want := range map[string]steps.Way{
		"assert_eq!(f(1), f(1), \"differs: {}\", 3);":         steps.SelfCompared,
		"let want = m::f(&a); assert!(m::f(&a) == want);":     steps.SelfCompared,
		"same(f(1), f(1));":                                   steps.SelfCompared,
		"assert_eq!(f().await.unwrap(), f().await.unwrap());": steps.SelfCompared | steps.ErrorGuarded,
		"assert!(f().is_some());":                             steps.NullTested,
		"assert!(matches!(f(), Some(_)));":                    steps.NullTested,
		"assert!(f().is_ok());":                               steps.ErrorGuarded,
		"f().expect(\"works\");":                              steps.ErrorGuarded,
		"let Ok(x) = f() else { panic!() };":                  steps.ErrorGuarded,
		"assert!(f().is_err());":                              steps.ErrorWanted,
		"assert!(f());":                                       steps.TruthTested,
		"let _ = f();":                                        0,
		"let x = f(); println!(\"{x}\"); assert!(true);":      0,

		"assert_eq!(f(1), f(2));":                               steps.Checked,
		"assert_eq!(A::f(1), B::f(1));":                         steps.Checked,
		"assert_eq!(f::<A>(1), f::<B>(1));":                     steps.Checked,
		"assert_eq!(f(1) as u8 as u32, f(1));":                  steps.Checked,
		"let a = s.f(); s.push(1); assert_eq!(s.f(), a);":       steps.Checked,
		"let x = f(); assert_eq!(format!(\"{x:?}\"), \"1\");":   steps.Checked,
		"assert!(matches!(f(), Some(n) if n > 2));":             steps.Checked,
		"assert!(matches!(f(), Some(Red)));":                    steps.Checked,
		"let x = if c { f() } else { 0 }; assert_eq!(x, 3);":    steps.Checked,
		"match f() { 1 => {} _ => panic!() }":                   steps.Checked,
		"if f() != 1 { panic!() }":                              steps.Checked,
		"for (a, b) in f() { assert!(a < b); }":                 steps.Checked,
		"assert!(f().iter().all(|n| *n > 0));":                  steps.Checked,
		"insta::assert_snapshot!(f(), @\"1\");":                 steps.Checked,
		"common::compare(f());":                                 steps.Checked,
		"rig.feed(f());":                                        steps.Checked,
		"is_send(f());":                                         steps.Checked,
		"thread::spawn(|| assert_eq!(f(), 1)).join().unwrap();": steps.Checked,
	} {
		use, isUsed := read(t, "fn t() { "+body+" }").Uses["f"]
		if assert.True(t, isUsed, body) && want == steps.Checked {
			assert.NotZero(t, use.Ways&steps.Checked, body)
		} else {
			assert.Equal(t, want, use.Ways, body)
		}
	}
}

func TestWhetherATestCanFail(t *testing.T) {
	for test, want := range map[string]bool{
		"fn t() { f(); }":                                               false,
		"fn t() { f(); assert_eq!(2 + 2, 4); }":                         false,
		"fn t() { async { assert_eq!(f().await, 1) }; }":                false,
		"fn t() -> Result<(), E> { f(); Ok(()) }":                       false,
		"fn t() -> Result<(), E> { f() }":                               true,
		"fn t() -> Result<(), E> { if f() { Ok(()) } else { Err(e) } }": true,
		"#[should_panic] fn t() { f(); }":                               true,
		"#[timeout(5)] fn t() { f(); }":                                 true,
		"#[test_case(1 => 2)] fn t(n: u8) -> u8 { f(n) }":               true,
		"fn t() { mock.expect_send().times(1); f(mock); }":              true,
	} {
		assert.Equal(t, want, read(t, test).Asserts, test)
	}
}
