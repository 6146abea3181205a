package node

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/trial"
	"gutcheck/runners/internal/node/script"
)

func TestBuildSteps(t *testing.T) {
	for text, want := range map[string]string{
		"eslint . && tsc --noEmit && mocha && tsc":   "",
		"tsc -p test && vite build && mocha":         "tsc -p test | vite build",
		"npm run unit":                               "npm run build",
		"node scripts/build.js && npm run all:tests": "node scripts/build.js",
	} {
		scripts := map[string]string{
			"test": text, "unit": "mocha", "preunit": "npm run build && npm run lint", "all:tests": "mocha",
			"build": "rm -rf dist && run-p build:*", "build:node": "babel src", "lint": "eslint .",
		}
		var steps []string
		for _, step := range mocha.buildSteps(script.Package{Folder: t.TempDir(), Scripts: scripts}, []string{"test"}) {
			steps = append(steps, step.Program+" "+strings.Join(step.Args, " "))
		}
		assert.Equal(t, want, strings.Join(steps, " | "), text)
	}
}

func TestUsesBuildOutput(t *testing.T) {
	for test, want := range map[string]bool{
		"import a from '../src/a.js'; import b from 'lodash'; require('../src')": false,
		"import a from '../index'":          true,
		"const a = require('..')":           true,
		"import a from 'shop'":              true,
		"spawn('node', ['../dist/cli.js'])": true,
	} {
		tree := files{"package.json": `{"name": "shop"}`, "src/a.ts": "", "test/a.js": test}.tree(t)
		assert.Equal(t, want, (&suite{workspace: trial.Workspace{Tree: tree}, dir: "."}).usesBuildOutput(), test)
	}
	tree := files{"src/a.ts": ""}.tree(t)
	assert.True(t, (&suite{workspace: trial.Workspace{Tree: tree}, dir: ".", args: []string{"dist/**/*.test.js"}}).usesBuildOutput())
}
