// Jest's "testRunner": jest-circus, with its events recorded. It runs outside the sandbox, whatever environment a file picks.
'use strict';

const { endingOf } = require('./failure.cjs');
const { placeIn } = require('./place.cjs');

/**
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./recorder.cjs').Recorder} Recorder
 */

class Driver {
  /** @type {Map<any, Attempt>} */
  attempts = new Map();
  /** @type {unknown[]} the running test's errors, as thrown: circus rewrites some before it says that the test is done */
  errors = [];
  /** @type {any} */
  expect;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.recorder = recorder;
  }

  /**
   * @param {any} event
   * @param {any} state
   */
  handle(event, state) {
    switch (event.name) {
      case 'setup':
        this.expect = event.runtimeGlobals.expect;
        return;
      case 'run_start':
        state.describeRetryOptions = new WeakMap();
        // Only now, since Jest refuses a snapshot file with an older header when it starts in this mode.
        Object.assign(this.expect.getState().snapshotState, { _updateSnapshot: 'none', save: () => ({ deleted: false, saved: false }) });
        return this.plan(state.rootDescribeBlock, []);
      case 'test_start':
        return this.begin(event.test);
      case 'error':
      case 'hook_failure':
      case 'test_fn_failure':
        this.errors.push(event.error);
        return;
      case 'test_skip':
      case 'test_todo':
        return this.recorder.end({ status: 'skipped' });
      case 'test_done':
        return this.recorder.end(this.endingOf(event.test));
    }
  }

  /**
   * Puts one copy of each test in the tree for each attempt, and drops the suites that are left empty.
   * @param {any} block
   * @param {string[]} suite
   */
  plan(block, suite) {
    block.children = block.children.flatMap((/** @type {any} */ child) => {
      if (child.type === 'describeBlock') {
        this.plan(child, [...suite, child.name]);
        return child.children.length > 0 ? [child] : [];
      }
      const attempts = this.recorder.declare(suite, child.name, () => placeIn(child.asyncError?.stack, this.recorder.job.root));
      return attempts.map((attempt) => {
        const copy = { ...child, concurrent: false, errors: [...child.errors] };
        this.attempts.set(copy, attempt);
        return copy;
      });
    });
  }

  /** @param {any} test */
  begin(test) {
    const attempt = this.attempts.get(test);
    if (!attempt || attempt.over) {
      test.mode = 'skip';
      return;
    }
    // Snapshots are numbered by how often the test's name has asked for one.
    if (this.recorder.repeating) this.expect.getState().snapshotState?.clear();
    this.errors = test.errors.map((/** @type {unknown} */ error) => (Array.isArray(error) ? error[0] : error));
    this.recorder.begin(attempt);
  }

  /**
   * @param {any} test
   * @returns {import('./failure.cjs').Ending}
   */
  endingOf(test) {
    if (test.failing) return { status: 'skipped' };
    if (test.errors.length === 0) return { status: 'passed' };
    return endingOf(this.errors.length > 0 ? this.errors[0] : test.errors.flat()[0]);
  }
}

/** @param {any[]} args */
module.exports = async function runTestFile(...args) {
  const [, , environment, { recorder }] = args;
  const circus = require(process.env.GUTCHECK_JEST_CIRCUS ?? 'jest-circus/runner');
  const driver = new Driver(recorder);
  const { handleTestEvent } = environment;
  environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
    if (event.name === 'run_start') environment.global[Symbol.for('RETRY_TIMES')] = 0;
    driver.handle(event, state);
    return handleTestEvent?.call(environment, event, state);
  };
  try {
    return await (circus.default ?? circus)(...args);
  } finally {
    recorder.finish();
  }
};
