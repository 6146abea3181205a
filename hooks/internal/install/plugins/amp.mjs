import { ask } from './ask.mjs';

/**
 * @typedef {{thread: {id: string}, status?: string}} Turn
 * @typedef {{ui: {notify(message: string): Promise<void>}}} Context
 * @typedef {object} Amp
 * @property {{workspaceRoot: object | null}} system
 * @property {{filePathFromURI(uri: object): string}} helpers
 * @property {(name: string, handler: (turn: Turn, context: Context) => Promise<object | undefined>) => void} on
 */

/** @param {Amp} amp */
export default function (amp) {
  if (!amp.system.workspaceRoot) return;
  const root = amp.helpers.filePathFromURI(amp.system.workspaceRoot);
  /** @type {Set<string>} */
  const opened = new Set();

  /**
   * @param {'start' | 'stop'} hook
   * @param {Turn} turn
   * @param {Context} context
   */
  async function call(hook, turn, context) {
    const reply = await ask(hook, turn.thread.id, root, turn.status);
    if (reply.systemMessage) await context.ui.notify(reply.systemMessage).catch(() => {}); // there may be no screen
    return reply;
  }

  // Unlike session.start, this is awaited, so no edit comes before the task's start.
  amp.on('agent.start', async (turn, context) => {
    if (opened.has(turn.thread.id)) return {};
    opened.add(turn.thread.id);
    const { additionalContext } = await call('start', turn, context);
    return additionalContext ? { message: { content: additionalContext } } : {};
  });

  amp.on('agent.end', async (turn, context) => {
    const { reason } = await call('stop', turn, context);
    return reason ? { action: 'continue', userMessage: reason } : undefined;
  });
}
