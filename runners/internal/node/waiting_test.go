package node

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
	"gutcheck/internal/trial"
)

const waitingProject = `
-- src/lib.cjs --
function answer(done) {
  done();
}
function delay() {
  return 1;
}
module.exports = { answer, delay };
-- test/a.test.js --
HEADER
const { createServer, get } = require('node:http');
const { execFile } = require('node:child_process');
const { answer, delay } = require('../src/lib.cjs');
const check = (title, body) => DECLARE(title, async (t) => { await body(); PASS });
const serve = (ask) => async () => {
  const server = createServer((req, res) => answer(() => res.end()));
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  const guard = setTimeout(() => {}, 100000);
  await ask('http://127.0.0.1:' + server.address().port).finally(() => { clearTimeout(guard); server.close().closeAllConnections(); });
};
const orElse = (fallback) => () => new Promise((done) => { let answered; answer(() => done(answered = true)); answered || fallback(done); });
check('fetches', serve((url) => fetch(url)));
check('gets', serve((url) => new Promise((done) => get(url, done))));
check('falls back on a timer', orElse((done) => setTimeout(done, 600)));
check('falls back on a child', orElse((done) => execFile('sleep', ['0.6'], done)));
check('sleeps', () => new Promise((done) => setTimeout(done, delay())));
`

func TestWaitingWithNothingRunningIsRed(t *testing.T) {
	const file, answer, delay = "test/a.test.js", 1, 2
	for runner, words := range map[*tool][]string{
		nodeTest: {"const { test } = require('node:test');", "test", ""},
		vitest:   {"import { test } from 'vitest';", "test", ""},
		jest:     {"", "((title, body) => test(title, () => body()))", ""},
		mocha:    {"", "((title, body) => it(title, () => body()))", ""},
		jasmine:  {"", "((title, body) => it(title, () => body()))", ""},
		ava:      {"const test = require('ava');", "test", "t.pass();"},
	} {
		t.Run(runner.name, func(t *testing.T) {
			t.Parallel()
			project := strings.NewReplacer("HEADER", words[0], "DECLARE", words[1], "PASS", words[2]).Replace(waitingProject)
			opened, _ := open(t, runner, `-- package.json --
{"scripts": {"test": "`+map[*tool]string{jasmine: "jasmine test/a.test.js"}[runner]+`"}}`+project)
			gutted := trial.Mutant{Guard: answer, Value: source.Empty}
			want := map[string]string{"fetches": "crashed", "gets": "crashed", "falls back on a timer": "passed", "falls back on a child": "passed"}

			whole, err := opened.Run(t.Context(), trial.Run{Files: []string{file}, Mutant: gutted, Limit: time.Minute})
			require.NoError(t, err)
			for key, status := range want {
				assert.Equal(t, status, string(byName(whole)[key].Status), "%s: %s", key, byName(whole)[key].Message)
			}
			assert.Equal(t, trial.LeftWaiting, byName(whole)["fetches"].Message)

			reruns := []trial.Rerun{
				{Test: trial.TestID{File: file, Key: "gets"}, Mutants: []trial.Mutant{{}, gutted, {}, gutted, {}}, Limit: time.Minute},
				{Test: trial.TestID{File: file, Key: "sleeps"}, Mutants: []trial.Mutant{{}, {Guard: delay, Value: source.High}}, Limit: 3 * time.Second},
			}
			outcomes, err := opened.Rerun(t.Context(), reruns)
			require.NoError(t, err)
			assert.Equal(t, "passed crashed passed crashed passed", statuses(outcomes[0]), outcomes[0])
			assert.Equal(t, "passed timeout", statuses(outcomes[1]), "a huge delay is no evidence")
		})
	}
}
