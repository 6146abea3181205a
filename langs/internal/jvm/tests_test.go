package jvm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/steps"
)

// verdictOn says what a file's first test does with the result of f: one of the empty shapes, or "sound".
func verdictOn(t *testing.T, path, content string) string {
	file := parse(t, path, content)
	require.NotEmpty(t, file.Tests, content)
	require.NotNil(t, file.Tests[0].Body, content)
	reading := steps.Read(file.Tests[0].Body, file.Helpers)
	switch ways := reading.Uses["f"].Ways; {
	case !reading.Asserts:
		return "nothing"
	case ways.Only(steps.SelfCompared):
		return "self"
	case ways.Only(steps.TypeTested | steps.NullTested):
		return "existence"
	}
	return "sound"
}

func TestJavaAssertions(t *testing.T) {
	for want, bodies := range map[string][]string{
		"self": {
			`assertEquals(f(1), f(1), "message");`, `var e = a.f(1); assertThat(a.f(1)).as("x").isEqualTo(e);`,
			`assertThat(f(), is(equalTo(f())));`, `assertTrue(f().equals(f()));`, `same(f(), f());`,
			`assertAll(() -> assertEquals(f(), f()));`,
		},
		"existence": {
			`assertNotNull(f(), () -> "message");`, `assertThat(f()).isNotNull().isInstanceOf(String.class);`,
			`assertTrue(f() instanceof List<?>);`, `assert f() != null;`, `assertThat(f(), notNullValue());`,
		},
		"nothing": {
			`f();`, `System.out.println(f());`, `f(); assertTrue(true);`, `assertThat(f());`,
			`try { assertEquals(1, f()); } catch (AssertionError e) { e.printStackTrace(); }`,
		},
		"sound": {
			`assertEquals(1, f());`, `assertEquals(f(1), f(2));`, `assertSame(f(), f());`, `assertTrue(f() == f());`,
			`assertInstanceOf(Cart.class, f());`, `assertThat(f()).isNotNull().hasSize(2);`, `assertDoesNotThrow(() -> f());`,
			`assertThrows(E.class, this::f);`, `f(); verify(mock).go();`, `var s = assertInstanceOf(String.class, f()); assertEquals("a", s);`,
			`try { assertEquals(1, f()); } catch (Exception e) {}`, `try { f(); fail(); } catch (E e) {}`,
			`try { assertEquals(1, f()); } catch (Throwable e) { errors.add(e); }`, `if (f() != 1) throw new E();`,
			`var a = f(); go(); assertEquals(a, f());`, `twice(f());`, `for (var x : f()) assertEquals(1, x);`,
			`switch (f()) { case 1: break; default: fail(); }`, `var a = assertThat(f()); a.isEqualTo(1);`,
			`assertNotNull(f()); assertEquals("a", f().name);`, `mvc.perform(f()).andExpect(ok());`,
			`assertNotNull(f().get("key"));`, `assertNotNull(f().id);`, `assertTrue(f().nickname().isPresent());`,
		},
	} {
		for _, body := range bodies {
			content := `import org.junit.jupiter.api.*; class ATest { @Test void t() { ` + body + ` }
				void same(Object a, Object b) { assertEquals(a, b); } void twice(int a) {} void twice(String a) { assertEquals("", a); } }`
			assert.Equal(t, want, verdictOn(t, javaTest, content), body)
		}
	}
}

func TestKotlinAssertions(t *testing.T) {
	for want, bodies := range map[string][]string{
		"self":      {`assertEquals(f(n = 1), f(n = 1))`, `val e = f(); f() shouldBe e`, `runTest { assertTrue(f() == f()) }`},
		"existence": {`assertNotNull(f())`, `assertIs<String>(f())`, `assertThat(f()).isNotNull`, `assertTrue(f() is Int)`},
		"nothing":   {`f()`, `val x = f(); println(x)`, `assertTrue(f().size >= 0)`, `runCatching { assertEquals(1, f()) }`},
		"sound": {
			`val x = assertNotNull(f()); assertEquals(1, x.n)`, `assertNotNull(f()) { assertEquals(1, it) }`, `assertTrue { f() }`,
			`assertEquals(expected = 1, actual = f())`, `assertFailsWith<E> { f() }`, `assertTrue(f() === f())`, `assertTrue(!a && f())`,
			`assertNotNull(f()); f().apply { assertEquals(1, n) }`, `assertNotNull(f()); with(f()) { assertEquals(1, n) }`,
			`f() shouldHaveSize 2`, `assertEquals(f<Int>(), f<Long>())`, `f().mustBeFine()`, `f().fine()`, `assertEquals("a", "${f()}")`,
			`assertTrue(f().size > 0)`, `runCatching { assertEquals(1, f()) }.getOrThrow()`, `assertTrue(runCatching { assertEquals(1, f()) }.isSuccess)`,
			`when (f()) { 1 -> fail(); else -> {} }`, `assertNotNull(f().takeIf { it > 1 })`, `assertNotNull(f() as? X)`,
		},
	} {
		for _, body := range bodies {
			content := "import kotlin.test.*\nclass ATest {\n@Test fun t() {\n" + body + "\n}\nfun X.fine() = assertEquals(1, n)\n}\n"
			assert.Equal(t, want, verdictOn(t, kotlinTest, content), body)
		}
	}
}

func TestWhatStandsAroundATestCanMakeItSound(t *testing.T) {
	for content, want := range map[string]string{
		`import org.junit.Assert; class T { @Test void t() { assertEquals("message", f(), f()); } }`:  "self",
		`import org.junit.Assert; class T { @Test void t() { assertEquals(f(), f(), 0.1); } }`:        "self",
		`import org.junit.Assert; class T { @Test void t() { assertEquals(why(), f(), 1 + two); } }`:  "sound",
		`class T extends TestCase { public void testIt() { f(); } }`:                                  "nothing",
		`class T { @Test(expected = E.class) void t() { f(); } }`:                                     "sound",
		`class T { @Test void t() { f(); } @AfterEach void after() { assertTrue(done); } }`:           "sound",
		`class T { @Test void t() { f(); } @BeforeEach void before() { done = false; } }`:             "nothing",
		`class T extends Base { @Test void t() { f(); } }`:                                            "sound",
		`@ExtendWith(MockitoExtension.class) class T { @Nested class N { @Test void t() { f(); } } }`: "sound",
		`class T { @Test void equalAmountsAreEqual() { assertEquals(f(5), f(5)); } }`:                 "sound",
	} {
		assert.Equal(t, want, verdictOn(t, javaTest, content), content)
	}
	twoNew := parse(t, javaTest, `class T { @Test void t() { var a = new P(1); assertEquals(a, new P(1)); } }`)
	assert.Equal(t, steps.Checked, steps.Read(twoNew.Tests[0].Body, nil).Uses["P"].Ways&(steps.Checked|steps.SelfCompared))
}

func TestTestsAreNamedAsTheRunnerNamesThem(t *testing.T) {
	file := parse(t, kotlinTest, "@Disabled(\"later\")\nclass A {\n @Nested inner class B {\n  @ParameterizedTest\n  fun `adds (twice)`(n: Int) {\n  }\n }\n}\n")
	require.Len(t, file.Tests, 1)
	test := file.Tests[0]
	assert.Equal(t, []any{"adds (twice)", []string{"A", "B"}, 5, 6, true}, []any{test.Name, test.Suite, test.Line, test.EndLine, test.Disabled})
}
