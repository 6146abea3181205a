'use strict';
// Turns a value into its shape.

const { types } = require('node:util');
const { className, firstOf, ownFields, peek } = require('./inspect.cjs');
const { UNKNOWN, fill, isAbsent } = require('./shapes.cjs');

/** @typedef {import('./types').Shape} Shape */

const MAX_DEPTH = 6;
const MAX_PARTS = 400;
const MAX_FIELDS = 200;
const MAX_TUPLE = 6;

const PATH_NAME = /(path|dir|directory|directories|folder|root|home|cwd|(^|_)location|(^|[^o])file)s?(_*names?)?(_*$|_+(for|of|from)(_|$))/;
const PATH_VALUE = /^(?:\.{0,2}\/|~\/|[A-Za-z]:\\)[^\n<>*]*$/;

/** @param {string} name */
const namesPath = (name) => PATH_NAME.test(`${name}`.replace(/[A-Z][a-z]+/g, '_$&_').toLowerCase());

/** @type {WeakMap<object, boolean>} */
const sealedClasses = new WeakMap();

/**
 * Whether methods of this class would refuse an object that its constructor did not make.
 * @param {object | null} prototype
 * @returns {boolean}
 */
function isSealed(prototype) {
  if (prototype === null || types.isProxy(prototype) || Object.getPrototypeOf(prototype) === null) return false;
  let sealed = sealedClasses.get(prototype);
  if (sealed === undefined) {
    const constructor = peek(prototype, 'constructor');
    const source = typeof constructor === 'function' ? Function.prototype.toString.call(constructor) : '';
    const isNative = source.includes('[native code]') && className(prototype) !== 'Object';
    sealed = isNative || /\.#\w|PrivateField|__private/.test(source) || isSealed(Object.getPrototypeOf(prototype));
    sealedClasses.set(prototype, sealed);
  }
  return sealed;
}

class Describer {
  /** @param {import('./types').Realm} realm */
  constructor(realm) {
    this.realm = realm;
    this.parts = 0;
    /** @type {object[]} */
    this.ancestors = [];
  }

  /**
   * @param {unknown} value
   * @param {string} name of the function or field that holds it
   * @param {boolean} [fixedLength]
   * @returns {Shape}
   */
  shape(value, name, fixedLength = false) {
    if (value === null) return { t: 'null' };
    if (typeof value === 'string') return { t: namesPath(name) || PATH_VALUE.test(value) ? 'path' : 'string' };
    if (typeof value !== 'object' && typeof value !== 'function') return { t: /** @type {Shape['t']} */ (typeof value) };
    if (types.isProxy(value)) return { t: typeof value === 'function' ? 'function' : 'record', sealed: true };
    if (this.ancestors.includes(value) || this.ancestors.length >= MAX_DEPTH || ++this.parts > MAX_PARTS) {
      return { t: Array.isArray(value) ? 'list' : typeof value === 'function' ? 'function' : 'record' };
    }
    this.ancestors.push(value);
    const shape = Array.isArray(value) ? this.array(value, name, fixedLength) : this.object(value, name);
    this.ancestors.pop();
    return shape;
  }

  /** @type {(array: unknown[], name: string, fixedLength: boolean) => Shape} */
  array(array, name, fixedLength) {
    const items = firstOf(array, MAX_TUPLE).map((element) => this.shape(element, name));
    const kinds = new Set(items.filter((item) => !isAbsent(item)).map(({ t }) => (t === 'path' ? 'string' : t)));
    const isTuple = array.length <= MAX_TUPLE && (kinds.size > 1 || (fixedLength && !kinds.has('string')));
    return isTuple ? { t: 'tuple', items } : { t: 'list', of: common(items) };
  }

  /** @type {(value: any, name: string) => Shape} */
  object(value, name) {
    const prototype = Object.getPrototypeOf(value);
    const type = className(prototype);
    if (typeof value === 'function') return { t: 'function', items: this.fields(value) };
    if (types.isPromise(value)) return { t: 'promise', of: UNKNOWN };
    if (types.isDate(value)) return { t: 'date' };
    if (types.isRegExp(value)) return { t: 'regexp' };
    if (types.isArrayBufferView(value) || types.isAnyArrayBuffer(value)) return { t: 'bytes', class: type };
    if (type === 'URL' || type === 'URLSearchParams') return { t: type === 'URL' ? 'url' : 'query' };
    if (types.isSet(value)) return { t: 'set', of: common(firstOf(value, 3).map((element) => this.shape(element, name))) };
    if (types.isMap(value)) {
      const entries = firstOf(value, 3);
      const column = (/** @type {number} */ index) => common(entries.map((entry) => this.shape(entry[index], '')));
      return { t: 'map', key: column(0), of: column(1) };
    }
    if (type === 'Object' || type.endsWith('Iterator')) {
      const special = protocolOf(value);
      if (special) return special;
    }
    const items = this.fields(value);
    if (type === 'Object') return { t: 'record', items };
    if (prototype) this.realm.classes.set(type, prototype);
    if (types.isNativeError(value)) return { t: 'error', class: type, items };
    // The platform's own classes, such as Response, keep their state under symbols.
    const sealed = isSealed(prototype) || (type in this.realm.global && Object.getOwnPropertySymbols(value).length > 0);
    return { t: 'record', class: type, items, ...(sealed && { sealed }) };
  }

  /** @param {object} object */
  fields(object) {
    return ownFields(object, MAX_FIELDS).map(([name, field]) => ({ ...(field.get ? UNKNOWN : this.shape(field.value, name)), name }));
  }
}

/**
 * Recognizes iterators and React elements, which have no class of their own.
 * @param {object} value
 * @returns {Shape | undefined}
 */
function protocolOf(value) {
  const element = peek(value, '$$typeof');
  if (typeof element === 'symbol' && peek(value, 'props')) return { t: 'element', class: element.description };
  if (typeof peek(value, 'next') !== 'function') return undefined;
  if (peek(value, Symbol.asyncIterator)) return { t: 'asyncIterator', of: UNKNOWN };
  return peek(value, Symbol.iterator) ? { t: 'iterator', of: UNKNOWN } : undefined;
}

/** @param {Shape[]} shapes */
function common(shapes) {
  return shapes.filter((shape) => !isAbsent(shape)).reduce(fill, UNKNOWN);
}

/**
 * @param {unknown} value
 * @param {import('./types').Realm} realm
 * @param {import('./types').Guard} guard of the function that returned it
 * @returns {Shape}
 */
function describe(value, realm, guard) {
  try {
    return new Describer(realm).shape(value, guard.name ?? '', guard.fixedLength);
  } catch {
    return { t: 'unknown' }; // such as a module namespace that is not yet initialized
  }
}

module.exports = { isSealed, describe, namesPath };
