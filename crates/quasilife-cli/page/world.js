// The controls of the tiling, the neighbourhood and the rule.

import { input, make, select } from "./dom.js";
import { seed } from "./link.js";

/**
 * @import { Frame, Heading } from "./frame.js"
 * @import { Menu } from "./library.js"
 * @import { Link } from "./link.js"
 */

export class WorldControls {
  /** @type {Heading | null} */
  #heading = null;
  /** It stands for any tiling that came from a file. */
  #ownTiling = make("option", { value: "mesh", disabled: true, hidden: true });

  /**
   * @param {Link} link
   * @param {Menu} menu
   */
  constructor(link, { tilings }) {
    const embedding = tilings.filter(({ embeds }) => embeds);
    const embedded = embedding.map(({ name, title }) => make("option", { value: `${name} embedded` }, `Ribbons: ${title}`));
    select("tiling").append(
      ...tilings.map(({ name, title }) => make("option", { value: name }, title)),
      make("optgroup", { label: "Square Life, embedded" }, ...embedded),
      this.#ownTiling,
    );
    select("tiling").onchange = () => {
      const [name, isEmbedded] = select("tiling").value.split(" ");
      link.send({ do: "tiling", name, embedded: Boolean(isEmbedded), seed: seed() });
    };
    select("neighbourhood").onchange = () => link.send({ do: "neighbourhood", name: select("neighbourhood").value });

    input("rule").onchange = () => {
      link.send({ do: "rule", text: input("rule").value });
      input("rule").blur();
    };
    select("rules").onchange = () => {
      link.send({ do: "rule", text: select("rules").value });
      select("rules").value = "";
    };
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.#heading = frame.heading ?? this.#heading;
    if (!this.#heading || !(frame.heading || frame.errors.length)) return;
    const { tiling, embedded, neighbourhood, rule } = this.#heading;
    select("tiling").value = embedded ? `${tiling} embedded` : tiling;
    if (select("tiling").selectedIndex < 0) select("tiling").value = "mesh";
    this.#ownTiling.textContent = `From a file: ${tiling}`;
    select("neighbourhood").value = neighbourhood;
    input("rule").value = rule;
  }
}
