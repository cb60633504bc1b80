// The menus of scenes and of the catalogue's objects.

import { element, input, make, select } from "./dom.js";
import { seed } from "./link.js";
import { theme } from "./theme.js";

/**
 * @import { Frame } from "./frame.js"
 * @import { Link } from "./link.js"
 * @import { Tools } from "./tools.js"
 *
 * @typedef {object} Menu
 * @property {{ id: string, title: string, caption: string }[]} scenes
 * @property {{ name: string, title: string, embeds: boolean }[]} tilings
 * @property {{ word: string, code: string, period: number, name: string | null, tiling: string }[]} objects
 */

export class Library {
  #objects;
  #tools;

  /**
   * @param {Link} link
   * @param {Menu} menu
   * @param {Tools} tools
   */
  constructor(link, { scenes, tilings, objects }, tools) {
    for (const { id, title, caption } of scenes) {
      const onclick = () => {
        link.send({ do: "scene", id, seed: seed() });
        closeMenus();
      };
      element("scene-list").append(make("button", { onclick }, make("b", {}, title), make("small", {}, caption)));
    }
    // Named objects come first, and then those of the longest periods.
    this.#objects = objects.map((object, number) => ({ ...object, number }));
    this.#objects.sort((a, b) => Number(!a.name) - Number(!b.name) || b.period - a.period);
    this.#tools = tools;
    const withObjects = tilings.filter(({ name }) => objects.some(({ tiling }) => tiling === name));
    select("object-tiling").append(...withObjects.map(({ name, title }) => make("option", { value: name }, title)));
    select("object-tiling").onchange = input("object-search").oninput = () => this.#list();
    element("objects").addEventListener("beforetoggle", () => this.#list());
  }

  /** A search looks at every tiling. */
  #list() {
    const wanted = input("object-search").value.trim().toLowerCase();
    const found = this.#objects.filter(({ name, code, tiling }) =>
      wanted ? `${name ?? ""} ${code}`.toLowerCase().includes(wanted) : tiling === select("object-tiling").value,
    );
    const choices = found.map(({ word, code, period, name, number }) => {
      const picture = make("img", { loading: "lazy", alt: "", src: `objects/${theme()}/${number}` });
      const facts = make("small", {}, period > 1 ? `period ${period}` : "still life");
      const onclick = () => {
        this.#tools.hold(word, name ?? code);
        closeMenus();
      };
      return make("button", { onclick, title: code }, picture, make("span", {}, name ?? code), facts);
    });
    element("object-list").replaceChildren(...(choices.length ? choices : [make("small", {}, "Nothing matches.")]));
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    const tiling = heading?.embedded ? "square" : heading?.tiling;
    if (this.#objects.some((object) => object.tiling === tiling)) select("object-tiling").value = String(tiling);
  }
}

/** Nothing keeps the focus, so that Space plays and pauses. */
export function closeMenus() {
  const open = document.querySelector(":popover-open");
  if (open instanceof HTMLElement) open.hidePopover();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
