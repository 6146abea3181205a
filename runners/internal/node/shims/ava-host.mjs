// Starts AVA's own command line, and turns its one run into a run for each job.
import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeError } from './failure.cjs';
import { currentJob, emit, emitList, nameOf, serve } from './job.cjs';

/** @typedef {import('./job.cjs').Job} Job */

const folder = realpathSync(currentJob().module);
const { default: Api } = await import(pathToFileURL(path.join(folder, 'lib', 'api.js')).href);
const { run } = Api.prototype;

/**
 * Reports what only AVA's main process gets to know.
 * @param {Job} job
 * @param {any} change
 */
function report(job, { type, testFile, err, pendingTests }) {
  if (type === 'timeout') {
    for (const file of pendingTests.keys()) emit(job, { type: 'stalled', file: nameOf(job, file), message: "stopped at AVA's own time limit" });
  } else if (err && (type === 'uncaught-exception' || type === 'worker-failed')) {
    emit(job, { type: 'aborted', file: nameOf(job, testFile), message: describeError(err.originalError ?? err.formattedError ?? err) });
  } else if (type === 'missing-ava-import') {
    emit(job, { type: 'broken', file: nameOf(job, testFile), message: 'the file does not import ava' });
  } else if (type === 'internal-error') {
    emit(job, { type: 'fatal', message: err?.originalError?.message ?? err?.message ?? err?.stack });
  }
}

/**
 * AVA announces the files that it has selected, and then runs those that are still in that list.
 * @param {Job} job
 * @param {any} plan
 */
function narrow(job, { files, status }) {
  if (job.list) emitList(job, files);
  files.splice(0, Infinity, ...files.filter((/** @type {string} */ file) => job.files?.includes(nameOf(job, file))));
  const { emitStateChange } = status;
  status.emitStateChange = (/** @type {unknown} */ change) => {
    emitStateChange.call(status, change);
    report(job, change);
  };
}

Api.prototype.run = function (/** @type {unknown} */ selection) {
  const { concurrency, nodeArguments } = this.options;
  Object.assign(this.options, { failFast: false, updateSnapshots: false, parallelRuns: null });
  this.options.nodeArguments = [...nodeArguments, '--import', new URL('ava-worker.mjs', import.meta.url).href];
  return serve(async () => async (job) => {
    this.options.concurrency = Math.min(concurrency || Infinity, job.workers);
    this.emit = async (/** @type {string} */ name, /** @type {unknown} */ plan) => name === 'run' && narrow(job, plan);
    await run.call(this, selection);
  });
};

const { bin } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
process.argv[1] = path.join(folder, bin.ava ?? bin);
await import(pathToFileURL(process.argv[1]).href);
