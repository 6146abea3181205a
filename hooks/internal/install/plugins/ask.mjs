import { exec } from 'node:child_process';

// Flags that you add to these commands are kept when the file is written again.
const hooks = {"start": "gutcheck gate open", "stop": "gutcheck gate", "seconds": 120};

/** @typedef {{reason?: string, systemMessage?: string, additionalContext?: string}} Reply */

/** @type {Set<string>} */
const sentBack = new Set();

/**
 * Calls a hook. It never fails: the reply tells the person.
 * @param {'start' | 'stop'} hook
 * @param {string} session
 * @param {string} cwd
 * @param {string} [status]
 * @returns {Promise<Reply>}
 */
export function ask(hook, session, cwd, status) {
  const event = { session_id: session, cwd, status, stop_hook_active: hook === 'stop' && sentBack.delete(session) };
  return new Promise((resolve) => {
    const child = exec(hooks[hook], { cwd, timeout: hooks.seconds * 1000 }, (failure, stdout) => {
      try {
        /** @type {Reply} */
        const reply = JSON.parse(stdout);
        if (reply.reason) sentBack.add(session);
        resolve(reply);
      } catch (error) {
        resolve({ systemMessage: `gutcheck could not run, so the agent's work is not checked: ${failure ?? error}` });
      }
    });
    child.stdin?.on('error', () => {}); // the callback hears of a command that did not start
    child.stdin?.end(JSON.stringify(event));
  });
}
