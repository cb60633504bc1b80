// The worker that holds a tab's board. Its first message is the compiled module, and the others are orders or jobs' results.

import { Board, initSync } from "./board.js";
import { finishJob } from "./job.js";

/** A timer cannot be set for less than 4 ms again and again, but a message can be sent at once. */
const alarm = new MessageChannel();
let [timer, isDue] = [0, false];

/** Orders that are already waiting are heard first. */
function workSoon() {
  if (!isDue) alarm.port2.postMessage(null);
  isDue = true;
}

/** @param {Board} board */
function work(board) {
  isDue = false;
  clearTimeout(timer);
  const frame = board.work();
  if (frame) postMessage(frame.buffer, { transfer: [frame.buffer] });
  const idle = board.idleMilliseconds();
  if (idle === 0) workSoon();
  else if (idle !== undefined) timer = setTimeout(workSoon, Math.ceil(idle));
}

onmessage = ({ data: module }) => {
  initSync({ module });
  const board = new Board();
  alarm.port1.onmessage = () => work(board);
  onmessage = ({ data }) => {
    if (data instanceof Uint8Array) board.receive(data);
    else finishJob(data.number, data.result);
    workSoon();
  };
};
