package node

import (
	"regexp"
	"slices"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/node/script"
)

// Runners returns the JavaScript runners.
func Runners() []trial.Runner {
	return []trial.Runner{vitest, jest, mocha, ava, jasmine, bun, deno, nodeTest}
}

// tool is one runner: how to recognise it, and how to start it with its shim.
type tool struct {
	name string
	// module is its npm package, and oldest the first major version that the shim can drive. node:test has neither.
	module string
	oldest int
	// configs are the names of its configuration files, less the extension.
	configs []string
	// sign is in the text of a test file that no other runner could run.
	sign *regexp.Regexp
	// ignored are the options of a test script that are left out.
	ignored script.Options
	// arguments gives node's arguments for a process that takes jobs. node:test starts a process for each file instead.
	arguments func(s *suite) []string
	// warm is set when one process can take many jobs, with fresh modules for each.
	warm bool
	// refreshes is set when such a process can also be told that source files were rewritten.
	refreshes bool
	engine    *engine
	planted   dialect
}

// How many words an option takes.
const flag, value, list = script.None, script.One, script.Many

var nodeTest = &tool{
	name: "node",
	sign: regexp.MustCompile(`['"]node:test['"]`),
	ignored: script.Options{
		"--test": flag, "--watch*": flag, "--watch-path": value, "--inspect*": flag,
		"--experimental-test-coverage": flag, "--test-coverage-*": value, "--test-reporter*": value,
		"--test-update-snapshots": flag, "--test-shard": value, "--test-rerun-failures": value,
		"--test-randomize": flag, "--test-random-seed": value,
		"--test-isolation": value, "--experimental-test-isolation": value,
	},
	planted: dialect{
		script: "node --test",
		header: "const assert = require('node:assert/strict');\nconst { test } = require('node:test');",
		equal:  "assert.equal(%s, %s)",
	},
}

var vitest = &tool{
	name: "vitest", module: "vitest", oldest: 2, warm: true, refreshes: true,
	configs: []string{"vitest.config", "vitest.workspace"},
	ignored: script.Options{
		"run": flag, "watch": flag, "dev": flag, "--run": flag, "--watch": flag, "-w": flag,
		"--ui": flag, "--open": flag, "--api*": value, "--inspect*": flag, "--standalone": flag,
		"--coverage": flag, "--no-coverage": flag, "--coverage.enabled": flag, "--coverage.*": value,
		"--reporter": value, "--outputFile*": value, "--bail": value, "--retry*": value, "--shard": value,
		"-u": flag, "--update": flag, "--changed": value, "--typecheck*": flag,
	},
	arguments: func(s *suite) []string { return []string{s.shim("vitest-host.mjs")} },
	planted:   dialect{script: "vitest run", header: "import { expect, test } from 'vitest';", equal: "expect(%s).toBe(%s)", esm: true},
}

var jest = &tool{
	name: "jest", module: "jest", oldest: 27, warm: true, refreshes: true,
	configs: []string{"jest.config"},
	ignored: script.Options{
		"--watch": flag, "--watchAll": flag, "--coverage": flag, "--no-coverage": flag,
		"--collectCoverage": flag, "--collectCoverageFrom": value, "--coverage*": value, "--coverageReporters": list,
		"--reporters": list, "--json": flag, "--outputFile": value, "--shard": value,
		"-u": flag, "--updateSnapshot": flag, "-o": flag, "--onlyChanged": flag, "-f": flag,
		"--onlyFailures": flag, "--lastCommit": flag, "--changedSince": value, "--no-cache": flag,
	},
	arguments: func(s *suite) []string { return []string{s.shim("jest-host.cjs")} },
	planted:   dialect{script: "jest", equal: "expect(%s).toBe(%s)"},
}

var mocha = &tool{
	name: "mocha", module: "mocha", oldest: 6,
	configs: []string{".mocharc"},
	ignored: script.Options{
		"--watch": flag, "-w": flag, "--watch-*": value, "--inspect*": flag,
		"--reporter*": value, "-R": value, "-O": value, "--retries": value,
		"--bail": flag, "-b": flag, "--parallel": flag, "-p": flag, "--exit": flag, "--no-exit": flag,
	},
	arguments: func(s *suite) []string {
		// Mocha takes --no-watch for an option of node's, and would start a second process to pass it on.
		overrides := []string{"--reporter", "dot", "--watch=false", "--no-parallel", "--exit"}
		return slices.Concat([]string{s.module.bin(), "--require", s.shim("mocha.cjs")}, s.args, overrides)
	},
	planted: dialect{script: "mocha", header: "const assert = require('assert');", declare: "it", equal: "assert.strictEqual(%s, %s)"},
}

var ava = &tool{
	name: "ava", module: "ava", oldest: 5, warm: true,
	configs: []string{"ava.config"},
	ignored: script.Options{
		"--watch": flag, "-w": flag, "--tap": flag, "-t": flag, "--fail-fast": flag,
		"-u": flag, "--update-snapshots": flag,
	},
	arguments: func(s *suite) []string { return slices.Concat([]string{s.shim("ava-host.mjs")}, s.args) },
	planted:   dialect{script: "ava", header: "import test from 'ava';", parameter: "t", equal: "t.is(%s, %s)", esm: true},
}

var jasmine = &tool{
	name: "jasmine", module: "jasmine", oldest: 4,
	configs:   []string{"spec/support/jasmine"},
	ignored:   script.Options{"--parallel": flag, "--reporter": flag, "--fail-fast": flag, "--random": flag, "--seed": flag},
	arguments: func(s *suite) []string { return []string{s.shim("jasmine.cjs")} },
	planted:   dialect{script: "jasmine test/planted.test.js", declare: "it", equal: "expect(%s).toBe(%s)"},
}

var tools = []*tool{vitest, jest, mocha, ava, jasmine, bun, deno, nodeTest}
