package jvm_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gutcheck/internal/source"
)

// jobFor asks for every guard, mark and switch of a file.
func jobFor(t require.TestingT, path, content string, fallback int) source.FileJob {
	job := source.FileJob{Path: path, Content: []byte(content)}
	for i, function := range parse(t, path, content).Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function, Fallback: fallback})
	}
	for i, block := range languageOf(path).Blocks(nil, path, job.Content) {
		job.Marks = append(job.Marks, source.Mark{ID: 7000 + i, Block: block})
	}
	mutations, err := languageOf(path).Mutations(nil, path, job.Content)
	require.NoError(t, err)
	for i, mutation := range mutations {
		job.Switches = append(job.Switches, source.NewSwitch(len(job.Guards)+i+1, 5000+i, mutation))
	}
	return job
}

func guardAll(t require.TestingT, path, content string, fallback int) string {
	done, err := languageOf(path).Instrument(source.Job{Files: []source.FileJob{jobFor(t, path, content, fallback)}})
	require.NoError(t, err)
	return string(done.Files[path])
}

func TestGuardedFilesParseAndKeepTheirLines(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	type grammar struct {
		path                    string
		frames, statements, end []string
	}
	grammars := []grammar{
		{javaMain, []string{"class A { int f(int a) {%s%s} }", "class A { java.util.\nList<\n// c\nX> f(X... a) {%s%s} }", "class A { Supplier<X> s = () -> {%s%s}; }"},
			[]string{"go();", "if (a > 1 &&\n b) return(a);", "// note\n", "for (;;) { a += b * 2; }", "run(() -> { return 1; });", "new X() { void g() { go(true); } };", "\r\n"},
			[]string{"return a;", "throw new E();", "return a\n+ 1; // end\n"}},
		{kotlinMain, []string{"fun f(a: Int): Int {%s%s}\n", "fun f(a: Int) {%s%s}\n", "fun <T> f(a: T) = run {%s%s}\n", "class A {\ninit {%s%s}\n}\n"},
			[]string{"go()\n", "if (!c &&\n b > 1) go(true)\n", "// note\n", "for (i in 0..<a) { b += i * 2 }\n", "fun g() = a - 1\n", "go(\"${a} }\")\r\n"},
			[]string{"go(a)", "throw E()", "go(a +\n 1) // end\n"}},
	}
	rapid.Check(t, func(t *rapid.T) {
		g := rapid.SampledFrom(grammars).Draw(t, "language")
		body := strings.Join(rapid.SliceOfN(rapid.SampledFrom(g.statements), 0, 4).Draw(t, "statements"), "")
		content := fmt.Sprintf(rapid.SampledFrom(g.frames).Draw(t, "frame"), body, rapid.SampledFrom(g.end).Draw(t, "end"))
		guarded := guardAll(t, g.path, content, rapid.IntRange(0, 1).Draw(t, "fallback"))
		assert.Regexp(t, `\.Guard(\.enter)?\(1\b`, guarded)
		assert.Equal(t, strings.Count(content, "\n"), strings.Count(guarded, "\n"))
		assert.False(t, parse(t, g.path, guarded).Damaged, guarded)
	})
}

func TestEachSourceRootGetsItsOwnStub(t *testing.T) {
	content := "package a.b; class A { int f() { return 1; } }"
	done, err := javaLanguage.Instrument(source.Job{Root: "/copy", State: `/é "state"`, Files: []source.FileJob{
		jobFor(t, "one/src/main/java/a/b/A.java", content, 0), jobFor(t, "two/code/a/b/A.java", content, 2),
	}})
	require.NoError(t, err)
	stubs := slices.DeleteFunc(slices.Sorted(maps.Keys(done.Files)), func(name string) bool { return !strings.HasSuffix(name, "/Guard.java") })
	require.Len(t, stubs, 2)
	assert.Regexp(t, `^one/src/main/java/gutcheck_\w+/Guard.java$`, stubs[0])
	assert.Regexp(t, `^two/code/gutcheck_\w+/Guard.java$`, stubs[1])
	assert.NotEqual(t, strings.Split(stubs[0], "/")[4], strings.Split(stubs[1], "/")[2])
	assert.Contains(t, string(done.Files[stubs[0]]), `"/\u00e9 \"state\""`)
	assert.Equal(t, map[int]string{1: "no guard for it compiles"}, done.Refused)
}

func TestMutations(t *testing.T) {
	for _, c := range []struct {
		path, content string
		want          []string
	}{
		{javaMain, "class A { void f() { if (a >= 1) go(); } }", []string{"true", "false", "a < 1", "a > 1", ";"}},
		{javaMain, "class A { X f() { return x(a && b && c); } }", []string{"a && b || c", "(a || b)", "true", "true", "true"}},
		{javaMain, "class A { void f() { while (a || b) {} } }", []string{"false", "a && b"}},
		{javaMain, "class A { int f() { return a * b + 0; } }", []string{"0", "a / b"}},
		{javaMain, `class A { String s; void f() { while (true) { if (a > 1) { log.info("" + a * 2); } t = s + a; b = 1 + 2; } } }`, nil},
		{javaMain, `class A { void f() { if (a instanceof X x && b) throw new E(c - 1); } }`, []string{"true", "c + 1"}},
		{javaMain, `class A { void f() { catalog.add(a); } }`, []string{";"}},
		{kotlinMain, "fun f() = !a && b || c", []string{"!a && b && c", "false", "(!a || b)", "true", "true", "false"}},
		{kotlinMain, "fun f() { while (a || b) {} }", []string{"false", "a && b"}},
		{kotlinMain, "fun f() = -a + g<Int>(1) * 2", []string{"-a - g<Int>(1) * 2", "g<Int>(1) / 2"}},
		{kotlinMain, "fun f(): X { return emptyMap() }\nfun g() = Array<Unit>::class\nfun h(): X { return imports() }", nil},
		{kotlinMain, "fun f() { if (a != null && b == 1) go() }", []string{"true", "b != 1"}},
		{kotlinMain, "fun f() {\n go()\n list.map { last() }\n println(a + 1)\n}", []string{"Unit", "Unit", "Unit", "a - 1"}},
	} {
		mutations, err := languageOf(c.path).Mutations(nil, c.path, []byte(c.content))
		require.NoError(t, err)
		var got []string
		for _, mutation := range mutations {
			assert.Equal(t, mutation.Original, c.content[mutation.Span.Start:mutation.Span.End])
			if mutation.Skip == "" {
				got = append(got, mutation.Replacement)
			}
		}
		assert.Equal(t, c.want, got, c.content)
	}
}
