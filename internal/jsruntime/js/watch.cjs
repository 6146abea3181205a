'use strict';

/**
 * What guarded code talks to during one call. This one notes nothing.
 *
 *   function f(a) {var g = enter(7, arguments, this); if (g.on && g.gut([classes])) return g.value;
 *     try { return g.result = a + 1; } catch (e) { throw g.error = e; } finally { if (g.on) return g.value; }}
 *
 * Values arrive by assignment, which keeps their inferred types, and works on a plain object where the run-time is missing.
 */
class Observer {
  on = false;

  /** @param {unknown} value */
  set result(value) {
    this.seen(value);
  }

  /** @param {unknown} value what a generator yields, or what a returned closure returns */
  set part(value) {
    this.gave(value);
  }

  /** @param {unknown} values the operand of yield* */
  set parts(values) {
    this.gaveAll(values);
  }

  /** @param {unknown} error */
  set error(error) {
    this.threw(error);
  }

  /** @type {(value: unknown) => void} */
  seen() {}

  /** @type {(value: unknown) => void} */
  gave() {}

  /** @type {(values: unknown) => void} */
  gaveAll() {}

  /** @type {(error: unknown) => void} */
  threw() {}
}

/** One guard in one scope. This one notes only that it was reached. */
class Watch extends Observer {
  /** Called when the report has something new. */
  changed = () => {};
  /** Tells the guard to run the function's old body. */
  old = false;

  /** @type {(realm: import('./types').Realm, args: ArrayLike<unknown>, self: unknown) => Observer} */
  enter() {
    return this;
  }

  /** @returns {import('./types').Hit} */
  report() {
    return {};
  }
}

module.exports = { Observer, Watch };
