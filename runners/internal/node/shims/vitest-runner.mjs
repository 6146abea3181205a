// Vitest's "runner": its own, with each test recorded. It runs in Vitest's workers.
import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';

const require = createRequire(import.meta.url);
const { currentJob } = /** @type {typeof import('./job.cjs')} */ (require('./job.cjs'));
const { Recorder } = /** @type {typeof import('./recorder.cjs')} */ (require('./recorder.cjs'));
const { Recording } = /** @type {typeof import('./vitest-recording.cjs')} */ (require('./vitest-recording.cjs'));
const { Stay } = /** @type {typeof import('./vitest-stay.cjs')} */ (require('./vitest-stay.cjs'));

const LOADING_WAITS = 50;
const LOADING_WAIT_MS = 10;
const sleep = setTimeout; // as it is before a test can fake it

const [main, runners] = JSON.parse(process.env.GUTCHECK_VITEST ?? '[]');
const vitest = await import(main);
const TestRunner = vitest.TestRunner ?? (await import(runners)).VitestTestRunner;

/** Modules are compiled in Vitest's main process. */
function isLoading() {
  const { evaluatedModules, moduleCache, resolvingModules } = /** @type {any} */ (globalThis).__vitest_worker__ ?? {};
  const modules = [...((evaluatedModules?.idToModuleMap ?? moduleCache)?.values() ?? [])];
  return resolvingModules?.size > 0 || modules.some(({ promise, evaluated, resolving }) => resolving || (promise && !evaluated));
}

export default class RecordingRunner extends TestRunner {
  /** @type {InstanceType<typeof Recording>} */
  #recording = /** @type {any} */ (undefined);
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
    this.#recording = new Recording(new Recorder(currentJob(), files[0], globalThis, { isLoading }));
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
    this.#recording.onBeforeRunFiles(files);
    return super.onBeforeRunFiles?.(files);
  }

  /** @param {any} test */
  onBeforeRunTask(test) {
    this.#recording.onBeforeRunTask(test);
    return super.onBeforeRunTask?.(test);
  }

  /** @param {any} test */
  onAfterRunTask(test) {
    this.#recording.onAfterRunTask(test);
    return super.onAfterRunTask?.(test);
  }

  /** @param {any} suite */
  onAfterRunSuite(suite) {
    this.#recording.onAfterRunSuite(suite);
    return super.onAfterRunSuite?.(suite);
  }

  /** @param {any[]} files */
  async onAfterRunFiles(files) {
    this.#recording.onAfterRunFiles();
    await super.onAfterRunFiles?.(files);
    // A module that is still on its way would load into the next file, before that file's set-up.
    for (let waits = 0; isLoading() && waits < LOADING_WAITS; waits++) await sleep(LOADING_WAIT_MS);
    this.#stay.afterFile(files[0].filepath, this.#recording.recorder.isSpoilt || isLoading());
  }
}
