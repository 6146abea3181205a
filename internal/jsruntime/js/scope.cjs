'use strict';

const { Gutting } = require('./gutting.cjs');
const { Trace } = require('./trace.cjs');
const { Watch } = require('./watch.cjs');

/** @typedef {import('./types').Hit} Hit */

/** @type {ArrayLike<unknown>} */
const NO_ARGUMENTS = [];

/** The guards' state during one test, or outside any. */
class Scope {
  /**
   * @param {Record<string, import('./types').Guard>} guards switches and marks have no entry
   * @param {import('./types').Mutant} mutant
   * @param {import('./types').Sample[]} samples
   * @param {(guard: number, hit: Hit) => void} [write] given when no shim will ask for the report
   */
  constructor(guards, mutant, samples, write) {
    this.guards = guards;
    this.mutant = mutant;
    this.samples = samples;
    this.write = write;
    /** @type {Map<number, Watch>} */
    this.watches = new Map();
  }

  /**
   * Answers one call of a guard or switch.
   * @param {number} id
   * @param {import('./types').Realm} realm
   * @param {ArrayLike<unknown>} [args]
   * @param {unknown} [self]
   */
  enter(id, realm, args = NO_ARGUMENTS, self = undefined) {
    return (this.watches.get(id) ?? this.watch(id)).enter(realm, args, self);
  }

  /** @param {number} id */
  watch(id) {
    const guard = this.guards[id];
    let watch;
    if (id === this.mutant.guard) {
      // Only a shim can tell the throw that ends an endless loop from a failure.
      watch = new Gutting(guard ?? {}, this.mutant, this.samples, !this.write);
    } else {
      watch = guard && !this.mutant.guard ? new Trace(guard) : new Watch();
    }
    if (guard?.old?.includes(this.mutant.guard)) {
      watch.old = true;
      if (!this.watches.has(this.mutant.guard)) this.keep(this.mutant.guard, new Watch());
    }
    return this.keep(id, watch);
  }

  /** @type {(id: number, watch: Watch) => Watch} */
  keep(id, watch) {
    const { write } = this;
    if (write) watch.changed = () => write(id, watch.report());
    this.watches.set(id, watch);
    watch.changed();
    return watch;
  }

  /** @returns {import('./types').Report} */
  report() {
    const watches = [...this.watches];
    return {
      hits: Object.fromEntries(watches.map(([id, watch]) => [id, watch.report()])),
      runaway: watches.some(([, watch]) => watch instanceof Gutting && watch.runaway),
    };
  }

  clear() {
    this.watches.clear();
  }
}

module.exports = { Scope };
