package e2e_test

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

// writesTotal returns a command that does as addTotal, and commits.
func writesTotal(tests string) string {
	return proc.Quote("printf", "%s", "export function total(price, count) {\n  return price * count;\n}\n") + " >total.mjs; " +
		proc.Quote("printf", "%s", shopHeader+"import { total } from './total.mjs';\n"+tests) + " >total.test.mjs; git add -A; git commit -qm total"
}

func clientScript(name string) string {
	return filepath.Join(fixture.Root(), "e2e", "testdata", "clients", name)
}

func TestPluginsSendTheAgentBack(t *testing.T) {
	for client, file := range map[string]string{"opencode": ".opencode/plugins/gutcheck.js", "amp": ".amp/plugins/gutcheck.ts"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			program := copyBinary(s)
			assert.Contains(t, s.Shell(proc.Quote(program, "install", "--"+client)), "written to "+file)
			assert.Contains(t, s.want(0, "install", "--check"), ": ok.")
			play := proc.Quote("node", clientScript("plugins.mjs"), client, file, s.Dir)
			assert.Regexp(t, "^briefed: gutcheck checks your tests.*\nprompt for build: gutcheck: not done.*1 hollow.*\nshown: gutcheck: done.*1 proven.\n$",
				s.Shell(play+" "+proc.Quote(writesTotal(hollowTotal), writesTotal(soundTotal))))

			require.NoError(t, os.Remove(program))
			assert.Regexp(t, "^(shown: gutcheck could not run.*\n)+$", s.Shell(play+" true true"))
			s.want(0, "install", "--uninstall")
			assert.NoFileExists(t, filepath.Join(s.Dir, file))
		})
	}
}

func TestTheOfficialMCPClientHasASession(t *testing.T) {
	t.Parallel()
	s, modules := newShop(t), fixture.NodeModules(t, "@modelcontextprotocol/sdk@1.32.2")
	assert.Contains(t, s.Shell(proc.Quote(copyBinary(s), "install", "--mcp", "--claude")), "MCP server written to .mcp.json")
	started := filepath.Join(filepath.Dir(s.Dir), "started")
	require.NoError(t, os.Mkdir(started, 0o755))
	s.Write("gutcheck.toml", "allow-write = ['"+started+"']\n")
	endless := "import fs from 'node:fs';\ntest('totals', async () => { fs.writeFileSync('" + started + "/now', ''); await new Promise((done) => setTimeout(done, 600_000)); });\n"
	assert.Equal(t, "ok\n", s.Shell(proc.Quote("node", clientScript("mcp.mjs"), modules, writesTotal(hollowTotal), writesTotal(soundTotal), writesTotal(endless))))
	assert.Empty(t, s.Shell("find .git/gutcheck/tasks .git/gutcheck/sessions -type f"), "the server's task ends with it")
}

func TestWorkThatIsCommittedInAWorkTreeAfterAPullIsChecked(t *testing.T) {
	t.Parallel()
	a := newAgent(t, "claude", "")
	a.Shell("git clone -q . ../theirs && git remote add origin \"$PWD/../theirs\"")
	a.start()
	tree := filepath.Join(a.Dir, ".claude", "worktrees", "job")
	a.Shell(proc.Quote("git", "worktree", "add", "-q", tree))
	a.Shell("cd ../theirs; sed -i.old 's|net / 5|net * 0.2|' tax.mjs; " +
		proc.Quote("printf", "%s", taxImports+"test('theirs', () => { assert.equal(typeof tax(5), 'number'); });\n") + " >their.test.mjs; git add *.mjs; git commit -qm theirs")
	a.Shell(proc.Quote("cd", tree) + "; " + writesTotal(hollowTotal) + "; git pull -q --no-rebase --no-edit origin main")
	assert.Contains(t, a.want(1, "gate", "check", "--session=6f1c", tree), "1 new test: 1 hollow")
	reply := a.stop("DIR", tree)
	assert.Regexp(t, blockReply, reply)
	assert.NotContains(t, reply, "theirs")
	assert.Regexp(t, `claude 6f1c in .*job  sent back\n +hollow total.test.mjs:4`, a.want(0, "gate", "log"))
}

func TestTheAgentsOwnCheckNeedsNoWritableHome(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Env = append(s.Env, "HOME="+t.TempDir(), "XDG_CACHE_HOME="+os.DevNull, "GUTCHECK_CACHE_DIR=", "TMPDIR="+t.TempDir())
	s.addTotal(hollowTotal)
	assert.Contains(t, s.want(1, "gate", "check"), "HOLLOW total.test.mjs:4")
}

func TestAnOldGitIsNamed(t *testing.T) {
	s, bin := newShop(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nprintf '%s\\n' \"$2\" \"$PWD\" .git .git ''\n"), 0o755))
	s.Env = append(s.Env, "PATH="+bin)
	assert.Contains(t, s.want(2, "gate", "check"), "install git 2.31 or later")
}

func TestInstallFindsTheClientsInUse(t *testing.T) {
	s := newShop(t)
	s.Write("CLAUDE.md", "")
	s.Write(".kiro/steering/a.md", "")
	s.Write(".codex/config.toml", "")
	s.Write("AGENTS.md", "")
	said := s.want(0, "install")
	assert.Regexp(t, `^Claude Code: hooks written to .claude/settings.json\n.*--local.*\nCodex: hooks written to .codex/hooks.json\n.*\nKiro CLI: hooks written`, said)
	assert.Equal(t, 3, strings.Count(said, "written to"))
	assert.Regexp(t, `written to .mcp.json\n.*written to .kiro/settings/mcp.json\nCodex: nothing written.*gutcheck'? mcp\n`, s.want(0, "install", "--mcp"))
	assert.Contains(t, s.want(2, "install", "--local", "--codex"), "Codex has no local settings")
}

func TestInstallInALinkedWorkTreeWritesWhereTheClientReads(t *testing.T) {
	s := newShop(t)
	s.Shell("git worktree add -q ../linked")
	assert.Contains(t, s.want(0, "install", "--codex", "--cursor", "../linked"), "written to "+filepath.Join(s.Dir, ".codex/hooks.json"))
	s.want(0, "install", "--local", "../linked")
	assert.Equal(t, ".claude/settings.local.json\n.codex/hooks.json\n../linked/.cursor/hooks.json\n", s.Shell("find .c* ../linked/.c* -type f"))
	assert.Contains(t, s.want(0, "install", "--check", "--local"), "Claude Code: ok")
}
