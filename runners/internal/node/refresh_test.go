package node

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
)

// Under Vitest, Vite loads rate.js and Node.js itself lib.cjs and outer.mjs.
const refreshedProject = `
-- package.json --
{}
-- vitest.config.mjs --
export default { test: { globals: true, server: { deps: { external: [/outer.mjs/] } } } };
-- src/outer.mjs --
export const rate = 1;
-- outer.test.js --
import { rate } from './src/outer.mjs';
test('has a rate', () => expect(rate).toBe(1));
-- src/lib.cjs --
exports.rate = 1;
-- src/rate.js --
exports.rate = 1;
-- rate.test.js --
LOAD
test('has a rate', () => expect(rate).toBe(1));
test('is left out', () => {});
-- native.test.js --
const { rate } = require('./src/lib.cjs');
test('has a rate', () => expect(rate).toBe(1));
`

func TestAWarmProcessTakesInRewrittenSource(t *testing.T) {
	for runner, load := range map[*tool]string{vitest: "import { rate } from './src/rate.js';", jest: "const { rate } = require('./src/rate.js');"} {
		t.Run(runner.name, func(t *testing.T) {
			t.Parallel()
			opened, repo := open(t, runner, strings.Replace(refreshedProject, "LOAD", load, 1))
			leftOut := trial.TestID{File: "rate.test.js", Key: "is left out"}
			run := func(file string) trial.Result {
				result, err := opened.Run(t.Context(), trial.Run{Files: []string{file}, Skip: []trial.TestID{leftOut}, Alone: true, Reuse: true, Rewritten: true})
				require.NoError(t, err)
				return result
			}
			rewrite := func(source, rate, file string) trial.Result {
				if repo.Write(source, "exports.rate = "+rate+";\n"); rate == "" {
					require.NoError(t, os.Remove(filepath.Join(repo.Dir, source)))
				}
				require.NoError(t, opened.Abilities().Refresh(t.Context(), []string{source}, []string{source}))
				return run(file)
			}
			status := func(result trial.Result) trial.Status { return byName(result)["has a rate"].Status }

			first := run("rate.test.js")
			assert.Equal(t, trial.Passed, status(first))
			assert.Equal(t, trial.Unfinished, byName(first)[leftOut.Key].Status)
			old := rewrite("src/rate.js", "2", "rate.test.js")
			assert.Equal(t, trial.Failed, status(old))
			assert.Equal(t, runner == vitest, old.Reused)
			assert.Equal(t, trial.Passed, status(rewrite("src/rate.js", "1", "rate.test.js")))

			assert.Equal(t, trial.Passed, status(run("native.test.js")))
			assert.Equal(t, trial.Failed, status(rewrite("src/lib.cjs", "2", "native.test.js")))

			if runner == vitest {
				require.NoError(t, opened.Abilities().Refresh(t.Context(), []string{"src/lib.cjs"}, nil))
				assert.Equal(t, trial.Passed, status(run("outer.test.js")))
				run("rate.test.js")
				repo.Write("src/outer.mjs", "export const rate = 2;\n")
				require.NoError(t, opened.Abilities().Refresh(t.Context(), []string{"src/outer.mjs"}, nil))
				assert.Equal(t, trial.Failed, status(run("outer.test.js")))
			}

			assert.NotEmpty(t, rewrite("src/rate.js", "", "rate.test.js").Broken)
			assert.Equal(t, trial.Passed, status(rewrite("src/rate.js", "1", "rate.test.js")))
		})
	}
}
