'use strict';
// The guard or switch whose mutant is on.

const { types } = require('node:util');
const { describe } = require('./describe.cjs');
const { distort } = require('./distort.cjs');
const { className } = require('./inspect.cjs');
const { preview } = require('./preview.cjs');
const { UNKNOWN, argumentKey, fill, refine, settled } = require('./shapes.cjs');
const { Observer, Watch } = require('./watch.cjs');
const { Builder, SENTINEL } = require('./wrong.cjs');

/** @typedef {import('./types').Realm} Realm */
/** @typedef {import('./types').Shape} Shape */

const MIN_CALL_LIMIT = 1_000_000;
const CALL_LIMIT_FACTOR = 100;

/** @param {string} key an argumentKey */
const typesOf = (key) => key.replace(/:[^,]*/g, '');

class Gutting extends Watch {
  runaway = false;
  count = 0;
  /** @type {import('./types').Hit} */
  hit = {};
  /** @type {Map<string, number>} how often each key of arguments came */
  turns = new Map();
  /** @type {Shape[]} by their index in the sample */
  shapes = [];

  /**
   * @param {import('./types').Guard} guard
   * @param {import('./types').Mutant} mutant
   * @param {import('./types').Sample[]} samples best first
   * @param {boolean} mayGiveUp
   */
  constructor(guard, mutant, samples, mayGiveUp) {
    super();
    this.guard = guard;
    this.mutant = mutant;
    this.samples = samples;
    this.sample = samples.find((sample) => sample.shapes);
    const limits = samples.map((sample) => (sample.calls ?? 0) * CALL_LIMIT_FACTOR);
    this.limit = mayGiveUp ? Math.max(MIN_CALL_LIMIT, ...limits) : Infinity;
  }

  /** @type {Watch['enter']} */
  enter(realm, args, self) {
    if (++this.count > this.limit) {
      this.runaway = true;
      throw new Error(`gutcheck gave up after ${this.limit} calls: the mutant makes a loop endless`);
    }
    return new GuttedCall(this, realm, args, self);
  }

  /** @param {ArrayLike<unknown>} args */
  shapeFor(args) {
    const index = this.pick(args);
    return (this.shapes[index] ??= this.complete(this.sample?.shapes?.[index] ?? UNKNOWN));
  }

  /**
   * Finds the result of the same call in the unmutated run, or else of one with the same types of argument.
   * @param {ArrayLike<unknown>} args
   */
  pick(args) {
    const picks = this.sample?.picks;
    if (!picks) return 0;
    const key = argumentKey(args);
    if (!Object.hasOwn(picks, key)) return picks[Object.keys(picks).find((other) => typesOf(other) === typesOf(key)) ?? '']?.[0] ?? 0;
    const turn = this.turns.get(key) ?? 0;
    this.turns.set(key, turn + 1);
    return picks[key][turn % picks[key].length];
  }

  /** @param {Shape} seen */
  complete(seen) {
    const { declared, guessed, generator } = this.guard;
    const known = this.samples.flatMap((sample) => sample.shapes ?? []).reduce(fill, seen);
    const shape = fill(refine(known, declared), guessed);
    if (generator) return /** @type {Shape} */ ({ t: 'list', of: shape.of });
    const isPromised = shape.t !== 'promise' && known.t === 'unknown' && this.absent().t === 'promise';
    return isPromised ? /** @type {Shape} */ ({ t: 'promise', of: shape }) : shape;
  }

  /** @returns {Shape} */
  absent() {
    const seen = this.samples.find((sample) => sample.absent)?.absent;
    return seen ?? (this.guard.declared?.t === 'promise' ? { t: 'promise', of: { t: 'undefined' } } : { t: 'undefined' });
  }

  /**
   * @param {() => string} text
   * @param {boolean} standIn
   */
  returned(text, standIn) {
    if (this.hit.wrong && (this.hit.standIn || !standIn)) return;
    this.hit = { wrong: this.hit.wrong ?? text(), ...(standIn && { standIn }) };
    this.changed();
  }

  report() {
    return this.hit;
  }
}

class GuttedCall extends Observer {
  on = true;
  /** @type {unknown} what the guard returns */
  value = undefined;
  /** @type {(() => any)[]} */
  classes = [];
  shape = UNKNOWN;

  /**
   * @param {Gutting} gutting
   * @param {Realm} realm
   * @param {ArrayLike<unknown>} args
   * @param {unknown} self
   */
  constructor(gutting, realm, args, self) {
    super();
    this.gutting = gutting;
    this.realm = realm;
    this.args = args;
    this.self = self;
  }

  /**
   * Sets the wrong value. It returns false where that needs the real result: the first time that its class is out
   * of sight, and whenever it is sealed. The body then runs, and seen sets the value.
   * @param {(() => any)[]} [classes] those that the guarded file names; missing if the guard cannot replace a result
   */
  gut(classes) {
    const { gutting } = this;
    const { guard, mutant } = gutting;
    this.classes = classes ?? [];
    if (mutant.value === 'identity') {
      this.value = gutting.shapeFor(this.args).t === 'promise' ? this.realm.global.Promise.resolve(this.args[0]) : this.args[0];
      gutting.returned(() => 'its first argument', false);
    } else if (guard.nothing && mutant.value === 'low') {
      this.fail();
    } else if (guard.nothing || mutant.value === 'empty') {
      this.value = guard.generator ? [] : this.builder().build(gutting.absent());
      gutting.returned(() => 'an empty body', false);
    } else {
      const builder = this.builder();
      this.shape = gutting.shapeFor(this.args);
      this.value = builder.build(this.shape, guard.name);
      if (classes && (settled(this.shape).sealed || (builder.lacksClass && gutting.count === 1))) return false;
      this.note(builder, this.shape);
    }
    return true;
  }

  fail() {
    const { global } = this.realm;
    const error = new global.Error(SENTINEL);
    this.gutting.returned(() => `throw new Error('${SENTINEL}')`, false);
    if (this.gutting.absent().t !== 'promise') throw error;
    this.value = global.Promise.reject(error);
  }

  /** @type {(builder: Builder, shape: Shape) => void} */
  note(builder, shape) {
    const result = settled(shape);
    this.gutting.returned(() => {
      if (result.t === 'self') return 'this, with an empty body';
      if (result.sealed) return `${result.class ?? 'an object'} with ${this.gutting.mutant.value} values`;
      const text = (/** @type {Shape | undefined} */ part) => preview(this.builder().build(part, this.gutting.guard.name));
      if (result.t === 'function') return `() => ${text(result.of)}`;
      return text(result.t === 'iterator' || result.t === 'asyncIterator' ? { ...result, t: 'list' } : result);
    }, builder.standIn);
  }

  /** @param {unknown} value */
  seen(value) {
    this.value = types.isPromise(value) ? value.then((result) => this.rebuild(result), () => this.rebuild()) : this.rebuild(value);
  }

  threw() {
    this.rebuild();
  }

  /** @param {unknown} [real] the body's result */
  rebuild(real) {
    describe(real, this.realm, {}); // learns the classes
    const builder = this.builder();
    const isSealed = real != null && settled(this.shape).sealed;
    const wrong = isSealed ? distort(real, this.realm, builder) : builder.build(this.shape, this.gutting.guard.name);
    this.note(builder, this.shape);
    return wrong;
  }

  builder() {
    return new Builder(this.realm.global, this.gutting.mutant, (name) => this.findPrototype(name), this.self);
  }

  /** @param {string} name */
  findPrototype(name) {
    const holders = [this.self, ...Array.from(this.args)];
    const candidates = [
      ...this.classes.map((get) => () => get().prototype),
      ...holders.map((holder) => () => (typeof holder === 'function' ? holder.prototype : Object.getPrototypeOf(holder))),
      () => this.realm.classes.get(name),
      () => this.realm.global[name].prototype,
    ];
    for (const candidate of candidates) {
      try {
        const prototype = candidate();
        if (prototype && className(prototype) === name) return prototype;
      } catch {
        // The name is not in scope here, or holds no class.
      }
    }
    return undefined;
  }
}

module.exports = { Gutting };
