// The selection and the piece in hand: their bar and their drags.

import { enable } from "./controls.js";
import { button, buttonsWith, counted, element, setAttribute, write } from "./dom.js";
import { show } from "./focus.js";
import { drawMarquee, isInSelection } from "./overlay.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Connection } from "./connection.js"
 * @import { Frame } from "./frame.js"
 * @import { Drag } from "./tools.js"
 */

/** A longer lasso is thinned, so that it fits in an order. */
const MAX_LASSO_POINTS = 600;

/** @type {(from: Spot, to: Spot) => Spot[]} */
const box = (from, to) => [from, [to[0], from[1], to[2], from[3]], to, [from[0], to[1], from[2], to[3]]];

export class Editing {
  /** @type {Pick<Frame, "selection" | "hand">} */
  #state = { selection: null, hand: null };
  #isSelecting = false;
  #shape = "box";
  /** The panels that the board was last told of, as JSON. */
  #panels = "";
  #connection;
  #camera;

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   */
  constructor(connection, camera) {
    this.#connection = connection;
    this.#camera = camera;
    for (const one of buttonsWith("data-shape")) {
      one.onclick = () => {
        this.#shape = String(one.dataset.shape);
        this.#update();
      };
    }
    for (const one of buttonsWith("data-sense")) one.onclick = () => connection.send({ do: "turn", sense: one.dataset.sense });
  }

  isHolding() {
    return this.#state.hand !== null;
  }

  /** @param {string} tool */
  noteTool(tool) {
    const hasCard = !element("label").hidden;
    if (this.#state.hand || hasCard || (this.#state.selection && tool !== "select")) this.#connection.send({ do: "cancel" });
    this.#isSelecting = tool === "select";
    this.#update();
  }

  /** @returns {Drag} */
  dragGhost() {
    return { move: (at) => this.#connection.send({ do: "hover", at }), end() {}, cancel() {} };
  }

  /**
   * A drag from within the selection moves it. Any other makes a new one.
   * @type {(from: Spot) => Drag}
   */
  startSelecting(from) {
    const connection = this.#connection;
    if (isInSelection(from, this.#camera)) {
      connection.send({ do: "move", from });
      return { ...this.dragGhost(), end: (at) => connection.send({ do: "place", at }), cancel: () => connection.send({ do: "cancel" }) };
    }
    // What is selected is what the user saw.
    connection.send({ do: "pause" });
    let outline = [from];
    const cancel = () => drawMarquee([], this.#camera);
    return {
      move: (to) => {
        if (outline.length === MAX_LASSO_POINTS) outline = outline.filter((_, place) => place % 2 === 0);
        outline = this.#shape === "box" ? box(from, to) : [...outline, to];
        drawMarquee(outline, this.#camera);
      },
      end() {
        cancel();
        connection.send({ do: "select", outline });
      },
      cancel,
    };
  }

  #hint() {
    const { selection, hand } = this.#state;
    if (hand && !hand.ghost) return "No free site in view fits it. Zoom out, or place it to search further.";
    if (hand) return `${hand.moving ? "Moving" : "Placing"} ${hand.name ?? (hand.moving ? "the selection" : "a piece")}: the outline is the nearest fit.`;
    if (selection) return `${counted(selection.count, "tile")} selected. Drag to move.`;
    return "Drag round some tiles, or click an object.";
  }

  #update() {
    const { selection, hand } = this.#state;
    const hasSelection = Boolean(selection && !hand);
    show("editing", Boolean(this.#isSelecting || selection || hand));
    show("shapes", this.#isSelecting && !hand);
    show("selection-actions", !hand);
    show("hand-actions", Boolean(hand));
    write("editing-hint", this.#hint());
    element("stage").classList.toggle("holding", Boolean(hand));
    for (const one of buttonsWith("data-shape")) setAttribute(one, "aria-pressed", one.dataset.shape === this.#shape);
    for (const id of ["cut", "copy", "move", "delete"]) enable(button(id), hasSelection);
    for (const one of [...buttonsWith("data-sense"), button("flip")]) enable(one, Boolean(selection || hand));
  }

  /** Tells the board what hides it, so that a ghost keeps in sight. */
  reportPanels() {
    const stage = element("stage").getBoundingClientRect();
    const [x, y] = [stage.x + stage.width / 2, stage.y + stage.height / 2];
    const panels = [...document.querySelectorAll("main :is(.card, .message, #whereabouts > span:not(#hover))")]
      .map((panel) => panel.getBoundingClientRect())
      .map(({ left, top, right, bottom }) => [left - x, top - y, right - x, bottom - y].map(Math.round));
    if (JSON.stringify(panels) !== this.#panels) this.#connection.send({ do: "panels", panels });
    this.#panels = JSON.stringify(panels);
  }

  /** @param {Frame} frame */
  receive({ selection, hand }) {
    const isQuiet = !(selection || hand || this.#state.selection || this.#state.hand);
    this.#state = { selection, hand };
    if (!hand) this.#panels = "";
    if (!isQuiet) this.#update();
  }
}
