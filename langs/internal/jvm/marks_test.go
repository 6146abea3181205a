package jvm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/steps"
	"gutcheck/langs/internal/markertest"
)

func checkProgram(t *testing.T, name, path, build, run string) {
	t.Helper()
	archive, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	markertest.Project{Language: languageOf(path), Mutator: languageOf(path), Archive: string(archive), Build: build, Run: run}.CheckBoth(t, path)
}

// compileJava takes in the run-time, which the stub would otherwise compile by itself.
const compileJava = `find . -name '*.java' -exec javac -J-XX:TieredStopAtLevel=1 -d out {} +`

func TestOldBodiesAndMarksRunInJava(t *testing.T) {
	fixture.Need(t, "java", "javac")
	checkProgram(t, "java.txtar", javaMain, compileJava, "java -XX:TieredStopAtLevel=1 -cp out A")
}

const fetchKotlin = `echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
<dependencies><dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-compiler-embeddable</artifactId>
<version>2.2.21</version></dependency></dependencies></project>' >pom.xml && mvn -q dependency:copy-dependencies -DoutputDirectory=.`

func TestOldBodiesAndMarksRunInKotlin(t *testing.T) {
	fixture.Need(t, "java", "javac", "mvn")
	jars := fixture.Install(t, fetchKotlin)
	library := filepath.Join(jars, "kotlin-stdlib-2.2.21.jar")
	compile := fmt.Sprintf("java -XX:TieredStopAtLevel=1 -cp '%s/*' org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -no-stdlib -cp '%s' -d out src", jars, library)
	checkProgram(t, "kotlin.txtar", kotlinMain, compileJava+"; "+compile, fmt.Sprintf("java -XX:TieredStopAtLevel=1 -cp 'out:%s' shop.AKt", library))
}

// fate says what becomes of an old body: "" if it is placed, "rebuilt" or "misfit".
func fate(t *testing.T, path, old, today string) string {
	t.Helper()
	switch (markertest.Project{Language: languageOf(path), Archive: "-- " + path + " --\n«" + old + "¦" + today + "»\n"}).Refusal(t, path) {
	case "":
		return ""
	case source.Misfit:
		return "misfit"
	}
	return "rebuilt"
}

func TestOldBodiesThatDoNotFitInJava(t *testing.T) {
	for _, c := range [][3]string{
		{"void f(int a) { g(); }", "@Override public void f(int a) throws E { h(); }", ""},
		{"void f(int a) {}", "void f(long a) {}", "misfit"},
		{"void f(int... a) {}", "void f(long... a) {}", "misfit"},
		{"int f() { return 1; }", "long f() { return 1; }", "misfit"},
		{"void f() throws E { g(); }", "void f() {}", "misfit"},
		{"void f() { g(); } void g() {}", "void f() {}", "misfit"},
		{"void g() {} void f() { g(); }", "void g(int a) {} void f() { g(1); }", "misfit"},
		{"int n; void f() { n++; }", "void f() {}", "misfit"},
		{"int n; void f() { int n = 0; n++; }", "void f() {}", ""},
		{"A() {}", "final int n; A() { n = 1; }", "misfit"},
		{"A() { super(1); }", "A() { super(2); }", "rebuilt"},
		{"void f() {}", "synchronized void f() {}", "rebuilt"},
		{"void f(int a, int b) {}", "void f(int b, int a) {}", "rebuilt"},
		{"void f() { g(\"\"\"\n a\"\"\"); }", "void f() {}", "rebuilt"},
		{"void f(int a) { a++; }", "void f(int a) { g(() -> a); }", "rebuilt"},
	} {
		assert.Equal(t, c[2], fate(t, javaMain, "class A { "+c[0]+" }", "class A { "+c[1]+" }"), c[0])
	}
	assert.Equal(t, "misfit", fate(t, javaMain,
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
		{"fun g() {}\nfun f() { g() }", "fun g(a: Int) {}\nfun f() { g(1) }", "misfit"},
		{"fun g() {}\nfun f() { g() }", "fun g(a: Int = 0) {}\nfun f() { g(1) }", ""},
		{"fun f() = P(1)\nclass P(val a: Int)", "fun f() = P(1, 2)\nclass P(val a: Int, val b: Int)", "misfit"},
		{"class A {\ninit { g() }\n}", "class A {\nval n: Int\ninit { n = 1 }\n}", "misfit"},
		{"fun f(a: Int = 1) {}", "fun f(a: Int = 2) {}", "rebuilt"},
		{"fun f(a: String = \"x\") {}", "fun f(a: String = \"y\") {}", "rebuilt"},
		{"fun f(): Int { return 1 }", "fun f() = 2", "rebuilt"},
		{"fun f() { g(\"\"\"\n a\"\"\") }", "fun f() {}", "rebuilt"},
	} {
		assert.Equal(t, c[2], fate(t, kotlinMain, c[0]+"\n", c[1]+"\n"), c[0])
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
