// Keeps Jest loaded, with its configuration and its map of the project's files, and runs jobs in it.
'use strict';

const { existsSync, realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { emit, emitList, followRewrites, nameOf, serve } = require('./job.cjs');

/** @typedef {import('./job.cjs').Job} Job */

// Starting a worker costs about as much as running this many small files.
const FILES_PER_WORKER = 12;
const LARGEST_HEAP = 1e9;
const NOT_A_TEST_RUNNER = /jest-runner-(eslint|stylelint|prettier|tsc|tsd)\b/;

/**
 * Finds Jest's packages through those that depend on them, as pnpm demands.
 * @param {string} folder
 */
function loadJest(folder) {
  const fromJest = createRequire(path.join(realpathSync(folder), 'package.json'));
  const fromCore = createRequire(fromJest.resolve('@jest/core'));
  const fromConfig = createRequire(fromCore.resolve('jest-config'));
  process.env.GUTCHECK_JEST_CIRCUS = fromConfig.resolve('jest-circus/runner');
  process.env.GUTCHECK_JEST_RUNTIME = fromCore.resolve('jest-runtime');
  // Before Jest 30, the parser of its command line is not among the package's exports.
  const cliFiles = ['run.js', 'cli/index.js', 'index.js'].map((file) => path.join(fromJest.resolve('jest-cli'), '..', file));
  return {
    ...fromJest('@jest/core'),
    major: Number.parseInt(fromJest('./package.json').version),
    buildArgv: require(cliFiles.filter(existsSync)[0]).buildArgv,
    require: fromCore,
  };
}

/** @param {any} config one project's */
function withShims(config) {
  const runtime = require.resolve('./jest-runtime.cjs');
  // A type error says nothing of a test, and a line mutant's switch can cause one.
  const transform = config.transform.map((/** @type {any[]} */ [pattern, transformer, options]) => [
    pattern,
    transformer,
    /\bts-jest\b/.test(transformer) ? { ...config.globals['ts-jest'], ...options, diagnostics: false } : options,
  ]);
  return { ...config, transform, runtime, moduleLoader: runtime, testRunner: require.resolve('./jest-circus.cjs') };
}

/**
 * @param {any} jest
 * @param {Job} job
 */
async function readConfigs(jest, job) {
  const argv = { ...(await jest.buildArgv(job.args)), cacheDirectory: path.join(job.cache, 'jest') };
  const { globalConfig, configs } = await jest.require('jest-config').readConfigs(argv, argv.projects ?? [process.cwd()]);
  const isSelected = (/** @type {any} */ { displayName, runner }) =>
    !NOT_A_TEST_RUNNER.test(runner) &&
    (argv.selectProjects?.includes(displayName?.name) ?? true) && !argv.ignoreProjects?.includes(displayName?.name);
  return {
    configs: configs.filter(isSelected).map(withShims),
    globalConfig: {
      ...globalConfig,
      ...{ bail: 0, collectCoverage: false, notify: false, onlyChanged: false, randomize: false, reporters: [], silent: true },
      ...{ updateSnapshot: 'new', watch: false, watchAll: false },
    },
  };
}

/**
 * Lists each file once, with the first project that takes it.
 * @param {any} jest
 * @param {any} globalConfig
 * @param {any[]} configs
 */
async function findTests(jest, globalConfig, configs) {
  const tests = new Map();
  for (const config of configs) {
    const context = await jest.require('jest-runtime').default.createContext(config, { console, maxWorkers: 1, watchman: false });
    const found = await new jest.SearchSource(context).getTestPaths(...(jest.major >= 30 ? [globalConfig, config] : [globalConfig]));
    for (const test of found.tests) if (!tests.has(test.path)) tests.set(test.path, test);
  }
  return [...tests.values()];
}

/**
 * @param {any} jest
 * @param {'globalSetup' | 'globalTeardown'} name
 * @param {any} globalConfig
 * @param {any[]} tests
 */
async function runGlobalHooks(jest, name, globalConfig, tests) {
  const hooks = new Map(tests.map(({ context }) => [context.config[name], context.config]));
  if (!hooks.has(globalConfig[name])) hooks.set(globalConfig[name], tests[0].context.config);
  for (const [file, config] of hooks) {
    if (!file) continue;
    const transformer = await jest.require('@jest/transform').createScriptTransformer(config);
    await transformer.requireAndTranspileModule(file, (/** @type {Function} */ hook) => hook(globalConfig, config));
  }
}

/**
 * @param {any} jest
 * @param {Job} job
 * @param {any} projectWide
 * @param {any[]} tests
 */
async function runTests(jest, job, projectWide, tests) {
  const maxWorkers = Math.min(projectWide.maxWorkers, job.workers, Math.ceil(tests.length / FILES_PER_WORKER));
  const globalConfig = { ...projectWide, maxWorkers, runInBand: maxWorkers === 1 };
  // Jest would draw a code frame for each of a rerun's many failures, and nobody reads those.
  if (job.reruns) globalConfig.noStackTrace = true;
  await runGlobalHooks(jest, 'globalSetup', globalConfig, tests);
  const scheduler = await jest.createTestScheduler(globalConfig, {}, {});
  const watcher = new (jest.TestWatcher ?? jest.require('jest-watcher').TestWatcher)({ isWatchMode: false });
  scheduler.addReporter({
    onTestResult(/** @type {any} */ test, /** @type {any} */ { testExecError, failureMessage, testResults }) {
      if (testExecError && testResults.length === 0) emit(job, { type: 'broken', file: nameOf(job, test.path), message: failureMessage });
    },
  });
  await scheduler.scheduleTests(tests, watcher);
  await runGlobalHooks(jest, 'globalTeardown', globalConfig, tests);
}

/** Tests run in this process, and may leave a port taken or much memory used. */
function isSpent() {
  return process.memoryUsage().heapUsed > LARGEST_HEAP || process.getActiveResourcesInfo().some((name) => /^(TCP|UDP)/.test(name));
}

serve(async (first) => {
  process.env.NODE_ENV ??= 'test';
  process.argv = [process.execPath, path.join(first.module, 'bin', 'jest.js')];
  const jest = loadJest(first.module);
  const { globalConfig, configs } = await readConfigs(jest, first);
  const tests = await findTests(jest, globalConfig, configs);
  const changedBefore = followRewrites(first);
  return async (job) => {
    if (job.list) return emitList(job, tests.map((test) => test.path));
    // Jest sees by itself that a file's content changed, but remembers which files exist.
    if (changedBefore(job).length > 0) jest.require('jest-resolve').default.clearDefaultResolverCache();
    const wanted = tests.filter((test) => job.files.includes(nameOf(job, test.path)));
    if (wanted.length > 0) await runTests(jest, job, globalConfig, wanted);
    return isSpent();
  };
});
