// The controls of the tiling, the neighbourhood and the rule.

import { input, make, select, setAttribute } from "./dom.js";
import { seed } from "./link.js";

/**
 * @import { Frame, Heading } from "./frame.js"
 * @import { Menu } from "./library.js"
 * @import { Link } from "./link.js"
 */

/** @type {Record<string, string>} */
const TITLES = { square: "Squares", "kite-dart": "Kites and darts", rhomb: "Penrose rhombs", "ammann-beenker": "Ammann–Beenker" };

/** @param {string} tiling */
export const titleOf = (tiling) => TITLES[tiling] ?? tiling;

export class WorldControls {
  /** @type {Heading | null} */
  #heading = null;

  /**
   * @param {Link} link
   * @param {Menu} menu
   */
  constructor(link, { tilings }) {
    const embedding = tilings.filter(({ embeds }) => embeds);
    const embedded = embedding.map(({ name }) => make("option", { value: `${name} embedded` }, `Ribbons: ${titleOf(name)}`));
    select("tiling").append(
      ...tilings.map(({ name }) => make("option", { value: name }, titleOf(name))),
      make("optgroup", { label: "Square Life, embedded" }, ...embedded),
      make("option", { value: "mesh", disabled: true, hidden: true }, "A file's mesh"),
    );
    select("tiling").onchange = () => {
      const [name, isEmbedded] = select("tiling").value.split(" ");
      link.send({ do: "tiling", name, embedded: Boolean(isEmbedded), seed: seed() });
    };
    select("neighbourhood").onchange = () => link.send({ do: "neighbourhood", name: select("neighbourhood").value });

    // A list offers only what matches the text, so the text moves aside while the user chooses.
    const rule = input("rule");
    rule.onpointerdown = () => document.activeElement === rule || (rule.value = "");
    rule.onblur = () => (rule.value ||= rule.placeholder);
    rule.onchange = () => {
      if (rule.value.trim()) link.send({ do: "rule", text: rule.value });
      rule.blur();
    };
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.#heading = frame.heading ?? this.#heading;
    if (!this.#heading || !(frame.heading || frame.errors.length)) return;
    const { tiling, embedded, neighbourhood, rule } = this.#heading;
    select("tiling").value = embedded ? `${tiling} embedded` : tiling;
    select("neighbourhood").value = neighbourhood;
    setAttribute(input("rule"), "placeholder", rule);
    input("rule").value = rule;
  }
}
