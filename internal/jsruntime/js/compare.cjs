'use strict';
// The guards' part in probe/internal/difference: hand over a test's call, then call each version on the inputs that come.

const { setTimeout, clearTimeout } = require('node:timers');
const { types } = require('node:util');
const vm = require('node:vm');
const { Copier, Uncopyable } = require('./copies.cjs');
const { Line } = require('./line.cjs');
const { Observer } = require('./watch.cjs');

/** @typedef {import('./types').Value} Value */
/** @typedef {(self: unknown, args: unknown[]) => any} Callee */
/** @typedef {{inputs: Value[], rivals: [number, number, number][], ms: number, done: boolean}} Answer */
/**
 * @template Result
 * @typedef {Generator<Promise<unknown>, Result, any>} Steps work that is synchronous until a call gives a promise
 */

const { stringify } = JSON;
const clock = process.hrtime.bigint;
const now = () => Number(clock()) / 1e6;
const { cpuUsage } = process;

const HANG_MS = 250;
const MAX_CALLS = 2000;
const MAX_ELEMENTS = 100;
const ENDLESS = 'a call did not end';
// Which version runs next, after today's and the rival's. No counter or toggle keeps in step with it.
const REPEATS = [true, false, false, true, true, true, false, true, false, false];
const CRASH = /^(?:Cannot |Assignment to constant|Reduce of empty|Invalid time value|The "\w+" argument)|is not (?:a function|iterable|defined|a constructor)/;

const IDLE = new Observer();
const ON = Object.assign(new Observer(), { on: true });
const OLD = Object.assign(new Observer(), { old: true });

const watched = { context: vm.createContext({ work() {} }), script: new vm.Script('work()') };

/**
 * Stops a stretch of the steps that takes too long, which nothing else can do to an endless loop.
 * @type {(steps: Steps<void>, timeout: number) => Steps<boolean>}
 */
function* finishes(steps, timeout) {
  for (let given; ; ) {
    /** @type {IteratorResult<Promise<unknown>, void>} */
    let step;
    watched.context.work = steps.next.bind(steps, given);
    try {
      step = watched.script.runInContext(watched.context, { timeout: Math.ceil(timeout) });
    } catch {
      return false;
    }
    if (step.done) return true;
    given = yield step.value;
  }
}

/** @type {(promise: Promise<unknown>) => Promise<{result?: unknown, error?: unknown} | undefined>} */
function settlement(promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HANG_MS);
    const end = (/** @type {object} */ how) => (clearTimeout(timer), resolve(how));
    promise.then((result) => end({ result }), (error) => end({ error }));
  });
}

/**
 * Tells of each look at the working folder, which is the copy's: an outcome that rests on it holds nowhere else.
 * @type {(global: any, tell: () => void) => () => void}
 */
function watchFolder(global, tell) {
  const real = [...new Set([process, global.process ?? process])].map((each) => [each, each.cwd]);
  for (const [each, cwd] of real) Reflect.set(each, 'cwd', () => (tell(), cwd.call(each)));
  return () => real.forEach(([each, cwd]) => Reflect.set(each, 'cwd', cwd));
}

class Comparer {
  /** The switch that is on, and what was reached, during a call of ours. */
  version = 0;
  /** @type {Set<number> | undefined} */
  reached = undefined;
  isBusy = false;
  /** @type {Map<number, {calls: number, told: Set<string>}>} */
  wanted;
  /** @type {WeakMap<object, Copier>} */
  copiers = new WeakMap();

  /**
   * @param {any} orders see talk.go
   * @param {Record<string, import('./types').Guard>} guards
   */
  constructor(orders, guards = {}) {
    this.guards = guards;
    this.line = new Line(orders.folder);
    this.wanted = new Map(orders.functions.map((/** @type {number} */ id) => [id, { calls: 0, told: new Set() }]));
  }

  /** @type {(id: number, global: any, args: ArrayLike<unknown> | undefined, test: string) => object} */
  enter(id, global, args, test) {
    if (this.reached) {
      this.reached.add(id);
      return id === this.version ? ON : this.guards[id]?.old?.includes(this.version) ? OLD : IDLE;
    }
    const state = this.wanted.get(id);
    if (this.isBusy || !state || !args || ++state.calls > MAX_CALLS) return IDLE;
    const visit = Object.assign(new Observer(), {
      /** @type {unknown} */
      value: undefined,
      /** @type {(callee: Callee, self: unknown) => boolean} true if the guard must return the value */
      again: (callee, self) => {
        const given = Array.from(args);
        const copier = this.copiers.get(global) ?? new Copier(global);
        this.copiers.set(global, copier);
        this.isBusy = true;
        const waiting = run(new Talk(this, id, copier, callee, self).steps(given, test, state.told));
        if (!waiting) return (this.isBusy = false);
        visit.value = global.Promise.resolve(waiting).then(() => {
          try {
            return callee(self, given);
          } finally {
            this.isBusy = false;
          }
        });
        return true;
      },
    });
    return visit;
  }
}

/** @type {(steps: Steps<void>, given?: unknown) => Promise<void> | undefined} */
function run(steps, given) {
  const step = steps.next(given);
  return step.done ? undefined : step.value.then((next) => run(steps, next));
}

class Talk {
  /**
   * @param {Comparer} comparer
   * @param {number} id
   * @param {Copier} copier
   * @param {Callee} callee
   * @param {unknown} self
   */
  constructor(comparer, id, copier, callee, self) {
    this.comparer = comparer;
    this.id = id;
    this.copier = copier;
    this.callee = callee;
    this.self = self;
    this.readFolder = false;
    this.call = comparer.guards[id].call ?? { style: 'unnamed', names: [] };
  }

  /** @param {unknown[]} args */
  describe(args) {
    const { style, names, receiver, owner } = this.call;
    const padded = Array.from({ length: Math.max(args.length, names.length) }, (_, i) => args[i]);
    const parts = this.copier.write(receiver ? [this.self, ...padded] : padded, false);
    parts.forEach((part, i) => Object.assign(part, receiver && i === 0 ? { n: 'this', p: 'self' } : { n: names[receiver ? i - 1 : i] }));
    return { k: 'call', v: style, t: owner, c: parts };
  }

  /** @type {(args: unknown[], test: string, told: Set<string>) => Steps<void>} */
  *steps(args, test, told) {
    const { line, wanted } = this.comparer;
    let call;
    try {
      call = this.describe(args);
    } catch (error) {
      const what = error instanceof Uncopyable ? error.message : 'unreadable';
      if (!told.has(what)) line.tell({ function: this.id, obstacle: `an argument cannot be copied: it is ${what}` });
      return void told.add(what);
    }
    if (told.size === told.add(stringify(call)).size) return;
    /** @type {Answer | undefined} */
    let answer = line.ask({ function: this.id, test, call });
    while (answer?.inputs.length) {
      /** @type {object[]} */
      const trials = [];
      const [started, used] = [now(), cpuUsage()];
      const unwatch = watchFolder(this.copier.global, () => (this.readFolder = true));
      if (!(yield* finishes(this.batch(answer, trials, started + answer.ms), answer.ms + HANG_MS))) trials.push({ trouble: ENDLESS });
      unwatch();
      this.comparer.reached = undefined;
      answer = line.ask({ function: this.id, trials, ms: now() - started, cpu: cpuUsage(used).user / 1000 });
    }
    if (!answer || answer.done) wanted.delete(this.id);
  }

  /** @type {(answer: Answer, trials: object[], deadline: number) => Steps<void>} */
  *batch({ inputs, rivals }, trials, deadline) {
    for (const input of inputs) {
      try {
        this.readFolder = false;
        const seen = yield* this.trial(input.c ?? [], rivals);
        trials.push(this.readFolder ? { trouble: 'a call depends on the folder that it runs in' } : seen);
      } catch (error) {
        const message = error instanceof Error ? error.message : '';
        trials.push({ trouble: message === 'too large' ? 'a call gave too much to compare' : message === ENDLESS ? message : '' });
      }
      if (now() > deadline) return;
    }
  }

  /** @type {(parts: Value[], rivals: Answer['rivals']) => Steps<object>} */
  *trial(parts, rivals) {
    const before = this.build(parts).map((value) => stringify(this.copier.write([value], true)));
    const reached = new Set();
    const today = yield* this.outcome(parts, before, 0, reached);
    /** @type {Record<number, unknown>} */
    const others = {};
    for (const [version, needed, all] of rivals) {
      const other = reached.has(needed) ? yield* this.outcome(parts, before, version) : today;
      if (other === today) continue;
      let isSteady = !all || other === (yield* this.outcome(parts, before, all));
      for (const isRival of REPEATS) isSteady &&= (isRival ? other : today) === (yield* this.outcome(parts, before, isRival ? version : 0));
      others[version] = isSteady ? JSON.parse(other) : null;
    }
    return { today: JSON.parse(today), reached: [...reached], others };
  }

  /** @param {Value[]} parts */
  build(parts) {
    const built = new Map();
    return parts.map((part) => this.copier.build(part, built));
  }

  /** @type {(parts: Value[], before: string[], version: number, reached?: Set<number>) => Steps<string>} */
  *outcome(parts, before, version, reached = new Set()) {
    const values = this.build(parts);
    /** @type {{result?: any, error?: any, awaited?: boolean, drained?: boolean, crash?: boolean, after?: unknown[]}} */
    let end = {};
    Object.assign(this.comparer, { version, reached });
    try {
      end.result = this.call.receiver ? this.callee(values[0], values.slice(1)) : this.callee(this.self, values);
      if (types.isGeneratorObject(end.result) && Symbol.iterator in end.result) drain(end);
    } catch (error) {
      end = { error, drained: end.drained };
    }
    if (types.isPromise(end.result)) {
      const settled = yield settlement(end.result);
      if (!settled) throw new Error(ENDLESS);
      end = { ...settled, awaited: true };
    }
    this.comparer.reached = undefined;
    if ('error' in end) end.crash = types.isNativeError(end.error) && /^(?:Type|Range|Reference)Error$/.test(end.error.name) && CRASH.test(end.error.message);
    const key = 'error' in end ? 'error' : 'result';
    [end[key]] = this.copier.write([end[key]], true);
    const after = values.map((value) => this.copier.write([value], true));
    return stringify({ ...end, after: after.map((written, i) => (stringify(written) === before[i] ? null : written[0])) });
  }
}

/** @param {{result?: any, drained?: boolean}} end */
function drain(end) {
  const elements = [];
  end.drained = true;
  for (const element of end.result) if (elements.push(element) > MAX_ELEMENTS) return void (end.result = new Proxy({}, {}));
  end.result = elements;
}

module.exports = { Comparer };
