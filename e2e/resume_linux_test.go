package e2e_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

const everyVerdict = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- cart.mjs --
export const total = (price, count) => price * count;
export const fee = (weight) => weight * 2;
export const label = (name) => name.trim();
export const unused = (name) => name.length;
-- a.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { fee, total } from './cart.mjs';
test('total', () => { assert.equal(total(2, 3), 6); });
test('fee', () => { assert.ok(fee(2) > 0); });
-- b.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { label } from './cart.mjs';
test('label', () => { assert.equal(typeof label(' a'), 'string'); });
`

func verdictsOf(report probe.Report) []string {
	var verdicts []string
	for _, row := range report.Changes {
		verdicts = append(verdicts, fmt.Sprint(row.Function, " ", row.Status, " ", row.Evidence.Reason))
	}
	for _, test := range report.Hollow {
		verdicts = append(verdicts, test.Name)
	}
	return verdicts
}

func TestAProbeKilledAtAnyMomentResumesToTheSameVerdicts(t *testing.T) {
	t.Parallel()
	const kills = 50
	repo := fixture.New(t, everyVerdict)
	cache := withOwnCache(t, repo)
	started := time.Now()
	whole, _ := probeVerbosely(t, repo, "--no-self-check", "--no-cache")
	took, chance := time.Since(started), rand.New(rand.NewPCG(14, 50))
	require.Len(t, verdictsOf(whole), 5)

	for killed := 0; killed < kills; {
		var stdout bytes.Buffer
		cmd := repo.Command("--since", "base", "--json", "--no-self-check")
		cmd.Stdout = &stdout
		require.NoError(t, cmd.Start())
		kill := time.AfterFunc(time.Duration(chance.Float64()*float64(took)/3), func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		if kill.Stop(); !cmd.ProcessState.Exited() {
			killed++
		}
		if cmd.ProcessState.Exited() || killed == kills {
			resumed, _ := probeVerbosely(t, repo, "--no-self-check")
			require.Equal(t, verdictsOf(whole), verdictsOf(resumed), "after %d kills", killed)
			logs, _ := filepath.Glob(filepath.Join(cache, "*", "*", "logs"))
			require.Len(t, logs, 1)
			require.NoError(t, os.RemoveAll(logs[0]))
		}
	}
}

func TestCtrlCPrintsWhatIsKnownAndTheNextProbeCarriesOn(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, everyVerdict)
	withOwnCache(t, repo)
	flags := []string{"--no-self-check", "--isolate", "--jobs=1"}
	whole, allCommands := probeVerbosely(t, repo, append(flags, "--no-cache")...)

	var stdout bytes.Buffer
	cmd := repo.Command(append(flags, "--since", "base", "--json", "--verbose")...)
	log, err := cmd.StderrPipe()
	require.NoError(t, err)
	cmd.Stdout = &stdout
	require.NoError(t, cmd.Start())
	total := strings.Count(allCommands, "\n")
	for lines, seen := bufio.NewScanner(log), 0; seen < total*2/3 && lines.Scan(); {
		seen++
	}
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	_, _ = io.Copy(io.Discard, log)
	require.Error(t, cmd.Wait())
	assert.Equal(t, 130, cmd.ProcessState.ExitCode())
	var known probe.Report
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &known))
	assert.True(t, known.Unfinished)
	assert.Len(t, known.Changes, len(whole.Changes))

	resumed, commands := probeVerbosely(t, repo, flags...)
	assert.Equal(t, verdictsOf(whole), verdictsOf(resumed))
	assert.Less(t, strings.Count(commands, "\n"), total*2/3)
}

func TestTheHookSaysThatWorkIsUncheckedUntilItIsChecked(t *testing.T) {
	t.Parallel()
	a := newAgent(t, "claude", "--timeout 6 --no-self-check")
	wait := filepath.Join(t.TempDir(), "wait")
	require.NoError(t, os.WriteFile(wait, nil, 0o600))
	a.start()
	a.addTotal(fmt.Sprintf("import { existsSync } from 'node:fs';\nif (existsSync(%q)) await new Promise((done) => setTimeout(done, 600_000));\n", wait) + hollowTotal)
	for range 2 {
		assert.Contains(t, a.stop(), "not checked")
	}
	require.NoError(t, os.Remove(wait))
	reply := a.stop()
	for stops := 0; stops < 20 && strings.Contains(reply, "not checked"); stops++ {
		reply = a.stop()
	}
	assert.Contains(t, reply, `"block"`)
}
