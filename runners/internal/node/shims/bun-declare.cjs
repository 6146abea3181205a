// Rebuilds bun's `test` and `describe`, with their modifiers, over one function that declares.
'use strict';

const { numbered, titleOfRow } = require('./titles.cjs');

/**
 * @typedef {object} Mode
 * @property {boolean} [skip] also for a test that is to do, or is expected to fail
 * @property {boolean} [only]
 * @property {{ rows: unknown[], method: 'each' | 'for' }} [table]
 *
 * @typedef {object} Declaration
 * @property {string} title as it is shown
 * @property {boolean} skip
 * @property {boolean} only
 * @property {((...args: any[]) => any) | undefined} body
 * @property {number} given how many arguments its row gives the body
 * @property {(body: Function) => void} register declares it to bun, with another body
 */

/**
 * @param {any} table an array, or the text of a tagged template
 * @param {unknown[]} cells
 * @returns {unknown[]}
 */
function rowsOf(table, ...cells) {
  if (!table.raw) return table;
  const names = /** @type {string} */ (table[0]).split('|').map((name) => name.trim());
  return Array.from({ length: cells.length / names.length }, (_, row) => Object.fromEntries(names.map((name, i) => [name, cells[row * names.length + i]])));
}

/**
 * @param {any} native
 * @param {Mode} mode
 * @param {any[]} args
 * @returns {Declaration[]}
 */
function declarationsOf(native, mode, args) {
  const at = args.findLastIndex((arg) => typeof arg === 'function');
  const isOptions = (/** @type {unknown} */ arg, /** @type {number} */ i) => i > 0 && typeof arg === 'object' && arg !== null;
  const { skip, todo, fails, only, retry: _retry, repeats: _repeats, concurrent: _concurrent, ...options } = args.find(isOptions) ?? {};
  const title = typeof args[0] === 'function' ? args[0].name : String(args[0] ?? '');
  const argsWith = (/** @type {Function} */ body) => args.map((arg, i) => (i === at ? body : isOptions(arg, i) ? options : arg));
  const common = { skip: Boolean(mode.skip || skip || todo || fails), only: Boolean(mode.only || only), body: args[at] };
  if (!mode.table) return [{ ...common, title, given: 0, register: (body) => native(...argsWith(body)) }];
  const { rows, method } = mode.table;
  return rows.map((row, index) => {
    const values = Array.isArray(row) && method === 'each' ? row : [row];
    // Bun is given one row at a time, and makes the title by which its snapshots go.
    const register = (/** @type {Function} */ body) => native[method]([row])(numbered(title, index), ...argsWith(body).slice(1));
    return { ...common, title: titleOfRow(numbered(title, index), values), given: values.length, register };
  });
}

/**
 * @param {any} native bun's own `test` or `describe`
 * @param {(declaration: Declaration) => void} declare
 * @param {Mode} mode
 * @returns {any}
 */
function modifiable(native, declare, mode = {}) {
  const adding = (/** @type {Mode} */ more) => modifiable(native, declare, { ...mode, ...more });
  const skipIf = (/** @type {unknown} */ condition) => adding(condition ? { skip: true } : {});
  const runIf = (/** @type {unknown} */ condition) => skipIf(!condition);
  const table = (/** @type {'each' | 'for'} */ method) => (/** @type {[any, ...unknown[]]} */ ...args) => adding({ table: { rows: rowsOf(...args), method } });
  const call = (/** @type {unknown[]} */ ...args) => {
    for (const declaration of declarationsOf(native, mode, args)) declare(declaration);
  };
  const modes = { skip: { skip: true }, todo: { skip: true }, failing: { skip: true }, fails: { skip: true }, only: { only: true }, concurrent: {}, serial: {}, sequential: {}, shuffle: {} };
  for (const [name, more] of Object.entries(modes)) Object.defineProperty(call, name, { get: () => adding(more) });
  return Object.assign(call, {
    if: runIf, runIf, skipIf, todoIf: skipIf, failingIf: skipIf, concurrentIf: () => call, serialIf: () => call,
    each: table('each'), for: table('for'),
    extend: (/** @type {unknown[]} */ ...args) => modifiable(native.extend(...args), declare, mode),
  });
}

module.exports = { modifiable };
