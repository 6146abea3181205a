// The first module that Mocha's own command line requires. It chooses the files to load, and records the run.
'use strict';

const { readFileSync, realpathSync } = require('node:fs');
const { describeError } = require('./failure.cjs');
const { currentJob, emit, emitList, guardsOf, nameOf, nextJob } = require('./job.cjs');
const { record } = require('./mocha-record.cjs');
const { currentStack } = require('./place.cjs');
const { prepare } = require('./waiting.cjs');

let job = currentJob();
const exported = require(realpathSync(job.module));
const Mocha = exported.default ?? exported;
const guards = guardsOf(job);

const DECLARES_TESTS = /\b(describe|context|suite|it|test|specify)\b[\w.]*\s*\(/;
const SETS_UP_ALL = /^((before|after)(Each)?|setup|teardown|suiteSetup|suiteTeardown)\s*\(|^(global|globalThis)\.\w+\s*=|^chai\.use\(|\.should\(\)|['"]should['"]/m;

/**
 * Mocha loads all files into one scope, so a file may rely on another that has root hooks or no tests.
 * @param {string} file
 */
function isSetUp(file) {
  const text = readFileSync(file, 'utf8');
  return SETS_UP_ALL.test(text) || !DECLARES_TESTS.test(text);
}

/**
 * Answers a request for the list of files, then returns the files to load for the job that follows.
 * @param {string[]} files
 */
function choose(files) {
  if (job.list) {
    emitList(job, files);
    emit(job, { type: 'done' });
    job = nextJob(job);
    emit(job, { type: 'shared', hits: guards.outside().hits });
    guards.drive(job.folder);
  }
  if (job.reruns || job.mutant.guard) prepare();
  return files.filter((file) => job.files.includes(nameOf(job, file)) || isSetUp(file));
}

/**
 * Files load one at a time, so that one that fails does not take the others with it.
 * @param {any} mocha
 * @param {string} file
 */
function startLoading(mocha, file) {
  const { suites, tests } = mocha.suite;
  const counts = [suites.length, tests.length];
  const event = { file: nameOf(job, file) };
  const isWanted = job.files.includes(event.file);
  mocha.files = [file];
  if (isWanted) emit(job, { type: 'load', ...event });
  return (/** @type {unknown} */ error) => {
    [suites.length, tests.length] = counts;
    if (isWanted) emit(job, { type: 'broken', ...event, message: describeError(error) });
  };
}

const { loadFiles, loadFilesAsync } = Mocha.prototype;

Mocha.prototype.loadFiles = function () {
  for (const file of choose(this.files)) {
    const discard = startLoading(this, file);
    try {
      loadFiles.call(this);
    } catch (error) {
      discard(error);
    }
  }
};

Mocha.prototype.loadFilesAsync = async function (/** @type {unknown} */ options) {
  for (const file of choose(this.files)) {
    const discard = startLoading(this, file);
    await loadFilesAsync.call(this, options).catch(discard);
  }
  this.files = [];
};

/** @type {WeakMap<object, string | undefined>} */
const stacks = new WeakMap();
const { addTest } = Mocha.Suite.prototype;

Mocha.Suite.prototype.addTest = function (/** @type {object} */ test) {
  if (!job.reruns) stacks.set(test, currentStack());
  return addTest.call(this, test);
};

const { run } = Mocha.Runner.prototype;

Mocha.Runner.prototype.run = function (/** @type {unknown[]} */ ...args) {
  // A test may run a Mocha of its own.
  Object.assign(Mocha.prototype, { loadFiles, loadFilesAsync });
  Mocha.Runner.prototype.run = run;
  record(this, job, stacks);
  return run.apply(this, args);
};

guards.drive(job.folder);
process.argv.splice(2, Infinity, ...job.args);
