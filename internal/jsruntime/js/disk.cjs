'use strict';
// The real file system, whatever a test has done to node:fs.

// Taken at load, before a test can replace them.
const { existsSync, openSync, readFileSync, readSync, readdirSync, unlinkSync, writeSync } = require('node:fs');

/** @returns {{ _mockedBinding?: object }} */
function nativeBinding() {
  const { noDeprecation } = process;
  try {
    Reflect.set(process, 'noDeprecation', true);
    return /** @type {any} */ (process).binding('fs');
  } catch {
    return {}; // then mock-fs cannot have it either
  } finally {
    Reflect.set(process, 'noDeprecation', noDeprecation);
  }
}

const binding = nativeBinding();

/**
 * mock-fs works below node:fs: it sends each native call to the binding's _mockedBinding, while there is one.
 * @template {(...args: any[]) => any} Call
 * @param {Call} call
 * @returns {Call}
 */
function real(call) {
  return /** @type {Call} */ (
    (...args) => {
      const mocked = binding._mockedBinding;
      if (!mocked) return call(...args);
      delete binding._mockedBinding;
      try {
        return call(...args);
      } finally {
        binding._mockedBinding = mocked;
      }
    }
  );
}

module.exports = {
  existsSync: real(existsSync),
  openSync: real(openSync),
  readFileSync: real(readFileSync),
  readSync: real(readSync),
  readdirSync: real(readdirSync),
  unlinkSync: real(unlinkSync),
  writeSync: real(writeSync),
};
