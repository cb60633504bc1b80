// A job of the board's, in a worker of its own so that it can be stopped. The board makes these, and asks after them.

export class JobWorker {
  /** @type {WebAssembly.Module | null} */
  static module = null;
  /** @type {Uint8Array | undefined} */
  output;
  /** @type {string | undefined} */
  failure;
  #worker = new Worker("job-worker.js", { type: "module" });

  /** @param {Uint8Array} job */
  constructor(job) {
    this.#worker.onmessage = ({ data }) => ({ output: this.output, failure: this.failure } = data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.failure = "the job could not be started; is the site still within reach?";
    };
    this.#worker.postMessage({ module: JobWorker.module, job }, [job.buffer]);
  }

  stop() {
    this.#worker.terminate();
  }
}
