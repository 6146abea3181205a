package python

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// subject is a module with a guard in every function, and then a switch for every mutant, numbered from 1.
type subject struct {
	t           *testing.T
	root, state string
	functions   []source.Function
	mutations   []source.Mutation
	guarded     []byte
}

func guard(t *testing.T, code string) *subject {
	t.Helper()
	s := &subject{t: t, root: t.TempDir(), state: t.TempDir(), functions: parsed(t, "subject.py", code).Functions}
	file := source.FileJob{Path: "subject.py", Content: []byte(code)}
	for i, function := range s.functions {
		file.Guards = append(file.Guards, source.Guard{ID: i + 1, Function: function})
	}
	s.mutations, _ = Language{}.Mutations(nil, file.Path, file.Content)
	for i, mutation := range s.mutations {
		file.Switches = append(file.Switches, source.NewSwitch(len(s.functions)+i+1, 5000+i, mutation))
	}
	done, err := Language{}.Instrument(source.Job{Root: s.root, State: s.state, Files: []source.FileJob{file}})
	require.NoError(t, err)
	require.Empty(t, done.Refused)
	for name, content := range done.Files {
		write(t, s.root, name, content)
	}
	s.guarded = done.Files[file.Path]
	return s
}

type evaluation struct {
	expression string
	mutant     trial.Mutant
	result     string
	hits       trial.Hits
}

// evaluate fills in each result, in one process.
func (s *subject) evaluate(evaluations ...*evaluation) {
	s.t.Helper()
	fixture.Need(s.t, "python3")
	var requests [][]string
	var folders []*trial.Folder
	for _, each := range evaluations {
		folder, err := trial.OpenFolder(s.state, trial.Run{Mutant: each.mutant})
		require.NoError(s.t, err)
		folders, requests = append(folders, folder), append(requests, []string{folder.Path, each.expression})
	}
	input, err := json.Marshal(requests)
	require.NoError(s.t, err)
	python := exec.CommandContext(s.t.Context(), "python3", "-W", "error", "testdata/evaluate.py")
	python.Env, python.Stdin = append(os.Environ(), "PYTHONPATH="+s.root), bytes.NewReader(input)
	ended := fixture.Finish(s.t, python)
	var results []string
	require.NoError(s.t, json.Unmarshal([]byte(ended.Stdout), &results), ended.Stderr)
	for i, each := range evaluations {
		each.result, each.hits = results[i], folders[i].Hits()[each.expression]
	}
}

func TestWrongValues(t *testing.T) {
	code, err := os.ReadFile("testdata/values.py")
	require.NoError(t, err)
	s := guard(t, string(code))
	baselines, wanted := map[int]*evaluation{}, map[int][]string{}
	var all []*evaluation
	for i, function := range s.functions {
		if parts := strings.Split(string(code[function.Span.Start:function.Span.End]), `"""`); len(parts) == 3 {
			columns := strings.Split(parts[1], " | ")
			baselines[i+1], wanted[i+1] = &evaluation{expression: columns[0]}, columns[1:]
			all = append(all, baselines[i+1])
		}
	}
	require.Greater(t, len(all), 20)
	s.evaluate(all...)

	gutted := map[*evaluation]string{}
	all = nil
	for id, baseline := range baselines {
		for i, value := range s.functions[id-1].Values {
			run := &evaluation{expression: baseline.expression, mutant: trial.Mutant{Guard: id, Value: value, Sample: baseline.hits[id].Sample}}
			all, gutted[run] = append(all, run), wanted[id][i]
		}
	}
	s.evaluate(all...)
	for run, want := range gutted {
		hit, reached := run.hits[run.mutant.Guard]
		if hit.StandIn {
			run.result += " stand-in"
		}
		assert.True(t, reached, run.expression)
		assert.Equal(t, want, run.result, "%s under %s", run.expression, run.mutant.Value)
	}
}

func TestGuardsRecordHowCallsEnd(t *testing.T) {
	s := guard(t, "def find(key, *more, strict=False):\n    if strict:\n        raise KeyError(key)\n    if key:\n        return [key]\n")
	present, absent, threw := &evaluation{expression: "find('a', 2)"}, &evaluation{expression: "find('')"}, &evaluation{expression: "find(1, strict=True)"}
	identity := &evaluation{expression: "find(3)", mutant: trial.Mutant{Guard: 1, Value: source.Identity}}
	switched := &evaluation{expression: "find(3)", mutant: trial.Mutant{Guard: 2, Value: source.High}}
	s.evaluate(present, absent, threw, identity, switched)

	hit := present.hits[1]
	hit.Sample = nil
	assert.Equal(t, trial.Hit{Present: true, Kind: trial.Other, Calls: []trial.Call{{Args: "'a', 2, strict=False", Result: "['a']"}}}, hit)
	assert.Equal(t, trial.Hit{Absent: true, Calls: []trial.Call{{Args: "'', strict=False", Result: "None"}}}, absent.hits[1])
	assert.Equal(t, trial.Hit{Threw: true, Calls: []trial.Call{{Args: "1, strict=True"}}}, threw.hits[1])
	assert.Equal(t, "3", identity.result)
	assert.Equal(t, "KeyError(3)", switched.result)
	assert.Contains(t, threw.hits, 2)
	assert.NotContains(t, threw.hits, 4, "the second condition was not evaluated")
}

func TestGuardsAreInvisible(t *testing.T) {
	const code = "\xef\xbb\xbf#!/usr/bin/env python\r\n'''Top.'''\r\nfrom __future__ import annotations\r\nimport inspect, sys\r\n" +
		"def where(é: Missing = '\\\\'):\r\n    '''Doc.'''\r\n    return locals(), sys._getframe().f_lineno, sys._getframe(1).f_code.co_name\r\n" +
		"def echo():\r\n    sent = yield from (lambda: (yield 1))()\r\n    yield sent\r\n" +
		"stream = echo(); next(stream); last = 'é'"
	s := guard(t, code)
	want := map[string]string{
		"where()":                              `({'é': '\\'}, 7, '<module>')`,
		"__doc__, where.__doc__, last":         `('Top.', 'Doc.', 'é')`,
		"stream.send(5)":                       "5",
		"inspect.getsource(echo)[:12]":         `'def echo():\n'`,
		"[n for n in globals() if 'gut' in n]": "[]",
	}
	var all []*evaluation
	for expression := range want {
		all = append(all, &evaluation{expression: expression})
	}
	s.evaluate(all...)
	for _, each := range all {
		assert.Equal(t, want[each.expression], each.result)
	}
	assert.True(t, bytes.HasPrefix(s.guarded, []byte("\xef\xbb\xbf#!/usr/bin/env python\r\n")))
}

func TestAChildWithNoEnvironmentFindsTheMutant(t *testing.T) {
	fixture.Need(t, "python3")
	s := guard(t, "def answer() -> int:\n    return 6 * 7\nprint(answer())\n")
	folder, err := trial.OpenFolder(s.state, trial.Run{Mutant: trial.Mutant{Guard: 1, Value: source.Low, Small: true}, Alone: true})
	require.NoError(t, err)
	python := exec.CommandContext(t.Context(), "python3", "-I", s.root+"/subject.py")
	python.Env = []string{"PATH=" + os.Getenv("PATH")}
	assert.Equal(t, "-7\n", fixture.Finish(t, python).Stdout)
	assert.Equal(t, "-7", folder.Hits()[""][1].Wrong)
}

func expressions(depth int) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		forms := []string{"a", "b", "2", "True", `len('''é\n''')`, "len('\\'')"}
		if depth > 0 {
			forms = append(forms, "@ + @", "(@\n  * @)", "(@ < @)", "(@ and @ or @)", "(not @)", "(@ if @ else @)", "-@", "sum(b for _ in [@] if @)")
		}
		return fill(rapid.SampledFrom(forms).Draw(t, "form"), func() string { return expressions(depth-1).Draw(t, "part") })
	})
}

func fill(form string, part func() string) string {
	pieces := strings.Split(form, "@")
	for i := range len(pieces) - 1 {
		pieces[i] += part()
	}
	return strings.Join(pieces, "")
}

var functions = rapid.Custom(func(t *rapid.T) string {
	form := rapid.SampledFrom([]string{
		"def NAME(a, b): return @", "NAME = lambda a, b=1: @", "def NAME(a, /, b):\n\t'doc'\n\tif @: return @\n\ta += 1; return a, @",
		"def NAME(a, b):\n  try:\n    return @ // a\n  except ZeroDivisionError:\n    return [@]\n  finally:\n    abs(@)  # done",
		"def NAME(a, b):\n  def inner(a):\n    yield @\n    yield from [@]\n  return list(inner(b))",
		"def NAME(a, b):\n  for b in range(3):\n    if @: break\n  else:\n    return\n  return \\\n b",
	}).Draw(t, "function")
	return fill(form, func() string { return expressions(2).Draw(t, "expression") })
})

func TestAnyGuardedFileKeepsItsLinesAndItsResults(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	var code strings.Builder
	var calls []string
	rapid.Check(t, func(generated *rapid.T) {
		name := fmt.Sprint("f", len(calls))
		function := strings.Replace(functions.Draw(generated, "function"), "NAME", name, 1) + "\n"
		require.Equal(generated, strings.Count(function, "\n"), bytes.Count(wrap([]byte(function), "boot.py", []string{"", "", ""}), []byte("\n")))
		code.WriteString(function)
		calls = append(calls, fmt.Sprintf("%[1]s(0, 3), %[1]s(2, 0)", name))
	})

	// One process compiles them all, since starting Python costs more than the rest.
	s := guard(t, code.String())
	guarded, plain := &evaluation{expression: strings.Join(calls, ", ")}, &evaluation{expression: strings.Join(calls, ", ")}
	placed := &evaluation{expression: "sum(type(each).__name__ in ('Guard', 'Switch') for each in __builtins__.values())"}
	s.evaluate(guarded, placed)
	write(t, s.root, "subject.py", []byte(code.String()))
	s.evaluate(plain)
	assert.NotContains(t, plain.result, "Error")
	assert.Equal(t, plain.result, guarded.result)
	assert.Equal(t, fmt.Sprint(len(s.functions)+len(s.mutations)), placed.result)
}
