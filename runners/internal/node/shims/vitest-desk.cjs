// Where Vitest's main process and a worker that stays between runs leave word for each other. Loading a worker, its
// environment and a file's dependencies costs far more than most tests do, so the last worker of a run waits for more.
'use strict';

const { appendFileSync, existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const home = path.dirname(process.env.GUTCHECK_JOB ?? '');
const LATEST = path.join(home, 'desk.json');
const { parse, stringify } = JSON;

class Desk {
  #turn = 0;

  /**
   * @param {string} folder
   * @param {number} files how many the run has
   */
  constructor(folder, files) {
    this.folder = folder;
    this.files = files;
  }

  /**
   * For the main process, before it starts a run.
   * @param {number} files Infinity lets no worker stay
   */
  static open(files) {
    const desk = new Desk(mkdtempSync(path.join(home, 'desk-')), Math.min(files, Number.MAX_SAFE_INTEGER));
    writeFileSync(LATEST, stringify(desk));
    return desk;
  }

  /** For a worker. */
  static latest() {
    const { folder, files } = parse(readFileSync(LATEST, 'utf8'));
    return new Desk(folder, files);
  }

  /**
   * @param {string} file one that this worker has run
   * @returns {boolean} whether all of the run's other files were done before it
   */
  finish(file) {
    appendFileSync(this.#path('finished'), `${file}\n`);
    const finished = this.finished();
    return finished.length >= this.files && finished.at(-1) === file;
  }

  /** @returns {string[]} */
  finished() {
    return readFileSync(this.#path('finished'), 'utf8').split('\n').slice(0, -1);
  }

  /**
   * Blocks the worker, so that nothing of the project's runs meanwhile.
   * @param {() => void} meanwhile
   * @param {boolean} reloads it can load anew all of the project's files that it has loaded
   * @returns {string} its next file, or "" to leave
   */
  awaitOrder(meanwhile, reloads) {
    if (reloads) writeFileSync(this.#path(`reloads-${this.#turn}`), '');
    const order = this.#path(`order-${this.#turn}`);
    const pause = new Int32Array(new SharedArrayBuffer(4));
    writeFileSync(this.#path(`waiting-${this.#turn++}`), '');
    meanwhile();
    for (let waits = 0; !existsSync(order); waits++) Atomics.wait(pause, 0, 0, waits < 200 ? 2 : 20);
    return readFileSync(order, 'utf8');
  }

  hasWaitingWorker() {
    return existsSync(this.#path(`waiting-${this.#turn}`));
  }

  workerReloads() {
    return existsSync(this.#path(`reloads-${this.#turn}`));
  }

  /** @param {string} file "" sends the worker away */
  order(file) {
    writeFileSync(this.#path('draft'), file);
    renameSync(this.#path('draft'), this.#path(`order-${this.#turn++}`));
  }

  /** @param {string} name */
  #path(name) {
    return path.join(this.folder, name);
  }
}

module.exports = { Desk };
