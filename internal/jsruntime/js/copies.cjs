'use strict';
// Writes live values as the trees of probe/internal/difference/value, and builds fresh copies from those.

const { types } = require('node:util');
const { isSealed } = require('./describe.cjs');
const { className, firstOf, peek } = require('./inspect.cjs');

/** @typedef {import('./types').Value} Value */

const MAX_NODES = 3000;
const MAX_TEXT = 20_000;
const MAX_DEPTH = 40;
const BUILT_FROM_TEXT = ['URL', 'URLSearchParams'];

class Uncopyable extends Error {}

/** Knows the classes and functions that were seen, so that copies can have them too. */
class Copier {
  /** @type {Map<string, any>} */
  known = new Map();
  /** @type {Map<object, Value>} */
  seen = new Map();
  left = 0;
  isOutcome = false;

  /** @param {any} global */
  constructor(global) {
    this.global = global;
  }

  /**
   * An input keeps the order of its keys and what its parts share. An outcome keeps neither, and leaves out what
   * cannot be looked into.
   * @type {(values: unknown[], isOutcome: boolean) => Value[]}
   */
  write(values, isOutcome) {
    this.seen = new Map();
    this.left = MAX_NODES;
    this.isOutcome = isOutcome;
    return values.map((value) => this.node(value, 0));
  }

  /** @type {(value: any, depth: number) => Value} */
  node(value, depth) {
    if (--this.left < 0 || depth > MAX_DEPTH || (typeof value === 'string' && value.length > MAX_TEXT)) throw new Uncopyable('too large');
    if (value == null) return { k: 'nil', v: String(value) };
    if (typeof value === 'string') return { k: 'text', v: value };
    if (typeof value === 'boolean') return { k: 'bool', v: String(value) };
    if (typeof value === 'bigint') return { k: 'int', v: String(value), t: 'bigint' };
    if (typeof value === 'number') return { k: Number.isSafeInteger(value) ? 'int' : 'float', v: String(value) };
    if (typeof value !== 'object') return this.shared(value, typeof value === 'symbol' ? String(value) : peek(value, 'name') || 'a function');
    const earlier = this.seen.get(value);
    if (earlier) return { k: 'again', v: (earlier.i ??= String(this.isOutcome ? depth : this.left)) };
    const node = /** @type {Value} */ ({});
    this.seen.set(value, node);
    Object.assign(node, this.object(value, (part) => this.node(part, depth + 1)));
    if (this.isOutcome) this.seen.delete(value);
    return node;
  }

  /** @type {(value: unknown, name: string) => Value} */
  shared(value, name) {
    let key = name;
    if (!this.isOutcome) {
      while (this.known.has(key) && this.known.get(key) !== value && this.seen.has(this.known.get(key))) key += "'";
      this.known.set(key, value);
      if (typeof value === 'function') this.seen.set(value, { k: 'shared' });
    }
    return { k: 'shared', v: key, t: name };
  }

  /** @type {(value: any, part: (value: unknown) => Value) => Value} */
  object(value, part) {
    if (types.isProxy(value)) return this.sealed('Proxy');
    const prototype = Object.getPrototypeOf(value);
    const type = className(prototype);
    const elements = () => this.ordered(firstOf(value, MAX_NODES).map((each) => (types.isMap(value) ? { k: 'tuple', c: each.map(part) } : part(each))));
    if (Array.isArray(value) && type === 'Array') return { k: 'list', c: firstOf(value, MAX_NODES).map(part) };
    if (types.isMap(value) && type === 'Map') return { k: 'map', t: type, c: elements() };
    if (types.isSet(value) && type === 'Set') return { k: 'set', t: type, c: elements() };
    if (types.isDate(value)) return { k: 'made', t: 'Date', c: [part(Date.prototype.getTime.call(value))] };
    if (types.isRegExp(value)) return { k: 'made', t: 'RegExp', v: RegExp.prototype.toString.call(value) };
    if (types.isUint8Array(value)) return { k: 'bytes', t: type, v: part(Buffer.from(value).toString('latin1')).v };
    if (BUILT_FROM_TEXT.includes(type) && prototype === this.global[type]?.prototype) return { k: 'made', t: type, c: [part(String(value))] };
    const isPlain = prototype === null || (type === 'Object' && Object.getPrototypeOf(prototype) === null);
    if (!isPlain) this.known.set(`class ${type}`, prototype);
    if (types.isNativeError(value) && this.isOutcome) return { k: 'error', t: type, v: String(value.message) };
    if (types.isNativeError(value)) return this.shared(value, type);
    const isEmitter = !isPlain && '_events' in value;
    if (!isPlain && isSealed(prototype) && !isEmitter) return this.sealed(type);
    if (isEmitter && ('_readableState' in value || '_writableState' in value || '_handle' in value)) return this.sealed(type);
    const symbols = Object.getOwnPropertySymbols(value);
    // The platform's own classes, such as Response, keep their state under symbols.
    if (symbols.length > 0 && !isPlain && type in this.global) return this.sealed(type);
    const fields = [...(this.isOutcome ? Object.keys(value).sort() : Object.keys(value)), ...symbols].map((key) => {
      const field = Object.getOwnPropertyDescriptor(value, key) ?? {};
      const name = typeof key === 'symbol' ? `@@${key.description}` : key;
      if (name !== key) this.known.set(name, key);
      if (field.get && !this.isOutcome) throw new Uncopyable(`an object with a getter, ${name}`);
      return Object.assign(field.get ? this.sealed('getter') : part(field.value), { n: name }, (name !== key || (!isPlain && name.startsWith('_'))) && { h: true });
    });
    return isPlain ? { k: 'record', b: 'literal', ...(prototype === null && { t: 'null' }), c: fields } : { k: 'record', t: type, c: fields };
  }

  /** @param {string} type */
  sealed(type) {
    if (!this.isOutcome) throw new Uncopyable(`a ${type}`);
    return { k: 'shared', t: type };
  }

  /** @param {Value[]} parts */
  ordered(parts) {
    return this.isOutcome ? parts.map((part) => JSON.stringify(part)).sort().map((text) => JSON.parse(text)) : parts;
  }

  /** @type {(node: Value, built: Map<string, unknown>) => any} */
  build(node, built) {
    const { global } = this;
    const text = node.v ?? '';
    const parts = node.c ?? [];
    const part = (/** @type {Value} */ each) => this.build(each, built);
    /** @type {<T>(made: T) => T} */
    const keep = (made) => (node.i && built.set(node.i, made), made);
    switch (node.k) {
      case 'nil':
        return text === 'null' ? null : undefined;
      case 'bool':
        return text === 'true';
      case 'int':
      case 'float':
        return node.t === 'bigint' ? BigInt(text) : Number(text);
      case 'text':
        return text;
      case 'bytes':
        return keep(global[node.t ?? ''].from(Buffer.from(text, 'latin1')));
      case 'made':
        if (node.t === 'RegExp') return keep(new global.RegExp(text.slice(1, text.lastIndexOf('/')), text.slice(text.lastIndexOf('/') + 1)));
        return keep(new global[node.t ?? ''](...parts.map(part)));
      case 'list':
      case 'tuple':
        return parts.reduce((list, each) => (list.push(part(each)), list), keep(new global.Array()));
      case 'set':
        return parts.reduce((set, each) => set.add(part(each)), keep(new global.Set()));
      case 'map':
        return parts.reduce((map, pair) => map.set(...part(pair)), keep(new global.Map()));
      case 'record': {
        const plain = node.t === 'null' ? null : global.Object.prototype;
        const record = keep(Object.create(node.b === 'literal' ? plain : found(this.known, `class ${node.t}`)));
        for (const field of parts) {
          const key = field.n?.startsWith('@@') && field.h ? found(this.known, field.n) : (field.n ?? '');
          Object.defineProperty(record, key, { value: part(field), writable: true, enumerable: true, configurable: true });
        }
        return record;
      }
      default:
        return found(node.k === 'again' ? built : this.known, text);
    }
  }
}

/** @type {(map: Map<string, any>, key: string) => any} */
function found(map, key) {
  if (!map.has(key)) throw new Uncopyable(key);
  return map.get(key);
}

module.exports = { Copier, Uncopyable };
