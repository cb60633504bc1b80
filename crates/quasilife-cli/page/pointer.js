// Mouse, pen and fingers on the board.

import { clamp } from "./camera.js";
import { element } from "./dom.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Connection } from "./connection.js"
 * @import { Drag, Tools } from "./tools.js"
 * @typedef {[number, number]} Place
 */

/** A press that moves less than so many pixels is a tap. */
const SLOP = 5;
const LINE_PIXELS = 30;

export class Pointer {
  /** @type {Place | null} Where a mouse or a pen is, if it is over the board. */
  place = null;
  /** @type {Map<number, Place>} Those that are down. */
  #down = new Map();
  /** @type {"undecided" | "panning" | Drag} */
  #gesture = "undecided";
  #stage = element("stage");
  #connection;
  #camera;
  #tools;
  #taken;

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   * @param {Tools} tools
   * @param {() => void} taken Is told that the user pans.
   */
  constructor(connection, camera, tools, taken) {
    this.#connection = connection;
    this.#camera = camera;
    this.#tools = tools;
    this.#taken = taken;
    this.#stage.onpointerdown = (event) => this.#press(event);
    this.#stage.onpointermove = (event) => this.#move(event);
    this.#stage.onpointerup = this.#stage.onpointercancel = (event) => this.#lift(event);
    this.#stage.onpointerleave = () => this.#hover(null);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.isDown() && this.#giveUpDrag());
    this.#stage.oncontextmenu = (event) => event.preventDefault();
    this.#stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @type {(event: MouseEvent) => Place} */
  placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.#stage.getBoundingClientRect();
    return [clientX - left - width / 2, clientY - top - height / 2];
  }

  isDown() {
    return this.#down.size > 0;
  }

  /** The point under the pointer, or else in the middle. */
  spot() {
    return this.#camera.spotAt(...(this.place ?? [0, 0]));
  }

  /** @param {Place | null} place */
  #hover(place) {
    if (place || this.place) this.#connection.send({ do: "hover", at: place && this.#camera.spotAt(...place) });
    this.place = place;
  }

  /** @param {"undecided" | "panning" | Drag} gesture */
  #turnTo(gesture) {
    if (gesture === "panning") this.#hover(null);
    this.#gesture = gesture;
    this.#stage.classList.toggle("panning", gesture === "panning");
  }

  /** What is left of the gesture only pans. */
  #giveUpDrag() {
    if (typeof this.#gesture === "object") this.#gesture.cancel();
    this.#turnTo("panning");
  }

  /** @type {(from: Place, event: PointerEvent) => void} */
  #startDrag(from, event) {
    const drag = this.#tools.startDrag(this.#camera.spotAt(...from), event.pointerType, () => {
      if (this.#gesture === drag) this.#turnTo("panning");
    });
    this.#turnTo(drag ?? "panning");
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#stage.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, this.placeOf(event));
    if (this.#down.size > 1 || event.button !== 0 || event.shiftKey) {
      this.#giveUpDrag();
    } else if (this.#tools.paintsAtOnce() && event.pointerType !== "touch") {
      // A finger waits, since it may be the first of two.
      this.#startDrag(this.placeOf(event), event);
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#down.get(event.pointerId), this.placeOf(event)];
    if (event.pointerType !== "touch" && this.#gesture !== "panning") this.#hover(to);
    if (!from) return;
    if (this.#gesture === "undecided") {
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < SLOP) return;
      this.#startDrag(from, event);
    }
    const before = this.#grip();
    this.#down.set(event.pointerId, to);
    if (typeof this.#gesture === "object") return this.#gesture.move(this.#camera.spotAt(...to));
    const after = this.#grip();
    this.#taken();
    this.#camera.pan(before.x - after.x, before.y - after.y);
    if (before.span > 0 && after.span > 0) this.#camera.zoom(after.span / before.span, after.x, after.y);
  }

  /** The middle of the first two pointers, and how far apart they are. */
  #grip() {
    const [first, second = first] = this.#down.values();
    const span = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, span };
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const place = this.#down.get(event.pointerId);
    this.#down.delete(event.pointerId);
    if (!place || this.#down.size > 0) return;
    const [gesture, spot, isLifted] = [this.#gesture, this.#camera.spotAt(...place), event.type === "pointerup"];
    if (gesture === "undecided" && isLifted) this.#tools.tap(spot, event.pointerType);
    if (typeof gesture === "object" && isLifted) gesture.end(spot);
    if (typeof gesture === "object" && !isLifted) gesture.cancel();
    this.#turnTo("undecided");
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns of the wheel with Control held.
    const pixels = event.deltaY * (event.deltaMode ? LINE_PIXELS : event.ctrlKey ? 5 : 1);
    this.#camera.zoom(Math.exp(-clamp(pixels, -300, 300) / 450), ...this.placeOf(event));
  }
}
