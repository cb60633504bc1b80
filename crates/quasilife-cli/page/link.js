// The connection to this tab's board. When it is lost, it is tried again until it is back.

import { decode } from "./frame.js";

/**
 * @import { Frame } from "./frame.js"
 * @typedef {{ do: string, [field: string]: unknown }} Order
 * @typedef {{ opened(): void, received(frame: Frame): void, lost(): void }} Listener
 */

const RETRY_MILLISECONDS = 1000;

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #sent = 0;
  #heard = 0;
  #owesReceipt = false;
  /** When the board last showed that it is keeping up. */
  #answered = 0;
  /** Is told of each order that is sent. */
  onOrder = () => {};

  /** @param {Listener} listener */
  connect(listener) {
    const socket = new WebSocket(`ws://${location.host}/board`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      [this.#socket, this.#sent, this.#heard, this.#owesReceipt] = [socket, 0, 0, false];
      listener.opened();
    };
    socket.onmessage = ({ data }) => {
      const frame = decode(data);
      [this.#heard, this.#owesReceipt, this.#answered] = [frame.heard, true, performance.now()];
      listener.received(frame);
    };
    socket.onclose = () => {
      this.#socket = null;
      listener.lost();
      setTimeout(() => this.connect(listener), RETRY_MILLISECONDS);
    };
  }

  /**
   * @param {Order} order
   * @param {string | ArrayBuffer} [body]
   */
  send(order, body) {
    if (!this.#socket) return;
    if (!this.isWaiting()) this.#answered = performance.now();
    this.#sent += 1;
    this.onOrder();
    const line = JSON.stringify(order);
    const encoder = new TextEncoder();
    if (body === undefined) return this.#socket.send(line);
    const [head, rest] = [encoder.encode(`${line}\n`), typeof body === "string" ? encoder.encode(body) : new Uint8Array(body)];
    const message = new Uint8Array(head.length + rest.length);
    message.set(head);
    message.set(rest, head.length);
    this.#socket.send(message);
  }

  /** Lets the board send its next frame. */
  acknowledge() {
    if (this.#owesReceipt) this.#socket?.send('{"do":"seen"}');
    this.#owesReceipt = false;
  }

  /** Whether an order is still unanswered. */
  isWaiting() {
    return this.#socket !== null && this.#heard < this.#sent;
  }

  /** For how many milliseconds the board has been silent with an order in hand. */
  silence() {
    return this.isWaiting() ? performance.now() - this.#answered : 0;
  }
}

/** A number for the board's random choices. */
export const seed = () => Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
