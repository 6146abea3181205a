// Lets a worker that stays take in rewritten source. It evaluates the project's modules anew for each file, but keeps their code.
'use strict';

const path = require('node:path');
const { fileURLToPath } = require('node:url');

/** @typedef {import('./job.cjs').Job} Job */

const worker = () => /** @type {any} */ (globalThis).__vitest_worker__;
/** @type {Set<string>} what Vitest has left to Node.js, for this file or an earlier one */
const external = new Set();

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
  const { evaluatedModules, moduleCache } = worker();
  if (evaluatedModules?.invalidateModule) {
    for (const { meta } of evaluatedModules.idToModuleMap.values()) if (meta?.externalize) external.add(meta.externalize);
  } else if (moduleCache?.invalidateModule) {
    for (const [id, { code, evaluated }] of moduleCache) if (evaluated && !code && !id.startsWith('mock:')) external.add(id);
  } else {
    return false;
  }
  return ![...external, ...Object.keys(require.cache)].some((name) => isProjects(job, name));
}

/**
 * Before Vitest 4, a worker keeps none.
 * @param {Job} job
 */
function forgetCode(job) {
  const modules = worker().evaluatedModules;
  for (const [id, module] of modules?.idToModuleMap ?? []) if (isProjects(job, id)) modules.invalidateModule(module);
}

module.exports = { canReload, forgetCode };
