// Jest's "runtime": its own, with recording begun before the project's setup files load.
'use strict';

const { currentJob } = require('./job.cjs');
const { Recorder } = require('./recorder.cjs');

const { default: Runtime } = require(process.env.GUTCHECK_JEST_RUNTIME ?? 'jest-runtime');

module.exports = class RecordingRuntime extends Runtime {
  /** @param {any[]} args */
  constructor(...args) {
    super(...args);
    const [, environment, , , , , file] = args;
    this.recorder = new Recorder(currentJob(), file, environment.global);
  }
};
