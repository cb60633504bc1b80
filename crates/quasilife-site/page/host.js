// Where the board is: here, in a worker. This file takes the place of the server's.

/**
 * @import { Channel, ChannelListener } from "./connection.js"
 * @import { Menu } from "./library.js"
 */

/** Compiled once, for all the workers. A plain host may not know the file's type, so it is not streamed. */
const module = await WebAssembly.compile(await (await fetch("board_bg.wasm")).arrayBuffer());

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

/** @type {(listener: ChannelListener) => Channel} */
export function openChannel(listener) {
  const worker = startWorker("board-worker.js");
  /** @param {"abandoned" | "failed"} ending */
  const end = (ending) => {
    worker.onmessage = worker.onerror = null;
    worker.terminate();
    listener.closed(ending);
  };
  worker.onmessage = ({ data }) => listener.received(data);
  worker.onerror = (event) => {
    event.preventDefault();
    end("failed");
  };
  queueMicrotask(() => listener.opened());
  return { send: (message) => worker.postMessage(message, [message.buffer]), abandon: () => end("abandoned") };
}
