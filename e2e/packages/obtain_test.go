//go:build linux

package packages_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

const shellTools = "awk sed grep uname curl tar gzip sha256sum mktemp mkdir mv rm dirname bash"

// publish makes a repository of this checkout's files, whose tagged commit has the release where GitHub would.
// Its branch main is one commit further.
func publish(t *testing.T, release string) *fixture.Repo {
	origin := fixture.New(t, "")
	origin.Shell("(cd " + proc.Quote(fixture.Root()) + " && git ls-files -z -co --exclude-standard | tar -c --null --ignore-failed-read -T -) | tar -x")
	origin.Shell("git add -A && git commit -qm release && git tag -am release v" + version + " && git tag v1 && git commit -q --allow-empty -m later")
	origin.Shell("mkdir -p releases/download && " + proc.Quote("cp", "-r", release, "releases/download/v"+version))
	return origin
}

// commitWithHook has the real pre-commit run the hook of a revision on a commit with a hollow test.
func commitWithHook(u *user, origin *fixture.Repo, revision string) fixture.Result {
	u.Write(".pre-commit-config.yaml", "repos: [{repo: 'file://"+origin.Dir+"', rev: '"+revision+"', hooks: [{id: gutcheck}]}]\n")
	u.Shell("git reset -q --soft base && git add -A && " + proc.Quote(filepath.Join(fixture.Venv(u.t, "pre-commit==4.3.0"), "bin", "pre-commit"), "install"))
	return u.run("git commit -m hollow")
}

func tryPrebuiltHook(t *testing.T, release string) {
	origin, user := publish(t, release), newUser(t, javascript)
	user.give(shellTools)
	refused := commitWithHook(user, origin, "v"+version)
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stderr, user.hollow)

	obtain := func(ref string) (folder string, result fixture.Result) {
		folder = t.TempDir()
		return folder, user.run(proc.Quote("sh", filepath.Join(origin.Dir, "ci", "obtain.sh"), "download", folder, origin.Dir, ref))
	}
	for ref, code := range map[string]int{"v1": 0, "main": 3, "base": 3, "": 3} {
		_, result := obtain(ref)
		assert.Equal(t, code, result.Code, "%s: %s", ref, result.Stderr)
	}
	origin.Shell("echo >>" + proc.Quote(only(t, filepath.Join(origin.Dir, "releases/download/v"+version), "*.tar.gz")))
	folder, damaged := obtain("v" + version)
	assert.Equal(t, 2, damaged.Code)
	assert.Contains(t, damaged.Stderr, "does not match its checksum")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}

// tryGitURL has pre-commit clone and build a commit that has no release. Only that build has Go on PATH.
func tryGitURL(t *testing.T, release string) {
	origin, user, clones := publish(t, release), newUser(t, javascript), t.TempDir()
	user.give(shellTools)
	user.Env = append(user.Env, "PRE_COMMIT_HOME="+clones)
	assert.Contains(t, commitWithHook(user, origin, strings.TrimSpace(origin.Shell("git rev-parse main"))).Stderr, "needs Go and a C compiler")

	goEnv := strings.Fields(origin.Shell("go env GOCACHE GOMODCACHE GOENV"))
	built := user.Shell(proc.Quote("env", "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOENV="+goEnv[2], "git", "commit", "-m", "hollow") + " || true")
	assert.Contains(t, built, "this commit has no release, so it is built from source")
	assert.Contains(t, built, user.hollow)
	user.Shell("git commit -q --no-verify -m hollow")
	user.catches(proc.Quote(only(t, clones, "*/dist/bin/gutcheck")))
}
