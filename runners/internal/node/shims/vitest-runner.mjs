// Vitest's "runner": its own, with each test recorded. It runs in Vitest's workers.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { endingOf } = /** @type {typeof import('./failure.cjs')} */ (require('./failure.cjs'));
const { currentJob } = /** @type {typeof import('./job.cjs')} */ (require('./job.cjs'));
const { Recorder } = /** @type {typeof import('./recorder.cjs')} */ (require('./recorder.cjs'));
const { Stay } = /** @type {typeof import('./vitest-stay.cjs')} */ (require('./vitest-stay.cjs'));

/** @typedef {import('./recorder.cjs').Attempt} Attempt */

const [main, runners] = JSON.parse(process.env.GUTCHECK_VITEST ?? '[]');
const vitest = await import(main);
const TestRunner = vitest.TestRunner ?? (await import(runners)).VitestTestRunner;

/**
 * @param {any} test
 * @returns {import('./failure.cjs').Ending}
 */
function endingOfTest({ fails, result }) {
  if (fails || result.state === 'skip') return { status: 'skipped', message: result.note };
  return result.state === 'pass' ? { status: 'passed' } : endingOf(result.errors?.[0]);
}

/** Modules are compiled in Vitest's main process. */
function isLoading() {
  const { evaluatedModules, moduleCache, resolvingModules } = /** @type {any} */ (globalThis).__vitest_worker__ ?? {};
  const modules = [...((evaluatedModules?.idToModuleMap ?? moduleCache)?.values() ?? [])];
  return resolvingModules?.size > 0 || modules.some(({ promise, evaluated, resolving }) => resolving || (promise && !evaluated));
}

export default class RecordingRunner extends TestRunner {
  /** @type {InstanceType<typeof Recorder>} */
  #recorder = /** @type {any} */ (undefined);
  /** @type {Map<any, Attempt[]>} */
  #attempts = new Map();
  #latest = /** @type {any} */ (undefined);
  #stay;

  /** @param {any} config */
  constructor(config) {
    super(config);
    config.snapshotOptions.updateSnapshot = 'none';
    // In a worker that stays, this makes Vitest reset modules and mocks before each file.
    config.isolate = true;
    for (const pool of Object.values(config.poolOptions ?? {})) Object.assign(pool ?? {}, { isolate: true });
    this.#stay = new Stay(vitest.vi, config);
  }

  /** @param {string[]} files */
  onBeforeCollect(files) {
    this.#stay.beforeFile();
    this.#attempts.clear();
    this.#recorder = new Recorder(currentJob(), files[0], globalThis, { isLoading });
    return super.onBeforeCollect?.(files);
  }

  /**
   * @param {string} file
   * @param {string} source
   */
  importFile(file, source) {
    this.#stay.beforeImport(source === 'collect');
    return super.importFile(file, source);
  }

  /** @param {any[]} files */
  onBeforeRunFiles(files) {
    const [file] = files;
    if (file.result?.state === 'fail') this.#recorder.broken(file.result.errors?.[0]);
    else this.#plan(file, []);
    return super.onBeforeRunFiles?.(files);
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
      const attempts = this.#recorder.declare(names, task.name, () => task.location && { file: task.file.filepath, line: task.location.line });
      if (task.mode !== 'run') for (const attempt of attempts) this.#recorder.passOver(attempt, { status: 'skipped' });
      if (task.mode !== 'run' || attempts.length === 0) return [Object.assign(task, { mode: 'skip' })];
      this.#attempts.set(Object.assign(task, { retry: 0, repeats: 0 }), attempts);
      return attempts.map(() => task);
    });
    if (names.length > 0 && suite.tasks.every((/** @type {any} */ task) => task.mode === 'skip')) suite.mode = 'skip';
  }

  /** @param {any} test */
  onBeforeRunTask(test) {
    // Nothing is called after a test that skips itself.
    this.#recorder.end({ status: 'skipped', message: this.#latest?.result?.note });
    this.#latest = test;
    const attempt = this.#attempts.get(test)?.find(({ over }) => !over);
    test.mode = attempt ? 'run' : 'skip';
    if (attempt) {
      test.result = undefined;
      this.#recorder.begin(attempt);
    }
    return super.onBeforeRunTask?.(test);
  }

  /** @param {any} test */
  onAfterRunTask(test) {
    this.#recorder.end(endingOfTest(test));
    // Vitest would map the stack of each of a rerun's many failures to its source, and nobody reads those.
    if (this.#recorder.repeating) test.result.errors &&= [];
    return super.onAfterRunTask?.(test);
  }

  /** @param {any} suite */
  onAfterRunSuite(suite) {
    this.#recorder.end({ status: 'skipped', message: this.#latest?.result?.note });
    if (suite.result?.errors?.length) this.#failUnstarted(suite, suite.result.errors[0]);
    return super.onAfterRunSuite?.(suite);
  }

  /**
   * @param {any} task
   * @param {unknown} error what the suite's set-up threw
   */
  #failUnstarted(task, error) {
    for (const attempt of this.#attempts.get(task) ?? []) this.#recorder.passOver(attempt, endingOf(error));
    for (const child of task.tasks ?? []) this.#failUnstarted(child, error);
  }

  /** @param {any[]} files */
  async onAfterRunFiles(files) {
    this.#recorder.finish();
    await super.onAfterRunFiles?.(files);
    this.#stay.afterFile(files[0].filepath, this.#recorder.isSpoilt);
  }
}
