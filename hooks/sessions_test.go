package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/proc"
)

func TestWhatOthersWroteIsNotTheTasks(t *testing.T) {
	const feature = "git checkout -qb feature; hollow shared earlier; commit; "
	const conflicting = "rm .git/info/attributes; "
	const resolve = ` || { sed -i.old '/^[<=>]\{7\}/d' shared.test.mjs; rm *.old; git add -A; `
	for name, test := range map[string]struct{ before, during string }{
		"a pull":                   {"", "theirs shared their; git pull -q; hollow shared own"},
		"a pull that merges":       {"", "hollow shared own; commit; theirs shared their; git pull -q --no-rebase --no-edit"},
		"a pull that rebases":      {feature, "hollow shared own; commit; theirs shared their; git pull -q --rebase origin main"},
		"a pull from an address":   {"", "theirs shared their; git pull -q ../origin.git main; hollow shared own"},
		"a merge of main":          {feature, "hollow shared own; commit; theirs shared their; git fetch -q; git merge -q --no-edit origin/main"},
		"a merge with a conflict":  {conflicting + feature, "hollow shared own; commit; theirs shared their; git fetch -q; git merge -q origin/main" + resolve + "commit; }"},
		"a rebase with a conflict": {conflicting, "hollow shared own; commit; theirs shared their; git pull -q --rebase" + resolve + "GIT_EDITOR=true git rebase --continue; }"},
		"a test in a merge commit": {feature, "theirs other their; git fetch -q; git merge -q --no-commit origin/main; hollow other own; commit"},
		"a merge of the local main": {feature + "git worktree add -q ../person main",
			"(cd ../person; hollow shared their; commit); git merge -q --no-edit main; hollow shared own"},
		"a merge of an older branch":  {feature + "git checkout -q main", "git merge -q feature; hollow shared own"},
		"a merge of the task's own":   {"", "git worktree add -q ../aside; (cd ../aside; hollow shared own; commit); git worktree remove ../aside; git merge -q aside; git push -q"},
		"a change of branch":          {feature, "theirs shared their review; git fetch -q; git checkout -q review; hollow shared own"},
		"to an older commit":          {feature, "git checkout -q main; hollow shared own"},
		"there and back":              {feature, "hollow shared own; commit; git checkout -q main; git checkout -q feature"},
		"back with a merge":           {feature, "hollow shared own; commit; git checkout -q main; git merge -q feature"},
		"another's branch, rebased":   {"", "theirs shared their review; theirs other more; git fetch -q; git checkout -q review; git rebase -q origin/main; hollow shared own"},
		"a pulled commit, amended":    {"", "theirs shared their; git pull -q; hollow shared own; commit --amend"},
		"a reset to the remote":       {"", "theirs shared their; git fetch -q; git reset -q --hard origin/main; hollow shared own"},
		"a pull on top of the task's": {"", "hollow shared own; commit; git push -q; theirs shared their; git pull -q"},
		"earlier work, stashed":       {"hollow shared earlier", "theirs shared their; git pull -q --rebase --autostash; hollow shared own; commit"},
		"a branch on the task's rebase": {feature, "theirs other more; git pull -q --rebase origin main; git push -q origin HEAD:main; " +
			"theirs other their review; git fetch -q; git checkout -q review; hollow shared own"},
		"a new branch": {"", "hollow shared own; commit; git checkout -qb next; git stash -q; git reset -q"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, test.before)
			w.start("startup")
			w.run(test.during)
			reply := w.stop()
			assert.Equal(t, []string{"own"}, reply.held(), reply)
			assert.NotRegexp(t, "fewer|did not check", reply.String())
			w.run("repair own")
			assert.Empty(t, w.again().Reason)
		})
	}
}

func TestAPullAloneIsNotProbedAndIsNoSignOfGaming(t *testing.T) {
	w := newWorld(t, "printf '[gate]\\nstrict = true\\n' >gutcheck.toml; commit; git push -q")
	w.start("startup")
	w.run(`theirs other their; (cd "$COLLEAGUE"; rm shared.test.mjs; sed -i.old "1i exclude = ['x']" gutcheck.toml; commit; git push -q origin HEAD:main); git pull -q`)
	assert.Zero(t, w.stop())
	w.run("rm other.test.mjs")
	assert.Contains(t, w.stop().Reason, `1 test fewer than at its start. Removed: "their"`)
}

func TestWorkLeftOnAnotherBranchIsMentionedOnce(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.run("git checkout -qb aside; hollow shared own; commit; git checkout -q main")
	assert.Equal(t, said{SystemMessage: "gutcheck did not check the task's commits on aside at this stop, as that is not checked out."}, w.stop())
	assert.Zero(t, w.stop())
	w.run("git checkout -qb next; hollow shared more; commit; git checkout -q main")
	w.enter("job")
	assert.Regexp(t, "^gutcheck did not check the task's commits on next[^\n]*$", w.stop().String())
}

func TestABackgroundSessionIsFollowedIntoItsWorkTree(t *testing.T) {
	w := newWorld(t, "hollow shared earlier; commit")
	w.start("startup")
	w.run("theirs shared their")
	w.enter("job")
	w.run("hollow shared own; commit")
	w.start("compact")
	assert.Equal(t, []string{"own"}, w.stop().held())

	w.run("repair own; commit; cd ../../..; hollow shared persons")
	reply := w.again()
	assert.Empty(t, reply.Reason)
	assert.Contains(t, reply.SystemMessage, "gutcheck did not check shared.test.mjs in "+w.Dir)

	w.run("hollow shared later; cd ../../..; git checkout -q .")
	job := w.cwd
	w.cwd = w.Dir
	reply = w.stop()
	assert.Equal(t, []string{"later"}, reply.held(), "it answers for its work tree after leaving it")
	assert.Contains(t, reply.Reason, proc.Quote("check", job, "--session=first"))
}

func TestAWorkTreeThatWasThereBeforeKeepsItsOlderWork(t *testing.T) {
	w := newWorld(t, "git worktree add -q ../old; cd ../old; hollow shared committed; commit; hollow other uncommitted; touch -t 202001010000 other.test.mjs")
	w.start("startup")
	w.cwd = filepath.Join(w.Dir, "..", "old")
	assert.Zero(t, w.stop())
	w.run("hollow shared own; commit")
	assert.Equal(t, []string{"own"}, w.stop().held())
}

func TestASessionOutlastsTheWorkTreeThatItBeganIn(t *testing.T) {
	w := newWorld(t, "")
	w.enter("job")
	w.start("startup")
	w.run("hollow shared own; commit; cd ../../..; git merge -q job; git worktree remove .claude/worktrees/job")
	assert.Equal(t, []string{"own"}, w.stop().held())
}

func TestAPauseUsesNoTry(t *testing.T) {
	for client, pause := range map[string]fields{"claude": inBackground("subagent"), "antigravity": {"fullyIdle": false}} {
		w := newWorld(t, "")
		w.start("startup")
		w.run("hollow shared half")
		assert.NotContains(t, w.raw(client, "Stop", pause), "reason")
		assert.NotContains(t, w.raw(client, "Stop", pause), "will check", "the person is told once")
		w.run("repair half; hollow shared own")
		assert.Equal(t, []string{"own"}, w.send("Stop", inBackground("shell")).held())
	}
}

func TestALaterTurnHasItsOwnTry(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.run("hollow shared one")
	assert.Equal(t, []string{"one"}, w.again().held(), "another hook's block uses no try")
	w.run("repair one; hollow shared two") // the person interrupted, so no stop came
	assert.Equal(t, []string{"two"}, w.stop().held())
}

func TestNoClientIsHeldForEver(t *testing.T) {
	w := newWorld(t, "")
	w.raw("kiro", "SessionStart", nil)
	blocks := 0
	for name := "t"; blocks < 20; name += "t" {
		w.run("git checkout -q .; hollow shared " + name)
		if !strings.Contains(w.raw("kiro", "Stop", nil), "block") {
			break
		}
		blocks++
	}
	assert.Equal(t, 8, blocks)
}

func TestASubagentAnswersForItsOwnWorkTreeOnly(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.enter("job")
	parent := w.cwd
	w.run("hollow other parents")
	assert.Zero(t, w.subagentStops("a0000000000000001", false), "it shares its parent's files")

	w.enter("agent-a1b2c3d4")
	w.run("hollow shared childs; commit")
	assert.Equal(t, []string{"childs"}, w.subagentStops("a1b2c3d4e5f60718", false).held())
	assert.Contains(t, w.subagentStops("a1b2c3d4e5f60718", true).SystemMessage, "Still open")

	w.cwd = parent
	assert.Equal(t, []string{"parents"}, w.stop().held())
	w.run("repair parents; commit; git merge -q --no-edit agent-a1b2c3d4")
	assert.Equal(t, []string{"childs"}, w.stop().held())
}

func TestANewWorkTreeInWhichNoAgentStoppedIsMentionedOnce(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.enter("others")
	w.session = "second"
	w.start("startup")
	w.run("hollow shared their")
	w.enter("aside")
	w.run("hollow shared own; commit")
	w.session, w.cwd = "first", w.Dir
	assert.Regexp(t, `^gutcheck did not check shared.test.mjs in [^\n]*/aside, [^\n]*$`, w.stop().String())
	assert.Zero(t, w.stop())
}

func TestAForkTakesOverItsParentsTask(t *testing.T) {
	w := newWorld(t, "hollow other earlier")
	w.start("startup")
	w.run("hollow shared home; commit")
	w.enter("job")
	w.run("hollow shared own; commit")
	w.session = "copy"
	w.start("fork")
	assert.Equal(t, []string{"own"}, w.stop().held())
	w.session, w.cwd = "second copy", w.Dir
	w.start("fork")
	assert.Equal(t, []string{"home"}, w.stop().held(), "the parent's work tree is left to the parent")
}

func TestAnAgentThatMayNotEditIsNotSentBack(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.run("hollow shared own")
	assert.Zero(t, w.send("Stop", fields{"permission_mode": "plan"}))
	assert.Equal(t, []string{"own"}, w.stop().held())
}

func TestABlockIsFeedbackWhereClaudeCodeKnowsThat(t *testing.T) {
	w := newWorld(t, "")
	w.start("startup")
	w.run("hollow shared own")
	assert.Regexp(t, `^{"hookSpecificOutput":{"additionalContext":"gutcheck: not done.*","hookEventName":"Stop"}}$`, w.raw("claude", "Stop", fields{"prompt_id": "p"}))
}

func TestVSCodeGetsItsOwnReplyFromEitherFile(t *testing.T) {
	for _, file := range []string{"claude", "copilot"} {
		w, event := newWorld(t, ""), fields{"timestamp": "2026-03-01T10:30:00.000Z", "stop_hook_active": false}
		assert.Regexp(t, `^{"hookSpecificOutput":{"additionalContext":"gutcheck checks`, w.raw(file, "SessionStart", event))
		w.run("hollow shared own")
		assert.Regexp(t, `^{"hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"gutcheck: not done.*"}}$`, w.raw(file, "Stop", event))
		event["stop_hook_active"] = true
		assert.Regexp(t, `^{"systemMessage":"gutcheck let the agent stop.*"}$`, w.raw(file, "Stop", event))
	}
}

func TestAChangeOfFolderDoesNotSilenceTheGate(t *testing.T) {
	w := newWorld(t, "echo lib >>.git/info/exclude; git clone -q ../origin.git lib; cd lib; hollow other earlier; touch -t 202001010000 other.test.mjs")
	t.Setenv("CLAUDE_PROJECT_DIR", w.Dir)
	w.start("startup")
	w.run("hollow shared outer; commit; cd lib; hollow shared inner; git commit -qam inner")
	w.cwd = filepath.Join(w.Dir, "lib")
	assert.Equal(t, []string{"inner", "outer"}, w.stop().held())
	w.run("cd ..; repair outer; hollow shared again")
	w.cwd = t.TempDir()
	assert.Equal(t, []string{"again"}, w.stop().held())
}

func TestASessionAboveSeveralRepositoriesAnswersForEach(t *testing.T) {
	w := newWorld(t, "hollow other earlier")
	w.cwd = filepath.Dir(w.Dir)
	assert.Zero(t, w.stop(), "with no start, nothing there is known to be the agent's")
	w.start("startup")
	w.run("cd colleague; hollow shared one; commit; cd '../a project'; hollow shared two")
	reply := w.stop()
	assert.Equal(t, []string{"two", "one"}, reply.held())
	assert.Contains(t, reply.Reason, "In "+w.Dir+": gutcheck: not done.")

	w.run("for i in $(seq 15); do mkdir -p $i/.git; done")
	assert.Contains(t, w.send("SessionStart", nil).SystemMessage, "holds more than 16")
}

func TestATaskOfAnEarlierVersionGoesOn(t *testing.T) {
	w := newWorld(t, "")
	state := `{"version":1,"session":"first","opened":true,"start":{"commit":"` + strings.TrimSpace(w.run("git rev-parse HEAD")) + `","state":"aa","tries":2},
		"stops":{"seen":true,"state":"bb","blocks":1,"open":["a line"],"told":["hollow-test own"]}}`
	w.Write(".git/gutcheck/tasks/a7937b64b8caa58f03721bb6.json", state)
	w.run("hollow shared own; commit")
	w.start("resume")
	assert.Equal(t, []string{"own"}, w.again().held())
	w.run("sound shared more")
	assert.Contains(t, w.again().SystemMessage, "sent back 2 times")
}

func TestTheLogTellsWhatBecameOfEachStop(t *testing.T) {
	w := newWorld(t, "")
	log := func(l Log) string {
		var out strings.Builder
		require.NoError(t, l.Write(t.Context(), w.Dir, &out))
		return out.String()
	}
	assert.Contains(t, log(Log{Last: 9}), "No stop is on record")
	w.start("startup")
	w.stop()
	w.run("hollow shared one")
	w.send("Stop", inBackground("workflow"))
	w.stop()
	w.run("repair one")
	w.again()
	torn, err := os.OpenFile(filepath.Join(w.Dir, ".git/gutcheck/stops.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, _ = torn.WriteString("\n{\"time\":")
	require.NoError(t, torn.Close())
	w.enter("job")
	w.run("hollow shared two")
	w.stop()
	assert.Contains(t, log(Log{Last: 1}), "(not checked again)")
	w.again()
	const when = `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d +\d+\.\d\ds  claude first`
	assert.Regexp(t, "^"+when+"  passed: nothing changed\n"+
		when+"  not checked: waiting for background work\n"+
		when+"  sent back\n    hollow shared.test.mjs:5 one: .*\\(repaired\\)\n"+
		when+"  passed: .*\n"+
		when+" in .*/job  sent back\n    hollow shared.test.mjs:5 two: .*\\(still open\\)\n"+
		when+" in .*/job  let go: it changed nothing.*\n"+
		"6 stops: 2 sent back, 1 of those repaired.\n$", log(Log{Last: 9}))

	var stops []struct{ Result string }
	require.NoError(t, json.Unmarshal([]byte(log(Log{Last: 2, JSON: true})), &stops))
	assert.Equal(t, []struct{ Result string }{{"sent back"}, {"let go"}}, stops)
	assert.JSONEq(t, "[]", log(Log{Session: "other", Last: 9, JSON: true}))
}
