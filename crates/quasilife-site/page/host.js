// Where the board is: here, in a worker. This file takes the place of the server's.

/**
 * @import { Channel, ChannelListener } from "./connection.js"
 * @import { JobResult } from "./job.js"
 * @import { Menu } from "./library.js"
 */

const response = await fetch("board_bg.wasm");
if (!response.ok) throw new Error(`the host answered ${response.status} for board_bg.wasm`);
/** Compiled once, for all the workers. A plain host may not know the file's type, so it is not streamed. */
const module = await WebAssembly.compile(await response.arrayBuffer());

/** @param {string} script */
function startWorker(script) {
  const worker = new Worker(script, { type: "module" });
  worker.postMessage(module);
  return worker;
}

/** It gives the menu first, and then each picture that is asked for, in order. */
const menuWorker = startWorker("menu-worker.js");
/** @type {((answer: string) => void)[]} */
const waiting = [];
menuWorker.addEventListener("message", ({ data }) => waiting.shift()?.(data));
menuWorker.addEventListener("error", ({ message }) => reportError(new Error(message ?? "a worker did not load")));
/** @type {() => Promise<string>} */
const nextAnswer = () => new Promise((resolve) => waiting.push(resolve));
const menu = nextAnswer();

/** @type {() => Promise<Menu>} */
export const loadMenu = async () => ({ ...JSON.parse(await menu), site: location.href.split("#")[0] });

/** @type {Map<string, Promise<string>>} */
const thumbnails = new Map();

/**
 * The address of a picture of an object in the menu.
 * @type {(number: number, palette: string) => Promise<string>}
 */
export function thumbnail(number, palette) {
  const key = `${palette}/${number}`;
  let address = thumbnails.get(key);
  if (!address) {
    menuWorker.postMessage([number, palette]);
    address = nextAnswer().then((svg) => URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })));
    thumbnails.set(key, address);
  }
  return address;
}

/** @type {(job: Uint8Array, finished: (result: JobResult) => void) => Worker} */
function startJob(job, finished) {
  const worker = startWorker("job-worker.js");
  worker.onmessage = ({ data }) => finished(data);
  worker.onerror = (event) => {
    event.preventDefault();
    finished({ failure: "the job could not be started; is the site still within reach?" });
  };
  worker.postMessage(job, [job.buffer]);
  return worker;
}

/** @type {(listener: ChannelListener) => Channel} */
export function openChannel(listener) {
  const worker = startWorker("board-worker.js");
  /** @type {Map<number, Worker>} */
  const jobs = new Map();
  /** @param {{ number: number, job: Uint8Array | null }} request With no job, the one of that number is stopped. */
  const startOrStopJob = ({ number, job }) => {
    jobs.get(number)?.terminate();
    jobs.delete(number);
    if (job) jobs.set(number, startJob(job, (result) => worker.postMessage({ number, result })));
  };
  /** @param {"abandoned" | "failed"} ending */
  const end = (ending) => {
    worker.onmessage = worker.onerror = null;
    [worker, ...jobs.values()].forEach((one) => one.terminate());
    listener.closed(ending);
  };
  worker.onmessage = ({ data }) => (data instanceof ArrayBuffer ? listener.received(data) : startOrStopJob(data));
  worker.onerror = (event) => {
    event.preventDefault();
    end("failed");
  };
  queueMicrotask(() => listener.opened());
  return { send: (message) => worker.postMessage(message, [message.buffer]), abandon: () => end("abandoned") };
}
