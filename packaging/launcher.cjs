#!/usr/bin/env node
// Starts the gutcheck binary of this platform's package. Agent hooks start it as node -e "require('PACKAGE')".
'use strict';

const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { constants } = require('node:os');
const path = require('node:path');

const args = process.argv.slice(require.main === module ? 2 : 1);
const onWindows = process.platform === 'win32';

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`gutcheck: ${message}`);
  // A client takes a hook's 2 for "send the agent back".
  process.exit(args.some((arg) => arg.startsWith('--harness')) ? 1 : 2);
}

/** @returns {string} */
function findBinary() {
  const { name, optionalDependencies } = JSON.parse(readFileSync(path.join(__dirname, 'package.json'), 'utf8'));
  const platform = `${name}-${process.platform}-${process.arch}`;
  if (!(platform in optionalDependencies)) fail(`there is no binary for ${process.platform} on ${process.arch}: build it from source`);
  try {
    return require.resolve(`${platform}/gutcheck${onWindows ? '.exe' : ''}`);
  } catch {
    return fail(`${platform}, which holds the binary, is not installed: install ${name} again on this machine, without --omit=optional`);
  }
}

const child = spawn(findBinary(), args, { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  // On Windows the console has told the child too, and kill() would not let it clean up.
  process.on(signal, () => onWindows || child.kill(signal));
}
