// Plays OpenCode or Amp against the installed plugin, and prints what the client was asked to do.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const [name, file, directory, writeHollow, repair] = process.argv.slice(2);
const plugin = await import(`data:text/javascript,${encodeURIComponent(readFileSync(file, 'utf8'))}`);
const say = (kind, text) => console.log(`${kind}: ${text.split('\n')[0]}`);

async function opencode() {
  const client = {
    session: {
      get: async ({ path }) => ({ data: { id: path.id, parentID: path.id === 'child' ? 'main' : undefined } }),
      promptAsync: async ({ body }) => say(`prompt for ${body.agent}`, body.parts[0].text),
    },
    tui: { showToast: async ({ body }) => say('shown', body.message) },
  };
  const [only, ...others] = Object.values(plugin);
  if (others.length) throw new Error('OpenCode would call every export');
  const hooks = await only({ client, directory, worktree: directory });
  return async (sessionID, work, cancelled) => {
    await hooks['chat.message']({ sessionID }, { message: { agent: 'build', model: { providerID: 'p', modelID: 'm' } }, parts: [] });
    const system = [];
    await hooks['experimental.chat.system.transform']({ sessionID }, { system });
    if (system.length && cancelled) say('briefed', system[0]);
    execSync(work, { cwd: directory });
    if (cancelled) await hooks.event({ event: { type: 'session.error', properties: { sessionID, error: { name: 'MessageAbortedError' } } } });
    await hooks['chat.message']({ sessionID: 'child' }, { message: { agent: 'explore' }, parts: [] });
    for (const id of ['child', sessionID, sessionID]) await hooks.event({ event: { type: 'session.idle', properties: { sessionID: id } } });
  };
}

function amp() {
  const handlers = {};
  const context = { ui: { notify: async (message) => say('shown', message) } };
  plugin.default({ system: { workspaceRoot: { directory } }, helpers: { filePathFromURI: (uri) => uri.directory }, on: (event, run) => (handlers[event] = run) });
  return async (id, work, cancelled) => {
    const { message } = await handlers['agent.start']({ thread: { id }, message: 'go' }, context);
    if (message) say('briefed', message.content);
    execSync(work, { cwd: directory });
    const next = await handlers['agent.end']({ thread: { id }, status: cancelled ? 'cancelled' : 'done', messages: [] }, context);
    if (next?.action === 'continue') say('prompt for build', next.userMessage);
  };
}

const turn = await { opencode, amp }[name]();
await turn('main', writeHollow, true);
await turn('main', 'true');
await turn('main', repair);
