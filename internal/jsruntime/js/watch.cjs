'use strict';

/**
 * What guarded code talks to during one call. This one changes nothing and notes nothing.
 *
 *   function f(a) {var g = enter(7, arguments, this); if (g.on && g.gut([classes])) return g.value;
 *     try { return g.seen(a + 1); } catch (e) { g.threw(); throw e; }}
 */
class Observer {
  on = false;

  /**
   * Passes on the function's result.
   * @param {unknown} value
   */
  seen(value) {
    return value;
  }

  /**
   * Passes on what a generator yields, or what a returned closure returns.
   * @param {unknown} value
   */
  gave(value) {
    return value;
  }

  /**
   * Passes on the operand of yield*.
   * @param {unknown} values
   */
  gaveAll(values) {
    return values;
  }

  threw() {}
}

/** One guard in one scope. This one notes only that it was reached. */
class Watch extends Observer {
  /** Called when the report has something new. */
  changed = () => {};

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
