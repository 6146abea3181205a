package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

var feeProvenLabelHollow = map[string]string{"fee": "proven", "label": "hollow"}

const feeAndLabel = "export const fee = (weight) => weight * 2;\nexport const label = (weight) => weight + ' kg';\n"

// checksBoth follows the imports of a test file. Its first test also needs the variable that the workspace sets.
const checksBoth = `
it('charges', () => assert.deepEqual([fee(2), process.env.ZONE], [4, 'north']));
it('labels', () => assert.equal(label(2), label(2)));
`

func onPath(repo *fixture.Repo, modules string) {
	repo.Env = append(repo.Env, "PATH="+filepath.Join(modules, ".bin")+string(filepath.ListSeparator)+repo.Shell(`printf %s "$PATH"`))
}

func TestAWorkTreeUsesThePackagesAboveIt(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `runner: vitest
-- base/package.json --
{"type": "module", "scripts": {"test": "ZONE=north vitest"}}
-- base/vitest.config.js --
import { defineConfig } from 'vitest/config';
export default defineConfig({ test: { globals: true } });
-- rates.js --
`+feeAndLabel+"-- rates.test.js --\nimport { fee, label } from './rates.js';"+checksBoth)
	repo.Shell("git worktree add -q .claude/worktrees/one && git checkout -q base")
	checkout, before := *repo, repo.State()
	repo.Dir = filepath.Join(repo.Dir, ".claude", "worktrees", "one")
	report, _ := probeVerbosely(t, repo)
	assert.Equal(t, feeProvenLabelHollow, statuses(report))
	assert.Equal(t, before, checkout.State())
}

func TestYarnPlugAndPlay(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `
-- base/package.json --
{"private": true, "workspaces": ["packages/*"], "scripts": {"test": "ZONE=north yarn workspaces foreach -A --exclude . run test"}}
-- base/.gitignore --
.yarn
.pnp.*
-- base/yarn.lock --
-- base/packages/rates/package.json --
{"name": "rates", "exports": "./index.mjs"}
-- base/packages/app/package.json --
{"name": "app", "scripts": {"test": "vitest run --globals"}, "dependencies": {"rates": "workspace:*"}, "devDependencies": {"vitest": "3.2.4"}}
-- packages/rates/index.mjs --
`+feeAndLabel+"-- packages/app/fee.test.mjs --\nimport { fee, label } from 'rates';"+checksBoth)
	onPath(repo, fixture.NodeModules(t, "@yarnpkg/cli-dist@4.19.0"))
	repo.Env = append(repo.Env, "YARN_GLOBAL_FOLDER="+fixture.Install(t, ": yarn"), "YARN_ENABLE_IMMUTABLE_INSTALLS=0", "YARN_ENABLE_TELEMETRY=0")
	repo.Shell(`YARN_NPM_REGISTRY_SERVER=$(npm config get registry) yarn install`)
	before := repo.State()
	report, _ := probeVerbosely(t, repo)
	assert.Equal(t, feeProvenLabelHollow, statuses(report))
	assert.Equal(t, before, repo.State())
}

// The app sees the rates only as build output, which is out of date.
func TestTurborepoBuildsAndStartsOnlyWhatMatters(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `commit: no
-- base/package.json --
{"name": "shop", "packageManager": "pnpm@10.34.10", "scripts": {"test": "ZONE=north turbo run unit"}, "devDependencies": {"jest": "30.5.2"}}
-- base/pnpm-workspace.yaml --
packages: [packages/*]
-- base/.gitignore --
dist
.turbo
-- base/turbo.json --
{"globalEnv": ["ZONE"], "tasks": {"unit": {"dependsOn": ["^build"]}, "build": {"outputs": ["dist/**"]}}}
-- base/packages/rates/package.json --
{"name": "rates", "exports": "./dist/index.mjs", "scripts": {"build": "mkdir -p dist && cp src/* dist"}}
-- base/packages/rates/src/index.mjs --
-- base/packages/other/package.json --
{"name": "other", "scripts": {"unit": "node --test", "build": "false"}}
-- base/packages/other/sum.test.mjs --
import 'node:child_process';
-- base/packages/app/package.json --
{"name": "app", "scripts": {"test": "ava", "unit": "node --test"}, "dependencies": {"rates": "workspace:*"}}
-- packages/rates/src/index.mjs --
`+feeAndLabel+`-- packages/app/fee.test.mjs --
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { fee, label } from 'rates';`+checksBoth)
	onPath(repo, fixture.NodeModules(t, "pnpm@10.34.10", "turbo@2.11.18"))
	repo.Env = append(repo.Env, "TURBO_TELEMETRY_DISABLED=1", "TURBO_NO_UPDATE_NOTIFIER=1")
	assert.Contains(t, repo.Shell("pnpm install --prod && pnpm test && : >packages/rates/dist/index.mjs"), "3 successful", "one build and two suites")
	before := repo.State()
	report, log := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, feeProvenLabelHollow, statuses(report))
	assert.NotContains(t, log, "packages/other")
	assert.Equal(t, before, repo.State())
}

func TestAPackageThatCannotStartStopsNoOther(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `runner: bun
-- base/package.json --
{"scripts": {"test": "ZONE=north bun --filter '*' test"}}
-- base/e2e/package.json --
{"scripts": {"test": "bun test --preload ./docker.js"}}
-- base/e2e/docker.js --
throw new Error('no Docker here');
-- base/e2e/all.test.js --
import '../rates/index.js';
-- base/rates/package.json --
{"scripts": {"test": "bun test"}}
-- rates/index.js --
`+feeAndLabel+"-- rates/index.test.js --\nimport assert from 'node:assert';\nimport { fee, label } from './index.js';"+checksBoth)
	report, log := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, 1, strings.Count(log, "all.test.js"), "it is tried once")
	assert.Contains(t, strings.Join(report.Warnings, " "), "no Docker here")
	assert.Empty(t, report.OtherFailing)
	assert.Equal(t, feeProvenLabelHollow, statuses(report))
}

func TestNxProjectsHaveTargetsForScripts(t *testing.T) {
	t.Parallel()
	repo := fixture.New(t, `
-- base/package.json --
{"name": "shop", "scripts": {"test": "nx run-many -t test"}, "devDependencies": {"jest": "30.5.2", "nx": "24.0.6"}}
-- base/.gitignore --
.nx
-- base/nx.json --
{"targetDefaults": {"test": {"options": {"cwd": "{projectRoot}"}}}}
-- base/libs/rates/project.json --
{"name": "rates", "targets": {"test": {"command": "node --test index.spec.js"}}}
-- base/libs/rates/.env.test --
ZONE=north
-- base/libs/other/project.json --
{"name": "other", "targets": {"test": {"command": "node --test"}}}
-- libs/rates/index.js --
exports.fee = (weight) => weight * 2;
exports.label = (weight) => weight + ' kg';
-- libs/rates/index.spec.js --
const assert = require('node:assert');
const { fee, label } = require('./index.js');
const { it } = require('node:test');`+checksBoth)
	repo.LinkNodeModules(fixture.NodeModules(t, "nx@24.0.6"))
	repo.Shell("NX_DAEMON=false NX_NO_CLOUD=true npm test")
	before := repo.State()
	report, log := probeVerbosely(t, repo, "--no-self-check")
	assert.Equal(t, feeProvenLabelHollow, statuses(report))
	assert.NotContains(t, log, "libs/other")
	assert.Equal(t, before, repo.State())
}
