// What every runner's shim does for one test file: name its tests, plan their attempts, switch mutants and report.
'use strict';

const { describeError } = require('./failure.cjs');
const { emit, guardsOf, nameOf } = require('./job.cjs');
const { LEFT_WAITING, Vigil, prepare } = require('./waiting.cjs');

const now = process.hrtime.bigint;

/**
 * @typedef {import('./job.cjs').Job} Job
 * @typedef {import('./job.cjs').Mutant} Mutant
 * @typedef {import('./failure.cjs').Ending} Ending
 *
 * @typedef {object} Attempt one run of one test
 * @property {string} key
 * @property {Mutant} [mutant] in a rerun; otherwise the job's is on
 * @property {number} rerun its number, or 0 outside a rerun
 * @property {boolean} [over] it has ended, or its rerun was cut short
 * @property {{ isGreen: boolean, isSigned: boolean, milliseconds: number }} [result] in a rerun
 */

const LONGEST_KEY = 500;
// Times and random ids in a title change from run to run, and keys must not.
const VOLATILE = /\d{10,}|\d{4}-\d\d-\d\dT[\d:.]+|\d\d:\d\d:\d\d|0\.\d{10,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\0/g;

// trial.SlowReds
const SLOW_REDS_MS = 1500;
const SIGNATURE = /987,?654,?321|gutcheck-wrong/;

/**
 * Further rounds add nothing once every mutant has passed, or the reds show the wrong value or were slow, as a waitFor's are.
 * @param {Attempt[]} attempts those of one rerun
 */
function hasSaidEnough(attempts) {
  const mutated = attempts.filter(({ mutant }) => mutant?.guard);
  const results = mutated.flatMap(({ result }) => result ?? []);
  const reds = results.filter(({ isGreen }) => !isGreen);
  const isRoundOver = results.length > 0 && results.length % new Set(mutated.map(({ mutant }) => `${mutant?.guard} ${mutant?.value}`)).size === 0;
  const areTelling = reds.every(({ isSigned }) => isSigned) || reds.reduce((sum, red) => sum + red.milliseconds, 0) >= SLOW_REDS_MS;
  return isRoundOver && (reds.length === 0 || (reds.length >= 2 && areTelling));
}

class Recorder {
  /** Set once a test may still be running, or a control has failed. */
  isSpoilt = false;
  /** @type {Map<string, number>} */
  #namesakes = new Map();
  /** @type {Attempt[]} */
  #planned = [];
  /** @type {Attempt | undefined} */
  #running;
  #startedAt = 0n;
  #guards;
  /** @type {Vigil | undefined} */
  #vigil;
  /** @type {Map<string, number>} how long each test took in its last control */
  #usual = new Map();
  #waiting;

  /**
   * @param {Job} job
   * @param {string} file an absolute path
   * @param {any} realm the global object that the tests see
   * @param {Omit<import('./waiting.cjs').Surroundings, 'mutantRan'>} waiting what the runner adds, for a test that is left waiting
   */
  constructor(job, file, realm = globalThis, waiting = {}) {
    this.#waiting = waiting;
    this.job = job;
    this.file = nameOf(job, file);
    this.repeating = job.reruns !== undefined;
    this.#guards = guardsOf(job);
    this.#guards.install(realm);
    this.#guards.drive(job.folder);
    this.#emit('load');
    if (this.repeating) prepare();
    this.#watch(job.mutant);
  }

  get running() {
    return this.#running;
  }

  /**
   * Returns the attempts to make of a test: one, several in a row, or none.
   * @param {string[]} suite
   * @param {string} title
   * @param {() => { file: string, line: number } | undefined} locate
   * @returns {Attempt[]}
   */
  declare(suite, title, locate) {
    const key = this.#keyFor([...suite, title].join(' > '));
    const attempts = this.#plan(key);
    this.#planned.push(...attempts);
    if (!this.repeating) {
      const place = locate();
      const home = place && nameOf(this.job, place.file);
      this.#emit('test', { key, suite, title, line: place?.line, declaredIn: home === this.file ? undefined : home });
    }
    return attempts;
  }

  /** @param {Attempt} attempt */
  begin(attempt) {
    this.#reportShared();
    this.#running = attempt;
    this.#guards.begin(`${this.file}::${attempt.key}`, attempt.mutant);
    this.#emit('begin', { key: attempt.key, rerun: attempt.rerun });
    this.#startedAt = now();
    this.#watch(attempt.mutant ?? this.job.mutant, this.#usual.get(attempt.key) ?? this.job.usual?.[`${this.file}::${attempt.key}`] ?? 0);
  }

  /**
   * Ends the running attempt, if there is one.
   * @param {Ending} ending
   */
  end(ending) {
    const attempt = this.#running;
    if (!attempt) return;
    const milliseconds = Number(now() - this.#startedAt) / 1e6 + (this.#vigil?.spared ?? 0);
    const { hits, runaway } = this.#guards.end();
    this.#running = undefined;
    if (attempt.mutant?.guard === 0) this.#usual.set(attempt.key, milliseconds);
    if (this.#vigil?.leftWaiting && ending.status !== 'skipped') ending = LEFT_WAITING;
    if (runaway) ending = { status: 'timeout', message: 'stopped: the function was called without end' };
    this.#close(attempt, ending, { milliseconds, hits, waited: this.#vigil?.waited });
    this.#watch(this.job.mutant);
  }

  /**
   * Reports a test that never began: it is skipped, or the set-up of its suite failed.
   * @param {Attempt} attempt
   * @param {Ending} ending
   */
  passOver(attempt, ending) {
    if (!attempt.over) this.#close(attempt, this.#vigil?.leftWaiting && ending.status === 'timeout' ? LEFT_WAITING : ending, {});
  }

  /** @param {unknown} error why the file did not load */
  broken(error) {
    this.#emit('broken', { message: describeError(error) });
  }

  finish() {
    this.#reportShared();
    this.#emit('finish');
    this.#watch(undefined);
  }

  /**
   * Watches what runs from now on, if that is under a mutant.
   * @param {Mutant | undefined} mutant
   * @param {number} [usual] is not known outside a test
   */
  #watch(mutant, usual) {
    this.#vigil?.stop();
    const { rewritten } = this.job;
    const mutantRan = rewritten ? () => true : this.#guards.mutantRan;
    const surroundings = { ...this.#waiting, mutantRan, ...(!this.#running && { interrupt: undefined }) };
    this.#vigil = mutant && (mutant.guard || rewritten) && prepare() ? new Vigil(surroundings, usual) : undefined;
  }

  /**
   * @param {Attempt} attempt
   * @param {Ending} ending
   * @param {{ milliseconds?: number } & Record<string, unknown>} details
   */
  #close(attempt, ending, details) {
    attempt.over = true;
    this.#emit('end', { key: attempt.key, rerun: attempt.rerun, ...ending, ...details });
    const controlFailed = attempt.mutant?.guard === 0 && ending.status !== 'passed';
    const spoils = controlFailed || ending.status === 'timeout';
    this.isSpoilt ||= spoils;
    if (!this.repeating) return;
    attempt.result = { isGreen: ending.status === 'passed', isSigned: SIGNATURE.test(ending.message ?? ''), milliseconds: details.milliseconds ?? 0 };
    const own = this.#planned.filter(({ rerun }) => rerun === attempt.rerun);
    if (spoils || hasSaidEnough(own)) for (const other of own) other.over = true;
  }

  /** @param {string} name */
  #keyFor(name) {
    const stable = Buffer.from(name.replace(VOLATILE, '*').slice(0, LONGEST_KEY)).toString();
    const count = (this.#namesakes.get(stable) ?? 0) + 1;
    this.#namesakes.set(stable, count);
    return count === 1 ? stable : `${stable} \u2116${count}`;
  }

  /**
   * @param {string} key
   * @returns {Attempt[]}
   */
  #plan(key) {
    const { reruns, skip } = this.job;
    if (reruns) {
      return reruns
        .filter((rerun) => rerun.file === this.file && rerun.key === key)
        .flatMap(({ number, mutants }) => mutants.map((mutant) => ({ key, mutant, rerun: number })));
    }
    return skip?.includes(`${this.file}::${key}`) ? [] : [{ key, rerun: 0 }];
  }

  #reportShared() {
    const { hits } = this.#guards.outside();
    if (!this.repeating && Object.keys(hits).length > 0) this.#emit('shared', { hits });
  }

  /**
   * @param {string} type
   * @param {object} [details]
   */
  #emit(type, details) {
    emit(this.job, { type, file: this.file, ...details });
  }
}

module.exports = { Recorder };
