package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"gutcheck/features/config"
	"gutcheck/internal/store"
	"gutcheck/probe"
)

// repository makes a folder that looks like a repository's root, with a gutcheck.toml and the folder web/app.
func repository(t *testing.T, settings string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	for name, content := range map[string]string{".git": "", "gutcheck.toml": settings, "web/app/a.js": ""} {
		require.NoError(t, store.Write(filepath.Join(root, name), []byte(content)))
	}
	return root
}

func merged(t *testing.T, dir string, args ...string) (config.Config, error) {
	t.Helper()
	var cfg config.Config
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	cfg.BindProbe(flags)
	cfg.BindFailOn(flags)
	if err := flags.Parse(args); err != nil {
		return cfg, err
	}
	err := cfg.Merge(dir, flags.Changed)
	return cfg, err
}

func TestVersionOneIsReadAsPeopleSaveIt(t *testing.T) {
	saved, err := os.ReadFile("testdata/gutcheck-v1.toml")
	require.NoError(t, err)
	windows := strings.ReplaceAll(string(saved), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for name, content := range map[string]string{"plain": string(saved), "BOM and CRLF": "\ufeff" + windows, "UTF-16": utf16} {
		root := repository(t, content)
		cfg, err := config.Load(root)
		require.NoError(t, err, name)
		assert.Equal(t, config.Config{
			Path: filepath.Join(root, "gutcheck.toml"),
			Options: probe.Options{
				Dir: root, Since: "origin/main", Runner: "vitest", Files: []string{"cart", "tax"}, BuildCommand: "npm run build",
				Exclude: []string{"legacy/**", "**/*.{gen,pb}.ts"}, MaxProbes: 40, TimeBudget: 1500 * time.Millisecond, Jobs: 2,
				AllTests: true, Env: map[string]string{"TZ": "UTC", "PORT": "8080"},
			},
			NoSelfCheck: true, FailOn: []string{"untested", "one-sided"}, Color: "never",
			Gate: config.Gate{Strict: true, Tries: 2, RequireReport: true, Timeout: 2 * time.Minute},
			Crap: config.Crap{Threshold: 8, CoverageFloor: 72.5},
		}, cfg, name)
	}
}

func TestMistakesInTheFileAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		"max-probs = 3":                  `unknown key "max-probs": did you mean "max-probes"?`,
		"maxProbes = 3":                  `did you mean "max-probes"?`,
		"tries = 3":                      `did you mean "gate.tries"?`,
		"[gate]\nstrikt = true":          `unknown key "gate.strikt": did you mean "gate.strict"?`,
		"[gate]\njobs = 2":               `unknown key "gate.jobs": it belongs above the first [table]`,
		"[gaet]\nstrict = true":          `did you mean "gate"?`,
		"zzzzzzzz = 1":                   "the keys are all-tests, allow-connect,",
		"jobs = \"2\"":                   "jobs: give a whole number, without quotes",
		"jobs = -1":                      "jobs: give a whole number, 0 or more",
		"isolate = \"yes\"":              "isolate: give true or false",
		"isolate = [true]":               "isolate: give true or false",
		"runner = 3":                     "runner: give a text in quotes",
		"exclude = [1]":                  "exclude: give a list of texts",
		"exclude = [\"a[\"]":             `"a[" is not a valid glob`,
		"fail-on = [\"holow\"]":          "fail-on: choose from hollow,",
		"time-budget = \"soon\"":         "give a number of seconds",
		"[crap]\nthreshold = -2":         "crap.threshold: give a number, 0 or more",
		"[crap]\nthreshold = nan":        "crap.threshold: give a number, 0 or more",
		"version = 2":                    "upgrade gutcheck",
		"env = 1":                        "env must be a table",
		"[env]\nA = [1]":                 "env.A must be a text",
		"max-probes = 1\nmax_probes = 2": "are the same key",
		"jobs = 1\nsince = main":         "line 2 is not valid TOML",
		"junit-xml = \"out.xml\"":        "describe a --test-command",
	} {
		_, err := config.Load(repository(t, settings))
		assert.ErrorContains(t, err, want, settings)
	}
}

func TestFlagsWinOverTheFileAndExcludesAddUp(t *testing.T) {
	root := repository(t, "jobs = 2\nisolate = true\nfiles = [\"a\"]\nexclude = \"old/**\"\nrunner = \"jest\"")
	cfg, err := merged(t, root, "--jobs=0", "--isolate=false", "--files", "b, c,", "--exclude", "{x,y}.js", "--shard=2/3", "--time-budget", "2")
	require.NoError(t, err)
	assert.NotNil(t, cfg.Options.SelfCheck)
	cfg.Options.SelfCheck = nil
	assert.Equal(t, probe.Options{
		Dir: root, Runner: "jest", Files: []string{"b", "c"}, Exclude: []string{"{x,y}.js", "old/**"},
		Shard: probe.Shard{Index: 2, Count: 3}, TimeBudget: 2 * time.Second,
	}, cfg.Options)
}

func TestBadFlagValuesAreRefused(t *testing.T) {
	for _, flag := range []string{"--shard=0/2", "--shard=3/2", "--shard=1", "--max-probes=x", "--time-budget=-1", "--time-budget=", "--fail-on=all"} {
		_, err := merged(t, t.TempDir(), flag)
		name, _, _ := strings.Cut(flag, "=")
		assert.ErrorContains(t, err, name)
	}
}

func TestFileAndMaxMutantsImplyLines(t *testing.T) {
	root := repository(t, "max-mutants = 9")
	for flag, want := range map[string]bool{"--max-mutants=3": true, "--file=web/app/a.js": true, "--deep": false} {
		cfg, err := merged(t, root, flag)
		require.NoError(t, err)
		assert.Equal(t, want, cfg.Options.Lines, flag)
	}
}

func TestGlobsKeepTheirMeaningInASubfolder(t *testing.T) {
	for glob, want := range map[string][]string{
		"web/app/gen/**": {"gen/**"}, "./*/app/*.js": {"*.js"}, "api/**": {}, "web": {"**"}, "**/app/a.js": {"**/app/a.js", "a.js"},
	} {
		cfg, err := config.Load(filepath.Join(repository(t, "exclude = ['"+glob+"']"), "web", "app"))
		require.NoError(t, err)
		assert.Equal(t, want, cfg.Options.Exclude, glob)
	}
}

func TestTheSearchStopsAtTheRepositoryRoot(t *testing.T) {
	root := repository(t, "jobs = 2")
	require.NoError(t, store.Write(filepath.Join(root, "web", ".git"), nil))
	cfg, err := config.Load(filepath.Join(root, "web", "app"))
	require.NoError(t, err)
	assert.Empty(t, cfg.Path)
	assert.Zero(t, cfg.Options.Jobs)
}

func TestWithinTakesPathsFromEitherFolder(t *testing.T) {
	root := repository(t, "")
	t.Chdir(root)
	for _, file := range []string{"app/a.js", "./web/app/a.js", filepath.Join(root, "web", "app", "a.js")} {
		assert.Equal(t, "app/a.js", config.Within("web", file))
	}
}
