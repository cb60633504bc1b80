// The worker that does one job.

import { initSync, runJob } from "./board.js";

onmessage = ({ data: { module, job } }) => {
  initSync({ module });
  try {
    const output = runJob(job);
    postMessage({ output }, { transfer: [output.buffer] });
  } catch (error) {
    const isRefusal = error instanceof Error && !(error instanceof WebAssembly.RuntimeError);
    postMessage({ failure: isRefusal ? error.message : "the job failed, perhaps for lack of memory" });
  }
};
