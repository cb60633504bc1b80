// What a press on the board does, and the controls that choose it.

import { seed } from "./connection.js";
import { button, buttonsWith, element, input, make, select, setAttribute } from "./dom.js";
import { show } from "./focus.js";
import { warn } from "./messages.js";
import { isSecondPress } from "./presses.js";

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
  /** The tool that was chosen last, whose turn may not have come. */
  #wantedTool = "explore";
  /** Whether the last press put a piece down. */
  #hasPlaced = false;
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
    for (const one of buttonsWith("data-tool")) {
      one.onclick = () => {
        this.#wantedTool = String(one.dataset.tool);
        connection.inTurn(() => this.#choose(String(one.dataset.tool)));
      };
    }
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

  /** Whether a press is sure to make a stroke, and so need not wait to be a tap or a drag. */
  paintsAtOnce() {
    return this.paints() && this.#connection.isUpToDate();
  }

  /**
   * Null if the drag is not the tool's, and so pans. If that turns out only when its turn comes, `pan` is called then.
   * @type {(from: Spot, pointerType: string, pan: () => void) => Drag | null}
   */
  startDrag(from, pointerType, pan) {
    const connection = this.#connection;
    // Explore pans even while the board is busy.
    if (this.#wantedTool === "explore" && !(this.#editing.isHolding() && pointerType === "touch")) return null;
    /** @type {Drag | null} */
    let drag = null;
    this.#inTurn(() => (drag = this.#dragFrom(from, pointerType)) ?? queueMicrotask(pan));
    return {
      move: (to) => connection.next(() => drag?.move(to)),
      end: (at) => connection.next(() => drag?.end(at)),
      cancel: () => connection.next(() => drag?.cancel()),
    };
  }

  /** @type {(at: Spot, pointerType: string) => void} */
  tap(at, pointerType) {
    this.#inTurn(() => {
      // A finger has not seen the ghost there yet.
      this.#hasPlaced = this.#editing.isHolding() && pointerType !== "touch";
      if (this.#editing.isHolding()) this.#connection.send({ do: this.#hasPlaced ? "place" : "hover", at });
      else if (this.paints()) this.#dragFrom(at, pointerType)?.end(at);
      else this.#connection.send({ do: this.#tool === "select" ? "select-object" : "identify", at });
    });
  }

  /**
   * A double click puts down one piece, and does no more.
   * @param {() => void} act
   */
  #inTurn(act) {
    const isSecond = isSecondPress();
    this.#connection.inTurn(() => {
      this.#hasPlaced &&= isSecond;
      if (!this.#hasPlaced) act();
    });
  }

  /** @type {(from: Spot, pointerType: string) => Drag | null} */
  #dragFrom(from, pointerType) {
    if (this.#editing.isHolding()) return pointerType === "touch" ? this.#editing.dragGhost() : null;
    if (this.#tool === "select") return this.#editing.startSelecting(from);
    if (!this.paints()) return null;
    const state = this.#tool === "erase" ? 0 : Number(select("state").value);
    this.#connection.send({ do: "press", at: from, state, radius: input("size").valueAsNumber / this.#camera.scale });
    const lift = () => this.#connection.send({ do: "lift" });
    return { move: (to) => this.#connection.send({ do: "drag", to }), end: lift, cancel: lift };
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    show("brush", this.paints());
    if (!heading || heading.states - 1 === select("state").length) return;
    select("state").replaceChildren(...Array.from({ length: heading.states - 1 }, (_, at) => make("option", {}, String(at + 1))));
    this.restyle();
  }
}
