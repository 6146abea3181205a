// Keeps Vitest and its Vite server loaded, and runs jobs in them.
import { realpathSync } from 'node:fs';
import nodeModule, { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { emit, emitList, followRewrites, nameOf, serve } from './job.cjs';
import { findsBrowser, prepareBrowser } from './vitest-browser.mjs';
import { Workers } from './vitest-resident.mjs';

/** @typedef {import('./job.cjs').Job} Job */

const RUNNER = fileURLToPath(new URL('vitest-runner.mjs', import.meta.url));

/**
 * Returns the URL of one of the installed Vitest's entry points, or undefined if this version lacks it.
 * @param {string} folder
 * @param {string} name
 */
function entryPoint(folder, name) {
  let target = createRequire(import.meta.url)(path.join(folder, 'package.json')).exports[name];
  while (typeof target === 'object') target = target.import ?? target.default;
  return target && pathToFileURL(path.join(realpathSync(folder), target)).href;
}

/** @param {Job} job */
async function createVitest(job) {
  const api = await import(entryPoint(job.module, './node'));
  const { filter, options } = api.parseCLI(['vitest', ...job.args]);
  if (options.exclude) options.cliExclude = [options.exclude].flat();
  delete options.exclude;
  Object.assign(options, {
    ...{ run: true, watch: false, ui: false, api: false, update: false, bail: 0, allowOnly: true, passWithNoTests: true },
    ...{ coverage: { enabled: false }, typecheck: { enabled: false }, reporters: [{}], silent: true },
  });
  const vitest = await api.createVitest('test', options, { cacheDir: path.join(job.cache, 'vite') });
  const found = await (vitest.globTestSpecifications ?? vitest.globTestFiles).call(vitest, filter);
  return { vitest, found };
}

/**
 * Lists each file once, with the first project that takes it and can run it.
 * @param {any[]} found
 * @param {any[]} browsers the projects whose browser can be used
 * @returns {Map<string, any>}
 */
function byFile(found, browsers) {
  const specifications = new Map();
  for (const specification of found) {
    const file = specification.moduleId ?? specification[1];
    const runs = specification.pool === 'browser' ? browsers.includes(specification.project) : specification.pool !== 'typescript';
    if (!specifications.has(file) && runs) specifications.set(file, specification);
  }
  return specifications;
}

/**
 * @param {any} config a project's resolved configuration
 * @param {Job} job
 * @param {number} ownWorkers the project's own limit
 */
function configure(config, job, ownWorkers) {
  const workers = Math.min(job.workers, ownWorkers);
  Object.assign(config, { runner: RUNNER, isolate: true, includeTaskLocation: !job.reruns, bail: 0 });
  Object.assign(config, { maxWorkers: workers, minWorkers: 1, fileParallelism: workers > 1 });
  config.sequence.shuffle = false;
}

serve(async (first) => {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  process.env.GUTCHECK_VITEST = JSON.stringify([entryPoint(first.module, '.'), entryPoint(first.module, './runners')]);
  const { vitest, found } = await createVitest(first);
  const specifications = byFile(found, vitest.projects.filter((/** @type {any} */ project) => project.config.browser?.enabled && findsBrowser(project)));
  const configs = [vitest.config, ...vitest.projects.map((/** @type {any} */ project) => project.config)];
  const ownWorkers = Math.min(...configs.map((config) => (config.fileParallelism === false ? 1 : Number(config.maxWorkers) || Infinity)));
  // Vitest undoes a global set-up only when it closes, and another process may need the same port or database.
  const hasGlobalSetup = configs.some((config) => config.globalSetup?.length > 0);
  const workers = new Workers(specifications, (wanted) => (vitest.runTestSpecifications ?? vitest.runFiles).call(vitest, wanted, false));
  const changedBefore = followRewrites(first);
  return async (job) => {
    if (job.list) return emitList(job, [...specifications.keys()]);
    const changed = changedBefore(job);
    for (const file of changed) (vitest.invalidateFile ?? vitest.updateLastChanged).call(vitest, file);
    if (changed.length > 0) await workers.dismissUnlessItReloads();
    for (const config of configs) configure(config, job, ownWorkers);
    const wanted = [...specifications.keys()].filter((file) => job.files.includes(nameOf(job, file)));
    for (const { pool, project } of wanted.map((file) => specifications.get(file))) if (pool === 'browser') await prepareBrowser(project);
    const mayStay = !job.last && !hasGlobalSetup;
    await (job.reuse && mayStay ? workers.runInTurn(wanted, () => emit(job, { type: 'reused' })) : workers.runApart(wanted, mayStay));
    /** @type {any} */ (nodeModule).flushCompileCache?.();
    const [error] = vitest.state.getUnhandledErrors();
    if (error) emit(job, { type: 'fatal', message: [error.message, error.cause?.message].join('\n') });
    if (hasGlobalSetup) await vitest.close();
    return hasGlobalSetup;
  };
});
