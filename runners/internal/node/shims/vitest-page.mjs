// The first set-up file in Vitest's browser mode. It runs the recorder and the guards' run-time in the page, with
// stand-ins for what they take from Node.js.

const page = /** @type {any} */ (globalThis);
const { commands, runner } = page.__vitest_browser_runner__;
const worker = page.__vitest_worker__;
const clock = performance.now.bind(performance);
const { job, folders } = await commands.triggerCommand('gutcheckSupplies', []);

// Vitest waits for an element until the test's own time limit, which is 15 s for each red.
const PATIENCE_MS = 1000;
const TIMES_USUAL = 3;
let patience = Infinity;

/** Takes the place of that in waiting.cjs, since a page does not show what it has under way. */
class Vigil {
  #startedAt = clock();

  /**
   * @param {unknown} _
   * @param {number} usual
   */
  constructor(_, usual = Infinity) {
    patience = PATIENCE_MS + TIMES_USUAL * usual;
  }

  get waited() {
    return Math.min(clock() - this.#startedAt, patience);
  }

  stop() {
    patience = Infinity;
  }
}

function shortenWaits() {
  /** @type {number | undefined} */
  let limit;
  Object.defineProperty(runner, '_currentTaskTimeout', {
    configurable: true,
    get: () => limit && Math.min(limit, clock() - runner._currentTaskStartTime + patience),
    set(value) {
      limit = value;
    },
  });
}

/** @param {string} name */
function read(name) {
  const cut = name.lastIndexOf('/');
  const content = folders[name.slice(0, cut)]?.[name.slice(cut + 1)];
  if (content === undefined) throw new Error(`${name} was not sent to the page`);
  return content;
}

/** @type {(...kinds: Function[]) => (value: unknown) => boolean} */
const isA = (...kinds) => (value) => kinds.some((kind) => value instanceof kind);

/** @type {object[]} */
const unsent = [];

/** @type {Record<string, any>} */
const modules = {
  'node:util': {
    inspect: String,
    stripVTControlCharacters: String, // gutcheck strips them too
    types: {
      ...{ isAnyArrayBuffer: isA(ArrayBuffer), isArrayBufferView: ArrayBuffer.isView, isTypedArray: isA(Object.getPrototypeOf(Uint8Array)) },
      ...{ isDate: isA(Date), isMap: isA(Map), isSet: isA(Set), isNativeError: isA(Error), isPromise: isA(Promise), isRegExp: isA(RegExp) },
      isProxy: isA(),
    },
  },
  '/guards/disk.cjs': { readFileSync: read, existsSync: () => false },
  '/guards/inherit.cjs': { bequeath() {}, inherit() {} },
  '/shims/waiting.cjs': { Vigil, prepare: () => true },
  '/shims/job.cjs': {
    emit: (/** @type {unknown} */ _, /** @type {object} */ event) => unsent.push(event),
    guardsOf: () => load('/guards/index.cjs'),
    nameOf: (/** @type {unknown} */ _, /** @type {string} */ file) => file.slice(job.root.length + 1),
  },
};

const nodeGlobals = {
  process: { env: {}, pid: 0, hrtime: { bigint: () => BigInt(Math.round(clock() * 1e6)) } },
  Buffer: { from: (/** @type {any} */ text) => Object.assign(new TextEncoder().encode(text), { toString: () => text.toWellFormed() }) },
};

/**
 * @param {string} name
 * @returns {any}
 */
function load(name) {
  if (name in modules || name.startsWith('node:')) return modules[name] ?? {};
  const folder = name.slice(0, name.lastIndexOf('/'));
  const module = { exports: {} };
  const given = { ...nodeGlobals, module, __dirname: folder, require: (/** @type {string} */ other) => load(other.replace(/^\./, folder)) };
  new Function(...Object.keys(given), read(name))(...Object.values(given));
  return (modules[name] = module.exports);
}

/** The events are sent before the next test starts, since that may never end. */
async function send() {
  if (unsent.length > 0) await commands.triggerCommand('gutcheckEvents', [job.id, unsent.splice(0)]);
}

const { Recorder } = load('/shims/recorder.cjs');
const { Recording } = load('/shims/vitest-recording.cjs');
const recording = new Recording(new Recorder(job, worker.filepath));
for (const hook of ['onBeforeRunFiles', 'onBeforeRunTask', 'onAfterRunTask', 'onAfterRunSuite', 'onAfterRunFiles']) {
  const own = runner[hook];
  runner[hook] = async (/** @type {unknown} */ subject) => {
    recording[hook](subject);
    await send();
    return own?.call(runner, subject);
  };
}
shortenWaits();
await send();
