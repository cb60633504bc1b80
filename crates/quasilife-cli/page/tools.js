// What a press on the board does, and the controls that choose it.

import { button, buttonsWith, element, input, make, select, setAttribute, write } from "./dom.js";
import { seed } from "./link.js";
import { warn } from "./messages.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { Link } from "./link.js"
 * @import { Painter } from "./painter.js"
 */

export class Tools {
  /** explore, draw, erase or place. */
  #tool = "explore";
  /** What is placed. */
  #object = "";
  #link;
  #camera;
  #painter;

  /**
   * @param {Link} link
   * @param {Camera} camera
   * @param {Painter} painter
   */
  constructor(link, camera, painter) {
    this.#link = link;
    this.#camera = camera;
    this.#painter = painter;
    for (const one of buttonsWith("data-tool")) one.onclick = () => this.#choose(String(one.dataset.tool));
    button("placed").onclick = () => this.#choose("explore");
    button("soup").onclick = () => {
      const density = input("density").valueAsNumber;
      if (density >= 0 && density <= 1) link.send({ do: "soup", density, seed: seed() });
      else warn("The density of a soup, which is set under Help, must be from 0 to 1.");
    };
    select("state").onchange = () => this.restyle();
    this.#choose("explore");
  }

  /** @param {string} tool */
  #choose(tool) {
    this.#tool = element("stage").dataset.tool = tool;
    for (const one of buttonsWith("data-tool")) setAttribute(one, "aria-pressed", one.dataset.tool === tool);
    element("brush").hidden = !this.paints();
    element("placing").hidden = tool !== "place";
    this.restyle();
  }

  restyle() {
    element("state-choice").hidden = this.#tool !== "draw" || select("state").length < 2;
    element("swatch").style.background = `rgb(${this.#painter.palette.colour(Number(select("state").value || 1))})`;
  }

  /** @type {(object: string, title: string) => void} */
  hold(object, title) {
    this.#object = object;
    write("placing-text", `Click to place: ${title}`);
    this.#choose("place");
  }

  /** Whether a drag makes a stroke. Otherwise it pans. */
  paints() {
    return this.#tool === "draw" || this.#tool === "erase";
  }

  /** @param {Spot} at */
  press(at) {
    const state = this.#tool === "erase" ? 0 : Number(select("state").value);
    this.#link.send({ do: "press", at, state, radius: input("size").valueAsNumber / this.#camera.scale });
  }

  /** @param {Spot} at */
  tap(at) {
    if (this.#tool === "place") return this.#link.send({ do: "place", object: this.#object, at });
    if (!this.paints()) return this.#link.send({ do: "identify", at });
    this.press(at);
    this.#link.send({ do: "lift" });
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    if (!heading || heading.states - 1 === select("state").length) return;
    select("state").replaceChildren(...Array.from({ length: heading.states - 1 }, (_, at) => make("option", {}, String(at + 1))));
    this.restyle();
  }
}
