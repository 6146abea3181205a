// Follows a runner that is built into its engine, where no hook is told which test it serves. So each attempt is
// declared after an empty test of the same name, its herald, for which the project's hooks do nothing.
'use strict';

const { endingOf } = require('./failure.cjs');

/**
 * @typedef {import('./recorder.cjs').Attempt} Attempt
 * @typedef {import('./failure.cjs').Ending} Ending
 * @typedef {(...args: any[]) => any} Body a test's or a hook's function
 * @typedef {{ ending?: Ending, unsettled: Set<object> }} Turn what the running attempt's bodies have done so far
 */

/**
 * Runners look at a function's parameters to see what to pass it.
 * @param {Body} original
 * @param {Body} replacement
 */
const disguisedAs = (original, replacement) =>
  Object.defineProperties(replacement, { length: { value: original.length }, toString: { value: () => String(original) } });

/**
 * Calls a body as the runner would have, and tells how it ended.
 * @param {() => unknown} call
 * @param {(error: unknown) => void} failed
 * @param {(isAsync: boolean) => void} [returned]
 */
function observe(call, failed, returned) {
  const fail = (/** @type {unknown} */ error) => {
    failed(error);
    throw error;
  };
  try {
    const result = /** @type {any} */ (call());
    if (typeof result?.then !== 'function') return returned?.(false), result;
    return Promise.resolve(result).then((value) => (returned?.(true), value), fail);
  } catch (error) {
    return fail(error);
  }
}

class Lockstep {
  /** Set once a test of the file is marked `only`. The runner is not told, since it would drop the heralds. */
  hasFocus = false;
  /** @type {Attempt | undefined} */
  #heralded;
  /** @type {Turn | undefined} */
  #turn;

  /**
   * @param {InstanceType<typeof import('./recorder.cjs').Recorder>} recorder
   * @param {() => Ending} abandoned gives the ending of a test that the runner has left before it settled
   */
  constructor(recorder, abandoned) {
    this.recorder = recorder;
    this.abandoned = abandoned;
  }

  /**
   * @param {Attempt} attempt
   * @param {boolean} isFocused
   */
  herald(attempt, isFocused) {
    this.hasFocus ||= isFocused;
    return () => {
      if (this.hasFocus && !isFocused) this.recorder.passOver(attempt, { status: 'skipped' });
      this.#heralded = attempt.over ? undefined : attempt;
    };
  }

  /** Call it before each test's other hooks. */
  advance() {
    const attempt = this.#heralded;
    this.#heralded = undefined;
    this.end();
    if (attempt) this.begin(attempt);
  }

  /** @param {Attempt} attempt */
  begin(attempt) {
    this.#turn = { unsettled: new Set() };
    this.recorder.begin(attempt);
  }

  /** @param {Ending} ending stands unless an earlier one was noted */
  note(ending) {
    if (this.#turn) this.#turn.ending ??= ending;
  }

  /** An attempt ends only when something else begins: by then the runner has printed its own verdict, which gutcheck reads too. */
  end() {
    const turn = this.#turn;
    this.#turn = undefined;
    if (turn) this.recorder.end(turn.ending ?? (turn.unsettled.size > 0 ? this.abandoned() : { status: 'passed' }));
  }

  /**
   * Wraps a test, or a hook around each test, so that it runs only as part of an attempt.
   * @param {Body} body
   * @param {number} [doneAt] the place of its `done` parameter, if it has one
   */
  during(body, doneAt = Infinity) {
    const turnOf = () => this.#turn;
    return disguisedAs(body, /** @this {unknown} */ function (...args) {
      const turn = turnOf();
      const done = doneAt < body.length ? args[doneAt] : undefined;
      if (!turn) return done?.();
      const failed = (/** @type {unknown} */ error) => void (turn.ending ??= endingOf(error));
      turn.unsettled.add(args);
      if (done) {
        args[doneAt] = (/** @type {unknown} */ error) => {
          turn.unsettled.delete(args);
          if (error) failed(error);
          return done(error);
        };
      }
      return observe(() => body.apply(this, args), failed, (isAsync) => (isAsync || !done) && turn.unsettled.delete(args));
    });
  }

  /**
   * Wraps a hook around all the tests of a suite.
   * @param {Body} body
   * @param {Attempt[]} attempts those that cannot begin if it fails
   */
  between(body, attempts) {
    const end = () => this.end();
    const failed = (/** @type {unknown} */ error) => attempts.forEach((attempt) => this.recorder.passOver(attempt, endingOf(error)));
    return disguisedAs(body, /** @this {unknown} */ function (...args) {
      end();
      return observe(() => body.apply(this, args), failed);
    });
  }
}

module.exports = { Lockstep, disguisedAs, observe };
