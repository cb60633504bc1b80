// The connection to this tab's board. When it is lost, it is tried again until it is back.

import { decode } from "./frame.js";
import { openChannel } from "./host.js";

/**
 * @import { Frame } from "./frame.js"
 * @typedef {{ do: string, [field: string]: unknown }} Order
 *
 * Why a board has gone: its server cannot be reached, the user has ended it, or it has failed.
 * @typedef {"lost" | "abandoned" | "failed"} Ending
 * @typedef {{ opened(): void, received(frame: Frame): void, closed(ending: Ending): void }} Listener
 *
 * What a host gives and takes. `abandon` ends a board that cannot be interrupted.
 * @typedef {{ send(message: Uint8Array<ArrayBuffer>): void, abandon(): void }} Channel
 * @typedef {{ opened(): void, received(frame: ArrayBuffer): void, closed(ending: Ending): void }} ChannelListener
 */

const RETRY_MILLISECONDS = 1000;
/** A board that is silent for so long after Stop is abandoned. */
const STOP_MILLISECONDS = 1500;

const encoder = new TextEncoder();

export class Connection {
  /** @type {Channel | null} */
  #channel = null;
  #sent = 0;
  #heard = 0;
  #owesReceipt = false;
  /** When the board last showed that it is keeping up. */
  #answered = 0;
  /** @type {{ number: number, resolve: (frame: Frame) => void }[]} */
  #questions = [];
  /**
   * Is told of each order that is sent.
   * @type {(order: Order) => void}
   */
  onOrder = () => {};

  /** @param {Listener} listener */
  open(listener) {
    const channel = openChannel({
      opened: () => {
        [this.#channel, this.#sent, this.#heard, this.#owesReceipt, this.#questions] = [channel, 0, 0, false, []];
        listener.opened();
      },
      received: (bytes) => {
        const frame = decode(bytes);
        [this.#heard, this.#owesReceipt, this.#answered] = [frame.heard, true, performance.now()];
        listener.received(frame);
        while (this.#questions[0]?.number <= frame.heard) this.#questions.shift()?.resolve(frame);
      },
      closed: (ending) => {
        this.#channel = null;
        listener.closed(ending);
        setTimeout(() => this.open(listener), ending === "abandoned" ? 0 : RETRY_MILLISECONDS);
      },
    });
  }

  /**
   * @param {Order} order
   * @param {string | ArrayBuffer} [body]
   */
  send(order, body = "") {
    if (!this.#channel) return;
    if (!this.isWaiting()) this.#answered = performance.now();
    this.#sent += 1;
    this.onOrder(order);
    const head = encoder.encode(`${JSON.stringify(order)}\n`);
    const rest = typeof body === "string" ? encoder.encode(body) : new Uint8Array(body);
    const message = new Uint8Array(head.length + rest.length);
    message.set(head);
    message.set(rest, head.length);
    this.#channel.send(message);
  }

  /**
   * Sends an order, and gives the frame that answers it.
   * @type {(order: Order, body?: string) => Promise<Frame>}
   */
  ask(order, body) {
    this.send(order, body);
    return this.answer();
  }

  /**
   * The frame that answers the last order, which must still be waiting for it.
   * @returns {Promise<Frame>}
   */
  answer() {
    return new Promise((resolve) => this.#questions.push({ number: this.#sent, resolve }));
  }

  /** Stops whatever the board is doing. */
  stop() {
    const channel = this.#channel;
    const timer = setTimeout(() => channel === this.#channel && channel?.abandon(), STOP_MILLISECONDS);
    void this.ask({ do: "stop" }).then(() => clearTimeout(timer));
  }

  /** Lets the board send its next frame. */
  acknowledge() {
    if (this.#owesReceipt) this.#channel?.send(encoder.encode('{"do":"seen"}'));
    this.#owesReceipt = false;
  }

  /** Whether an order is still unanswered. */
  isWaiting() {
    return this.#channel !== null && this.#heard < this.#sent;
  }

  /** For how many milliseconds the board has been silent with an order in hand. */
  silence() {
    return this.isWaiting() ? performance.now() - this.#answered : 0;
  }
}

/** A number for the board's random choices. */
export const seed = () => Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
