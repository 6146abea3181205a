//go:build linux

package packages_test

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

// stack is a project with a hollow test, and the programs that its developers have.
type stack struct{ programs, project, hollow, demoHollow string }

var javascript = stack{programs: "node npm npx", hollow: "hollow  sum.test.js:4  adds", demoHollow: "hollow  cart.test.js:18", project: `
-- base/package.json --
{ "name": "sums", "scripts": { "test": "node --test" } }
-- sum.js --
exports.sum = (a, b) => a + b;
-- sum.test.js --
const assert = require("node:assert");
const { test } = require("node:test");
const { sum } = require("./sum.js");
test("adds", () => assert.equal(sum(2, 3), sum(2, 3)));
`}

var python = stack{programs: "realpath dirname", hollow: "hollow  test_sums.py:5", demoHollow: "hollow  test_cart.py:17", project: `
-- base/pyproject.toml --
[project]
name = "sums"
version = "1"
-- sums.py --
def add(a, b):
    return a + b
-- test_sums.py --
import unittest
from sums import add

class Sums(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), add(2, 3))
`}

// user has an empty home folder, and on PATH only git, sh and the stack's programs. Shell has the test's own PATH.
type user struct {
	*fixture.Repo
	stack
	t    *testing.T
	path string
}

func newUser(t *testing.T, of stack) *user {
	u := &user{Repo: fixture.New(t, of.project), stack: of, t: t, path: t.TempDir()}
	u.give("git sh " + of.programs)
	home := t.TempDir()
	u.Env = append(u.Env, "HOME="+home, "XDG_CACHE_HOME="+filepath.Join(home, ".cache"), "GUTCHECK_CACHE_DIR="+t.TempDir(), "VIRTUAL_ENV=",
		"npm_config_cache="+filepath.Join(home, ".npm"), "npm_config_update_notifier=false")
	return u
}

func (u *user) give(programs string) {
	for name := range strings.FieldsSeq(programs) {
		program, err := exec.LookPath(name)
		require.NoError(u.t, err)
		require.NoError(u.t, os.Symlink(program, filepath.Join(u.path, filepath.Base(name))))
	}
}

// withUV gives the user a uv that finds packages only in the release.
func (u *user) withUV(release string) {
	tools := filepath.Join(fixture.Venv(u.t, "uv==0.14.0"), "bin")
	require.NoError(u.t, os.Symlink(strings.TrimSpace(u.Shell(proc.Quote("realpath", tools+"/python3"))), filepath.Join(u.path, "python3")))
	u.give(tools + "/uv " + tools + "/uvx")
	u.Env = append(u.Env, "UV_OFFLINE=1", "UV_FIND_LINKS="+release)
}

func (u *user) run(line string) fixture.Result {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), "sh", "-c", line)
	cmd.Dir, cmd.Env = u.Dir, append(u.Env[:len(u.Env):len(u.Env)], "PATH="+u.path)
	return fixture.Finish(u.t, cmd)
}

// catches requires that a command runs the demo, and finds the project's hollow test.
func (u *user) catches(gutcheck string) {
	u.t.Helper()
	demo := u.run(gutcheck + " --demo")
	require.Equal(u.t, 0, demo.Code, demo.Stderr)
	assert.Contains(u.t, demo.Stdout, "3 new tests: 1 pins the change, 1 catches wrong values, 1 hollow.")
	assert.Contains(u.t, demo.Stdout, u.demoHollow)
	probed := u.run(gutcheck + " --since base")
	assert.Equal(u.t, 1, probed.Code, probed.Stderr)
	assert.Contains(u.t, probed.Stdout, u.hollow)
}

// serveNPM is a registry on loopback that has the release's tarballs and nothing else.
func serveNPM(t *testing.T, release string) (address string) {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	routes.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(release))))
	tarballs, _ := filepath.Glob(filepath.Join(release, "*.tgz"))
	for _, tarball := range tarballs {
		content, err := os.ReadFile(tarball)
		require.NoError(t, err)
		packed, err := exec.CommandContext(t.Context(), "tar", "-xzOf", tarball, "package/package.json").Output()
		require.NoError(t, err)
		var manifest map[string]any
		require.NoError(t, json.Unmarshal(packed, &manifest))
		sum := sha512.Sum512(content)
		manifest["dist"] = map[string]string{
			"tarball": server.URL + "/files/" + filepath.Base(tarball), "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]),
		}
		routes.HandleFunc("/"+manifest["name"].(string), func(w http.ResponseWriter, _ *http.Request) {
			_ = json.NewEncoder(w).Encode(map[string]any{
				"name": manifest["name"], "dist-tags": map[string]string{"latest": version}, "versions": map[string]any{version: manifest},
			})
		})
	}
	return server.URL
}
