// The controls of time: playing, speed, following, and every button that just gives an order.

import { enable } from "./controls.js";
import { button, buttonsWith, input, setAttribute, write } from "./dom.js";

/**
 * @import { Frame } from "./frame.js"
 * @import { Connection } from "./connection.js"
 */

/** In generations a second. The last is flat out. */
const RATES = [1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 5000, null];

export class Transport {
  #playing = false;
  #following = false;
  #trailing = false;
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    for (const one of buttonsWith("data-order")) one.onclick = () => connection.send({ do: String(one.dataset.order) });
    button("play").onclick = () => connection.send({ do: this.#playing ? "pause" : "play" });
    button("stop").onclick = () => connection.stop();
    button("follow").onclick = () => this.#follow(!this.#following, this.#trailing || !this.#following);
    button("trailing").onclick = () => this.#follow(this.#following, !this.#trailing);
    input("speed").max = String(RATES.length - 1);
    input("speed").oninput = () => this.shift(0);
  }

  /** @param {number} notches */
  shift(notches) {
    input("speed").stepUp(notches);
    this.#connection.send({ do: "speed", rate: RATES[input("speed").valueAsNumber] });
  }

  /** The user has taken the camera. */
  stopFollowing() {
    if (this.#following) this.#follow(false, this.#trailing);
  }

  isFollowing() {
    return this.#following;
  }

  /** @type {(camera: boolean, trail: boolean) => void} */
  #follow(camera, trail) {
    [this.#following, this.#trailing] = [camera, trail];
    this.#connection.send({ do: "follow", camera, trail });
  }

  /** @param {Frame} frame */
  receive(frame) {
    if (this.#connection.isUpToDate()) input("speed").value = String(RATES.findIndex((rate) => (rate ?? Infinity) >= (frame.rate ?? Infinity)));
    [this.#playing, this.#following, this.#trailing] = [frame.playing, frame.following, frame.trailing];
    setAttribute(button("play"), "aria-label", frame.playing ? "Pause" : "Play");
    button("play").querySelectorAll("use").forEach((icon) => setAttribute(icon, "href", `icons.svg#${frame.playing ? "pause" : "play"}`));
    const rate = frame.rate === null ? "Flat out" : `${frame.rate} a second`;
    write("rate", rate);
    setAttribute(input("speed"), "aria-valuetext", rate);
    setAttribute(button("follow"), "aria-pressed", frame.following);
    setAttribute(button("trailing"), "aria-pressed", frame.trailing);
    const enabled = { back: frame.age > 0, reset: frame.age > 0, undo: frame.undoable, redo: frame.redoable };
    for (const [id, isEnabled] of Object.entries(enabled)) enable(button(id), isEnabled);
  }
}
