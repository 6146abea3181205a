//go:build linux

package packages_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/buildinfo"
	"gutcheck/internal/proc"
)

func tryHooksFromNodeModules(t *testing.T, release string) {
	tarballs, _ := filepath.Glob(filepath.Join(release, "*.tgz"))
	install := proc.Quote(append([]string{"npm", "install", "--offline", "--no-audit", "--no-save"}, tarballs...)...)
	tryTeammate(t, javascript, func(*user) {}, install, "npx gutcheck")
	tryTeammate(t, javascript, func(u *user) { u.Write("web/package.json", "{}") }, "cd web && "+install, "cd web && npx gutcheck")
}

func tryHooksFromVirtualEnvironment(t *testing.T, release string) {
	tryTeammate(t, python, func(u *user) { u.withUV(release) }, "uv venv && uv pip install --prerelease=allow "+buildinfo.Package, "uv run --no-sync gutcheck")
}

// tryTeammate has one user install the hooks. Their settings must then hold another's agent, in a work tree's subfolder.
func tryTeammate(t *testing.T, of stack, prepare func(*user), install, gutcheck string) {
	author, teammate := newUser(t, of), newUser(t, of)
	for _, each := range []*user{author, teammate} {
		prepare(each)
		installed := each.run(install)
		require.Equal(t, 0, installed.Code, installed.Stderr)
	}
	hooked := author.run(gutcheck + " install --claude")
	require.Equal(t, 0, hooked.Code, hooked.Stderr)
	assert.NotContains(t, hooked.Stdout, "a path on this machine")
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(t, json.Unmarshal([]byte(author.Read(".claude/settings.json")), &settings))
	require.NoError(t, os.RemoveAll(author.Dir))

	teammate.Shell("git worktree add -q --detach .claude/worktrees/task base && mkdir .claude/worktrees/task/docs")
	call := func(event string) string {
		folder := filepath.Join(teammate.Dir, ".claude/worktrees/task/docs")
		payload := fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s", "cwd": %q}`, event, folder)
		result := teammate.run(proc.Quote("cd", folder) + " && " + proc.Quote("echo", payload) + " | " + settings.Hooks[event][0].Hooks[0].Command)
		require.Equal(t, 0, result.Code, result.Stderr)
		return result.Stdout
	}
	call("SessionStart")
	teammate.Shell("git -C .claude/worktrees/task checkout -q main -- .")
	assert.Contains(t, call("Stop"), "HOLLOW")
}
