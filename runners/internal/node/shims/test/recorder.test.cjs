'use strict';

const assert = require('node:assert/strict');
const { mkdtempSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');

const root = mkdtempSync(path.join(tmpdir(), 'recorder-'));
after(() => rmSync(root, { recursive: true, force: true }));
const jobPath = (process.env.GUTCHECK_JOB = path.join(root, 'job.json'));
const { currentJob } = require('../job.cjs');
const { Recorder } = require('../recorder.cjs');

const guards = require.resolve('../../../../../internal/jsruntime/js/index.cjs');
const nowhere = () => undefined;
let jobs = 0;

/** @param {object} [asked] the fields of the job that matter */
function open(asked) {
  writeFileSync(jobPath, JSON.stringify({ root, guards, folder: root, events: path.join(root, `events-${++jobs}`), ...asked }));
  const job = currentJob();
  const lines = () => readFileSync(job.events, 'utf8').trim().split('\n');
  /** @param {string} type */
  const events = (type) => lines().map((line) => JSON.parse(line)).filter(({ gutcheck }) => gutcheck === type);
  return { recorder: new Recorder(job, path.join(root, 'test', 'a.js')), lines, events };
}

test('each event starts with its type, and names the file from the root', () => {
  const { recorder, lines } = open();
  recorder.broken(new SyntaxError('no'));
  assert.equal(lines().at(-1), '{"gutcheck":"broken","file":"test/a.js","message":"SyntaxError: no"}');
});

test('keys are unique, and the same on every run', () => {
  const { recorder } = open();
  const keys = ['adds', 'adds', 'at 1700000000000', 'at 1700000000001'].map((title) => recorder.declare(['cart'], title, nowhere)[0].key);
  assert.deepEqual(keys, ['cart > adds', 'cart > adds \u21162', 'cart > at *', 'cart > at * \u21162']);
});

test('a test that ended an earlier process is declared, and not run', () => {
  const { recorder, events } = open({ skip: ['test/a.js::exits'] });
  assert.deepEqual(recorder.declare([], 'exits', () => ({ file: path.join(root, 'helper.js'), line: 3 })), []);
  assert.deepEqual(events('test').map(({ key, line, declaredIn }) => [key, line, declaredIn]), [['exits', 3, 'helper.js']]);
});

test('an attempt ends once', () => {
  const { recorder, events } = open();
  const [attempt] = recorder.declare([], 'adds', nowhere);
  recorder.begin(attempt);
  recorder.end({ status: 'failed', message: 'no' });
  recorder.end({ status: 'skipped' });
  recorder.passOver(attempt, { status: 'skipped' });
  assert.deepEqual(events('end').map(({ status, message }) => [status, message]), [['failed', 'no']]);
});

test('a failed control or a time-out cuts only its own rerun short', () => {
  const mutants = [{ guard: 0 }, { guard: 1, value: 'high' }, { guard: 0 }];
  const reruns = [1, 2, 3].map((number) => ({ number, file: 'test/a.js', key: 'adds', mutants }));
  const { recorder, events } = open({ reruns: [...reruns, { ...reruns[0], number: 4, file: 'other.js' }] });
  assert.deepEqual(recorder.declare([], 'is not asked for', nowhere), []);
  const endings = ['failed', 'passed', 'timeout', 'passed', 'failed', 'passed'];
  for (const attempt of recorder.declare([], 'adds', nowhere)) {
    if (attempt.over) continue;
    recorder.begin(attempt);
    recorder.end({ status: /** @type {any} */ (endings.shift()) });
  }
  assert.deepEqual(events('end').map(({ rerun }) => rerun), [1, 2, 2, 3, 3, 3]);
});
