'use strict';
// An object with private or native state cannot be built from outside: a copy would make its methods throw, and
// that would pass for a test noticing. So the real one is hidden behind a proxy that makes all that it gives wrong.

const { types } = require('node:util');
const { describe } = require('./describe.cjs');

/**
 * @param {any} real
 * @param {import('./types').Realm} realm
 * @param {import('./wrong.cjs').Builder} builder
 * @returns {any}
 */
function distort(real, realm, builder) {
  if (types.isPromise(real)) return real.then((result) => distort(result, realm, builder));
  const shape = describe(real, realm, {});
  const copy = builder.build(shape);
  if (!shape.sealed || shape.t !== 'record') return copy;
  /** @type {(value: unknown) => unknown} */
  const give = (value) => (value === real ? proxy : distort(value, realm, builder));
  /** @type {object} */
  const proxy = new Proxy(copy, {
    get(_, key) {
      const value = real[key];
      if (typeof value !== 'function') return typeof key === 'symbol' ? value : give(value);
      if (key === 'constructor' || value === realm.global.Object.prototype[key]) return value;
      return (/** @type {unknown[]} */ ...args) => give(value.apply(real, args));
    },
    set: (_, key, value) => Reflect.set(real, key, value),
  });
  return proxy;
}

module.exports = { distort };
