//go:build linux

// Package packages_test builds this machine's release, and uses each package as someone without Go would.
package packages_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

const version = "1.2.3-rc.1"

func TestPackages(t *testing.T) {
	fixture.Need(t, "goreleaser", "node", "npx", "python3", "dpkg-deb", "curl")
	fixture.Binary(t) // ties this test's cached result to the sources
	release := t.TempDir()
	maintainer := fixture.New(t, "")
	maintainer.Shell(proc.Quote("go", "-C", fixture.Root(), "run", "./packaging", "--here", "--out", release, "v"+version))
	for name, try := range map[string]func(*testing.T, string){
		"checksums": tryChecksums, "npx": tryNPX, "uvx": tryUVX, "archive": tryArchive, "deb": tryDeb,
		"prebuilt hook": tryPrebuiltHook, "git URL": tryGitURL,
		"npm teammate": tryHooksFromNodeModules, "venv teammate": tryHooksFromVirtualEnvironment,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			try(t, release)
		})
	}
}

func tryChecksums(t *testing.T, release string) {
	maintainer := fixture.New(t, "")
	files, err := os.ReadDir(release)
	require.NoError(t, err)
	assert.Equal(t, len(files)-1, strings.Count(maintainer.Shell("cd "+proc.Quote(release)+" && sha256sum --check checksums.txt"), ": OK"))

	archive := only(t, release, "*.tar.gz")
	formula := maintainer.Shell(proc.Quote("cat", filepath.Join(release, "gutcheck.rb")))
	assert.Contains(t, formula, `url "`+buildinfo.Repository+"/releases/download/v"+version+"/"+filepath.Base(archive)+`"`)
	assert.Contains(t, formula, `sha256 "`+maintainer.Shell(proc.Quote("sha256sum", archive))[:64]+`"`)
}

func tryNPX(t *testing.T, release string) {
	user := newUser(t, javascript)
	user.Env = append(user.Env, "npm_config_registry="+serveNPM(t, release))
	user.catches("npx --yes " + buildinfo.Package)
	assert.NotContains(t, user.Shell(proc.Quote("tar", "-xzOf", only(t, release, buildinfo.Package+"-"+version+".tgz"), "package/package.json")), "scripts")

	assert.Contains(t, user.run("npx --yes "+buildinfo.Package+" install --claude").Stderr, "temporary copy")

	without := user.run("npm install --no-audit --omit=optional " + buildinfo.Package + " && npx gutcheck")
	assert.Equal(t, 2, without.Code)
	assert.Contains(t, without.Stderr, "without --omit=optional")
}

func tryUVX(t *testing.T, release string) {
	user := newUser(t, python)
	user.withUV(release)
	user.catches("uvx --prerelease=allow " + buildinfo.Package)
	// The user's own Python comes before the one that uvx brings.
	user.Write("which.sh", `[ "$(command -v python3)" = `+proc.Quote(user.path+"/python3")+" ] && echo own Python; exit 1")
	asked := user.run(proc.Quote("uvx", "--from", only(t, release, "*.whl"), "gutcheck", "--no-self-check", "--test-command", "sh which.sh"))
	assert.Contains(t, asked.Stderr, "own Python")
}

func tryArchive(t *testing.T, release string) {
	user, folder := newUser(t, javascript), t.TempDir()
	user.Shell(proc.Quote("tar", "-xzf", only(t, release, "*.tar.gz"), "-C", folder, "--strip-components=1"))
	user.catches(proc.Quote(filepath.Join(folder, "gutcheck")))
	assert.Contains(t, user.Shell(proc.Quote("cat", filepath.Join(folder, "THIRD_PARTY_NOTICES.txt"))), "== github.com/spf13/pflag")
	assert.FileExists(t, filepath.Join(folder, "docs", "install.md"))
}

func tryDeb(t *testing.T, release string) {
	user, root, deb := newUser(t, javascript), t.TempDir(), only(t, release, "*.deb")
	user.Shell(proc.Quote("dpkg-deb", "--extract", deb, root))
	assert.Equal(t, "Version: 1.2.3~rc.1\nDepends: git (>= 1:2.31)\n", user.Shell(proc.Quote("dpkg-deb", "--field", deb, "Version", "Depends")))
	assert.Contains(t, user.Shell(proc.Quote("cat", root+"/usr/share/bash-completion/completions/gutcheck")), "--since")
	assert.Equal(t, "gutcheck "+version+"\n", user.run(proc.Quote(root+"/usr/bin/gutcheck", "--version")).Stdout)
}

func only(t *testing.T, folder, pattern string) string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(folder, pattern))
	require.NoError(t, err)
	require.Len(t, found, 1, pattern)
	return found[0]
}
