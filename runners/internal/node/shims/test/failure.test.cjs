'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { describeError, endingOf } = require('../failure.cjs');
const { currentStack, placeIn } = require('../place.cjs');

/** @type {[string, unknown, string][]} */
const ENDINGS = [
  ["node's assertion", new assert.AssertionError({ message: 'no' }), 'failed'],
  ["Jest's matcher", Object.assign(new Error('no'), { matcherResult: {} }), 'failed'],
  ['a matcher that throws a plain error, in colour', new Error('\x1b[2mexpect(\x1b[22mvalue)'), 'failed'],
  ['an error to which a runner added empty fields', Object.assign(new Error('no'), { actual: undefined, expected: undefined }), 'crashed'],
  ['a type error', new TypeError('no'), 'crashed'],
  ['a thrown null', null, 'crashed'],
  ['a value that cannot be read', new Proxy({}, { get: () => assert.fail() }), 'crashed'],
  ["Vitest's time limit", new Error('Test timed out in 5000ms.'), 'timeout'],
  ["Mocha's time limit", Object.assign(new Error('no'), { code: 'ERR_MOCHA_TIMEOUT' }), 'timeout'],
];

for (const [name, error, status] of ENDINGS) {
  test(`${name} ends a test as ${status}`, () => assert.equal(endingOf(error).status, status));
}

test('a message names the kind of a crash, and is cut', () => {
  assert.equal(describeError(new RangeError('too far')), 'RangeError: too far');
  assert.equal(describeError(new assert.AssertionError({ message: 'no' })), 'no');
  assert.equal(describeError('x'.repeat(1e5)).length, 4000);
});

test("a test's place is the innermost frame of the project's own code", () => {
  const root = path.resolve('/my project');
  const own = path.join(root, 'a.test.mjs');
  const frames = [`it (${path.join(root, 'node_modules', 'x.js')}:1:1)`, `${root}-other.js:2:1`, `async ${pathToFileURL(own)}?v=1:7:3`, `${own}:9:1`];
  assert.deepEqual(placeIn(frames.map((frame) => `    at ${frame}`).join('\n'), root), { file: own, line: 7 });
  assert.equal(placeIn(undefined, root), undefined);
  assert.equal(placeIn(currentStack(), __dirname)?.file, __filename);
});
