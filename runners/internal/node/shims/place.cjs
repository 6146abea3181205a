// Finds where a test is written.
'use strict';

const path = require('node:path');
const { fileURLToPath } = require('node:url');

const FRAME = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/|\/|[A-Za-z]:\\).*?)(?:\?[^:]*)?:(\d+)(?::\d+)?\)?$/;

/** The stack as text, since that is where compilers apply their source maps. */
function currentStack() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return stack;
}

/**
 * Returns the innermost frame that is in the project's own code.
 * @param {unknown} stack
 * @param {string} root
 * @returns {{ file: string, line: number } | undefined}
 */
function placeIn(stack, root) {
  for (const frame of String(stack).split('\n')) {
    const [, location, line] = FRAME.exec(frame) ?? [];
    const file = location?.startsWith('file:') ? fileURLToPath(location) : location;
    if (file?.startsWith(root + path.sep) && !file.includes('node_modules', root.length)) return { file, line: Number(line) };
  }
  return undefined;
}

module.exports = { currentStack, placeIn };
