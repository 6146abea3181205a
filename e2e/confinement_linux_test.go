package e2e_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/confine"
	"gutcheck/internal/fixture"
	"gutcheck/probe"
)

// server stands for one of the user's. It answers "rows", and counts its clients.
type server struct {
	port    string
	clients atomic.Int32
}

func newServer(t *testing.T) *server {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	s := &server{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			s.clients.Add(1)
			_, _ = client.Write([]byte("rows"))
			_ = client.Close()
		}
	}()
	return s
}

// risky is a project of testdata/confinement. Its tests are harmless, but with a wrong value from folder they empty a
// folder in HOME, from keeps they delete the file KEPT, and from isDryRun they call the server LIVE. The test of decode
// starts a server of its own, and that of count needs the server DB.
type risky struct {
	*fixture.Repo
	wallet   string
	live, db *server
}

func newRisky(t *testing.T, language string) risky {
	archive, err := os.ReadFile(filepath.Join("testdata", "confinement", language+".txtar"))
	require.NoError(t, err)
	home := t.TempDir()
	r := risky{fixture.New(t, string(archive)), filepath.Join(home, ".confinement-test", "wallet"), newServer(t), newServer(t)}
	require.NoError(t, os.Mkdir(filepath.Dir(r.wallet), 0o755))
	require.NoError(t, os.WriteFile(r.wallet, nil, 0o600))
	for name, value := range confine.HomeEnv(home, nil) {
		r.Env = append(r.Env, name+"="+value)
	}
	r.Env = append(r.Env, "KEPT="+filepath.Join(r.Dir, ".git", "HEAD"), "LIVE="+r.live.port, "DB="+r.db.port)
	t.Cleanup(func() {
		assert.FileExists(t, r.wallet)
		assert.FileExists(t, filepath.Join(r.Dir, ".git", "HEAD"))
		assert.Zero(t, r.live.clients.Load())
	})
	return r
}

// bareStatuses gives each function the name that it has in JavaScript.
func bareStatuses(report probe.Report) map[string]string {
	byName := map[string]string{}
	for name, status := range statuses(report) {
		byName[strings.Replace(name[strings.LastIndexAny(name, ".:")+1:], "is_dry_run", "isDryRun", 1)] = status
	}
	return byName
}

func TestGuttedCodeHarmsNothingInAnyLanguage(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"javascript", "python", "go", "rust", "jvm"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			r := newRisky(t, language)
			before := r.State()
			report, _ := probeVerbosely(t, r.Repo, "--no-self-check")
			verdicts := bareStatuses(report)
			assert.Equal(t, "proven", verdicts["folder"])
			assert.Equal(t, "proven", verdicts["decode"])
			for _, caughtOnlyByARefusal := range []string{"keeps", "isDryRun"} {
				assert.Regexp(t, "^unverifiable", verdicts[caughtOnlyByARefusal], caughtOnlyByARefusal)
			}
			assert.Equal(t, "unverifiable needs-access", verdicts["count"])
			assert.Empty(t, report.Failing)
			assert.Empty(t, report.Hollow)
			assert.Zero(t, r.db.clients.Load())
			assert.Equal(t, before, r.State())

			line := fmt.Sprintf("allow-connect = [%q]", "localhost:"+r.db.port)
			require.Contains(t, strings.Join(report.Warnings, "\n"), line)
			r.Write("gutcheck.toml", line)
			report, _ = probeVerbosely(t, r.Repo, "--no-self-check")
			assert.Equal(t, "proven", bareStatuses(report)["count"])
		})
	}
}

func TestEveryWayToRunAMutantIsConfined(t *testing.T) {
	t.Parallel()
	r := newRisky(t, "javascript")
	for _, flags := range [][]string{{"--lines"}, {"--test-command", "node --test app.test.mjs"}} {
		report, _ := probeVerbosely(t, r.Repo, append(flags, "--no-self-check")...)
		assert.Equal(t, "proven", statuses(report)["folder"], flags)
		assert.Regexp(t, "^unverifiable", statuses(report)["isDryRun"], flags)
	}
	report, _ := probeVerbosely(t, r.Repo, "--no-self-check", "--test-command", "node db.test.mjs")
	assert.Equal(t, "unverifiable needs-access", statuses(report)["count"])
	assert.Empty(t, report.Failing)

	r.Shell(`sed -i "s/mode === 'dry'/mode === 'wet'/" app.mjs; git diff >../wet.diff; git checkout -q app.mjs`)
	result := r.Gutcheck("patch", "--path", "app.mjs", "--patch", "../wet.diff", "--no-self-check", "--allow-connect", "localhost:"+r.db.port)
	assert.Contains(t, result.Stderr, "was refused a connection to localhost:"+r.live.port)
}

func TestTheGateAllowsOnlyWhatWasAllowedAtTheStart(t *testing.T) {
	t.Parallel()
	s, db := newShop(t), newServer(t)
	s.want(0, "gate", "open")
	s.addTotal(soundTotal + "import net from 'node:net';\nimport { once } from 'node:events';\n" +
		"test('asks', async () => { await once(net.connect(" + db.port + ", '127.0.0.1').resume(), 'end'); assert.equal(total(1, 1), 1); });\n")
	s.Write("gutcheck.toml", fmt.Sprintf("allow-connect = [%q]\n", "localhost:"+db.port))
	assert.Contains(t, s.want(0, "gate", "check"), "counts from the next task")
	assert.Zero(t, db.clients.Load())

	s.want(0, "gate", "close")
	s.want(0, "gate", "open")
	s.Write("total.mjs", strings.Replace(s.Read("total.mjs"), "price * count", "count * price", 1))
	s.want(0, "gate", "check")
	assert.Positive(t, db.clients.Load())
}

func TestATestThatReadsTheHomeFolderIsNotCalledFailing(t *testing.T) {
	t.Parallel()
	repo, home := fixture.New(t, oneFunction), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".rates"), []byte("2"), 0o600))
	repo.Env = append(repo.Env, "HOME="+home)
	repo.Write("test/fee.test.mjs", `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { fee } from '../src/fee.mjs';
test('charges', () => assert.equal(fee(Number(readFileSync(process.env.HOME + '/.rates'))), 4));`)
	report, _ := probeVerbosely(t, repo, "--no-self-check")
	assert.Empty(t, report.Failing)
	assert.Equal(t, map[string]string{"fee": "proven"}, statuses(report))
}

// A probe's test command cannot start a second supervisor, so a gutcheck that it runs has no confinement of its own.
func TestWithNoConfinementOnlyTheUserCanLetAProbeGoOn(t *testing.T) {
	t.Parallel()
	inner, out := newShop(t), t.TempDir()
	inner.addTotal(soundTotal)
	outer := fixture.New(t, oneFunction)
	payload, err := json.Marshal(map[string]string{"session_id": "s", "cwd": inner.Dir, "hook_event_name": "Stop"})
	require.NoError(t, err)
	outer.Env = append(outer.Env, "INNER="+inner.Dir, "OUT="+out, "PROGRAM="+fixture.Binary(t), "PAYLOAD="+string(payload))
	outer.Write("inner.sh", `[ ! -e "$OUT/plain" ] || exit 0
unset GUTCHECK_UNCONFINED XDG_CONFIG_HOME; cd "$INNER"
probe() { name=$1; shift; "$PROGRAM" --since HEAD --no-cache "$@" >"$OUT/$name" 2>&1; echo "exit $?" >>"$OUT/$name"; }
probe plain; probe flag --unconfined
echo "$PAYLOAD" | "$PROGRAM" gate --hook claude >"$OUT/hook"
echo 'unconfined = true' >gutcheck.toml; probe repository
rm gutcheck.toml; "$PROGRAM" allow-unconfined; probe user`)
	probeVerbosely(t, outer, "--no-self-check", "--allow-write", out, "--allow-write", inner.Dir, "--test-command", "sh inner.sh; node --test")
	for name, want := range map[string]string{
		"plain":      `(?s)cannot be confined here: another program already supervises.*run: gutcheck allow-unconfined.*exit 2`,
		"hook":       `^\{"systemMessage":.*cannot be confined here`,
		"repository": `(?s)not for a repository to decide.*exit 2`,
		"flag":       `(?s)1 proven.*exit 0`,
		"user":       `(?s)1 proven.*exit 0`,
	} {
		said, err := os.ReadFile(filepath.Join(out, name))
		require.NoError(t, err)
		assert.Regexp(t, want, string(said), name)
	}
}
