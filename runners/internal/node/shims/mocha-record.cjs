// Plans and records one run of Mocha's Runner.
'use strict';

const path = require('node:path');
const { endingOf } = require('./failure.cjs');
const { emit, guardsOf } = require('./job.cjs');
const { placeIn } = require('./place.cjs');
const { Recorder } = require('./recorder.cjs');

/**
 * @typedef {import('./job.cjs').Job} Job
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./failure.cjs').Ending} Ending
 */

class Driver {
  /** @type {Map<any, { recorder: Recorder, attempt: Attempt }>} */
  planned = new Map();
  /** @type {Recorder | undefined} that of the running test */
  recording;
  /** @type {Ending | undefined} */
  ending;

  /**
   * @param {Job} job
   * @param {WeakMap<object, string | undefined>} stacks where each test was declared
   * @param {() => void} interrupt ends the running test or hook
   */
  constructor(job, stacks, interrupt) {
    this.job = job;
    this.stacks = stacks;
    this.reportShared();
    this.recorders = new Map(job.files.map((name) => path.join(job.root, name)).map((file) => [file, new Recorder(job, file, globalThis, { interrupt })]));
  }

  /**
   * Puts one copy of each test in its suite for each attempt.
   * @param {any} suite
   * @param {string[]} names
   */
  plan(suite, names) {
    suite.bail(false);
    suite.tests = suite.tests.flatMap((/** @type {any} */ test) => {
      const recorder = this.recorders.get(test.file ?? suite.file);
      if (!recorder) return [];
      return recorder.declare(names, test.title, () => placeIn(this.stacks.get(test), this.job.root)).map((attempt) => {
        const copy = Object.assign(test.clone(), { pending: test.pending, retries: () => 0 });
        copy.isPending = () => copy.pending || suite.isPending() || (attempt.over && !copy.state);
        this.planned.set(copy, { recorder, attempt });
        return copy;
      });
    });
    for (const child of suite.suites) this.plan(child, [...names, child.title]);
  }

  /** @param {any} test */
  begin(test) {
    this.end();
    const { recorder, attempt } = this.planned.get(test) ?? {};
    if (!attempt) return;
    this.recording = recorder;
    recorder?.begin(attempt);
  }

  end() {
    this.recording?.end(this.ending ?? { status: '' });
    this.recording = this.ending = undefined;
  }

  /**
   * @param {any} runnable a test or a hook
   * @param {Ending} ending
   */
  note(runnable, ending) {
    if (this.recording) {
      if (!this.ending || this.ending.status === 'passed') this.ending = ending;
    } else if (runnable.type === 'test') {
      this.passOver(runnable, ending);
    } else {
      runnable.parent?.eachTest((/** @type {any} */ test) => this.passOver(test, ending));
    }
  }

  /**
   * @param {any} test
   * @param {Ending} ending
   */
  passOver(test, ending) {
    const planned = this.planned.get(test);
    planned?.recorder.passOver(planned.attempt, ending);
  }

  /**
   * With no file, the hits count for all: the files share their modules and the root's hooks.
   * @param {string} [file]
   */
  reportShared(file) {
    emit(this.job, { type: 'shared', file: file && this.recorders.get(file)?.file, hits: guardsOf(this.job).outside().hits });
  }
}

/**
 * Mocha gives up on a suite when a hook around one test fails. Here only that test fails.
 * @param {any} runner
 * @param {Driver} driver
 */
function containHookFailures(runner, driver) {
  const { hookDown, hookUp } = runner;
  runner.hookDown = (/** @type {string} */ name, /** @type {Function} */ next) =>
    hookDown.call(runner, name, (/** @type {unknown} */ error, /** @type {unknown} */ suite) => {
      if (!error || runner.test.isPending()) return next(error, suite);
      Object.assign(runner.test, { async: 0, sync: true, fn: () => Promise.reject(error) });
      return next();
    });
  runner.hookUp = (/** @type {string} */ name, /** @type {Function} */ next) =>
    hookUp.call(runner, name, () => {
      driver.end();
      next();
    });
}

/**
 * @param {any} runner
 * @param {Job} job
 * @param {WeakMap<object, string | undefined>} stacks
 */
function record(runner, job, stacks) {
  const driver = new Driver(job, stacks, () => runner.currentRunnable?.callback(new Error('interrupted')));
  Object.assign(runner, { checkLeaks: false, forbidOnly: false, forbidPending: false });
  containHookFailures(runner, driver);
  runner
    .on('start', () => driver.plan(runner.suite, []))
    .on('test', (/** @type {any} */ test) => driver.begin(test))
    .on('hook', (/** @type {any} */ hook) => (hook.timedOut = false))
    .on('hook end', (/** @type {any} */ hook) => driver.recording || driver.reportShared(hook.parent.root ? undefined : hook.parent.file))
    .on('pass', (/** @type {any} */ test) => driver.note(test, { status: 'passed' }))
    .on('pending', (/** @type {any} */ test) => driver.note(test, { status: 'skipped' }))
    .on('fail', (/** @type {any} */ runnable, /** @type {unknown} */ error) => driver.note(runnable, endingOf(error)))
    .on('end', () => {
      driver.end();
      // After an error that comes too late for its test, Mocha stops, and another process takes up the rest.
      if (!runner._abort) for (const recorder of driver.recorders.values()) recorder.finish();
    });
}

module.exports = { record };
