// Makes a worker that has run a file look new to the next, as far as that can be done. A control shows where it cannot.
'use strict';

const realm = /** @type {any} */ (globalThis);
const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'];
const RUNNERS_OWN = /^__(vi|gutcheck)/i;

/**
 * A dependency is loaded once, and may add a hook as it loads, as Testing Library does to clean up.
 * @returns {{ keep: () => void, add: () => void }} keep takes in those of a file that is over, and add gives them to the next
 */
function keepDependencyHooks() {
  /** @type {(() => void)[]} */
  const kept = [];
  /** @type {(() => void)[]} */
  const added = [];
  for (const name of HOOKS) {
    const hook = realm[name];
    if (typeof hook !== 'function') continue;
    realm[name] = (/** @type {unknown[]} */ ...args) => {
      if (/node:internal\/modules\//.test(new Error().stack ?? '')) added.push(() => hook(...args));
      return hook(...args);
    };
  }
  return { keep: () => void kept.push(...added.splice(0)), add: () => kept.forEach((add) => add()) };
}

/**
 * An environment keeps its globals behind setters.
 * @param {Map<string, unknown>} replaced takes each one's value before it is first set
 */
function watchSetters(replaced) {
  for (const name of realm.document ? Object.getOwnPropertyNames(realm) : []) {
    const { get, set, configurable } = Object.getOwnPropertyDescriptor(realm, name) ?? {};
    if (!get || !set || !configurable) continue;
    Object.defineProperty(realm, name, {
      get,
      set(value) {
        if (!replaced.has(name)) replaced.set(name, get.call(this));
        set.call(this, value);
      },
    });
  }
}

/**
 * @param {any} object
 * @returns {() => void} puts its properties back
 */
function rememberProperties(object) {
  const before = Object.getOwnPropertyDescriptors(object);
  return () => {
    for (const name of Object.getOwnPropertyNames(object).filter((each) => !RUNNERS_OWN.test(each))) {
      if (!Object.hasOwn(before, name)) Reflect.deleteProperty(object, name);
    }
    for (const [name, descriptor] of Object.entries(before)) if (!RUNNERS_OWN.test(name)) Reflect.defineProperty(object, name, descriptor);
  };
}

/** @returns {() => void} */
function rememberPage() {
  const { document, history, location } = realm;
  if (!document?.body) return () => {};
  const address = location?.href;
  return () => {
    document.body.replaceChildren();
    for (const element of [document.documentElement, document.body]) {
      for (const name of element.getAttributeNames()) element.removeAttribute(name);
    }
    if (location?.href !== address) history.replaceState(null, '', address);
    for (const storage of [realm.localStorage, realm.sessionStorage]) storage?.clear?.();
  };
}

/** @returns {() => void} puts the globals, the console, the variables, the working folder and the page back as they are now */
function rememberGlobals() {
  /** @type {Map<string, unknown>} */
  const replaced = new Map();
  watchSetters(replaced);
  const [folder, variables] = [process.cwd(), { ...process.env }];
  const steps = [
    rememberProperties(realm),
    rememberProperties(console),
    () => {
      for (const [name, value] of replaced) realm[name] = value;
      replaced.clear();
    },
    () => {
      for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
      Object.assign(process.env, variables);
    },
    () => process.cwd() !== folder && process.chdir(folder),
    rememberPage(),
  ];
  return () => {
    for (const step of steps) {
      try {
        step();
      } catch {
        // A test froze or replaced it.
      }
    }
  };
}

module.exports = { keepDependencyHooks, rememberGlobals };
