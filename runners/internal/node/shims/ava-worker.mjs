// Loaded first in each of AVA's workers, to record its Runner.
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { endingOf } from './failure.cjs';
import { currentJob } from './job.cjs';
import { currentStack, placeIn } from './place.cjs';
import { Recorder } from './recorder.cjs';

/**
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./failure.cjs').Ending} Ending
 */

const later = setTimeout;
// A gutted close() leaves handles open, and AVA would wait for them until its own time limit.
const LINGER_MS = 200;

/**
 * AVA wraps whatever a test throws in an AssertionError of its own, which then names no assertion.
 * @param {any} error
 * @returns {Ending}
 */
function endingOfError(error) {
  const thrown = error.cause ?? error.savedError;
  if (!error.assertion && thrown && /thrown in test|Rejected promise|Assertion failed/.test(error.message)) return endingOf(thrown);
  const details = (error.formattedDetails ?? error.values ?? []).map((/** @type {any} */ { label, formatted }) => `${label}\n${formatted}`);
  return endingOf({ name: error.name, message: [error.message, ...details].join('\n').trim() });
}

class Driver {
  /** @type {Map<string, Attempt[]>} by title, which AVA keeps unique */
  attempts = new Map();
  /** @type {Ending | undefined} the first failure of the running test or, outside one, of a hook */
  failure;

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.recorder = recorder;
  }

  /** @param {any} change */
  observe({ type, title, skip, todo }) {
    if (type === 'declared-test') {
      this.attempts.set(title, this.recorder.declare([], title, () => placeIn(currentStack(), this.recorder.job.root)));
    } else if (type === 'selected-test' && (skip || todo)) {
      for (const attempt of this.attempts.get(title) ?? []) this.recorder.passOver(attempt, { status: 'skipped' });
    }
  }

  /**
   * @param {any} task
   * @param {() => Promise<boolean>} run
   */
  async runTest(task, run) {
    let passed = true;
    for (const attempt of this.attempts.get(task.title) ?? []) {
      if (attempt.over) continue;
      this.recorder.begin(attempt);
      passed = await run();
      this.recorder.end(task.metadata.failing ? { status: 'skipped' } : (this.failure ?? { status: 'passed' }));
      this.failure = undefined;
    }
    return passed;
  }

  finish() {
    for (const attempt of [...this.attempts.values()].flat()) this.recorder.passOver(attempt, this.failure ?? { status: 'skipped' });
    this.recorder.finish();
    later(() => process.exit(), LINGER_MS).unref();
  }
}

/**
 * @param {any} prototype
 * @param {import('./job.cjs').Job} job
 */
function wrap(prototype, job) {
  const { emit, on, start, runTest, runSingle } = prototype;
  /** @type {Driver} */
  let driver;
  /** @type {any} the running test or hook */
  let running;
  // The worker subscribes as soon as it has made its Runner, before it loads any project code.
  prototype.on = function (/** @type {unknown[]} */ ...args) {
    if (!driver) {
      driver = new Driver(new Recorder(job, this.file, globalThis, { interrupt: () => running.finishDueToInactivity?.() }));
      Object.assign(this, { serial: true, recordNewSnapshots: false });
      process.on('uncaughtExceptionMonitor', (error) => driver.recorder.end(endingOf(error)));
    }
    return on.apply(this, args);
  };
  prototype.emit = function (/** @type {string} */ name, /** @type {unknown} */ change) {
    if (name === 'stateChange') driver.observe(change);
    if (name === 'finish') driver.finish();
    return emit.call(this, name, change);
  };
  prototype.start = function () {
    // A repeated t.try() has the title of the one before.
    if (job.reruns) this.registerUniqueTitle = () => true;
    return start.call(this);
  };
  prototype.runTest = function (/** @type {unknown} */ task, /** @type {any} */ context) {
    return driver.runTest(task, () => runTest.call(this, task, context.copy()));
  };
  prototype.runSingle = async function (/** @type {unknown} */ runnable) {
    running = runnable;
    const result = await runSingle.call(this, runnable);
    if (!result.passed) driver.failure ??= endingOfError(result.error);
    return result;
  };
  prototype.saveSnapshotState = async () => ({});
}

// Threads and forked processes of the tests inherit the flag that loads this file.
if (process.env.GUTCHECK_JOB) {
  const job = currentJob();
  delete process.env.GUTCHECK_JOB;
  const { default: Runner } = await import(pathToFileURL(path.join(realpathSync(job.module), 'lib', 'runner.js')).href);
  wrap(Runner.prototype, job);
}
