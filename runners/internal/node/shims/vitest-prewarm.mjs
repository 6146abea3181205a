// Starts the worker for the next reruns while the baseline still runs: loading Vitest is half of a worker's time.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { isDeepStrictEqual } from 'node:util';

/** @typedef {import('./job.cjs').Job} Job */

// From Vitest 4. Until it gets a message, it runs nothing of the project's.
const WORKER = /[\\/]vitest[\\/]dist[\\/]workers[\\/]forks\.js$/;
const PRELOADS = /^(-r|--(require|import|(experimental-)?loader))\b/;

/**
 * What a worker is started with, less the run folder, which its recorder takes from the job.
 * @param {any[]} call the arguments of fork
 */
function settingsOf([entry, args, options]) {
  return [entry, args, { ...options, env: { ...options.env, GUTCHECK_RUN: '' } }];
}

/**
 * A module that the project preloads might take a port or a file from the tests that are running.
 * @param {any} options those of fork
 */
function preloadsOwnCode({ execArgv = [], env }) {
  const flags = [...execArgv, ...(env?.NODE_OPTIONS ?? '').split(/\s+/)];
  return flags.some((flag, i) => PRELOADS.test(flag) && !/[\\/]vitest[\\/]suppress-warnings\.cjs$/.test(flags[i + 1] ?? ''));
}

/** @param {() => Job} runningJob */
export function prewarmWorker(runningJob) {
  const fork = /** @type {(...call: any[]) => import('node:child_process').ChildProcess} */ (childProcess.fork);
  /** @type {{ worker: ReturnType<typeof fork>, settings: unknown } | undefined} */
  let waiting;
  childProcess.fork = (/** @type {any[]} */ ...call) => {
    const job = runningJob();
    if (!WORKER.test(call[0]) || !call[2] || preloadsOwnCode(call[2])) return fork(...call);
    if (job.reruns && waiting?.worker.connected && isDeepStrictEqual(waiting.settings, settingsOf(call))) {
      const { worker } = waiting;
      waiting = undefined;
      return worker;
    }
    const worker = fork(...call);
    if (!waiting && !job.reruns && !job.last && !job.mutant.guard) {
      // If it cannot start, it is never connected.
      waiting = { worker: fork(...call).on('error', () => {}), settings: settingsOf(call) };
    }
    return worker;
  };
  syncBuiltinESMExports();
}
