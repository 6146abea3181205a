// Tells a failed assertion from a crash and from a time-out, whichever runner or library raised it.
'use strict';

const { inspect, stripVTControlCharacters } = require('node:util');

/** @typedef {{ status: 'passed' | 'failed' | 'crashed' | 'skipped' | 'timeout' | '', message?: string }} Ending */

const LONGEST_MESSAGE = 4000;
const TIMEOUT = /^(thrown: "|\w+TimeoutError: )?(Exceeded timeout of \d|(Test|Hook|test) timed out (in|after) \d|Timeout of \d+ms exceeded|Test timeout exceeded)/;
const ASSERTION_NAME = /Assert|Expect/;
// Matchers that throw a plain Error are known only by their words.
const ASSERTION_TEXT = new RegExp(
  [
    String.raw`^expect(ed |\(|\.)`,
    String.raw`^Snapshot .*(mismatched|not found)`,
    String.raw`^promise (resolved|rejected) .* instead of`,
    String.raw`^plan expected \d`,
    String.raw`^Test finished without running any assertions`,
  ].join('|'),
  's',
);

/**
 * @param {any} error anything that can be thrown
 * @returns {string}
 */
function describeError(error) {
  if (typeof error === 'string') return error.slice(0, LONGEST_MESSAGE);
  if (typeof error?.message !== 'string') return inspect(error).slice(0, LONGEST_MESSAGE);
  const kind = error.name && error.name !== 'Error' && !ASSERTION_NAME.test(error.name) ? `${error.name}: ` : '';
  return `${kind}${error.message}`.slice(0, LONGEST_MESSAGE);
}

/**
 * @param {any} error
 * @param {string} message
 */
function isAssertion(error, message) {
  if (ASSERTION_TEXT.test(message)) return true;
  if (typeof error !== 'object' || error === null) return false;
  return (
    ASSERTION_NAME.test(`${error.name} ${error.constructor?.name}`) ||
    error.code === 'ERR_ASSERTION' ||
    'matcherResult' in error ||
    ('actual' in error && 'expected' in error && `${error.actual}${error.expected}` !== 'undefinedundefined')
  );
}

/**
 * @param {any} error
 * @returns {Ending}
 */
function endingOf(error) {
  try {
    const message = stripVTControlCharacters(describeError(error));
    // An assertion's own message may say anything.
    const compared = error?.code === 'ERR_ASSERTION' || error?.matcherResult || error?.showDiff === true;
    if ((!compared && TIMEOUT.test(message)) || error?.code === 'ERR_MOCHA_TIMEOUT') return { status: 'timeout', message };
    return { status: isAssertion(error, message) ? 'failed' : 'crashed', message };
  } catch {
    return { status: 'crashed', message: 'a value was thrown that cannot be read' };
  }
}

module.exports = { describeError, endingOf };
