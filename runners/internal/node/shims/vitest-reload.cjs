// Lets a worker that stays take in rewritten source. It evaluates the project's modules anew for each file, but keeps their code.
'use strict';

const path = require('node:path');
const { fileURLToPath } = require('node:url');

/** @typedef {import('./job.cjs').Job} Job */

/** Before Vitest 4 there are none. */
const evaluatedModules = () => /** @type {any} */ (globalThis).__vitest_worker__.evaluatedModules;

/**
 * @param {Job} job
 * @param {string} name a path, a file's URL or a module's id
 */
function isProjects(job, name) {
  const file = (name.startsWith('file:') ? fileURLToPath(name) : name).replaceAll(path.sep, '/');
  const isIn = (/** @type {string} */ folder) => file.includes(`${folder.replaceAll(path.sep, '/')}/`);
  return isIn(job.root) && !isIn(path.dirname(job.guards)) && !isIn('/node_modules');
}

/**
 * What Node.js itself has loaded stays as it is.
 * @param {Job} job
 */
function canReload(job) {
  const modules = evaluatedModules();
  if (!modules?.invalidateModule) return false;
  const external = [...modules.idToModuleMap.values()].flatMap(({ meta }) => meta?.externalize ?? []);
  return ![...external, ...Object.keys(require.cache)].some((name) => isProjects(job, name));
}

/** @param {Job} job */
function forgetCode(job) {
  const modules = evaluatedModules();
  for (const [id, module] of modules.idToModuleMap) if (isProjects(job, id)) modules.invalidateModule(module);
}

module.exports = { canReload, forgetCode };
