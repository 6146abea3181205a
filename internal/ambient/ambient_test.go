//go:build unix

package ambient_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/ambient"
	"gutcheck/internal/source"
)

// machine is a folder with a repository, a home and a PATH in it. In files, @ stands for its path.
type machine struct {
	t     *testing.T
	dir   string
	known []string
}

func newMachine(t *testing.T, files map[string]string) *machine {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	m := &machine{t: t, dir: dir}
	for _, name := range []string{"RUSTUP_HOME", "CARGO_HOME", "VIRTUAL_ENV", "PYTHONPATH", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", filepath.Join(dir, "home"))
	t.Setenv("PATH", filepath.Join(dir, "usr", "bin"))
	for name, content := range files {
		m.write(name, strings.ReplaceAll(content, "@", dir))
		if inside, ok := strings.CutPrefix(name, "repo/"); ok && !strings.HasPrefix(inside, ".venv") {
			m.known = append(m.known, inside)
		}
	}
	return m
}

func (m *machine) write(name, content string) {
	path := filepath.Join(m.dir, name)
	require.NoError(m.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(m.t, os.WriteFile(path, []byte(content), 0o600))
}

func (m *machine) fingerprint() string {
	return ambient.Of(source.NewTree(filepath.Join(m.dir, "repo"), m.known), nil).String()
}

func TestWhatTestsLoadIsWatched(t *testing.T) {
	const site = "repo/.venv/lib/python3.12/site-packages/"
	for edited, files := range map[string]map[string]string{
		"usr/bin/node":   {"repo/a.js": ""},
		"usr/bin/go":     {"repo/a.go": ""},
		"usr/bin/java":   {"repo/A.kt": ""},
		".tool-versions": {"repo/a.js": ""},
		"home/.rustup/toolchains/stable/bin/rustc":              {"repo/a.rs": ""},
		"usr/lib/python3.12/site-packages/a-2.dist-info/RECORD": {"repo/a.py": "", "usr/bin/python3": ""},

		"npm/deep/a.js":       {"repo/package.json": `{"dependencies": {"a": "file:../npm"}}`},
		"work/a.go":           {"repo/go.work": "go 1.22\nuse ../work\n"},
		"further/src/lib.rs":  {"repo/Cargo.toml": `a = { path = "../crate" }`, "crate/Cargo.toml": `b = { path = "../further" }`},
		"included/src/A.java": {"repo/settings.gradle.kts": `includeBuild("../included")`},
		"editable/a/b.py":     {"repo/a.py": "", "repo/.venv/pyvenv.cfg": "", site + "__editable___a_finder.py": "MAPPING = {'a': '@/editable/a'}"},
		"home/.m2/repository/com/acme/rates/1.0/rates-1.0.jar": {
			"repo/build.gradle": "implementation 'com.acme:rates:1.0'", "home/.m2/repository/com/acme/rates/maven-metadata-local.xml": "",
		},
	} {
		m := newMachine(t, files)
		m.write(edited, "old")
		before := m.fingerprint()
		assert.Equal(t, before, m.fingerprint(), edited)
		m.write(edited, "newer")
		assert.NotEqual(t, before, m.fingerprint(), edited)
	}
}

func TestWhatNoTestLoadsIsNot(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/a.rs": "", "repo/Cargo.toml": `a = { path = "../crate" }`, "crate/Cargo.toml": `path = "../repo"`})
	before := m.fingerprint()
	for _, name := range []string{"crate/target/debug/a", "crate/.git/index", "other/a.rs", "usr/bin/node", "repo/b.rs"} {
		m.write(name, "new")
		assert.Equal(t, before, m.fingerprint(), name)
	}
}

func TestEveryVariableCountsButATerminals(t *testing.T) {
	m := newMachine(t, nil)
	for name, counts := range map[string]bool{"TZ": true, "LC_ALL": true, "ANY_NAME": true, "TERM": false, "TMUX_PANE": false, "SHLVL": false} {
		before := m.fingerprint()
		t.Setenv(name, "another")
		assert.Equal(t, counts, before != m.fingerprint(), name)
	}
}
