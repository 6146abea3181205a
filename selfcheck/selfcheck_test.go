package selfcheck_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"gutcheck/internal/fixture"
	"gutcheck/internal/store"
	"gutcheck/probe"
	"gutcheck/selfcheck"
)

// plantedWith makes a project whose second test has the given assertion. Each load of its tests appends to the file log.
func plantedWith(t *testing.T, assertion string) (planted probe.Planted, log string) {
	t.Helper()
	fixture.Need(t, "node", "git")
	t.Setenv(store.CacheEnv, t.TempDir())
	log = filepath.Join(t.TempDir(), "log")
	return probe.Planted{Runner: "node", Version: "1", Env: map[string]string{"LOG": log}, Files: map[string][]byte{
		"package.json": []byte(`{"type": "module"}`),
		"math.js":      []byte("export const twice = (n) => n * 2;\nexport const half = (n) => n / 2;\n"),
		"math.test.js": []byte(strings.Join([]string{
			`import { test } from "node:test"; import assert from "node:assert"; import fs from "node:fs";`,
			`import { twice, half } from "./math.js"; fs.appendFileSync(process.env.LOG, "x");`,
			`test("twice", () => { assert.equal(twice(2), 4); });`,
			`test("half", () => { ` + assertion + ` });`,
		}, "\n")),
	}}, log
}

func TestASuccessIsRememberedUntilTheRunnerChanges(t *testing.T) {
	planted, log := plantedWith(t, "assert.equal(half(2), half(2));")
	var both errgroup.Group
	for range 2 {
		both.Go(func() error { return selfcheck.Check(t.Context(), planted) })
	}
	require.NoError(t, both.Wait())
	require.NoError(t, os.Remove(log))

	require.NoError(t, selfcheck.Check(t.Context(), planted))
	assert.NoFileExists(t, log)
	planted.Version = "2"
	require.NoError(t, selfcheck.Check(t.Context(), planted))
	assert.FileExists(t, log)
}

func TestWrongVerdictsFailTheCheckEveryTime(t *testing.T) {
	planted, _ := plantedWith(t, "assert.equal(half(2), 1);")
	for range 2 {
		err := selfcheck.Check(t.Context(), planted)
		assert.ErrorContains(t, err, "the self-check failed for node")
		assert.ErrorContains(t, err, "half is proven")
	}
}
