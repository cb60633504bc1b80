// The worker that does one job. Its first message is the compiled module, and its second the job.

import { initSync, runJob } from "./board.js";

/** @param {MessageEvent<Uint8Array>} message */
function run({ data: job }) {
  try {
    const output = runJob(job);
    postMessage({ output }, { transfer: [output.buffer] });
  } catch (error) {
    const isRefusal = error instanceof Error && !(error instanceof WebAssembly.RuntimeError);
    postMessage({ failure: isRefusal ? error.message : "the job failed, perhaps for lack of memory" });
  }
}

onmessage = ({ data: module }) => {
  initSync({ module });
  onmessage = run;
};
