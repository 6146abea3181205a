package golang

import (
	"bytes"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gutcheck/internal/source"
)

// instrumentAll puts a guard in every function of a.go, a mark in every block, and a switch on every mutant.
func instrumentAll(t require.TestingT, tree *source.Tree, content []byte, fallback int) source.Instrumented {
	parsed, err := Language{}.Parse(tree, "a.go", content)
	require.NoError(t, err)
	require.False(t, parsed.Damaged, "%s", content)
	job := source.FileJob{Path: "a.go", Content: content}
	for i, function := range parsed.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: i + 1, Function: function, Fallback: fallback})
	}
	for i, block := range (Language{}).Blocks(tree, "a.go", content) {
		if fallback <= standInGuard {
			job.Marks = append(job.Marks, source.Mark{ID: 9000 + i, Block: block})
		}
	}
	mutations, err := Language{}.Mutations(tree, "a.go", content)
	require.NoError(t, err)
	for i, mutation := range mutations {
		job.Switches = append(job.Switches, source.NewSwitch(len(job.Guards)+i+1, 5000+i, mutation))
	}
	done, err := Language{}.Instrument(source.Job{Tree: tree, State: "/state", Files: []source.FileJob{job}})
	require.NoError(t, err)
	return done
}

func TestGuardedFilesParseAndKeepTheirLines(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	tree := layOut(t, "")
	pick := func(t *rapid.T, options ...string) string { return rapid.SampledFrom(options).Draw(t, "") }
	statement := rapid.Custom(func(t *rapid.T) string {
		return pick(t, "a++", "a += a *\n2", "if a > 1 && // why\n(a < 9 || ok) { g(`x\ny`, a-1) }", "for a := 0; a < 3; a++ { ok = true }",
			"inner := func() (_ int) { return a % 2 }", "defer func() { recover() }()", "panic(\"#$@\")", "switch { case a >= 2: g(\"#$@\" == s) }",
			"again: g(T{a} == T{1})", "select { case <-c: return }", "if func() bool {\nreturn ok\n}() != ok { return a / 3 }")
	})
	rapid.Check(t, func(t *rapid.T) {
		content := fmt.Sprintf("%spackage a%s\n%s(a int, ok bool, %s) %s {%s%s}%s",
			pick(t, "", "\uFEFF", "//go:build !never\n\n"), pick(t, "", " // import \"a\"", ";"),
			pick(t, "func F", "func (T) F", "func (t *T[K]) F", "func F[K any]", "var F = func"), pick(t, "", "_ int", "rest ...string"),
			pick(t, "", "int", "(int)", "(int, error)", "(_, n int,\n)", "func() int", "struct {\nn int\n}", "*T"), pick(t, "", "\n", " // opens\n"),
			strings.Join(rapid.SliceOfN(statement, 0, 4).Draw(t, "body"), "\n"), pick(t, "", "\n", " // closes"))
		content = strings.ReplaceAll(content, "\n", pick(t, "\n", "\r\n"))
		done := instrumentAll(t, tree, []byte(content), rapid.IntRange(fullGuard, standInGuard).Draw(t, "fallback"))
		assert.Empty(t, done.Refused)
		_, err := parser.ParseFile(token.NewFileSet(), "", done.Files["a.go"], 0)
		require.NoError(t, err, "%s", done.Files["a.go"])
		assert.Equal(t, strings.Count(content, "\n"), bytes.Count(done.Files["a.go"], []byte("\n")))
	})
}

func TestGuardsGetPlainerAndAreThenRefused(t *testing.T) {
	tree := layOut(t, `-- a.go --
package a
import "example.com/m/level"
type Shape interface{ Area() int }
type box struct{}
type plain struct{}
type Report struct{ shapes []Shape; level level.Level; flags level.Flags }
func F() Report { return Report{} }
-- b.go --
package a
func (*box) Area() int { return 0 }
-- level/level.go --
package level
type Level int
type Flags int
const (_ Level = iota; Low; Middle; High; numLevels; Default Level = Middle)
const (Read Flags = 1 << iota; Write)
`)
	guarded := func(fallback int) string {
		return string(instrumentAll(t, tree, tree.Read("a.go"), fallback).Files["a.go"])
	}
	assert.Contains(t, guarded(fullGuard), "Hints{(*box)(nil), _gutcheck.Enum{First: level.Low, Last: level.High}}")
	assert.Contains(t, guarded(plainGuard), `Fill(1, "v", _gutcheck.NoHints(), `)
	assert.Contains(t, guarded(standInGuard), "StandIn(1)")
	assert.Equal(t, source.Instrumented{Files: map[string][]byte{}, Refused: map[int]string{1: "it does not compile with a guard"}, OldLines: map[int][2]int{}},
		instrumentAll(t, tree, tree.Read("a.go"), standInGuard+1))
}

func TestAFileInNoModuleIsRefused(t *testing.T) {
	done := instrumentAll(t, source.NewTree(t.TempDir(), nil), []byte("package a\nfunc F() { g() }"), fullGuard)
	const reason = "it is in no Go module: run `go mod init`"
	assert.Equal(t, map[int]string{1: reason, 2: reason, 9000: reason}, done.Refused)
}

func TestMutations(t *testing.T) {
	tree := layOut(t, "")
	for body, want := range map[string][]string{
		`if n >= 100 { g() }`:                      {"n >= 100 → true", "n >= 100 → false", "n >= 100 → n < 100", "n >= 100 → n > 100", "g() → "},
		`for ok { n++ }`:                           {"ok → false", "n++ → n--"},
		`ok = ok || ok || false`:                   {"ok || ok || false → (ok || ok) && false", "ok || ok → ok && ok", "ok → false", "ok → false", "false → true"},
		`ok = g() && (ok)`:                         {"g() && (ok) → g() || (ok)", "g() → true", "ok → true"},
		`for ok && ok {}`:                          {"ok && ok → false", "ok && ok → ok || ok"},
		`n *= n + 1; s += s + "x"`:                 {"n *= n + 1 → n /= n + 1", "n + 1 → n - 1"},
		`_ = d * 2 * time.Second`:                  {"d * 2 * time.Second → d * 2 / time.Second", "d * 2 → d / 2"},
		`_, _ = n*1, 60*60`:                        nil,
		`_ = make([]int, n+1)`:                     {"n+1 → n-1"},
		`return len(s), nil`:                       {"len(s) → 0"},
		`return 0, nil`:                            {"0 → 1"},
		`return 0, errors.New(s + "!")`:            {`errors.New(s + "!") → nil`},
		`if n > 0 { log.Println(n - 1) }`:          nil,
		`x.logger.Info(n + 1); const debug = true`: nil,
		`if n < 0 { n = 0 }`:                       {"n < 0 → true", "n < 0 → false", "n < 0 → n >= 0"},
		`for n != 9 { n++ }`:                       {"n != 9 → false", "n != 9 → n == 9"},
		`login(s)`:                                 {"login(s) → "},
	} {
		content := "package a\nimport (\"errors\"; \"log\"; \"time\")\nfunc F(n int, s string, ok bool, d time.Duration) (int, error) {\n" + body + "\n}"
		mutations, err := Language{}.Mutations(tree, "a.go", []byte(content))
		require.NoError(t, err)
		var got []string
		for _, mutation := range mutations {
			assert.Equal(t, content[mutation.Span.Start:mutation.Span.End], mutation.Original)
			if mutation.Skip == "" {
				got = append(got, mutation.Original+" → "+mutation.Replacement)
			}
		}
		assert.Equal(t, want, got, body)
	}
}
