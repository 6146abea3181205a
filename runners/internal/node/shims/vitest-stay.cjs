// A worker's side of staying between runs: see vitest-desk.cjs. Vitest itself resets the project's modules and mocks.
'use strict';

const { fstatSync, readFileSync, readdirSync } = require('node:fs');
const { flushCompileCache } = /** @type {any} */ (require('node:module'));
const { clearTimeout } = require('node:timers');
const { currentJob, followRewrites, isOwnDescriptor } = require('./job.cjs');
const { liveTimers } = require('./pending.cjs');
const { Desk } = require('./vitest-desk.cjs');
const { canReload, forgetCode } = require('./vitest-reload.cjs');
const { keepDependencyHooks, rememberGlobals } = require('./vitest-reset.cjs');
const { prepare } = require('./waiting.cjs');

const LARGEST_HEAP = 1e9;
const MOST_OPEN = 200;
const POOLS = ['forks', 'threads'];

/**
 * Only Linux shows that an open file has no lock that could keep others out.
 * @param {number} descriptor
 */
function mayBeLocked(descriptor) {
  return process.platform !== 'linux' || /^lock:.* (WRITE|FLOCK) /m.test(readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8'));
}

/** Counts the sockets and locked files, where the system lists them. */
function countOpen() {
  const isHeld = (/** @type {number} */ descriptor) => {
    try {
      const stats = fstatSync(descriptor);
      return (stats.isSocket() || (stats.isFile() && mayBeLocked(descriptor))) && !isOwnDescriptor(descriptor);
    } catch {
      return false; // that of the listing itself
    }
  };
  const open = process.platform === 'win32' ? [] : readdirSync('/dev/fd').map(Number);
  return open.length > MOST_OPEN ? Infinity : open.filter(isHeld).length;
}

/**
 * Vitest walks a list of files, and takes up what is added to it meanwhile. Vitest 3 keeps that list to itself.
 * @param {any[]} given the worker's files
 * @returns {() => any[] | undefined} the list, once the walk has begun
 */
function findWalkedList(given) {
  const iterate = Array.prototype[Symbol.iterator];
  /** @type {any[] | undefined} */
  let walked;
  Array.prototype[Symbol.iterator] = /** @this {any[]} */ function () {
    if (this.length === given.length && this[0] === given[0]) walked ??= this;
    return iterate.call(this);
  };
  return () => {
    Array.prototype[Symbol.iterator] = iterate;
    return walked;
  };
}

class Stay {
  #desk = Desk.latest();
  #changedBefore = followRewrites(currentJob());
  #findList;
  /** @type {{ files?: any[], open: number, restore: () => void, hooks: ReturnType<typeof keepDependencyHooks> } | undefined} */
  #start;

  /**
   * @param {any} vi
   * @param {any} config
   */
  constructor(vi, config) {
    this.vi = vi;
    this.config = config;
    const mayStay = POOLS.includes(config.pool) && this.#desk.files < Number.MAX_SAFE_INTEGER && prepare();
    this.#findList = mayStay ? findWalkedList(/** @type {any} */ (globalThis).__vitest_worker__.ctx.files) : undefined;
  }

  beforeFile() {
    if (!this.#start) return;
    this.vi.useRealTimers().unstubAllGlobals().unstubAllEnvs();
    this.#start.restore();
    this.#start.hooks.keep();
  }

  /** @param {boolean} isTestFile it is not a set-up file */
  beforeImport(isTestFile) {
    if (this.#findList) this.#start ??= { files: this.#findList(), open: countOpen(), hooks: keepDependencyHooks(), restore: rememberGlobals() };
    if (isTestFile) this.#start?.hooks.add();
  }

  /**
   * @param {string} file
   * @param {boolean} isSpoilt
   */
  afterFile(file, isSpoilt) {
    const files = this.#start?.files;
    // A worker is killed, and would lose what it has compiled.
    const saveCompiled = () => flushCompileCache?.();
    if (!this.#desk.finish(file) || !files || isSpoilt || !this.#holdsNothing()) return saveCompiled();
    for (const { handle } of liveTimers()) clearTimeout(handle);
    const next = this.#desk.awaitOrder(saveCompiled, canReload(currentJob()));
    if (!next) return;
    const job = currentJob();
    if (this.#changedBefore(job).length > 0) forgetCode(job);
    this.config.includeTaskLocation = !job.reruns && !job.mutant.guard;
    files.push(typeof files[0] === 'string' ? next : { filepath: next });
  }

  /** A port, a lock or a child process would be in the way of the runs that other processes make. */
  #holdsNothing() {
    return (
      process.memoryUsage().heapUsed < LARGEST_HEAP &&
      !process.getActiveResourcesInfo().some((name) => /^(TCP|UDP|Process)/.test(name)) &&
      countOpen() <= (this.#start?.open ?? 0)
    );
  }
}

module.exports = { Stay };
