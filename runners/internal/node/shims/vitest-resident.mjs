// The main process's side of a worker that stays. See vitest-desk.cjs.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Desk } from './vitest-desk.cjs';

const POLL_MS = 3;

/**
 * Files with the same signature can share a worker.
 * @param {string} file
 * @param {any} specification
 */
function signatureOf(file, specification) {
  const { config } = specification.project ?? specification[0];
  const byPath = config.environmentMatchGlobs?.length || config.poolMatchGlobs?.length;
  return JSON.stringify([config.name, config.root, byPath ? file : readFileSync(file, 'utf8').match(/@(vitest|jest)-environment.*/g)]);
}

/** Runs files, and keeps the last worker of each run. */
export class Workers {
  /** @type {{ desk: Desk, run: Promise<unknown>, isOver: boolean, signature?: string } | undefined} */
  #resident;

  /**
   * @param {Map<string, any>} specifications
   * @param {(specifications: any[]) => Promise<unknown>} run
   */
  constructor(specifications, run) {
    this.specifications = specifications;
    this.run = run;
  }

  /**
   * Gives each file a worker of its own.
   * @param {string[]} files
   * @param {boolean} mayStay
   */
  async runApart(files, mayStay) {
    await this.#dismiss();
    const desk = Desk.open(mayStay ? files.length : Infinity);
    const started = { desk, run: this.run(files.map((file) => this.specifications.get(file))), isOver: false };
    const end = () => (started.isOver = true);
    started.run.then(end, end);
    this.#resident = started;
    await this.#untilIdle();
    if (this.#resident) this.#resident.signature = this.#signature(desk.finished().at(-1) ?? '');
  }

  /**
   * Runs files one after another, in the worker that is there if it fits.
   * @param {string[]} files
   * @param {() => void} onReuse
   */
  async runInTurn(files, onReuse) {
    for (const left = new Map(files.map((file) => [file, this.#signature(file)])); left.size > 0; ) {
      const fitting = [...left.keys()].find((file) => left.get(file) === this.#resident?.signature);
      const [file] = fitting ? [fitting] : left.keys();
      left.delete(file);
      if (fitting) {
        onReuse();
        this.#resident?.desk.order(file);
        await this.#untilIdle();
      } else {
        await this.runApart([file], true);
      }
    }
  }

  /** For when source files were rewritten. */
  async dismissUnlessItReloads() {
    if (!this.#resident?.desk.workerReloads()) await this.#dismiss();
  }

  /** @param {string} file */
  #signature(file) {
    const specification = this.specifications.get(file);
    return specification ? signatureOf(file, specification) : file;
  }

  async #untilIdle() {
    const resident = this.#resident;
    while (resident && !resident.isOver && !resident.desk.hasWaitingWorker()) await sleep(POLL_MS);
    if (!resident?.isOver) return;
    this.#resident = undefined;
    await resident.run;
  }

  async #dismiss() {
    const resident = this.#resident;
    this.#resident = undefined;
    resident?.desk.order('');
    await resident?.run.catch(() => {}); // its results were given long ago
  }
}
