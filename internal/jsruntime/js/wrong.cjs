'use strict';
// Builds the wrong value of a shape, as the table in docs/verdicts.md gives it.

const { namesPath } = require('./describe.cjs');
const { UNKNOWN } = require('./shapes.cjs');

/** @typedef {import('./types').Shape} Shape */

const SENTINEL = 'gutcheck-wrong';
const HUGE = 987654321;
const SMALL = 7;
// Puts the wrong dates in the years 2282 and 1657.
const MILLISECONDS = 10_000;

class Builder {
  /** Set when some part is not of the function's own type. */
  standIn = false;
  /** Set when that is because a class is out of sight. */
  lacksClass = false;

  /**
   * @param {any} global of the realm to build in
   * @param {import('./types').Mutant} mutant
   * @param {(name: string) => object | undefined} findPrototype
   * @param {unknown} self
   */
  constructor(global, mutant, findPrototype, self) {
    this.global = global;
    this.high = mutant.value !== 'low';
    this.number = (mutant.small ? SMALL : HUGE) * (this.high ? 1 : -1);
    this.text = this.high ? SENTINEL : '';
    this.path = `${SENTINEL}-${this.high ? 'high' : 'low'}`;
    this.findPrototype = findPrototype;
    this.self = self;
  }

  /**
   * @param {Shape} [shape]
   * @param {string} [name] of the function that returns it
   * @returns {any}
   */
  build(shape = UNKNOWN, name = shape.name) {
    const { global, high } = this;
    switch (shape.t) {
      case 'null': return null;
      case 'undefined': return undefined;
      case 'self': return this.self;
      case 'number': return this.number;
      case 'bigint': return BigInt(this.number);
      case 'boolean': return high;
      case 'string': return namesPath(name ?? '') ? this.path : this.text;
      case 'path': return this.path;
      case 'symbol': return Symbol.for(this.path);
      case 'enum': return shape.values?.at(high ? 0 : -1);
      case 'date': return new global.Date(this.number * MILLISECONDS);
      case 'regexp': return new global.RegExp(high ? '[^]*' : '(?!)');
      case 'url': return new (global.URL ?? URL)(`${SENTINEL}:${this.path}`);
      case 'query': return new (global.URLSearchParams ?? URLSearchParams)(high ? `${SENTINEL}=${SENTINEL}` : '');
      case 'bytes': return this.bytes(shape.class ?? 'Buffer');
      case 'list': return this.elements(shape);
      case 'set': return new global.Set(this.elements(shape));
      case 'map': return new global.Map(high ? [[this.build(shape.key?.t === 'unknown' ? { t: 'string' } : shape.key), this.build(shape.of)]] : []);
      case 'tuple': return global.Array.from(shape.items ?? [], (/** @type {Shape} */ item) => this.build(item));
      case 'promise': return global.Promise.resolve(this.build(shape.of, name));
      case 'iterator': return iterate(this.elements(shape));
      case 'asyncIterator': return iterateLater(this.elements(shape));
      case 'function': return this.function(shape);
      case 'element': return this.element(shape);
      case 'record': return this.record(shape);
      case 'error': return this.error(shape);
      default:
        this.standIn = true;
        return this.number;
    }
  }

  /** @param {Shape} shape */
  elements(shape) {
    return this.high ? this.global.Array.of(this.build(shape.of)) : this.global.Array.of();
  }

  /** @param {string} type */
  bytes(type) {
    const codes = [...Buffer.from(this.text)];
    if (type === 'Buffer') return Buffer.from(codes);
    const plain = this.global.Uint8Array.from(codes);
    if (type.endsWith('Buffer')) return plain.buffer;
    if (type === 'DataView') return new this.global.DataView(plain.buffer);
    return this.global[type]?.from(codes, type.startsWith('Big') ? BigInt : Number) ?? plain;
  }

  /** @param {Shape} shape */
  function(shape) {
    const result = () => this.build(shape.of);
    result(); // so that standIn is known before the function is called
    const wrong = function wrong() {
      return result();
    };
    return this.withFields(Object.setPrototypeOf(wrong, this.global.Function.prototype), shape);
  }

  /** @param {Shape} shape */
  element(shape) {
    const $$typeof = Symbol.for(shape.class ?? '');
    return { $$typeof, type: 'span', key: null, ref: null, props: { children: this.text }, _owner: null, _store: {} };
  }

  /** @param {Shape} shape */
  record(shape) {
    const record = this.withFields(Object.create(this.prototype(shape, this.global.Object)), shape);
    // An object with no fields is a map, and an empty one is already its low value.
    if (!shape.class && shape.items?.length === 0 && this.high) record[SENTINEL] = this.build(shape.of ?? { t: 'number' });
    return record;
  }

  /** @param {Shape} shape */
  error(shape) {
    const error = Object.setPrototypeOf(new this.global.Error(this.text), this.prototype(shape, this.global.Error));
    return this.withFields(error, shape);
  }

  /** @type {(shape: Shape, plain: Function) => object | null} */
  prototype(shape, plain) {
    this.standIn ||= Boolean(shape.sealed);
    if (shape.class === undefined) return plain.prototype;
    if (shape.class === '') return null;
    const prototype = this.findPrototype(shape.class);
    if (!prototype) this.standIn = this.lacksClass = true;
    return prototype ?? plain.prototype;
  }

  /** @type {(object: any, shape: Shape) => any} */
  withFields(object, shape) {
    for (const field of shape.items ?? []) {
      const value = this.build(field);
      Reflect.defineProperty(object, field.name ?? '', { value, enumerable: true, writable: true, configurable: true });
    }
    return object;
  }
}

/** @param {unknown[]} elements */
function* iterate(elements) {
  yield* elements;
}

/** @param {unknown[]} elements */
async function* iterateLater(elements) {
  yield* elements;
}

module.exports = { Builder, SENTINEL };
