// The main process's side of Vitest's browser mode. vitest-page.mjs is the other.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { currentJob, emit } from './job.cjs';

const PAGE = fileURLToPath(new URL('vitest-page.mjs', import.meta.url));
const SHIMS = path.dirname(PAGE);
// Chromium calls these by itself, now and then. Each call would be refused, and cost a red its worth as evidence.
const OWN_SERVICES = [
  ...['update', 'content-autofill', '*-pa', 'safebrowsing', 'clientservices'].map((name) => `${name}.googleapis.com`),
  ...['accounts', 'clients*', '*.clients', 'mtalk'].map((name) => `${name}.google.com`),
  '*.gvt1.com',
];

/**
 * Reports whether a project's tests can run here: from Vitest 4, in a Chromium that Playwright starts and has.
 * @param {any} project
 */
export function findsBrowser({ config }) {
  const { name, provider } = config.browser;
  if (name !== 'chromium' || provider?.name !== 'playwright' || provider.options?.connectOptions) return false;
  const { executablePath, channel } = provider.options?.launchOptions ?? {};
  if (executablePath || channel) return !executablePath || existsSync(executablePath);
  try {
    const full = createRequire(path.join(config.root, 'package.json'))('playwright').chromium.executablePath();
    return existsSync(full) || existsSync(full.replace(/chromium-(\d+).*/, 'chromium_headless_shell-$1'));
  } catch {
    return true; // only the provider can find its Playwright, and it says so if the browser is missing
  }
}

/**
 * @param {string} folder
 * @param {RegExp} wanted
 */
function filesIn(folder, wanted) {
  const names = readdirSync(folder).filter((name) => wanted.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]));
}

/** What a page would read from the disk, if it could. */
function supplies() {
  const job = currentJob();
  const runtime = path.dirname(job.guards);
  const folders = { '/shims': filesIn(SHIMS, /\.cjs$/), '/guards': filesIn(runtime, /\.(cjs|json)$/), '/run': filesIn(job.folder, /^(mutant|samples\.json)$/) };
  return { job: { ...job, folder: '/run' }, folders };
}

/**
 * Starts a project's server for the browser, once, when the first of its files is to run.
 * @param {any} project
 */
export async function prepareBrowser(project) {
  const { config } = project;
  if (config.setupFiles.includes(PAGE)) return;
  for (const each of [project, project._parent ?? project]) {
    Object.assign(each.config.browser, { headless: true, ui: false, isolate: true, screenshotFailures: false, trace: { mode: 'off' } });
  }
  config.snapshotOptions.updateSnapshot = 'none';
  await project._initBrowserProvider();
  const { browser } = project;
  const { options } = browser.provider;
  const rules = `--host-resolver-rules=${OWN_SERVICES.map((host) => `MAP ${host} ~NOTFOUND`).join(',')}`;
  options.launchOptions = { ...options.launchOptions, args: [rules, ...(options.launchOptions?.args ?? [])] };
  config.setupFiles.unshift(PAGE);
  config.sequence.setupFiles = 'list';
  browser.vite.config.server.fs.allow.push(SHIMS);
  browser.registerCommand('gutcheckSupplies', supplies);
  browser.registerCommand('gutcheckEvents', (/** @type {unknown} */ _, /** @type {number} */ id, /** @type {{ type: string }[]} */ events) => {
    const job = currentJob();
    if (job.id === id) for (const event of events) emit(job, event);
  });
}
