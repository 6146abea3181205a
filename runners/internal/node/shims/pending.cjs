// What this process has under way that could still wake a waiting test: timers, I/O, children and answers from outside.
'use strict';

const { Socket } = require('node:net');

const { clearTimeout, setTimeout } = require('node:timers');
const clock = performance.now.bind(performance);
const internals = /** @type {any} */ (process);

/**
 * @typedef {object} Timer
 * @property {any} handle node's Timeout
 * @property {boolean} isLimit it is the runner's time limit of a test or hook
 * @property {boolean} isPoll it is the tick or the deadline of a waitFor
 * @property {unknown} label what the caller of track said when the timer was set
 * @property {number} due by the clock
 */

const TIMER_CODE = /^node:(internal\/)?(timers|abort_controller)|gutcheck[\\/]pending\.cjs$|shims[\\/]pending\.cjs$/;
// These tick for as long as a connection is open. The time-outs of sockets are judged with their sockets.
const HOUSEKEEPING = /^node:|[\\/]node_modules[\\/]undici[\\/]/;
// The callbacks with which Vitest, Jest, Mocha and Jasmine end a test.
const LIMIT_CALLBACK = /rejectTimeoutError\(|makeTimeout(Msg|Message|Error)\b|\._timeoutError\(|Timeout - Async function did not/;
const PAGE_CODE = /[\\/]node_modules[\\/](jsdom|happy-dom)[\\/]/;
const SWEEP_AT = 1000;

/** @type {Set<Timer>} */
const timers = new Set();
/** @type {Set<any>} */
const workers = new Set();
/** @type {WeakMap<object, number>} how much each socket had read when it last wrote */
const readBeforeWriting = new WeakMap();

/** @returns {NodeJS.CallSite[]} the code that is setting a timer, and its callers */
function setters() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites, stackTraceLimit: 10 });
  const sites = /** @type {any} */ (new Error().stack);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(sites) ? sites.filter((site) => site.getFileName() && !TIMER_CODE.test(site.getFileName())) : [];
}

/**
 * Testing Library's and Vitest's waitFor set their timers in the promise that they make.
 * @param {NodeJS.CallSite[]} sites
 */
function areOfWaitFor(sites) {
  const [setter, caller] = sites.filter((site) => !PAGE_CODE.test(site.getFileName() ?? ''));
  const file = setter?.getFileName() ?? '';
  return caller?.getFunctionName() === 'waitFor' && caller.getFileName() === file && file.includes('node_modules');
}

/**
 * Nothing lists a process's timers, and async hooks would slow every promise. So this listens for an assignment in
 * their constructor.
 * @param {() => unknown} label
 * @returns {boolean} whether that works in this engine
 */
function trackTimers(label) {
  const sample = setTimeout(() => {}, 1);
  clearTimeout(sample);
  let works = false;
  let sweepAt = SWEEP_AT;
  Object.defineProperty(Object.getPrototypeOf(sample), '_repeat', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, '_repeat', { value, configurable: true, enumerable: true, writable: true });
      works = true;
      const sites = setters();
      const [site] = sites;
      const file = site?.getFileName() ?? '';
      const isLimit = file.startsWith('node:') ? site?.getFunctionName() === 'stopTest' : LIMIT_CALLBACK.test(String(this._onTimeout));
      const timer = { handle: this, isLimit, isPoll: areOfWaitFor(sites), label: label(), due: clock() + this._idleTimeout };
      if (isLimit || !HOUSEKEEPING.test(file)) timers.add(timer);
      if (timers.size > sweepAt) sweepAt = SWEEP_AT + 2 * liveTimers().length;
    },
  });
  clearTimeout(setTimeout(() => {}, 1));
  return works;
}

/**
 * Starts to keep track, for the life of the thread.
 * @param {() => unknown} label gives that of a timer that is being set
 * @returns {boolean} false in an engine whose work cannot be seen
 */
function track(label) {
  const socket = /** @type {any} */ (Socket.prototype);
  const write = socket._writeGeneric;
  if ('Bun' in globalThis || 'Deno' in globalThis || !write || !internals._getActiveHandles || !trackTimers(label)) return false;
  socket._writeGeneric = function (/** @type {unknown[]} */ ...args) {
    readBeforeWriting.set(this, this.bytesRead);
    return write.apply(this, args);
  };
  process.on('worker', (worker) => worker.constructor.name === 'Worker' && workers.add(worker.once('exit', () => workers.delete(worker))));
  return true;
}

/** @returns {Timer[]} the oldest first */
function liveTimers() {
  for (const timer of timers) if (timer.handle._destroyed) timers.delete(timer);
  return [...timers];
}

/** @returns {any[]} */
const openSockets = () => internals._getActiveHandles().filter((/** @type {any} */ handle) => handle instanceof Socket && !('fd' in handle));

/** @type {(socket: any, others: any[]) => any} the other end, if it is in this process too */
const peerOf = (socket, others) =>
  socket.localPort && others.find((other) => other.localPort === socket.remotePort && other.remotePort === socket.localPort);

/** @param {any} socket */
const awaitsAnswer = (socket) => !socket.server && readBeforeWriting.get(socket) === socket.bytesRead;

/**
 * An HTTP agent gives each socket a time-out, which does nothing unless the request listens for it.
 * @param {any} socket
 * @param {number} horizon
 */
function willTimeOut({ timeout, server, _httpMessage: message }, horizon) {
  return timeout > 0 && clock() + timeout < horizon && (message ? server || message.listenerCount('timeout') > 0 : !server);
}

/**
 * Reports whether anything but a timer is under way.
 * @param {number} horizon what would happen after this time does not count
 */
function isWorking(horizon) {
  const sockets = openSockets();
  return (
    workers.size > 0 ||
    internals._getActiveRequests().length > 0 ||
    process.getActiveResourcesInfo().some((name) => name === 'Immediate' || name === 'ProcessWrap') ||
    sockets.some((socket) => willTimeOut(socket, horizon) || (awaitsAnswer(socket) && !peerOf(socket, sockets)))
  );
}

/** Grows with every byte that is sent or received. */
function traffic() {
  return openSockets().reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, 0);
}

/** Drops the requests that this process made to itself and never answered, since a server cannot close until they end. */
function dropUnanswered() {
  const sockets = openSockets();
  for (const socket of sockets) {
    const peer = !socket.server && peerOf(socket, sockets);
    if (!peer || !(awaitsAnswer(socket) || peer._httpMessage)) continue;
    for (const emitter of [socket, socket._httpMessage, socket._httpMessage?.res, peer]) emitter?.on('error', () => {});
    peer.destroy();
  }
}

module.exports = { clock, dropUnanswered, isWorking, liveTimers, track, traffic };
