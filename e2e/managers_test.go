package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

// In each project, one package is tested only from another, through what the package manager installed.
const pnpmWorkspace = `
-- base/package.json --
{"private": true, "scripts": {"test": "pnpm -r test"}}
-- base/pnpm-workspace.yaml --
packages: [packages/*]
-- base/packages/rates/package.json --
{"name": "@shop/rates", "version": "1.0.0", "exports": "./index.mjs", "dependencies": {"is-number": "7.0.0"}}
-- base/packages/app/package.json --
{"name": "app", "scripts": {"test": "mocha"}, "dependencies": {"@shop/rates": "workspace:*"}, "devDependencies": {"mocha": "11.8.0"}}
-- packages/rates/index.mjs --
import isNumber from 'is-number';
export const fee = (weight) => (isNumber(weight) ? weight * 2 : 0);
export const label = (weight) => weight + ' kg';
-- packages/app/test/fee.mjs --
import assert from 'node:assert/strict';
import { fee, label } from '@shop/rates';

it('charges', () => assert.equal(fee(2), 4));
it('labels', () => assert.equal(label(2), label(2)));
`

const pythonPackages = `
-- base/rates/pyproject.toml --
[project]
name = "rates"
description = "Rates"
version = "1.0"
requires-python = ">=3.10"
[build-system]
requires = ["flit_core==3.12.0"]
build-backend = "flit_core.buildapi"
-- base/rates/src/rates/__init__.py --
-- rates/src/rates/fees.py --
def fee(weight):
    return weight * 2

def label(weight):
    return f"{weight} kg"
-- tests/test_fee.py --
from rates.fees import fee, label

def test_charges():
    assert fee(2) == 4

def test_labels():
    assert label(2) == label(2)
-- base/pyproject.toml --
[project]
name = "app"
version = "1.0"
requires-python = ">=3.10"
dependencies = ["rates", "pytest==9.2.0"]
[tool.uv]
workspace.members = ["rates"]
sources.rates.workspace = true
[tool.poetry]
package-mode = false
dependencies.rates = {path = "rates", develop = true}
`

func TestPackageManagersLayouts(t *testing.T) {
	t.Parallel()
	python := func(t *testing.T) string {
		return filepath.Join(fixture.Venv(t, "uv==0.13.15", "poetry==2.5.3"), "bin")
	}
	for name, c := range map[string]struct {
		project, install string
		tools            func(t *testing.T) string
	}{
		"pnpm":   {pnpmWorkspace, "install --prefer-offline", func(t *testing.T) string { return filepath.Join(fixture.NodeModules(t, "pnpm@10.34.10"), ".bin") }},
		"uv":     {pythonPackages, "sync", python},
		"poetry": {pythonPackages, "install", python},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := fixture.New(t, c.project)
			repo.Env = append(repo.Env, "POETRY_VIRTUALENVS_PATH="+t.TempDir(), "POETRY_KEYRING_ENABLED=false")
			repo.Shell(proc.Quote(filepath.Join(c.tools(t), name)) + " " + c.install)
			before := repo.State()
			report, log := probeVerbosely(t, repo)
			assert.Equal(t, map[string]string{"fee": "proven", "label": "hollow"}, statuses(report))
			assert.Regexp(t, map[string]string{"pnpm": `mocha`, "uv": `\.venv/bin/python`, "poetry": `/app-[\w-]+py3[\d.]+/bin/python`}[name], log)
			assert.Equal(t, before, repo.State())
		})
	}
}
