// The connection to this tab's board. When it is lost, it is tried again until it is back.
//
// What a key or a click means can depend on the board: whether a piece is in hand, or what is selected. The page knows that only
// from frames, which lag behind the user. So such an act *takes its turn*: it waits until the board has answered all that came
// before it, and all that comes after waits for it. A quick user then gets what a slow one would.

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
/** The orders that only say where the user is looking. No turn waits for their answers. */
export const GLANCES = ["look", "panels", "hover"];

const encoder = new TextEncoder();

export class Connection {
  /** @type {Channel | null} */
  #channel = null;
  #sent = 0;
  #heard = 0;
  #owesReceipt = false;
  /** When the board last showed that it is keeping up. */
  #answered = 0;
  /** The number of the last order that was no glance. */
  #lastAct = 0;
  /** @type {Frame["errors"]} The errors of the latest frame. */
  #errors = [];
  /** @type {{ isReady(): boolean, act(): void }[]} */
  #turns = [];
  /**
   * Is told of each order that is about to be sent.
   * @type {(order: Order) => void}
   */
  onOrder = () => {};
  /** Is told when `isWaiting` may have changed. */
  onChange = () => {};

  /** @param {Listener} listener */
  open(listener) {
    const channel = openChannel({
      opened: () => {
        [this.#channel, this.#owesReceipt] = [channel, false];
        listener.opened();
      },
      received: (bytes) => {
        const frame = decode(bytes);
        [this.#heard, this.#errors, this.#owesReceipt, this.#answered] = [frame.heard, frame.errors, true, performance.now()];
        listener.received(frame);
        this.#takeTurns();
      },
      closed: (ending) => {
        [this.#channel, this.#sent, this.#heard, this.#lastAct, this.#turns] = [null, 0, 0, 0, []];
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
    this.next(() => this.#post(order, body));
  }

  /** @type {(order: Order, body: string | ArrayBuffer) => void} */
  #post(order, body) {
    if (!this.#channel) return;
    this.onOrder(order);
    this.#sent += 1;
    if (!GLANCES.includes(order.do)) this.#lastAct = this.#sent;
    const head = encoder.encode(`${JSON.stringify(order)}\n`);
    const rest = typeof body === "string" ? encoder.encode(body) : new Uint8Array(body);
    const message = new Uint8Array(head.length + rest.length);
    message.set(head);
    message.set(rest, head.length);
    this.#channel.send(message);
  }

  /**
   * Does something after the turns that are waiting, without waiting for the board.
   * @param {() => void} act
   */
  next(act) {
    this.#join(act, () => true);
  }

  /**
   * Does something in its turn. Straight after `send`, it is given that order's errors.
   * @param {(errors: Frame["errors"]) => void} act
   */
  inTurn(act) {
    this.#join(() => act(this.#errors), () => this.#heard >= this.#lastAct);
  }

  /**
   * Keeps a turn for something that the browser has yet to give.
   * @template T
   * @param {Promise<T>} promise It must not be rejected.
   * @param {(given: T) => void} act
   */
  whenGiven(promise, act) {
    /** @type {T[]} */
    const given = [];
    this.#join(() => act(given[0]), () => given.length > 0);
    void promise.then((value) => given.push(value)).then(() => this.#takeTurns());
  }

  /** @type {(act: () => void, isReady: () => boolean) => void} */
  #join(act, isReady) {
    if (!this.isWaiting()) this.#answered = performance.now();
    if (!this.#hasTurns() && isReady()) act();
    else this.#turns.push({ act, isReady });
    this.onChange();
  }

  #takeTurns() {
    while (this.#turns[0]?.isReady()) {
      // What an act itself sends or puts off comes before the later turns.
      const [first, ...later] = this.#turns.splice(0);
      first.act();
      this.#turns.push(...later);
    }
    this.onChange();
  }

  /** Stops whatever the board is doing. The turns that wait are still taken, and whatever run they start is stopped too. */
  stop() {
    this.#post({ do: "stop" }, "");
    const [channel, number] = [this.#channel, this.#sent];
    if (this.#hasTurns()) this.send({ do: "stop" });
    setTimeout(() => channel === this.#channel && this.#heard < number && channel?.abandon(), STOP_MILLISECONDS);
  }

  /** Lets the board send its next frame. */
  acknowledge() {
    if (this.#owesReceipt) this.#channel?.send(encoder.encode('{"do":"seen"}'));
    this.#owesReceipt = false;
  }

  /** Whether an order is still unanswered, or a turn untaken. */
  isWaiting() {
    return this.#heard < this.#sent || this.#hasTurns();
  }

  /** Whether the latest frame shows all that the user has done. */
  isUpToDate() {
    return this.#heard >= this.#lastAct && !this.#hasTurns();
  }

  #hasTurns() {
    return this.#turns.length > 0;
  }

  /** For how many milliseconds the board has been silent with an order in hand. */
  silence() {
    return this.isWaiting() ? performance.now() - this.#answered : 0;
  }
}

/** A number for the board's random choices. */
export const seed = () => Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
