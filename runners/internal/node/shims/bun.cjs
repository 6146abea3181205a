// The first preload of `bun test`. Bun runs its files in turn in one process, and gutcheck puts a divider, which calls
// nextFile, before each of them and after the last.
'use strict';

const path = require('node:path');
const { modifiable } = require('./bun-declare.cjs');
const { currentJob, emit, guardsOf } = require('./job.cjs');
const { Lockstep, disguisedAs, observe } = require('./lockstep.cjs');
const { currentStack, placeIn } = require('./place.cjs');
const { Recorder } = require('./recorder.cjs');

/**
 * @typedef {import('./bun-declare.cjs').Declaration} Declaration
 * @typedef {{ parent?: Suite, titles: string[], skip: boolean, only: boolean, attempts: import('./recorder.cjs').Attempt[] }} Suite
 */

const { Bun } = /** @type {any} */ (globalThis);
const job = currentJob();
const guards = guardsOf(job);
const files = [...job.files];
const isFiltered = job.args.some((arg) => /^(-t|--test-name-pattern|--grep|--only$)/.test(arg));

/** @returns {Suite} */
const wholeFile = () => ({ titles: [], skip: false, only: false, attempts: [] });
/** @type {Lockstep | undefined} that of the file which is loading or running */
let lockstep;
let file = wholeFile();
let suite = file;

/** Modules load once for all the files, so what they hit counts for each. */
function reportShared() {
  if (!lockstep?.recorder.running) emit(job, { type: 'shared', hits: guards.outside().hits });
}

function nextFile() {
  if (lockstep) {
    const { recorder } = lockstep;
    lockstep.end();
    emit(job, { type: 'aborted', file: recorder.file }); // gutcheck keeps it only if bun has just printed an error
    if (isFiltered) for (const attempt of file.attempts) recorder.passOver(attempt, { status: 'skipped' });
    reportShared();
    recorder.finish();
  } else {
    reportShared();
  }
  const name = files.shift();
  suite = file = wholeFile();
  lockstep = name === undefined ? undefined : new Lockstep(new Recorder(job, path.join(job.root, name)), () => ({ status: 'timeout' }));
}

/**
 * Bun reads from a function's own source which of Vitest's fixtures it takes.
 * @param {Function} original
 * @param {(...args: any[]) => any} replacement
 */
function withFixturesOf(original, replacement) {
  const names = /^[^(]*\(\s*\{([^}]*)\}/.exec(String(original))?.[1].match(/(?<=^\s*|,\s*)[\w$]+/g) ?? [];
  const pattern = names.map((name, index) => `${name}: _${index}`).join(', ');
  const source = `return function (${pattern && `{ ${pattern} }`}) { return run.apply(this, arguments); }`;
  return Object.defineProperty(new Function('run', source)(replacement), 'length', { value: original.length });
}

/**
 * @param {Declaration} declaration
 * @param {boolean} passesDone
 */
function declareTest({ title, skip, only, body, given, register }, passesDone) {
  if (!lockstep) return;
  for (const attempt of lockstep.recorder.declare(suite.titles, title, () => placeIn(currentStack(), job.root))) {
    if (skip || suite.skip || !body) {
      lockstep.recorder.passOver(attempt, { status: 'skipped' });
      continue;
    }
    for (let around = /** @type {Suite | undefined} */ (suite); around; around = around.parent) around.attempts.push(attempt);
    register(lockstep.herald(attempt, only || suite.only));
    register(passesDone ? lockstep.during(body, given) : withFixturesOf(body, lockstep.during(body)));
  }
}

/** @param {Declaration} declaration */
function declareSuite({ title, skip, only, body, register }) {
  if (!body) return;
  /** @type {Suite} */
  const inner = { parent: suite, titles: title ? [...suite.titles, title] : suite.titles, skip: skip || suite.skip, only: only || suite.only, attempts: [] };
  register(
    disguisedAs(body, (...args) => {
      const outer = suite;
      const leave = () => void (suite = outer);
      suite = inner;
      return observe(() => body(...args), leave, leave);
    }),
  );
}

/**
 * A preload's hooks are declared before any file, and serve each.
 * @param {any} api
 * @param {boolean} passesDone
 */
function wrapHooks(api, passesDone) {
  for (const name of ['beforeEach', 'afterEach', 'beforeAll', 'afterAll']) {
    const native = api[name];
    api[name] = (/** @type {(...args: any[]) => any} */ body, /** @type {unknown[]} */ ...rest) => {
      const attempts = name === 'beforeAll' ? suite.attempts : [];
      const wrapped = () => (name.endsWith('Each') ? lockstep?.during(body, passesDone ? 0 : undefined) : lockstep?.between(body, attempts)) ?? body;
      const hook = disguisedAs(body, (...args) => wrapped()(...args));
      if (!suite.skip) native(passesDone ? hook : withFixturesOf(body, hook), ...rest);
    };
  }
}

const wrapped = new WeakSet();

/**
 * @param {any} api what a test file imports, or gets as globals
 * @param {boolean} passesDone a test's parameter is `done`, and not Vitest's context
 */
function wrap(api, passesDone) {
  if (wrapped.has(api)) return api;
  wrapped.add(api);
  const test = modifiable(api.test, (declaration) => declareTest(declaration, passesDone));
  const describe = modifiable(api.describe, declareSuite);
  const replacements = { test, it: test, xtest: test.skip, xit: test.skip, describe, suite: describe, xdescribe: describe.skip };
  for (const [name, replacement] of Object.entries(replacements)) if (name in api) api[name] = replacement;
  wrapHooks(api, passesDone);
  if (job.reruns) api.expect.extend({ toMatchSnapshot: refuseSnapshot, toThrowErrorMatchingSnapshot: refuseSnapshot });
  return api;
}

/** Bun numbers a name's snapshots through all its repeats. The control fails, so whole files are run instead. */
function refuseSnapshot() {
  throw new Error('a test with a stored snapshot cannot be repeated');
}

// CI was set only to keep bun from writing snapshots.
if (process.env.GUTCHECK_CI) process.env.CI = process.env.GUTCHECK_CI;
else delete process.env.CI;
for (const name of ['GUTCHECK_CI', 'GUTCHECK_JOB', 'GUTCHECK_INHERIT']) delete process.env[name];
guards.drive(job.folder);

const { jest } = Bun;
jest(__filename).beforeEach(() => {
  reportShared();
  lockstep?.advance();
});
// Before 1.3, each file asks for the functions, and a preload gets others than a test file.
Bun.jest = (/** @type {string} */ from) => wrap(jest(from), true);
Bun.jest(__filename);
wrap(require(/** @type {any} */ ('vitest')), false); // bun's own stand-in, which from 1.5 is an object of its own

module.exports = { nextFile };
