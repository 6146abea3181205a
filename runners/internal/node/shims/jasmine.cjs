// Starts Jasmine's own command line, with a runner that loads only the job's files and records their specs.
'use strict';

const { readFileSync, realpathSync } = require('node:fs');
const path = require('node:path');
const { describeError, endingOf } = require('./failure.cjs');
const { currentJob, emit, emitList, guardsOf, nameOf, nextJob } = require('./job.cjs');
const { disguisedAs } = require('./lockstep.cjs');
const { currentStack, placeIn } = require('./place.cjs');
const { Recorder } = require('./recorder.cjs');
const { prepare } = require('./waiting.cjs');

/**
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./failure.cjs').Ending} Ending
 * @typedef {{ recorder: Recorder, attempt: Attempt }} Plan
 */

let job = currentJob();
const guards = guardsOf(job);
const home = realpathSync(job.module);
const Jasmine = require(path.join(home, 'lib', 'jasmine.js'));

const DECLARES_SPECS = /\b[fx]?(describe|it)\s*\(/;
const SETS_UP_ALL = /^(before|after)(Each|All)\s*\(|^(global|globalThis)\.\w+\s*=/m;

/** @type {Map<string, Plan>} by the id of the spec */
const plans = new Map();
/** @type {Recorder[]} */
const recorders = [];
/** @type {Recorder | undefined} that of the file which is loading, if the job wants it */
let loading;
/** @type {string[]} */
const titles = [];

/**
 * Jasmine loads all files into one scope, so a file may rely on another that has hooks for all, or no specs.
 * @param {string} file
 */
function isSetUp(file) {
  const text = readFileSync(file, 'utf8');
  return SETS_UP_ALL.test(text) || !DECLARES_SPECS.test(text);
}

/** @param {any} global */
function wrapDeclarations(global) {
  for (const name of ['describe', 'fdescribe', 'xdescribe']) {
    const describe = global[name];
    global[name] = (/** @type {string} */ title, /** @type {unknown[]} */ ...rest) => {
      titles.push(String(title));
      try {
        return describe(title, ...rest);
      } finally {
        titles.pop();
      }
    };
  }
  for (const name of ['it', 'fit', 'xit']) {
    const it = global[name];
    global[name] = (/** @type {string} */ title, /** @type {any} */ body, /** @type {unknown[]} */ ...rest) =>
      declare(String(title), (suffix, attempt) => it(`${title}${suffix}`, body && unlessOver(attempt, body), ...rest));
  }
}

/**
 * @param {Attempt | undefined} attempt
 * @param {(...args: any[]) => any} body
 */
function unlessOver(attempt, body) {
  return disguisedAs(body, /** @this {unknown} */ function (...args) {
    return attempt?.over ? args[0]?.() : body.apply(this, args);
  });
}

/**
 * @param {string} title
 * @param {(suffix: string, attempt?: Attempt) => any} create Jasmine refuses two specs of one name
 */
function declare(title, create) {
  const recorder = loading;
  const specs = recorder?.declare(titles.filter(Boolean), title, () => placeIn(currentStack(), job.root)).map((attempt, index) => {
    const spec = create(index > 0 ? ` (attempt ${index})` : '', attempt);
    plans.set(spec.id, { recorder, attempt });
    return spec;
  });
  // A suite with no specs is an error, so one that is not wanted is declared too, and filtered out.
  return specs?.[0] ?? create('');
}

/**
 * @param {any} failure one of a result's failedExpectations
 * @returns {Ending}
 */
function endingOfFailure({ matcherName, message }) {
  if (matcherName || /^(Failed\b|AssertionError)/.test(message)) return { status: 'failed', message: describeError(message) };
  return /^Error: Timeout - Async function/.test(message) ? { status: 'timeout', message } : endingOf(message);
}

/**
 * @param {any} result
 * @returns {Ending}
 */
function endingOfResult({ status, failedExpectations: [failure] }) {
  if (failure) return endingOfFailure(failure);
  return { status: status === 'passed' || status === 'failed' ? status : 'skipped' };
}

/** The files share their modules and the top suite's hooks, so these hits count for all. */
const reportShared = () => emit(job, { type: 'shared', hits: guards.outside().hits });

const reporter = {
  specStarted(/** @type {any} */ { id }) {
    const plan = plans.get(id);
    reportShared();
    if (plan && !plan.attempt.over) plan.recorder.begin(plan.attempt);
  },
  specDone: (/** @type {any} */ result) => plans.get(result.id)?.recorder.end(endingOfResult(result)),
  jasmineDone() {
    reportShared();
    for (const recorder of recorders) recorder.finish();
  },
};

/** @this {any} */
Jasmine.prototype.loadSpecs = async function () {
  if (job.list) {
    emitList(job, this.specFiles);
    emit(job, { type: 'done' });
    job = nextJob(job);
    reportShared();
    guards.drive(job.folder);
  }
  if (job.reruns || job.mutant.guard) prepare();
  const { env } = this;
  const { specFilter } = env.configuration();
  wrapDeclarations(globalThis);
  env.clearReporters();
  env.addReporter(reporter);
  for (const file of this.specFiles) {
    const isWanted = job.files.includes(nameOf(job, file));
    if (!isWanted && !isSetUp(file)) continue;
    reportShared();
    loading = isWanted ? new Recorder(job, file) : undefined;
    if (loading) recorders.push(loading);
    await this.loader.load(file).catch((/** @type {unknown} */ error) => loading?.broken(error));
  }
  env.configure({ random: false, stopOnSpecFailure: false, specFilter: (/** @type {any} */ spec) => plans.has(spec.id) && specFilter(spec) });
};

guards.drive(job.folder);
process.argv.splice(1, Infinity, path.join(home, 'bin', 'jasmine.js'), ...job.args);
require(process.argv[1]);
