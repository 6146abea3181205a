'use strict';
// How a child process learns its run and its test when the test gave it an environment without them. Adding them
// would change what the child sees, so each thread that runs tests keeps them in a file named after its process.

const { threadId } = require('node:worker_threads');
const { openSync, readdirSync, writeSync } = require('./disk.cjs');
const { readText } = require('./folder.cjs');
const { parse, stringify } = JSON;
const { pid, ppid } = process;

/** @typedef {{ run: string, test: string, rerun: string }} Heritage the values of the variables that lead a guard */

const MAX_ANCESTORS = 16;

/** @type {number | undefined} */
let descriptor;

/**
 * @param {string | undefined} state
 * @param {Heritage} heritage
 */
function bequeath(state, heritage) {
  if (!state) return;
  try {
    descriptor ??= openSync(`${state}/node-${pid}-${threadId}`, 'w');
    writeSync(descriptor, `${stringify(heritage)}\n`, 0);
  } catch {
    descriptor = undefined; // its children then find the folder through "current"
  }
}

/** @param {number} child */
function parentOf(child) {
  if (process.platform === 'linux') return Number(/.*\) \S (\d+)/s.exec(readText(`/proc/${child}/stat`))?.[1]);
  return Number(require('node:child_process').spawnSync('/bin/ps', ['-o', 'ppid=', '-p', `${child}`], { encoding: 'utf8' }).stdout);
}

/**
 * Returns what the nearest ancestor that runs tests has left. If several of its threads are in a test, it names none.
 * @param {string | undefined} state
 * @returns {Heritage | undefined}
 */
function inherit(state) {
  try {
    const names = state ? readdirSync(state).filter((name) => name.startsWith('node-')) : [];
    for (let ancestor = ppid, i = 0; names.length > 0 && ancestor > 1 && i < MAX_ANCESTORS; ancestor = parentOf(ancestor), i++) {
      /** @type {Heritage[]} */
      const threads = names.filter((name) => name.startsWith(`node-${ancestor}-`)).map((name) => parse(readText(`${state}/${name}`).split('\n')[0]));
      const busy = threads.filter(({ test }) => test);
      if (busy.length === 1 || threads.length === 1) return busy[0] ?? threads[0];
      if (threads.length > 0) return busy[0] && { run: busy[0].run, test: '', rerun: '' };
    }
  } catch {
    // The folder is gone, or a file was being written.
  }
  return undefined;
}

module.exports = { bequeath, inherit };
