'use strict';
// Records how a function's unmutated calls end, and the shapes of its results.

const { types } = require('node:util');
const { describe } = require('./describe.cjs');
const { preview, previewAll } = require('./preview.cjs');
const { UNKNOWN, argumentKey, fill, isAbsent } = require('./shapes.cjs');
const { Observer, Watch } = require('./watch.cjs');

/** @typedef {import('./types').Realm} Realm */
/** @typedef {import('./types').Shape} Shape */

const { then } = Promise.prototype;
const DETAILED_CALLS = 64;
const PREVIEWED_CALLS = 8;
const SHOWN_CALLS = 4;
const DESCRIBED_OBJECTS = 8;
const DETAILED_PARTS = 8;
const MANY_CALLS = 10_000;

/** @type {Record<string, string>} */
const KINDS = { number: 'number', bigint: 'number', boolean: 'boolean', string: 'text' };

/** Calls after the first few are answered by the Trace itself, which allocates nothing. */
class Trace extends Watch {
  /** @param {import('./types').Guard} guard */
  constructor(guard) {
    super();
    this.guard = guard;
    this.count = 0;
    /** @type {TracedCall[]} */
    this.calls = [];
    /** @type {import('./types').Hit} */
    this.hit = {};
    /** @type {Realm | undefined} */
    this.realm = undefined;
    /** @type {Map<object | null, Shape>} the latest shape of each class of result */
    this.byPrototype = new Map();
    this.described = 0;
  }

  /** @type {Watch['enter']} */
  enter(realm, args, self) {
    this.realm = realm;
    return ++this.count <= DETAILED_CALLS ? this.detail(realm, args, self) : this;
  }

  /** @type {(realm: Realm, args: ArrayLike<unknown>, self: unknown) => TracedCall} */
  detail(realm, args, self) {
    const call = new TracedCall(this, realm, args, self);
    this.calls.push(call);
    return call;
  }

  /** @param {unknown} value */
  seen(value) {
    if (this.hit.present) return;
    if (value == null) {
      if (!this.guard.generator) this.ended('absent');
    } else if (this.realm && this.calls.length < 2 * DETAILED_CALLS) {
      this.detail(this.realm, [], undefined).seen(value);
    }
  }

  threw() {
    this.ended('threw');
  }

  /**
   * Large results are slow to describe and to report, so after the first few, one stands for all of its class.
   * @type {(value: unknown, realm: Realm) => Shape}
   */
  shapeOf(value, realm) {
    if (Object(value) !== value || types.isProxy(value)) return describe(value, realm, this.guard);
    const prototype = Object.getPrototypeOf(value);
    const known = this.byPrototype.get(prototype);
    if (known && ++this.described > DESCRIBED_OBJECTS) return known;
    const shape = describe(value, realm, this.guard);
    this.byPrototype.set(prototype, shape);
    return shape;
  }

  /** @param {'present' | 'absent' | 'threw'} how */
  ended(how) {
    if (this.hit[how]) return;
    this.hit[how] = true;
    this.changed();
  }

  report() {
    /** @type {Map<string, {args: string, result?: string}>} */
    const shown = new Map();
    for (const { args, shown: result } of this.calls) {
      if (args !== undefined && !shown.has(args) && shown.size < SHOWN_CALLS) shown.set(args, { args, result });
    }
    const sample = this.sample();
    return { ...this.hit, calls: [...shown.values()], ...(Object.keys(sample).length > 0 && { sample }) };
  }

  sample() {
    /** @type {import('./types').Sample} */
    const sample = this.count > MANY_CALLS ? { calls: this.count } : {};
    /** @type {Map<string, number>} */
    const distinct = new Map();
    /** @type {Record<string, number[]>} */
    const picks = Object.create(null);
    for (const { shape, key } of this.calls) {
      if (!shape) continue;
      if (isAbsent(shape)) {
        sample.absent ??= shape;
        continue;
      }
      const text = JSON.stringify(shape);
      const index = distinct.get(text) ?? (sample.shapes ??= []).push(shape) - 1;
      distinct.set(text, index);
      (picks[key] ??= []).push(index);
    }
    if (distinct.size > 1) sample.picks = picks;
    return sample;
  }
}

class TracedCall extends Observer {
  /**
   * @param {Trace} trace
   * @param {Realm} realm
   * @param {ArrayLike<unknown>} args
   * @param {unknown} self
   */
  constructor(trace, realm, args, self) {
    super();
    this.trace = trace;
    this.realm = realm;
    this.self = self;
    this.key = argumentKey(args);
    this.args = trace.count <= PREVIEWED_CALLS ? previewAll(args) : undefined;
    /** @type {string | undefined} */
    this.shown = undefined;
    /** @type {Shape | undefined} */
    this.shape = undefined;
    /** @type {Shape | undefined} the generator, iterator or function that gave will complete */
    this.source = undefined;
    this.parts = 0;
    if (trace.guard.generator) {
      this.shape = this.source = { t: 'list', of: UNKNOWN };
      trace.hit.kind = 'other';
    }
  }

  /** @param {any} value */
  seen(value) {
    if (this.trace.guard.generator) {
      this.trace.ended('present');
    } else if (types.isPromise(value)) {
      const promise = (this.shape = /** @type {Shape} */ ({ t: 'promise', of: { t: 'undefined' } }));
      const settle = (/** @type {unknown} */ result) => this.settle(result, (shape) => (promise.of = shape));
      then.call(value, settle, () => this.threw());
    } else {
      this.settle(value, (shape) => (this.shape = shape));
    }
  }

  /**
   * @param {any} value
   * @param {(shape: Shape) => void} keep
   */
  settle(value, keep) {
    const { guard, hit } = this.trace;
    const isSelf = guard.fluent && value != null && value === this.self;
    /** @type {Shape} */
    const shape = isSelf ? { t: 'self' } : this.trace.shapeOf(value, this.realm);
    keep(shape);
    if (shape.t === 'function') this.source = shape;
    if (shape.t === 'iterator' || shape.t === 'asyncIterator') {
      this.source = shape;
      this.overhear(value);
    }
    if (this.args !== undefined) this.shown = preview(value);
    if (value != null) hit.kind ??= KINDS[typeof value] ?? 'other';
    hit[value == null ? 'absent' : 'present'] = true;
    this.trace.changed();
  }

  /** @param {unknown} value */
  gave(value) {
    const { source } = this;
    if (!source || ++this.parts > DETAILED_PARTS) return;
    const known = source.of ?? UNKNOWN;
    const shape = describe(value, this.realm, {});
    source.of = isAbsent(known) ? shape : fill(known, shape);
    this.trace.hit.present = true;
    this.trace.changed();
  }

  /** @param {any} values */
  gaveAll(values) {
    const { t, of } = describe(values, this.realm, {});
    if (t === 'iterator' || t === 'asyncIterator') this.overhear(values);
    else if (this.source && of) this.source.of = fill(this.source.of ?? UNKNOWN, of);
  }

  /**
   * Notes an iterator's first element as its consumer takes it, and then gets out of the way.
   * @param {any} iterator
   */
  overhear(iterator) {
    if (Object.hasOwn(iterator, 'next') || !Object.isExtensible(iterator)) return;
    const { next } = iterator;
    const note = (/** @type {IteratorResult<unknown>} */ step) => step?.done || this.gave(step?.value);
    let isFirst = true;
    const listen = (/** @type {unknown[]} */ ...args) => {
      const step = next.apply(iterator, args);
      if (!isFirst) return step;
      isFirst = false;
      Reflect.deleteProperty(iterator, 'next');
      if (types.isPromise(step)) then.call(step, note, () => {});
      else note(step);
      return step;
    };
    Object.defineProperty(iterator, 'next', { value: listen, configurable: true, writable: true });
  }

  threw() {
    this.trace.threw();
  }
}

module.exports = { Trace };
