'use strict';
// The talk with the probe, through the files of probe/internal/difference/talk.go. It blocks, as a guard must.

const { randomInt } = require('node:crypto');
const { openSync, readSync, writeSync } = require('./disk.cjs');

const { parse, stringify } = JSON;
const clock = process.hrtime.bigint;
const PATIENCE = 10_000_000_000n;
const PAUSE_MS = 0.1;

class Line {
  from = randomInt(2 ** 47);
  /** @type {[asks: number, answers: number] | undefined} */
  files = undefined;
  buffer = Buffer.alloc(1 << 16);

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
  }

  /**
   * @param {object} message
   * @returns {number | undefined} the file of answers, unless the probe cannot be reached
   */
  tell(message) {
    try {
      this.files ??= [openSync(`${this.folder}/asks`, 'a'), openSync(`${this.folder}/answers-${this.from}`, 'a+')];
      writeSync(this.files[0], `${stringify({ from: this.from, ...message })}\n`);
      return this.files[1];
    } catch {
      return undefined;
    }
  }

  /**
   * @param {object} message
   * @returns {any} undefined if no answer comes
   */
  ask(message) {
    const answers = this.tell(message);
    const chunks = [];
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (const deadline = clock() + PATIENCE; answers !== undefined && clock() < deadline; ) {
      const length = readSync(answers, this.buffer, 0, this.buffer.length, null);
      if (length === 0) {
        Atomics.wait(pause, 0, 0, PAUSE_MS);
        continue;
      }
      chunks.push(Buffer.from(this.buffer.subarray(0, length)));
      if (this.buffer[length - 1] === 0x0a) return parse(Buffer.concat(chunks).toString());
    }
    return undefined;
  }
}

module.exports = { Line };
