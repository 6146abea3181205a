package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"gutcheck/internal/fixture"
	"gutcheck/internal/proc"
)

// agent plays a client: it runs hook command lines through a shell, with that client's payloads.
type agent struct {
	shop
	client                    string
	startCommand, stopCommand string
}

func newAgent(t testing.TB, client, flags string) agent {
	s, program := newShop(t), proc.Quote(fixture.Binary(t))
	return agent{s, client, program + " gate open --harness=" + client, program + " gate --hook " + client + " " + flags}
}

// pipe runs a command outside the project, so that only the payload can lead there, and requires exit 0.
func (a agent) pipe(command, stdin string) string {
	a.t.Helper()
	cmd := exec.CommandContext(a.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = filepath.Dir(a.Dir), a.Env, strings.NewReader(stdin)
	result := fixture.Finish(a.t, cmd)
	require.Zero(a.t, result.Code, result.Stderr)
	return strings.TrimSpace(result.Stdout)
}

// payload takes pairs of old and new text.
func (a agent) payload(event string, edits ...string) string {
	content, err := os.ReadFile(filepath.Join("testdata", "payloads", a.client+".json"))
	require.NoError(a.t, err)
	var events map[string]json.RawMessage
	require.NoError(a.t, json.Unmarshal(content, &events))
	return strings.NewReplacer(append(edits, "DIR", a.Dir)...).Replace(string(events[event]))
}

func (a agent) start(edits ...string) string {
	return a.pipe(a.startCommand, a.payload("start", edits...))
}
func (a agent) stop(edits ...string) string {
	return a.pipe(a.stopCommand, a.payload("stop", edits...))
}

// readHooks takes the two command lines from a settings file.
func (a *agent) readHooks(settings string) {
	found := regexp.MustCompile(`"(?:command|bash)": (".*[^\\]")[,\n]`).FindAllStringSubmatch(strings.ReplaceAll(settings, `, "timeout"`, ",\n"), -1)
	require.GreaterOrEqual(a.t, len(found), 2, settings)
	require.NoError(a.t, json.Unmarshal([]byte(found[0][1]), &a.startCommand))
	require.NoError(a.t, json.Unmarshal([]byte(found[1][1]), &a.stopCommand))
}

// copyBinary puts gutcheck in a folder whose name needs quoting.
func copyBinary(s shop) string {
	path := filepath.Join(filepath.Dir(s.Dir), "it's a bin", "gutcheck")
	s.Shell(fmt.Sprintf("mkdir %s; ln %[2]s %[3]s || cp %[2]s %[3]s", proc.Quote(filepath.Dir(path)), proc.Quote(fixture.Binary(s.t)), proc.Quote(path)))
	return path
}

const (
	hollowCard     = `"gutcheck: not done\..*HOLLOW total.test.mjs:4 .*--session=6f1c.*"`
	provenNote     = `"gutcheck: done\. 1 new test: 1 catches wrong values\. 1 function changed since \w+: 1 proven\."`
	briefing       = `"gutcheck checks your tests.*gate check --session=6f1c.*"`
	sessionContext = `{"hookSpecificOutput":{"additionalContext":` + briefing + `,"hookEventName":"SessionStart"}}`
	blockReply     = `{"decision":"block","reason":` + hollowCard + `}`
	noteReply      = `{"systemMessage":` + provenNote + `}`
)

func TestEachClientIsBlockedUntilTheTestIsRepaired(t *testing.T) {
	for client, want := range map[string]struct{ file, start, block, allow, silent string }{
		"claude": {".claude/settings.json", sessionContext, blockReply, noteReply, `{}`},
		"codex":  {".codex/hooks.json", sessionContext, blockReply, noteReply, `{}`},
		"qwen":   {".qwen/settings.json", sessionContext, blockReply, noteReply, `{}`},
		"droid":  {".factory/hooks.json", sessionContext, blockReply, noteReply, `{}`},
		"kiro":   {".kiro/hooks/gutcheck.json", `gutcheck checks your tests.*\n.*--session=6f1c.*`, blockReply, `{}`, `{}`},
		"gemini": {".gemini/settings.json", sessionContext, `{"decision":"deny","reason":` + hollowCard + `}`, noteReply, `{}`},
		"cursor": {".cursor/hooks.json", `{"additional_context":` + briefing + `}`, `{"followup_message":` + hollowCard + `}`, `{}`, `{}`},
		"copilot": {".github/hooks/gutcheck.json", `{"additionalContext":` + briefing + `}`, blockReply,
			`{"message":` + provenNote + `,"type":"progress"}\n{}`, `{}`},
		"antigravity": {".agents/hooks.json", `{}`, `{"decision":"continue","reason":` + hollowCard + `}`, `{"decision":"allow"}`, `{"decision":"allow"}`},
	} {
		t.Run(client, func(t *testing.T) {
			a := agent{shop: newShop(t), client: client}
			program := copyBinary(a.shop)
			assert.Contains(t, a.Shell(proc.Quote(program, "install", "--"+client)), "written to "+want.file)
			a.readHooks(a.Read(want.file))
			assert.Contains(t, a.want(0, "install", "--check"), ": ok.")

			assert.Regexp(t, "^"+want.start+"$", a.start())
			assert.Equal(t, want.silent, a.stop())
			a.addTotal(hollowTotal)
			a.Shell("git add -A && git commit -qm total")
			a.start(`"startup"`, `"resume"`)
			assert.Regexp(t, "^"+want.block+"$", a.stop())
			a.addTotal(soundTotal)
			assert.Regexp(t, "^"+want.allow+"$", a.stop(`active": false`, `active": true`))
			assert.Equal(t, want.silent, a.stop(), "a pass is told once")

			require.NoError(t, os.Remove(program))
			assert.Contains(t, a.want(1, "install", "--check", "--"+client), "gave no valid reply")
			assert.Contains(t, a.want(0, "install", "--uninstall"), "removed from "+want.file)
		})
	}
}

// In GitHub Actions, Gemini CLI passes a hook a fixed list of variables, which lacks VIRTUAL_ENV.
func TestGeminiHoldsWithTheFewVariablesOfGitHubActions(t *testing.T) {
	a := newAgent(t, "gemini", "")
	a.Repo = fixture.New(t, "-- base/.gitignore --\n.venv\n-- base/pytest.ini --\n-- base/total.py --\n")
	require.NoError(t, os.Symlink(fixture.Venv(t), filepath.Join(a.Dir, ".venv")))
	assert.Regexp(t, `environmentVariableRedaction\.allowed.*JAVA_HOME`, a.want(0, "install", "--gemini"))
	a.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GEMINI_PROJECT_DIR=" + a.Dir}
	write := func(expected string) {
		a.Write("total.py", "def total(price, count):\n    return price * count\n")
		a.Write("test_total.py", "from total import total\n\n\ndef test_totals():\n    assert total(2, 3) == "+expected+"\n")
	}
	assert.Regexp(t, sessionContext, a.start())
	write("total(2, 3)")
	assert.Regexp(t, `^{"decision":"deny".*HOLLOW test_total.py:4`, a.stop())
	write("6")
	assert.Regexp(t, noteReply, a.stop(`active": false`, `active": true`))
}

func TestInstallForTheUser(t *testing.T) {
	s, home := newShop(t), t.TempDir()
	s.Env = append(s.Env, "HOME="+home, "PATH="+filepath.Dir(fixture.Binary(t))+":"+os.Getenv("PATH"))
	before := s.State()
	s.want(0, "install", "--user", "--antigravity")
	assert.Contains(t, s.Shell("cat ~/.gemini/config/hooks.json"), `"command": "gutcheck gate --harness=antigravity"`)
	assert.Equal(t, before, s.State())
	assert.Contains(t, s.want(1, "install", "--check"), "No gutcheck hook is installed")
	assert.Contains(t, s.want(2, "install"), "name at least one client")
	assert.Contains(t, s.want(0, "install", "--codex", t.TempDir()), "not in a git repository")
}

func TestAnAgentIsNeverTrapped(t *testing.T) {
	a := newAgent(t, "claude", "--tries 2")
	a.start()
	a.addTotal(hollowTotal)
	assert.Regexp(t, blockReply, a.stop())
	assert.Regexp(t, `^{"systemMessage":"[^"]*changed nothing since it was last sent back. Still open:\\n- hollow total.test.mjs:4`, a.stop())
	a.Write("notes.txt", "1")
	assert.Regexp(t, blockReply, a.stop())
	a.Write("notes.txt", "22")
	assert.Regexp(t, `^{"systemMessage":"[^"]*sent back 2 times. Still open:\\n- hollow total.test.mjs:4`, a.stop())
	assert.Contains(t, a.stop("6f1c", "../../another"), `"decision":"block"`, "each session has its own count")
}

func TestACommitIsNoWayOutWhenTheStartNeverCame(t *testing.T) {
	a := newAgent(t, "cursor", "--tries 2")
	a.addTotal(hollowTotal)
	assert.Equal(t, "{}", a.stop("completed", "aborted"))
	assert.Regexp(t, hollowCard, a.stop())
	a.Write("notes.txt", "1")
	a.Shell("git add -A && git commit -qm total")
	assert.Regexp(t, hollowCard, a.stop())
}

func TestAHookThatCannotRunTellsThePersonAndDoesNotBlock(t *testing.T) {
	a := newAgent(t, "codex", "")
	a.addTotal(hollowTotal)
	for _, test := range []struct{ flags, stdin, want string }{
		{"--no-such-flag", a.payload("stop"), "no-such-flag"},
		{"--tries many", a.payload("stop"), "whole number"},
		{"--harness=vim", a.payload("stop"), "unknown client"},
		{"", `{"cwd":`, "not a JSON object"},
		{"--build-command 'echo broken; false'", a.payload("stop"), "broken"},
		{"--timeout 1ms", a.payload("stop"), "no verdict came in 1ms"},
	} {
		assert.Regexp(t, `^{"systemMessage":"gutcheck could not run.*`+test.want+`.*"}$`, a.pipe(a.stopCommand+" "+test.flags, test.stdin))
	}
	// The checking process is the hook's child, and dies of this as it would of a panic that nothing recovers.
	crash := "{ " + a.stopCommand + " --build-command 'sleep 60' <&3 & } 3<&0; until pgrep -P $! -f 'gate check' >/dev/null; do sleep 0.1; done; " +
		"sleep 1; kill -ABRT $(pgrep -P $! -f 'gate check'); wait"
	assert.Regexp(t, `^{"systemMessage":"gutcheck could not run.*SIGABRT`, a.pipe(crash, a.payload("stop")))
}

func TestAHookAnswersWithinItsTimeout(t *testing.T) {
	a := newAgent(t, "claude", "--timeout 2 --no-self-check")
	a.addTotal("test('slow', async () => { await new Promise((done) => setTimeout(done, 600_000)); assert.equal(total(1, 1), 1); });\n")
	assert.Regexp(t, `^{"systemMessage":"gutcheck:? could not`, a.stop())
}

func TestAHookIsSilentWhenOffOrOutOfPlace(t *testing.T) {
	a := newAgent(t, "claude", "")
	a.addTotal(hollowTotal)
	assert.Equal(t, "{}", a.pipe("GUTCHECK_HOOK=off "+a.stopCommand, a.payload("stop")))
	assert.Equal(t, "{}", a.stop("DIR", t.TempDir()))

	a.Write("deep/er/keep", "")
	a.Write(".gutcheck-off", "")
	assert.Equal(t, "{}", a.start())
	assert.Equal(t, "{}", a.stop("DIR", a.Dir+"/deep/er"))

	a.Shell("rm .gutcheck-off")
	a.start()
	a.Write(".gutcheck-off", "")
	assert.Contains(t, a.stop(), `{"systemMessage":"gutcheck was turned off during this session`)
	assert.Equal(t, "{}", a.stop())

	prose := fixture.New(t, "-- base/README.md --\nwords\n")
	assert.Equal(t, "{}", a.start("DIR", prose.Dir))
	prose.Write("tool.mjs", taxSource)
	assert.Equal(t, "{}", a.stop("DIR", prose.Dir))
}

func TestPluginHooks(t *testing.T) {
	var marketplace struct{ Plugins []struct{ Source string } }
	a := agent{shop: newShop(t), client: "claude"}
	require.NoError(t, json.Unmarshal([]byte(a.Shell(proc.Quote("cat", fixture.Root()+"/.claude-plugin/marketplace.json"))), &marketplace))
	root := filepath.Join(fixture.Root(), marketplace.Plugins[0].Source)
	a.readHooks(a.Shell(proc.Quote("cat", root+"/hooks/hooks.json")))
	a.Env = append(a.Env, "CLAUDE_PLUGIN_ROOT="+root)

	bare := t.TempDir()
	a.Shell(`ln -s "$(command -v sh)" ` + proc.Quote(bare))
	assert.Contains(t, a.pipe("PATH="+proc.Quote(bare)+"; "+a.startCommand, ""), "gutcheck is not on PATH")

	a.Env = append(a.Env, "PATH="+filepath.Dir(fixture.Binary(t))+":"+os.Getenv("PATH"))
	assert.Regexp(t, sessionContext, a.start())
	a.addTotal(hollowTotal)
	assert.Regexp(t, blockReply, a.stop())
}

// aider commits each edit and then runs its test command through a shell: the model reads any output with a non-zero exit.
func TestAiderRecipe(t *testing.T) {
	s := newShop(t)
	page, err := os.ReadFile(filepath.Join(fixture.Root(), "docs", "gate.md"))
	require.NoError(t, err)
	recipe := regexp.MustCompile("(?s)```yaml\n(# .aider.conf.yml\n.*?)```").FindSubmatch(page)
	require.NotNil(t, recipe)
	var settings struct {
		Command string `yaml:"test-cmd"`
	}
	require.NoError(t, yaml.Unmarshal(recipe[1], &settings))
	s.Env = append(s.Env, "PATH="+filepath.Dir(fixture.Binary(t))+":"+os.Getenv("PATH"))
	reply := func(tests string) string {
		s.addTotal(tests)
		return s.Shell("git add -A; git commit -qm edit; " + settings.Command + ` || echo "exit $?"`)
	}
	s.want(0, "gate", "open")
	assert.Regexp(t, `(?s)HOLLOW total.test.mjs.*exit 1\n$`, reply(hollowTotal))
	assert.Regexp(t, `^gutcheck: done.*1 proven.\n$`, reply(soundTotal))
}

// BenchmarkUnchangedStop times the whole process, and gives it as a multiple of git status in the same repository.
// After a probe, a stop must also rule out changes to ignored files, packages and the environment.
func BenchmarkUnchangedStop(b *testing.B) {
	for _, files := range []int{100, 50_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			a := newAgent(b, "claude", "")
			for i := range files {
				a.Write(fmt.Sprintf("src/%d/%d.mjs", i/50, i), taxSource)
			}
			a.Shell("find src -type f -exec touch -t 202001010000 {} +; git add -A; git -c gc.auto=0 commit -qm files")
			a.start()
			b.Run("since the start", a.timeStops)
			b.Run("since a probe", func(b *testing.B) {
				a.addTotal(soundTotal)
				require.Regexp(b, noteReply, a.stop())
				a.timeStops(b)
			})
		})
	}
}

func (a agent) timeStops(b *testing.B) {
	payload := a.payload("stop")
	var status time.Duration
	for b.Loop() {
		require.Equal(b, "{}", a.pipe(a.stopCommand, payload))
		b.StopTimer()
		started := time.Now()
		a.pipe(proc.Quote("git", "-C", a.Dir, "status", "--short"), "")
		status += time.Since(started)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(status), "×git-status")
}
