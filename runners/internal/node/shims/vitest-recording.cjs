// Plans and records one file's tests in Vitest's runner, whether that is in a worker or in a browser.
'use strict';

const { endingOf } = require('./failure.cjs');

/** @typedef {import('./recorder.cjs').Attempt} Attempt */

/**
 * @param {any} test
 * @returns {import('./failure.cjs').Ending}
 */
function endingOfTest({ fails, result }) {
  if (fails || result.state === 'skip') return { status: 'skipped', message: result.note };
  return result.state === 'pass' ? { status: 'passed' } : endingOf(result.errors?.[0]);
}

/** Each method is for the runner's hook of the same name. */
class Recording {
  /** @type {Map<any, Attempt[]>} */
  #attempts = new Map();
  #latest = /** @type {any} */ (undefined);

  /** @param {import('./recorder.cjs').Recorder} recorder */
  constructor(recorder) {
    this.recorder = recorder;
  }

  /** @param {any[]} files */
  onBeforeRunFiles([file]) {
    if (file.result?.state === 'fail') this.recorder.broken(file.result.errors?.[0]);
    else this.#plan(file, []);
  }

  /**
   * Lists each test in its suite once for each attempt, and skips the suites that have none.
   * @param {any} suite
   * @param {string[]} names
   */
  #plan(suite, names) {
    suite.shuffle = false;
    suite.tasks = suite.tasks.flatMap((/** @type {any} */ task) => {
      task.concurrent = false;
      if (task.type === 'suite') {
        this.#plan(task, [...names, task.name]);
        return [task];
      }
      const attempts = this.recorder.declare(names, task.name, () => task.location && { file: task.file.filepath, line: task.location.line });
      if (task.mode !== 'run') for (const attempt of attempts) this.recorder.passOver(attempt, { status: 'skipped' });
      if (task.mode !== 'run' || attempts.length === 0) return [Object.assign(task, { mode: 'skip' })];
      this.#attempts.set(Object.assign(task, { retry: 0, repeats: 0 }), attempts);
      return attempts.map(() => task);
    });
    if (names.length > 0 && suite.tasks.every((/** @type {any} */ task) => task.mode === 'skip')) suite.mode = 'skip';
  }

  /** @param {any} test */
  onBeforeRunTask(test) {
    this.#endSkipped();
    this.#latest = test;
    const attempt = this.#attempts.get(test)?.find(({ over }) => !over);
    test.mode = attempt ? 'run' : 'skip';
    if (attempt) {
      test.result = undefined;
      this.recorder.begin(attempt);
    }
  }

  /** @param {any} test */
  onAfterRunTask(test) {
    this.recorder.end(endingOfTest(test));
    // Vitest would map the stack of each of a rerun's many failures to its source, and nobody reads those.
    if (this.recorder.repeating) test.result.errors &&= [];
  }

  /** @param {any} suite */
  onAfterRunSuite(suite) {
    this.#endSkipped();
    if (suite.result?.errors?.length) this.#failUnstarted(suite, suite.result.errors[0]);
  }

  onAfterRunFiles() {
    this.recorder.finish();
  }

  /** Nothing is called after a test that skips itself. */
  #endSkipped() {
    this.recorder.end({ status: 'skipped', message: this.#latest?.result?.note });
  }

  /**
   * @param {any} task
   * @param {unknown} error what the suite's set-up threw
   */
  #failUnstarted(task, error) {
    for (const attempt of this.#attempts.get(task) ?? []) this.recorder.passOver(attempt, endingOf(error));
    for (const child of task.tasks ?? []) this.#failUnstarted(child, error);
  }
}

module.exports = { Recording };
