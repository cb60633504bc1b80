// A job of the board's, in a worker of its own so that it can be stopped. The board makes these, and asks after them.
//
// The page starts that worker, in host.js, since Firefox can hang when one worker starts another.

/** @typedef {{ output?: Uint8Array, failure?: string }} JobResult */

/** @type {Map<number, JobWorker>} */
const running = new Map();
let started = 0;

export class JobWorker {
  /** @type {Uint8Array | undefined} */
  output;
  /** @type {string | undefined} */
  failure;
  #number = (started += 1);

  /** @param {Uint8Array} job */
  constructor(job) {
    running.set(this.#number, this);
    postMessage({ number: this.#number, job }, { transfer: [job.buffer] });
  }

  stop() {
    running.delete(this.#number);
    postMessage({ number: this.#number, job: null });
  }
}

/** @type {(number: number, result: JobResult) => void} */
export const finishJob = (number, result) => void Object.assign(running.get(number) ?? {}, result);
