// Loaded before one node:test file. node:test has no hooks around a test, but its tests are async resources:
// the first one leads to their class, whose methods are wrapped here.
'use strict';

const { createHook } = require('node:async_hooks');
const path = require('node:path');
const { isMainThread } = require('node:worker_threads');
const { endingOf } = require('./failure.cjs');
const { currentJob } = require('./job.cjs');
const { currentStack, placeIn } = require('./place.cjs');
const { Recorder } = require('./recorder.cjs');

/**
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./failure.cjs').Ending} Ending
 * @typedef {any} Test node's internal class for the root, suites, tests and hooks
 */

const { exit } = process;
const later = setTimeout;
// A gutted close() leaves handles open, and so does a test that was left out.
const LINGER_MS = 500;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** @param {Test} test */
const isSuite = (test) => test.reportedType === 'suite';

/**
 * Returns the names of the suites around a test's parent, or undefined inside another test.
 * @param {Test} parent
 * @returns {string[] | undefined}
 */
function suitePath(parent) {
  if (parent.parent === null) return [];
  const outer = isSuite(parent) ? suitePath(parent.parent) : undefined;
  return outer && [...outer, parent.name];
}

/**
 * @param {any} error
 * @returns {Ending}
 */
function endingOfError(error) {
  return endingOf(error.code === 'ERR_TEST_FAILURE' && 'cause' in error ? error.cause : error);
}

/**
 * A test that failed only through its subtests ends as the first of them did.
 * @param {Test} test
 * @returns {Ending}
 */
function endingOfTest(test) {
  if (test.skipped || test.isTodo || test.expectFailure) return { status: 'skipped', message: test.message ?? '' };
  if (!test.error) return { status: test.passed ? 'passed' : '' };
  const culprit = test.subtests.find((/** @type {Test} */ subtest) => subtest.error && !subtest.isTodo);
  return test.error.failureType === 'subtestsFailed' && culprit ? endingOfTest(culprit) : endingOfError(test.error);
}

class Driver {
  /** @type {Map<Test, Attempt>} */
  attempts = new Map();
  /** Settles when the attempts begun so far, and the set-up before them, have ended. */
  queue = Promise.resolve();
  /** @type {Promise<unknown>[]} */
  settingUp = [];
  /** @type {NodeJS.Timeout | undefined} */
  lingering;
  /** @type {Test | undefined} the test that began last */
  latest;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.recorder = recorder;
  }

  /** @param {any} prototype */
  wrap(prototype) {
    const driver = this;
    const { createSubtest, run } = prototype;
    prototype.createSubtest = function (/** @type {unknown[]} */ ...args) {
      return driver.create(this, () => createSubtest.apply(this, args));
    };
    prototype.run = function (/** @type {unknown[]} */ ...args) {
      return driver.run(this, () => run.apply(this, args));
    };
  }

  /**
   * @param {Test} parent
   * @param {() => Test} create
   */
  create(parent, create) {
    const test = create();
    const suite = suitePath(parent);
    if (!suite) return test;
    clearTimeout(this.lingering);
    parent.concurrency = 1;
    if (isSuite(test)) {
      Promise.resolve(test.buildSuite).then(() => test.error && this.recorder.broken(endingOfError(test.error).message));
      return test;
    }
    const attempts = this.recorder.declare(suite, test.name, () => placeIn(currentStack(), this.recorder.job.root));
    if (attempts.length === 0) Object.assign(test, { skipped: true, fn() {} });
    const copies = attempts.map((attempt, index) => {
      const copy = index === 0 ? test : create();
      this.attempts.set(copy, attempt);
      return copy;
    });
    // A suite starts all of its children, but at the top only the returned test is started.
    if (suite.length === 0 && copies.length > 1) {
      const { start } = test;
      test.start = () => Promise.all(copies.map((copy) => start.call(copy))).then(() => undefined);
    }
    return test;
  }

  /**
   * @param {Test} test
   * @param {() => Promise<void>} run
   */
  run(test, run) {
    const attempt = this.attempts.get(test);
    // A test that is left waiting is ended through its time limit, so it needs one.
    if (test.root !== test && !isSuite(test) && (this.recorder.repeating || this.recorder.job.mutant.guard)) test.timeout ??= LONGEST_TIMEOUT_MS;
    if (attempt) {
      // It holds its place while it waits, or the parent would start the next one too.
      test.parent.activeSubtests++;
      return (this.queue = this.queue.then(() => this.attempt(test, attempt, run)));
    }
    // node sets up the next suite before the run of the last test has returned.
    if (test.hookType === 'before' && this.latest?.finished) this.recorder.end(endingOfTest(this.latest));
    if (test.hookType === 'before' && !this.recorder.running) {
      const running = run();
      this.settingUp.push(running);
      return running;
    }
    return test.root === test && !test.hookType ? this.queue.then(run).then(() => this.linger()) : run();
  }

  /**
   * @param {Test} test
   * @param {Attempt} attempt
   * @param {() => Promise<void>} run
   */
  async attempt(test, attempt, run) {
    await Promise.allSettled(this.settingUp.splice(0));
    test.parent.activeSubtests--;
    if (attempt.over) {
      Object.assign(test, { skipped: true, fn() {} });
      return run();
    }
    // Snapshots are numbered by how often the test's name has asked for one.
    if (this.recorder.repeating) test.root.harness.snapshotManager?.cache?.forEach((/** @type {any} */ file) => file.nameCounts.clear());
    this.latest = test;
    this.recorder.begin(attempt);
    await run();
    this.recorder.end(endingOfTest(test));
  }

  linger() {
    const { job, repeating } = this.recorder;
    clearTimeout(this.lingering);
    if (repeating || job.mutant.guard) this.lingering = later(() => exit(), LINGER_MS).unref();
  }

  /** With nothing left to wait for, an unfinished test never will finish. Some versions of node wait all the same. */
  runDry() {
    if (this.conclude()) return;
    this.recorder.end({ status: 'crashed', message: 'Promise resolution is still pending but the event loop has already resolved' });
    exit();
  }

  /** Accounts for the tests that node cancelled, and says whether the file was run to its end. */
  conclude() {
    for (const [test, attempt] of this.attempts) {
      let suite = test.parent;
      while (suite && suite.error?.failureType !== 'hookFailed') suite = suite.parent;
      if (suite) this.recorder.passOver(attempt, endingOfError(suite.error));
    }
    return [...this.attempts.values()].every((attempt) => attempt.over);
  }
}

/**
 * node counts a file that uses only node:assert as one test.
 * @param {Recorder} recorder
 * @param {Ending} ending
 */
function reportAsOneTest(recorder, ending) {
  for (const attempt of recorder.repeating ? [] : recorder.declare([], recorder.file, () => undefined)) recorder.passOver(attempt, ending);
}

function install() {
  const job = currentJob();
  const recorder = new Recorder(job, path.join(job.root, job.files[0]));
  const driver = new Driver(recorder);
  let usesNodeTest = false;
  /** @type {Ending | undefined} */
  let uncaught;
  const watcher = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test' || usesNodeTest) return;
      usesNodeTest = true;
      watcher.disable();
      driver.wrap(Object.getPrototypeOf(resource));
    },
  }).enable();

  process.on('uncaughtExceptionMonitor', (error) => (uncaught ??= endingOf(error)));
  process.on('beforeExit', () => driver.runDry());
  process.on('exit', (code) => {
    const began = recorder.running || [...driver.attempts.values()].some((attempt) => attempt.over);
    if (!usesNodeTest && uncaught?.status === 'failed') reportAsOneTest(recorder, uncaught);
    else if (uncaught && !began) recorder.broken(uncaught.message);
    else if (!usesNodeTest && code === 0 && /\bassert\b/.test(require('node:fs').readFileSync(process.argv[1], 'utf8'))) reportAsOneTest(recorder, { status: 'passed' });
    if (driver.conclude() && (usesNodeTest || code === 0 || uncaught)) recorder.finish();
  });
}

// Threads and forked processes inherit the flag that loads this file.
if (isMainThread && process.env.GUTCHECK_JOB) {
  delete process.env.GUTCHECK_JOB;
  process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);
  install();
}
