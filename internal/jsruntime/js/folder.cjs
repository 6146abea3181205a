'use strict';
// The folder protocol of internal/trial/protocol.go. A file that cannot be read or written is no error here:
// no hits is no evidence, and a guard must never throw into the code that it watches.

const { existsSync, openSync, readFileSync, unlinkSync, writeSync } = require('./disk.cjs');
// Taken at load, before a test can mock them.
const { parse, stringify } = JSON;

/** @typedef {import('./types').Hit} Hit */
/** @typedef {import('./types').Sample} Sample */

// Threads share a pid, and the system reuses them.
const UNIQUE = `${process.pid}-${Math.random().toString(36).slice(2)}`;

/** @param {string} path */
function readText(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** @param {string} text */
function parseOrNull(text) {
  try {
    return parse(text);
  } catch {
    return null;
  }
}

/** @param {string} path */
function readJSON(path) {
  return parseOrNull(readText(path));
}

/** @param {string | undefined} state */
function currentFolder(state) {
  return state ? readText(`${state}/current`).trim() : '';
}

let reruns = 0;

class Folder {
  /** @param {string} path "" when there is no run */
  constructor(path) {
    const [guard, value, small] = (path && readText(`${path}/mutant`)).trim().split(' ');
    this.path = path;
    /** @type {import('./types').Mutant} */
    this.mutant = { guard: Number(guard) || 0, value, small: small === '1' };
    /** @type {{default?: Sample, tests?: Record<string, Sample>} | null} */
    this.stored = this.mutant.guard ? readJSON(`${path}/samples.json`) : null;
    /** @type {import('./compare.cjs').Comparer | undefined} answers the guards in a run that looks for differences */
    this.comparer = value === 'compare' ? new (require('./compare.cjs').Comparer)(this.stored?.default, readJSON(`${__dirname}/guards.json`)?.guards) : undefined;
  }

  /** @param {string} test */
  samples(test) {
    return [this.stored?.tests?.[test], this.stored?.default];
  }

  /**
   * @param {string} test
   * @param {string} [file] in place of this thread's own
   * @returns {(guard: number, hit: Hit) => void}
   */
  writer(test, file = this.path && `${this.path}/hits-${UNIQUE}.jsonl`) {
    /** @type {number | undefined} */
    let descriptor;
    return (guard, hit) => {
      if (!file) return;
      try {
        descriptor ??= openSync(file, 'a');
        writeSync(descriptor, `${stringify({ guard, test, ...hit })}\n`);
      } catch {
        descriptor = undefined;
      }
    };
  }

  nextRerunFile() {
    return this.path && `${this.path}/rerun-${UNIQUE}-${++reruns}.jsonl`;
  }

  /**
   * Adds what a rerun's child processes wrote to its hits.
   * @param {string} file
   * @param {Record<string, Hit>} hits
   */
  collect(file, hits) {
    if (!existsSync(file)) return;
    for (const line of readText(file).split('\n')) {
      const { guard, ...hit } = parseOrNull(line) ?? {};
      if (!guard) continue;
      delete hit.test;
      const known = hits[guard];
      hits[guard] = known?.present && !hit.present ? { ...hit, ...known } : { ...known, ...hit };
    }
    try {
      unlinkSync(file);
    } catch {
      // It goes with the folder.
    }
  }
}

module.exports = { Folder, currentFolder, readJSON, readText };
