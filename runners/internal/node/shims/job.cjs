// The line to gutcheck: a job comes in one file, and events go out in another. Package host describes them.
'use strict';

// Taken now, since tests replace these with fakes.
const path = require('node:path');
const { stringify } = JSON;
const jobPath = process.env.GUTCHECK_JOB ?? '';
/** @type {typeof import('../../../../internal/jsruntime/js/disk.cjs')} from the guards' run-time, once the first job has said where that is */
let disk;

/**
 * @typedef {import('../../../../internal/jsruntime/js/types').Mutant} Mutant
 * @typedef {{ number: number, file: string, key: string, mutants: Mutant[] }} Rerun
 *
 * @typedef {object} Job
 * @property {number} id counts the jobs of this process
 * @property {string} events the file to append events to; if it is absent, they go to the standard output
 * @property {string} root the copy of the repository
 * @property {string} cache a folder that lasts between probes
 * @property {string} guards the entry point of the guards' run-time
 * @property {string} module the runner's installed package
 * @property {string[]} args the runner's arguments in the project's test script
 * @property {boolean} list asks only for the names of the test files
 * @property {string[]} files the test files to run, relative to the root
 * @property {string} folder the run folder, from which guards take the mutant
 * @property {number} workers how many files may run at once
 * @property {Mutant} mutant is on from the start
 * @property {boolean} [rewritten] the source in the copy is itself a mutant
 * @property {string[][]} [rewrites] the files that changed, for each time that the copy was rewritten under the runner
 * @property {Record<string, number>} [usual] how many milliseconds each slow test takes with no mutant
 * @property {boolean} [reuse] the files may run in a worker that has run others
 * @property {boolean} [last] the process gets no other job
 * @property {string[]} [skip] tests to leave out
 * @property {Rerun[]} [reruns] if present, run only these tests, once for each mutant
 */

/** @returns {Job} */
function currentJob() {
  const job = JSON.parse((disk ?? require('node:fs')).readFileSync(jobPath, 'utf8'));
  disk ??= require(path.join(path.dirname(job.guards), 'disk.cjs'));
  return job;
}

/**
 * Blocks until gutcheck sends another job. It ends the process when it has no more.
 * @param {Job} last
 */
function nextJob(last) {
  const pause = new Int32Array(new SharedArrayBuffer(4));
  for (let waits = 0; ; waits++) {
    try {
      const job = currentJob();
      if (job.id !== last.id) return job;
    } catch (error) {
      // Windows refuses to open a file while it is being replaced.
      if (process.platform !== 'win32') throw error;
    }
    Atomics.wait(pause, 0, 0, waits < 200 ? 2 : 20);
  }
}

/**
 * @param {Job} job
 * @returns {typeof import('../../../../internal/jsruntime/js/index.cjs')}
 */
function guardsOf(job) {
  return require(job.guards);
}

/** @type {Map<string, number>} */
const descriptors = new Map();

/**
 * Writes at once, so that a crash or an endless loop loses nothing.
 * @param {Job} job
 * @param {{ type: string } & Record<string, unknown>} event
 */
function emit(job, { type, ...details }) {
  const line = `${stringify({ gutcheck: type, ...details })}\n`;
  if (!job.events) return print(`\n${line}`);
  const descriptor = descriptors.get(job.events) ?? disk.openSync(job.events, 'a');
  descriptors.set(job.events, descriptor);
  disk.writeSync(descriptor, line);
}

/** @param {string} text */
function print(text) {
  for (let left = Buffer.from(text); left.length > 0; ) {
    try {
      left = left.subarray(disk.writeSync(1, left));
    } catch (error) {
      if (/** @type {any} */ (error).code !== 'EAGAIN') throw error;
    }
  }
}

/** @param {number} descriptor */
function isOwnDescriptor(descriptor) {
  return [...descriptors.values()].includes(descriptor);
}

/**
 * @param {Job} job
 * @param {string} file an absolute path
 */
function nameOf(job, file) {
  return path.relative(job.root, file).replaceAll(path.sep, '/');
}

/**
 * @param {Job} job
 * @param {string[]} files absolute paths
 */
function emitList(job, files) {
  emit(job, { type: 'list', files: files.map((file) => nameOf(job, file)) });
}

/**
 * @param {Job} first
 * @returns {(job: Job) => string[]} gives the absolute paths, with forward slashes, that changed since the job before
 */
function followRewrites(first) {
  let known = first.rewrites?.length ?? 0;
  return ({ root, rewrites = [] }) => {
    const files = rewrites.slice(known).flat();
    known = rewrites.length;
    return files.map((file) => path.join(root, file).replaceAll(path.sep, '/'));
  };
}

/**
 * Takes jobs for ever, in a process that can give each of them fresh modules.
 * @param {(job: Job) => Promise<(job: Job) => Promise<boolean | void>>} start loads the runner, and returns what does a job.
 *   That gives true if the process is then unfit for another.
 */
async function serve(start) {
  let job = currentJob();
  try {
    const perform = await start(job);
    // What a test left running must not end the jobs that follow.
    process.on('uncaughtException', console.error).on('unhandledRejection', console.error);
    for (; ; job = nextJob(job)) {
      process.env.GUTCHECK_RUN = job.folder;
      emit(job, { type: 'done', spent: await perform(job) });
    }
  } catch (error) {
    emit(job, { type: 'fatal', message: error instanceof Error ? error.message : String(error) });
    process.exit(1);
  }
}

module.exports = { currentJob, emit, emitList, followRewrites, guardsOf, isOwnDescriptor, nameOf, nextJob, serve };
