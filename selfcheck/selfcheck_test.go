package selfcheck_test

import (
	"bytes"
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

// plantedWith makes a project whose second test has the given assertion.
func plantedWith(t *testing.T, assertion string) probe.Planted {
	t.Helper()
	fixture.Need(t, "node", "git")
	t.Setenv(store.CacheEnv, t.TempDir())
	return probe.Planted{Runner: "node", Version: "1", Files: map[string][]byte{
		"package.json": []byte(`{"type": "module"}`),
		"math.js": []byte("export const twice = (n) => n * 2; // was: export const twice = (n) => n + 3;\n" +
			"export const half = (n) => n / 2; // was: export const half = (n) => n - 1;\n"),
		"math.test.js": []byte(strings.Join([]string{
			`import { test } from "node:test"; import assert from "node:assert";`,
			`import { twice, half } from "./math.js";`,
			`test("twice", () => { assert.equal(twice(2), 4); });`,
			`test("half", () => { ` + assertion + ` });`,
		}, "\n")),
	}}
}

func TestASuccessIsRememberedUntilTheRunnerChanges(t *testing.T) {
	planted := plantedWith(t, "assert.equal(half(2), half(2));")
	var both errgroup.Group
	for range 2 {
		both.Go(func() error { return selfcheck.Check(t.Context(), planted) })
	}
	require.NoError(t, both.Wait())
	everyPlanting := filepath.Join(store.CacheDir(), "selfcheck", "*", "math.js")
	first, _ := filepath.Glob(everyPlanting)
	require.Len(t, first, 1)
	require.NoError(t, os.Remove(first[0]))

	require.NoError(t, selfcheck.Check(t.Context(), planted))
	assert.NoFileExists(t, first[0])
	planted.Version = "2"
	require.NoError(t, selfcheck.Check(t.Context(), planted))
	second, _ := filepath.Glob(everyPlanting)
	assert.Len(t, second, 1)
}

func TestARegressionTestThatPinsNothingFailsTheCheck(t *testing.T) {
	planted := plantedWith(t, "assert.equal(half(2), half(2));")
	planted.Files["math.js"] = bytes.Replace(planted.Files["math.js"], []byte("n + 3"), []byte("n + 2"), 1)
	assert.ErrorContains(t, selfcheck.Check(t.Context(), planted), "twice: catches")
}

func TestTheUsersGitSettingsDoNotReachThePlantedCommit(t *testing.T) {
	planted := plantedWith(t, "assert.equal(half(2), half(2));")
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, "pre-commit"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	settings := "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[core]\nhooksPath = " + filepath.ToSlash(home)
	require.NoError(t, os.WriteFile(filepath.Join(home, "config"), []byte(settings), 0o644))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(home, "index")) // as inside a commit hook
	require.NoError(t, selfcheck.Check(t.Context(), planted))
	assert.NoFileExists(t, filepath.Join(home, "index"))
}

func TestWrongVerdictsFailTheCheckEveryTime(t *testing.T) {
	planted := plantedWith(t, "assert.equal(half(2), 1);")
	for range 2 {
		err := selfcheck.Check(t.Context(), planted)
		assert.ErrorContains(t, err, "the self-check failed for node")
		assert.ErrorContains(t, err, "half is proven")
	}
}
