// The first preload of `deno test`, which is given one file.
'use strict';

const path = require('node:path');
const { endingOf } = require('./failure.cjs');
const { currentJob, emit, guardsOf } = require('./job.cjs');
const { Lockstep, observe } = require('./lockstep.cjs');
const { currentStack, placeIn } = require('./place.cjs');
const { Recorder } = require('./recorder.cjs');
const { numbered, titleOfRow } = require('./titles.cjs');

/**
 * @typedef {{ name: string, fn: (context: any) => unknown, ignore?: boolean, only?: boolean, timeout?: number }} Definition
 */

const { Deno } = /** @type {any} */ (globalThis);
const now = performance.now.bind(performance);
const job = currentJob();
const recorder = new Recorder(job, path.join(job.root, job.files[0]));
/** When the running test's own time limit passes. */
let deadline = Infinity;
const lockstep = new Lockstep(recorder, () =>
  now() >= deadline ? { status: 'timeout' } : { status: 'crashed', message: 'Promise resolution is still pending but the event loop has already resolved' },
);

/**
 * Deno takes a name, options and a function, in one object or apart.
 * @param {any[]} args
 * @returns {Definition}
 */
function definitionOf(args) {
  const { retry: _retry, repeats: _repeats, ...options } = args.find((arg) => typeof arg === 'object') ?? {};
  const fn = args.find((arg) => typeof arg === 'function') ?? options.fn;
  return { ...options, fn, name: typeof args[0] === 'string' ? args[0] : (options.name ?? fn.name) };
}

/** @std/testing/bdd makes each `describe` a test, and what is in it that test's steps. */
const isCalledByDescribe = () => /\/_test_suite\.[jt]s:/.test(String(currentStack()).split('\n').find((frame) => /^\s+at /.test(frame) && !frame.includes('node_modules/gutcheck')) ?? '');

/** @param {string[]} titles */
const holdsReruns = (titles) => job.reruns?.some(({ key }) => key.startsWith(`${titles.join(' > ')} > `));

/** What seemed a test has turned out to be a suite, and what it hit so far its set-up. */
function becomeSuite() {
  if (!recorder.running) return;
  const { hits } = guardsOf(job).end();
  lockstep.note({ status: 'skipped' });
  lockstep.end();
  emit(job, { type: 'shared', file: recorder.file, hits });
}

/**
 * Gives a body a context whose steps are followed. A step is part of its test, unless `describe` made it.
 * @param {Definition} definition
 * @param {string[]} titles
 */
function withSteps({ fn, timeout }, titles) {
  return (/** @type {any} */ context) => {
    const step = context.step.bind(context);
    if (timeout) deadline = now() + timeout;
    context.step = async (/** @type {unknown[]} */ ...args) => {
      const definition = definitionOf(args);
      if (isCalledByDescribe()) return runDescribed(definition, titles, step);
      const body = withSteps(definition, titles);
      return step({ ...definition, fn: (/** @type {unknown} */ inner) => observe(() => body(inner), (error) => lockstep.note(endingOf(error))) });
    };
    return fn(context);
  };
}

/**
 * @param {Definition} definition
 * @param {string[]} suite
 * @param {(definition: Definition) => Promise<boolean>} step
 */
async function runDescribed(definition, suite, step) {
  becomeSuite();
  const titles = [...suite, definition.name];
  const fn = withSteps(definition, titles);
  for (const attempt of recorder.declare(suite, definition.name, () => undefined)) {
    if (definition.ignore) recorder.passOver(attempt, { status: 'skipped' });
    if (attempt.over) continue;
    lockstep.begin(attempt);
    await step({ ...definition, fn: lockstep.during(fn) });
    lockstep.end();
  }
  return holdsReruns(titles) ? step({ ...definition, fn }) : true;
}

const native = Deno.test;

/** @param {Definition} definition */
function declare({ only = false, ...definition }) {
  const titles = [definition.name];
  const fn = withSteps(definition, titles);
  for (const attempt of recorder.declare([], definition.name, () => placeIn(currentStack(), job.root))) {
    if (definition.ignore) {
      recorder.passOver(attempt, { status: 'skipped' });
      continue;
    }
    attempts.push(attempt);
    native({ name: definition.name, fn: lockstep.herald(attempt, only), sanitizeOps: false, sanitizeResources: false });
    native({ ...definition, fn: lockstep.during(fn) });
  }
  if (holdsReruns(titles)) native({ ...definition, fn });
}

/** @param {Partial<Definition>} options */
function declaring(options) {
  const test = (/** @type {unknown[]} */ ...args) => declare({ ...definitionOf(args), ...options });
  const each = (/** @type {unknown[]} */ rows) => (/** @type {unknown[]} */ ...args) => {
    const { name, fn, ...rest } = definitionOf(args);
    rows.forEach((row, index) => {
      const values = Array.isArray(row) ? row : [row];
      test({ ...rest, name: titleOfRow(numbered(name, index), values), fn: (/** @type {unknown} */ context) => Reflect.apply(fn, undefined, [...values, context]) });
    });
  };
  return Object.assign(test, { each });
}

/** @type {import('./recorder.cjs').Attempt[]} */
const attempts = [];
native.beforeEach(() => {
  lockstep.advance();
  deadline = Infinity;
});
Deno.test = Object.assign(declaring({}), {
  ignore: declaring({ ignore: true }),
  only: declaring({ only: true }),
  sanitizer: native.sanitizer,
  beforeEach: (/** @type {() => unknown} */ body) => native.beforeEach(lockstep.during(body)),
  afterEach: (/** @type {() => unknown} */ body) => native.afterEach(lockstep.during(body)),
  beforeAll: (/** @type {() => unknown} */ body) => native.beforeAll(lockstep.between(body, attempts)),
  afterAll: (/** @type {() => unknown} */ body) => native.afterAll(lockstep.between(body, [])),
});

let isLoaded = false;
const events = /** @type {EventTarget} */ (/** @type {unknown} */ (globalThis));
/** @type {Event[]} after one that nothing handles, Deno drops the rest of the file */
const errors = [];
events.addEventListener('load', () => (isLoaded = true));
for (const type of ['error', 'unhandledrejection']) events.addEventListener(type, (event) => errors.push(event));
events.addEventListener('beforeunload', () => {
  const event = /** @type {any} */ (errors.find(({ defaultPrevented }) => !defaultPrevented));
  const uncaught = event && endingOf(event.error ?? event.reason);
  if (uncaught) lockstep.note(uncaught);
  lockstep.end();
  if (!isLoaded || uncaught) return;
  if (job.args.some((arg) => arg.startsWith('--filter'))) for (const attempt of attempts) recorder.passOver(attempt, { status: 'skipped' });
  recorder.finish();
});
Deno.env.delete('GUTCHECK_JOB');
