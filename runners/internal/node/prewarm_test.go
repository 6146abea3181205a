package node

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/trial"
)

const startedEarly = `
-- package.json --
{}
-- preload.cjs --
-- a.test.js --
import { readFileSync } from 'node:fs';
test('started early', () => expect(performance.timeOrigin).toBeLessThan(Number(readFileSync('baseline-ended', 'utf8'))));
-- vitest.config.mjs --
`

func TestVitestStartsTheWorkerForRerunsDuringTheBaseline(t *testing.T) {
	for settings, want := range map[string]string{"": "passed", "execArgv: ['--require', './preload.cjs']": "failed"} {
		opened, repo := open(t, vitest, startedEarly+"export default { test: { globals: true, "+settings+" } };\n")
		baseline, err := opened.Run(t.Context(), trial.Run{Files: []string{"a.test.js"}, Alone: true})
		require.NoError(t, err)
		require.Len(t, baseline.Tests, 1, baseline.Broken)
		repo.Write("baseline-ended", strconv.FormatInt(time.Now().UnixMilli(), 10))

		outcomes, err := opened.Abilities().Rerun(t.Context(), []trial.Rerun{{Test: baseline.Tests[0].ID, Mutants: []trial.Mutant{{}}}})
		require.NoError(t, err)
		assert.Equal(t, want, statuses(outcomes[0]), "with settings %q: %v", settings, outcomes[0])
	}
}
