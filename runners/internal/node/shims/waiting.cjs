// Ends a test, or its waitFor, that a mutant has left waiting with nothing running, long before the time limit would.
'use strict';

const { clearInterval, clearTimeout, setInterval } = require('node:timers');
const { clock, dropUnanswered, isWorking, liveTimers, track, traffic } = require('./pending.cjs');

const { cpuUsage } = process;
const { eventLoopUtilization } = require('node:perf_hooks').performance;

const TICK_MS = 25;
// Some work cannot be seen, such as a native module's. So the silence must outlast the whole test's usual time.
const QUIET_MS = 250;
const TIMES_USUAL = 1.5;
// How long a suite's set-up usually takes is not known.
const USUAL_SET_UP_MS = 1000;
// Silence that lasts until the runner's own limit is believed if it was this long.
const QUIET_TO_LIMIT_MS = 1000;
// A timer that was set before the mutant ran, and is due later than this, is a guard that no test waits for.
const HORIZON_MS = 30_000;
const IDLE_CPU_SHARE = 0.1;

/** @type {import('./failure.cjs').Ending} */
const LEFT_WAITING = { status: 'crashed', message: 'the test was left waiting, with nothing running that could answer it' };

/**
 * @typedef {object} Surroundings
 * @property {() => boolean} mutantRan
 * @property {() => boolean} [isLoading] the runner is fetching a module, out of sight
 * @property {() => void} [interrupt] ends the running test or hook, where that has no time limit
 */

/** @type {Vigil | undefined} */
let current;
/** @type {boolean | undefined} */
let canSee;

/** The watch over one attempt, or over what runs between two. */
class Vigil {
  /** Set once the test was found waiting. */
  leftWaiting = false;
  /** How long it was watched in silence, in all. */
  waited = 0;
  /** How much sooner its calls of waitFor ended. */
  spared = 0;
  #ticks = 0;
  #since = { time: 0, cpu: { user: 0, system: 0 }, active: 0, traffic: 0 };
  /** @type {(() => void) | undefined} */
  #interruption;

  /**
   * @param {Surroundings} surroundings
   * @param {number} [usual] how long the test takes with no mutant; it is not known for a suite's set-up
   */
  constructor(surroundings, usual) {
    current?.stop();
    current = this;
    this.surroundings = surroundings;
    this.quiet = QUIET_MS + TIMES_USUAL * (usual ?? USUAL_SET_UP_MS);
    this.endsPolls = usual !== undefined;
    this.ticker = setInterval(() => this.#tick(), TICK_MS).unref();
  }

  stop() {
    clearInterval(this.ticker);
    if (current === this) current = undefined;
  }

  // Ticks are counted rather than time, which also passes while a busy machine runs something else.
  #tick() {
    const timers = liveTimers().filter(({ handle }) => handle !== this.ticker);
    const limit = timers.findLast(({ isLimit }) => isLimit);
    const lastChance = Math.min(limit?.due ?? Infinity, clock() + HORIZON_MS);
    const deadline = timers.find(({ isPoll, handle, due }) => this.endsPolls && isPoll && !handle._repeat && due < lastChance);
    const horizon = deadline?.due ?? lastChance;
    const own = timers.filter(({ isLimit, isPoll }) => !isLimit && !(isPoll && deadline));
    if (own.some(({ due }) => due < horizon) || isWorking(horizon) || this.surroundings.isLoading?.()) return this.#startAgain();
    if (this.#ticks++ === 0) this.#since = { time: clock(), cpu: cpuUsage(), active: eventLoopUtilization().active, traffic: traffic() };
    const silence = this.#ticks * TICK_MS;
    if (this.#interruption) return this.#ticks > 1 && this.#interrupt();
    const atLimit = limit && limit.due < clock() + 4 * TICK_MS && silence >= QUIET_TO_LIMIT_MS;
    if (silence < this.quiet && !atLimit) return;
    const { user, system } = cpuUsage(this.#since.cpu);
    const polling = deadline ? eventLoopUtilization().active - this.#since.active : 0;
    const isIdle = (user + system) / 1000 - polling < IDLE_CPU_SHARE * silence && traffic() === this.#since.traffic;
    this.#startAgain();
    if (isIdle && deadline) this.#stopPolling(deadline);
    else if (isIdle) this.#giveUp(limit, own.filter(({ label }) => label === this));
  }

  /** @param {import('./pending.cjs').Timer} deadline */
  #stopPolling({ handle, due }) {
    this.spared += Math.max(0, due - clock());
    expire(handle);
  }

  #startAgain() {
    this.#ticks = 0;
  }

  /**
   * @param {import('./pending.cjs').Timer | undefined} limit
   * @param {import('./pending.cjs').Timer[]} sleeps distant timers, whose delay may be the wrong value: that is only a time-out
   */
  #giveUp(limit, sleeps) {
    const isAsleep = sleeps.length > 0;
    if (limit ? isAsleep && limit.due > sleeps[0].due : isAsleep || !this.surroundings.interrupt) return;
    this.leftWaiting ||= !isAsleep;
    this.waited += clock() - this.#since.time;
    this.#interruption = limit ? () => expire(limit.handle) : this.surroundings.interrupt;
    dropUnanswered();
  }

  #interrupt() {
    const interruption = this.#interruption;
    this.#interruption = undefined;
    this.#startAgain();
    interruption?.();
  }
}

/**
 * Lets a time limit pass now, so that the runner or waitFor fails the test as it always does.
 * @param {any} handle
 */
function expire(handle) {
  const { _destroyed: isOver, _onTimeout: callback } = handle;
  clearTimeout(handle);
  if (!isOver) callback();
}

/** Call it before any project code loads. It says whether a Vigil can work in this engine. */
function prepare() {
  return (canSee ??= track(() => (current?.surroundings.mutantRan() ? current : undefined)));
}

module.exports = { LEFT_WAITING, Vigil, prepare };
