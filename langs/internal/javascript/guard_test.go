package javascript

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

// everything asks for a guard in each function of a file, a mark in each block, and for each of its switches if told to.
func everything(t require.TestingT, tree *source.Tree, path string, content []byte, withSwitches bool) source.FileJob {
	file, err := Language{}.Parse(tree, path, content)
	require.NoError(t, err)
	job := source.FileJob{Path: path, Content: content}
	for i, block := range (Language{}).Blocks(tree, path, content) {
		job.Marks = append(job.Marks, source.Mark{ID: 9000 + i, Block: block})
	}
	for _, function := range file.Functions {
		job.Guards = append(job.Guards, source.Guard{ID: len(job.Guards) + 1, Function: function})
	}
	if withSwitches {
		mutations, err := Language{}.Mutations(tree, path, content)
		require.NoError(t, err)
		for i, mutation := range mutations {
			if mutation.Skip != source.Hangs {
				job.Switches = append(job.Switches, source.NewSwitch(len(job.Guards)+i+1, 5000+i, mutation))
			}
		}
	}
	return job
}

// guardInPlace instruments one file of a temporary tree, and writes ids.json with the guard of each function.
func guardInPlace(t *testing.T, tree *source.Tree, path string, withSwitches bool) source.FileJob {
	t.Helper()
	job := everything(t, tree, path, tree.Read(path), withSwitches)
	done, err := Language{}.Instrument(source.Job{Tree: tree, Root: tree.Root, State: tree.Root, Files: []source.FileJob{job}})
	require.NoError(t, err)
	require.Empty(t, done.Refused)
	ids := map[string]int{}
	for _, guard := range job.Guards {
		ids[guard.Function.Qualified] = guard.ID
	}
	done.Files["ids.json"], err = json.Marshal(ids)
	require.NoError(t, err)
	for name, content := range done.Files {
		writeFile(t, tree.Root, name, content)
	}
	return job
}

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = dir, append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func treeFrom(t *testing.T, names ...string) *source.Tree {
	t.Helper()
	var archive []byte
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		require.NoError(t, err)
		archive = append(archive, content...)
	}
	return treeOf(t, string(archive))
}

func TestWrongValuesOfSeenTypes(t *testing.T) {
	fixture.Need(t, "node")
	tree := treeFrom(t, "driver.txtar", "seen.txtar")
	guardInPlace(t, tree, "subject.mjs", false)
	assert.Equal(t, string(tree.Read("want.txt")), run(t, tree.Root, nil, "node", "calls.mjs"))
}

func TestGuardedTypeScriptPassesStrictChecksAndUsesDeclaredTypes(t *testing.T) {
	modules := fixture.NodeModules(t)
	tree := treeFrom(t, "driver.txtar", "declared.txtar")
	guardInPlace(t, tree, "subject.mts", true)
	run(t, tree.Root, nil, filepath.Join(modules, ".bin", "tsc"))
	assert.Equal(t, string(tree.Read("want.txt")), run(t, tree.Root, nil, "node", "calls.mjs"))
}

const undrivenProject = `
-- main.cjs --
class Money { constructor(cents) { this.cents = cents } }
const make = (cents) => new Money(cents)
function price(count) { if (count < 0) throw new RangeError(); return make(count * 5) }
price(1); Object.freeze(Object.assign(require('fs'), { openSync: null, writeSync: null }))
process.stdout.write(require('util').inspect(price(2)))
try { price(-1) } catch {}
`

func TestGuardsFollowTheFolderProtocolWithNoShim(t *testing.T) {
	fixture.Need(t, "node")
	tree := treeOf(t, undrivenProject)
	const price = 3
	guardInPlace(t, tree, "main.cjs", false)

	baseline, err := trial.OpenFolder(tree.Root, trial.Run{})
	require.NoError(t, err)
	assert.Equal(t, "Money { cents: 10 }", run(t, tree.Root, []string{baseline.Env(), trial.TestEnv + "=a"}, "node", "main.cjs"))
	hit := baseline.Hits()["a"][price]
	assert.True(t, hit.Present && hit.Threw && !hit.Absent)
	assert.Contains(t, hit.Calls, trial.Call{Args: "2", Result: "Money { cents: 10 }"})

	// With no variable it finds the folder through "current", and it learns a class that price does not name.
	gutted, err := trial.OpenFolder(tree.Root, trial.Run{Alone: true, Mutant: trial.Mutant{Guard: price, Value: source.Low, Small: true, Sample: hit.Sample}})
	require.NoError(t, err)
	assert.Equal(t, "Money { cents: -7 }", run(t, tree.Root, nil, "node", "main.cjs"))
	assert.Equal(t, trial.Hit{Wrong: "Money { cents: -7 }"}, gutted.Hits()[""][price])
}

func TestASwitchBehavesAsItsEditDoes(t *testing.T) {
	fixture.Need(t, "node")
	tree := treeFrom(t, "switches.txtar")
	original := string(tree.Read("subject.cjs"))
	job := guardInPlace(t, tree, "subject.cjs", true)
	edited := map[int]string{0: original}
	var kinds []source.MutationKind
	for _, each := range job.Switches {
		edited[each.ID] = original[:each.Mutation.Span.Start] + each.Mutation.Replacement + original[each.Mutation.Span.End:]
		kinds = append(kinds, each.Mutation.Kind)
	}
	slices.Sort(kinds)
	require.Len(t, slices.Compact(kinds), 11, "the subject has every kind of mutation")
	encoded, err := json.Marshal(edited)
	require.NoError(t, err)
	writeFile(t, tree.Root, "edited.json", encoded)
	assert.Equal(t, fmt.Sprintln(len(edited), "agree"), run(t, tree.Root, nil, "node", "compare.cjs"))
}

func TestMutations(t *testing.T) {
	for body, want := range map[string][]string{
		"if (a >= 1) throw new Error('not ' + (a - 1))":  {"true", "false", "a < 1", "a > 1", "a + 1"},
		"if (a) console.log(a + 1); this.logger.info(a)": nil,
		"for (; a && b; a += 1);":                        {"false"},
		"while (a) save(a)":                              {"false", "void 0"},
		"const b: true = 'n' + a, c = a * 1":             nil,
		"b = a > max ? max : a":                          {"true", "false", "a <= max"},
		"return a || b || c":                             {"undefined", "(a || b) && c", "a && b", "false", "false", "false"},
		"c = a && (b || c)":                              {"a || (b || c)", "true", "true", "b && c", "false", "false"},
		"c = a || {}; a && b()":                          {"a && {}", "a || b()"},
		"while (!(a || b));":                             {"false", "a && b"},
		"return null":                                    nil,
	} {
		mutations, err := Language{}.Mutations(source.NewTree("", nil), "a.ts", []byte("function f(a) {"+body+"}"))
		require.NoError(t, err)
		var got []string
		for _, mutation := range mutations {
			if mutation.Skip == "" {
				got = append(got, mutation.Replacement)
			}
		}
		assert.Equal(t, want, got, body)
	}
}
