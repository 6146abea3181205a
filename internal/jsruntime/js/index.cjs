'use strict';
// The guards' run-time. Load it with Node's own require, so that there is one for each thread.
// Left alone, it follows the folder protocol of internal/trial. A runner's shim calls drive, and then begin and end.

const { Folder, currentFolder, readJSON } = require('./folder.cjs');
const { bequeath, inherit } = require('./inherit.cjs');
const { Scope } = require('./scope.cjs');

/** @typedef {import('./types').Mutant} Mutant */
/** @typedef {import('./types').Report} Report */
/** @typedef {import('./types').Sample} Sample */

const RUN = 'GUTCHECK_RUN';
const TEST = 'GUTCHECK_TEST';
// Tells the children of a rerun its mutant, and the file for their hits.
const RERUN = 'GUTCHECK_RERUN';
// Linux refuses to start a process with a variable of 128 KiB.
const MAX_VARIABLE = 30_000;

/** @type {{state?: string, guards?: Record<string, import('./types').Guard>}} */
const table = readJSON(`${__dirname}/guards.json`) ?? {};
const guards = table.guards ?? {};
/** @type {WeakRef<any>[]} */
let globals = [];
/** @type {Map<string, Record<string, import('./types').Hit>>} each test's hits in its last unmutated run */
const traces = new Map();

const fromEnvironment = { run: process.env[RUN] ?? '', test: process.env[TEST] ?? '', rerun: process.env[RERUN] ?? '' };
// Bun.spawn hands on the variables that its process started with, and not those of the running test.
const given = (fromEnvironment.run && !process.env.GUTCHECK_INHERIT ? undefined : inherit(table.state)) ?? fromEnvironment;

let folder = new Folder(given.run || currentFolder(table.state));
let outer = ownScope();
let scope = outer;
let test = '';
let rerunFile = '';

/** The scope of a process that no shim drives. */
function ownScope() {
  const name = given.test;
  /** @type {{mutant: Mutant, file: string} | undefined} */
  const rerun = given.rerun ? JSON.parse(given.rerun) : undefined;
  const mutant = rerun?.mutant ?? folder.mutant;
  return new Scope(guards, mutant, samplesFor(name, mutant), folder.writer(name, rerun?.file));
}

/**
 * @param {string} name
 * @param {Mutant} mutant
 * @returns {Sample[]} best first
 */
function samplesFor(name, mutant) {
  if (!mutant.guard) return [];
  const stored = mutant.guard === folder.mutant.guard ? folder.samples(name) : [];
  return [traces.get(name)?.[mutant.guard]?.sample, ...stored, mutant.sample].filter((sample) => sample != null);
}

/**
 * Sets a variable for child processes. Jest gives each realm its own copy of the environment.
 * @param {string} name
 * @param {string} value "" removes it
 */
function publish(name, value) {
  globals = globals.filter((global) => global.deref());
  for (const global of globals) {
    try {
      const { env } = global.deref().process;
      if (value) env[name] = value;
      else delete env[name];
    } catch {
      // A test froze or removed the environment; its children then find the folder through "current".
    }
  }
}

/**
 * Tells child processes which test they are part of.
 * @param {string} name "" outside any
 * @param {string} rerun
 */
function announce(name, rerun) {
  publish(TEST, name);
  publish(RERUN, rerun);
  bequeath(table.state, { run: folder.path, test: name, rerun });
}

/**
 * Lets the guards of a realm find the run-time, and builds their wrong values in that realm.
 * @param {any} global
 */
function install(global) {
  if (!Object.hasOwn(global, '__gutcheck')) {
    const realm = { global, classes: new Map() };
    /** @type {(id: number, args?: ArrayLike<unknown>, self?: unknown) => unknown} */
    const enter = (id, args, self) => folder.comparer?.enter(id, global, args, test || given.test) ?? scope.enter(id, realm, args, self);
    Object.defineProperty(global, '__gutcheck', { value: enter, configurable: true });
    globals.push(new WeakRef(global));
  }
  return global.__gutcheck;
}

/**
 * Keeps hits in memory from now on. A warm process passes the folder of each new run.
 * @param {string} [path]
 */
function drive(path) {
  if (path) {
    folder = new Folder(path);
    publish(RUN, path);
    bequeath(table.state, { run: path, test: '', rerun: '' });
  } else if (!outer.write) {
    return;
  }
  outer = scope = new Scope(guards, folder.mutant, samplesFor('', folder.mutant));
}

/**
 * Starts a test, before its set-up.
 * @param {string} name its trial.TestID
 * @param {Mutant} [mutant] takes the place of the folder's; guard 0 is a control
 */
function begin(name, mutant) {
  const active = mutant ?? folder.mutant;
  const samples = samplesFor(name, active);
  test = name;
  scope = new Scope(guards, active, samples);
  rerunFile = mutant ? folder.nextRerunFile() : '';
  if (!rerunFile) return announce(name, '');
  const sample = samples.find((each) => each.shapes) ?? samples[0];
  const fits = JSON.stringify(sample ?? null).length < MAX_VARIABLE;
  announce(name, JSON.stringify({ mutant: { ...active, sample: fits ? sample : null }, file: rerunFile }));
}

/**
 * Ends the test, after its tear-down.
 * @returns {Report}
 */
function end() {
  if (scope === outer) return { hits: {}, runaway: false };
  const report = scope.report();
  if (rerunFile) folder.collect(rerunFile, report.hits);
  if (!scope.mutant.guard) traces.set(test, report.hits);
  scope = outer;
  announce('', '');
  return report;
}

/**
 * Takes what was hit outside any test since the last call.
 * @returns {Report}
 */
function outside() {
  const report = outer.report();
  outer.clear();
  return report;
}

/** Reports whether the mutant has been called in the running test or, outside one, since the last. */
function mutantRan() {
  return scope.watches.has(scope.mutant.guard);
}

install(globalThis);
module.exports = { install, drive, begin, end, outside, mutantRan };
