import { ask } from './ask.mjs';

/**
 * @typedef {{agent?: string, model?: object}} Speaker
 * @typedef {object} Client
 * @property {{get(request: object): Promise<{data?: {parentID?: string}}>, promptAsync(request: object): Promise<unknown>}} session
 * @property {{showToast(request: object): Promise<unknown>}} tui
 */

/** @param {{client: Client, directory: string}} input */
export const gutcheck = async ({ client, directory }) => {
  /** @type {Map<string, {speaker: Speaker, briefing?: string, status?: string}>} */
  const sessions = new Map();

  /**
   * @param {'start' | 'stop'} hook
   * @param {string} id
   * @param {string} [status]
   */
  async function call(hook, id, status) {
    const reply = await ask(hook, id, directory, status);
    if (reply.systemMessage) await client.tui.showToast({ body: { message: reply.systemMessage, variant: 'info' } }).catch(() => {});
    return reply;
  }

  return {
    /**
     * Unlike an event, this is awaited, so no edit comes before the task's start.
     * @param {{sessionID: string}} input
     * @param {{message: Speaker}} output
     */
    'chat.message': async ({ sessionID: id }, { message: { agent, model } }) => {
      let briefing = sessions.get(id)?.briefing;
      if (!sessions.has(id)) {
        if ((await client.session.get({ path: { id } })).data?.parentID) return; // a subagent shares its parent's files
        briefing = (await call('start', id)).additionalContext;
      }
      sessions.set(id, { speaker: { agent, model }, briefing, status: 'done' });
    },

    /**
     * @param {{sessionID?: string}} input
     * @param {{system: string[]}} output
     */
    'experimental.chat.system.transform': async ({ sessionID = '' }, { system }) => {
      const briefing = sessions.get(sessionID)?.briefing;
      if (briefing) system.push(briefing);
    },

    /** @param {{event: {type: string, properties?: {sessionID?: string}}}} input */
    event: async ({ event }) => {
      const id = event.properties?.sessionID ?? '';
      const session = sessions.get(id);
      if (!session?.status) return;
      if (event.type === 'session.error') session.status = 'error';
      if (event.type !== 'session.idle') return;
      const status = session.speaker.agent === 'plan' ? 'plan' : session.status;
      session.status = undefined; // one turn may go idle twice
      const { reason } = await call('stop', id, status);
      if (reason) await client.session.promptAsync({ path: { id }, body: { ...session.speaker, parts: [{ type: 'text', text: reason }] } });
    },
  };
};
