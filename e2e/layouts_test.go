package e2e_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/fixture"
)

const oneFunction = `
runner: node
-- base/package.json --
{"type": "module", "scripts": {"test": "node --test"}}
-- src/fee.mjs --
export const fee = (weight) => weight * 2;
-- test/fee.test.mjs --
import assert from 'node:assert/strict';
import test from 'node:test';
import { fee } from '../src/fee.mjs';

test('charges', () => assert.equal(fee(2), 4));
`

// asksGit keeps the test file from loading unless git works in the copy, on the copy.
const asksGit = `import { execSync } from 'node:child_process';
assert.equal(execSync('git rev-parse --show-toplevel').toString().trim(), process.cwd());
execSync('git status --short && git add -A');
`

func TestGitLayouts(t *testing.T) {
	t.Parallel()
	const addSubmodule = "git -c protocol.file.allow=always submodule -q add"
	for _, c := range []struct{ name, setup, dir, since string }{
		{"linked worktree", "git worktree add -q ../linked", "../linked", "base"},
		{"worktree inside the repository", "git worktree add -q trees/one", ".", "base"},
		{"shallow clone", `git clone -q --depth 1 "file://$PWD" ../shallow; sed -i 's/\* 2/+ 2/' ../shallow/src/fee.mjs`, "../shallow", "HEAD"},
		{"subfolder", "", "src", "base"},
		{"no commit", "rm -rf .git; git init -q", ".", "HEAD"},
		{"inside a submodule", `git init -q ../outer; from=$PWD; cd ../outer; ` + addSubmodule + ` "$from" inner`, "../outer/inner", "base"},
		{
			"source that needs a submodule",
			`git init -q ../rates; (cd ../rates; echo 'export default 2' >rate.mjs; git add -A; git commit -qm rate); ` + addSubmodule + ` ../rates rates
			echo "import rate from '../rates/rate.mjs'; export const fee = (weight) => weight * rate;" >src/fee.mjs`, ".", "base",
		},
		{"split index", "git update-index --split-index", ".", "base"},
		{"SHA-256", "rm -rf .git; git init -q --object-format=sha256; git add package.json; git commit -qm base", ".", "HEAD"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := fixture.New(t, oneFunction+asksGit)
			repo.Shell(c.setup)
			repo.Dir = filepath.Join(repo.Dir, c.dir)
			before := repo.State()
			report, _ := probeVerbosely(t, repo, "--no-self-check", "--since", c.since)
			assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
			assert.Equal(t, before, repo.State())
		})
	}
}

func TestTheTemporaryFolderMayBeALinkOrInTheRepository(t *testing.T) {
	t.Parallel()
	for _, temp := range []string{"../link", "tmp"} {
		repo := fixture.New(t, oneFunction+asksGit)
		repo.Shell("mkdir tmp ../real; ln -s real ../link")
		repo.Env = append(repo.Env, "TMPDIR="+filepath.Join(repo.Dir, temp), "XDG_CACHE_HOME="+t.TempDir())
		before := repo.State()
		report, _ := probeVerbosely(t, repo, "--no-self-check")
		assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report), temp)
		assert.Equal(t, before, repo.State(), temp)
	}
}
