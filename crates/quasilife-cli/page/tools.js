// What a press on the board does, and the controls that choose it.

import { seed } from "./connection.js";
import { button, buttonsWith, element, input, make, select, setAttribute } from "./dom.js";
import { show } from "./focus.js";
import { warn } from "./messages.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Connection } from "./connection.js"
 * @import { Editing } from "./editing.js"
 * @import { Frame } from "./frame.js"
 * @import { Painter } from "./painter.js"
 *
 * What a tool does with a pointer that is down.
 * @typedef {{ move(to: Spot): void, end(at: Spot): void, cancel(): void }} Drag
 */

export class Tools {
  /** explore, select, draw or erase. A piece in hand comes before any of them. */
  #tool = "explore";
  #connection;
  #camera;
  #painter;
  #editing;

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   * @param {Painter} painter
   * @param {Editing} editing
   */
  constructor(connection, camera, painter, editing) {
    this.#connection = connection;
    this.#camera = camera;
    this.#painter = painter;
    this.#editing = editing;
    for (const one of buttonsWith("data-tool")) one.onclick = () => this.#choose(String(one.dataset.tool));
    button("soup").onclick = () => {
      const density = input("density").valueAsNumber;
      if (density >= 0 && density <= 1) connection.send({ do: "soup", density, seed: seed() });
      else warn("The density of a soup, which is set under Help, must be from 0 to 1.");
    };
    select("state").onchange = () => this.restyle();
    this.#choose("explore");
  }

  /** @param {string} tool */
  #choose(tool) {
    this.#tool = element("stage").dataset.tool = tool;
    for (const one of buttonsWith("data-tool")) setAttribute(one, "aria-pressed", one.dataset.tool === tool);
    this.#editing.noteTool(tool);
    show("brush", this.paints());
    this.restyle();
  }

  restyle() {
    show("state-choice", this.#tool === "draw" && select("state").length > 1);
    element("swatch").style.background = `rgb(${this.#painter.palette.colour(Number(select("state").value || 1))})`;
  }

  /** Whether a press makes a stroke. */
  paints() {
    return (this.#tool === "draw" || this.#tool === "erase") && !this.#editing.isHolding();
  }

  /**
   * Null if the drag is not the tool's, and so pans.
   * @type {(from: Spot, pointerType: string) => Drag | null}
   */
  startDrag(from, pointerType) {
    if (this.#editing.isHolding()) return pointerType === "touch" ? this.#editing.dragGhost() : null;
    if (this.#tool === "select") return this.#editing.startSelecting(from);
    if (!this.paints()) return null;
    const state = this.#tool === "erase" ? 0 : Number(select("state").value);
    this.#connection.send({ do: "press", at: from, state, radius: input("size").valueAsNumber / this.#camera.scale });
    const lift = () => this.#connection.send({ do: "lift" });
    return { move: (to) => this.#connection.send({ do: "drag", to }), end: lift, cancel: lift };
  }

  /** @type {(at: Spot, pointerType: string) => void} */
  tap(at, pointerType) {
    // A finger has not seen the ghost there yet.
    if (this.#editing.isHolding()) this.#connection.send({ do: pointerType === "touch" ? "hover" : "place", at });
    else if (this.paints()) this.startDrag(at, pointerType)?.end(at);
    else this.#connection.send({ do: this.#tool === "select" ? "select-object" : "identify", at });
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    show("brush", this.paints());
    if (!heading || heading.states - 1 === select("state").length) return;
    select("state").replaceChildren(...Array.from({ length: heading.states - 1 }, (_, at) => make("option", {}, String(at + 1))));
    this.restyle();
  }
}
