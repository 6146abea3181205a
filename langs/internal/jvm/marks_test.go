package jvm_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
	"gutcheck/internal/list"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/markertest"
)

func sourcesOf(c *markertest.Copy, extension string) []string {
	return list.Filter(slices.Sorted(maps.Keys(c.Files)), func(name string) bool { return filepath.Ext(name) == extension })
}

// checkRuns compares what a program prints with no old body, with that of one function, and with all.
func checkRuns(t *testing.T, c *markertest.Copy, function string, command []string, want [3]string) {
	printed, hits := c.Run(0, command...)
	assert.Equal(t, want[0], strings.TrimSpace(printed))
	c.CheckMarks(hits)

	printed, hits = c.Run(c.Old[function], command...)
	assert.Equal(t, want[1], strings.TrimSpace(printed))
	assert.Contains(t, hits, c.Old[function])
	assert.NotContains(t, hits, markertest.All)

	printed, hits = c.Run(markertest.All, command...)
	assert.Equal(t, want[2], strings.TrimSpace(printed))
	assert.Contains(t, hits, markertest.All)
	assert.NotContains(t, hits, c.Old[function])
}

func TestOldBodiesAndMarksRunInJava(t *testing.T) {
	fixture.Need(t, "java", "javac")
	c := markertest.FromFiles(t, javaLanguage, javaMain)
	c.Run(0, append([]string{"javac", "-J-XX:TieredStopAtLevel=1", "-d", "out"}, sourcesOf(c, ".java")...)...)
	checkRuns(t, c, "A.discount", []string{"java", "-cp", "out", "A"}, [3]string{
		"[10, 90, x1, [], 59]", "[10, 100, x1, [], 59]", "[7, 100, // [x], [old], 59]",
	})
}

const fetchKotlin = `echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
<dependencies><dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-compiler-embeddable</artifactId>
<version>2.2.21</version></dependency></dependencies></project>' >pom.xml && mvn -q dependency:copy-dependencies -DoutputDirectory=.`

func TestOldBodiesAndMarksRunInKotlin(t *testing.T) {
	fixture.Need(t, "java", "javac", "mvn")
	jars := fixture.Install(t, fetchKotlin)
	library := filepath.Join(jars, "kotlin-stdlib-2.2.21.jar")
	c := markertest.FromFiles(t, kotlinLanguage, kotlinMain)
	c.Run(0, append([]string{"javac", "-J-XX:TieredStopAtLevel=1", "-d", "out"}, sourcesOf(c, ".java")...)...)
	c.Run(0, append([]string{
		"java", "-XX:TieredStopAtLevel=1", "-cp", filepath.Join(jars, "*"), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
		"-no-stdlib", "-nowarn", "-cp", library, "-d", "out",
	}, sourcesOf(c, ".kt")...)...)
	checkRuns(t, c, "Cart.discount", []string{"java", "-cp", "out" + string(filepath.ListSeparator) + library, "shop.AKt"}, [3]string{
		"[10, 90, 6, -2, x, 2, [], 100000, 56]", "[10, 100, 6, -2, x, 2, [], 100000, 56]", "[7, 100, 4, 2, X  // 1, 1, [old], 100001, 56]",
	})
}

func TestOldBodiesThatDoNotFitInJava(t *testing.T) {
	for _, c := range [][3]string{
		{"void f(int a) { g(); }", "@Override public void f(int a) throws E { h(); }", ""},
		{"void f(int a) {}", "void f(long a) {}", "misfit"},
		{"void f(int... a) {}", "void f(long... a) {}", "misfit"},
		{"int f() { return 1; }", "long f() { return 1; }", "misfit"},
		{"void f() throws E { g(); }", "void f() {}", "misfit"},
		{"void f() { g(); } void g() {}", "void f() {}", "misfit"},
		{"void f() { g(); } void g() {}", "void f() { g(1); } void g(int a) {}", "misfit"},
		{"int n; void f() { n++; }", "void f() {}", "misfit"},
		{"int n; void f() { int n = 0; n++; }", "void f() {}", ""},
		{"A() {}", "final int n; A() { n = 1; }", "misfit"},
		{"A() { super(1); }", "A() { super(2); }", "rebuilt"},
		{"void f() {}", "synchronized void f() {}", "rebuilt"},
		{"void f(int a, int b) {}", "void f(int b, int a) {}", "rebuilt"},
		{"void f() { g(\"\"\"\n a\"\"\"); }", "void f() {}", "rebuilt"},
		{"void f(int a) { a++; }", "void f(int a) { g(() -> a); }", "rebuilt"},
	} {
		assert.Equal(t, c[2], markertest.Refusal(t, javaLanguage, javaMain, "class A { "+c[0]+" }", "class A { "+c[1]+" }"), c[0])
	}
	assert.Equal(t, "misfit", markertest.Refusal(t, javaLanguage, javaMain,
		"package a.b; import a.c.Gone; class A { void f() { Gone.g(); } }", "package a.b; class A { void f() {} }"))
}

func TestOldBodiesThatDoNotFitInKotlin(t *testing.T) {
	for _, c := range [][3]string{
		{"fun f(a: Int) = 1", "internal fun f(a: Int): Int { return 2 }", ""},
		{"fun f(a: Int) {}", "fun f(a: Long) {}", "misfit"},
		{"fun Int.f() {}", "fun Long.f() {}", "misfit"},
		{"fun f(): Int = 1", "fun f(): Int? = 1", "misfit"},
		{"fun f() {}", "suspend fun f() {}", "misfit"},
		{"fun f() { g() }\nfun g() {}", "fun f() {}", "misfit"},
		{"fun f() { g() }\nfun g() {}", "fun f() { g(1) }\nfun g(a: Int) {}", "misfit"},
		{"fun f() { g() }\nfun g() {}", "fun f() { g(1) }\nfun g(a: Int = 0) {}", ""},
		{"fun f() = P(1)\nclass P(val a: Int)", "fun f() = P(1, 2)\nclass P(val a: Int, val b: Int)", "misfit"},
		{"class A {\ninit { g() }\n}", "class A {\nval n: Int\ninit { n = 1 }\n}", "misfit"},
		{"fun f(a: Int = 1) {}", "fun f(a: Int = 2) {}", "rebuilt"},
		{"fun f(a: String = \"x\") {}", "fun f(a: String = \"y\") {}", "rebuilt"},
		{"fun f(): Int { return 1 }", "fun f() = 2", "rebuilt"},
		{"fun f() { g(\"\"\"\n a\"\"\") }", "fun f() {}", "rebuilt"},
	} {
		assert.Equal(t, c[2], markertest.Refusal(t, kotlinLanguage, kotlinMain, c[0]+"\n", c[1]+"\n"), c[0])
	}
}

func TestChecksKnowTheirPlace(t *testing.T) {
	for path, code := range map[string]string{
		javaTest:   "class ATest { @Test void t() { for (int x : f()) { assertEquals(1, x); } assertThat(g()).isTrue(); verify(m).h(); } }",
		kotlinTest: "class ATest {\n@Test fun t() { f().forEach { assertEquals(1, it) }; assertThat(g()).isTrue(); verify { m.h() } }\n}\n",
	} {
		var places []int
		parse(t, path, code).Tests[0].Body.Walk(func(n *steps.Node) bool {
			if n.Kind == steps.Check {
				places = append(places, n.At)
			}
			return true
		})
		assert.Equal(t, []int{strings.Index(code, "assertEquals"), strings.Index(code, "assertThat"), strings.Index(code, "verify")}, places)
	}
}
