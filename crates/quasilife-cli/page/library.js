// The menus of scenes and of the catalogue's objects.

import { seed } from "./connection.js";
import { element, input, make, select } from "./dom.js";
import { closeSheet, openSheet } from "./focus.js";
import { thumbnail } from "./host.js";
import { finder } from "./query.js";
import { theme } from "./theme.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Connection } from "./connection.js"
 * @import { Frame } from "./frame.js"
 * @import { MenuEntry } from "./protocol.js"
 *
 * @typedef {object} Menu
 * @property {{ id: string, title: string, caption: string }[]} scenes
 * @property {{ name: string, title: string, embeds: boolean }[]} tilings
 * @property {MenuEntry[]} objects
 * @property {string | null} site Where links point. Null if they are local.
 */

export class Library {
  #objects;
  #finder;
  #connection;
  #camera;
  /** A picture is asked for when it comes into view. */
  #pictures = new IntersectionObserver((sightings) => sightings.forEach((sighting) => this.#draw(sighting)));

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   * @param {Menu} menu
   */
  constructor(connection, camera, { scenes, tilings, objects }) {
    this.#connection = connection;
    this.#camera = camera;
    for (const { id, title, caption } of scenes) {
      const onclick = () => {
        connection.send({ do: "scene", id, seed: seed() });
        closeSheet();
      };
      element("scene-list").append(make("button", { onclick }, make("b", {}, title), make("small", {}, caption)));
    }
    const titles = new Map(tilings.map(({ name, title }) => [name, title]));
    this.#objects = objects.map((entry, number) => ({ ...entry, number, title: String(titles.get(entry.tiling)) }));
    this.#finder = finder(
      this.#objects.map(({ name, code, kind, period, tiling, title, rule, neighbourhood, keywords }) => {
        const words = [name, code, kind, tiling, title, rule, neighbourhood, keywords].join(" ");
        return { tiling, period, heat: null, rotor: null, words };
      }),
    );
    // Named objects come first, and of those the gliders and guns, and then those of the longest periods.
    const rank = (/** @type {MenuEntry} */ { name, kind }) => (kind === "glider" || kind === "gun" ? 0 : name ? 1 : 2);
    this.#objects.sort((a, b) => rank(a) - rank(b) || (b.period ?? 0) - (a.period ?? 0));
    const withObjects = tilings.filter(({ name }) => objects.some(({ tiling }) => tiling === name));
    select("object-tiling").append(...withObjects.map(({ name, title }) => make("option", { value: name }, title)));
    input("object-search").oninput = () => this.#list();
    input("object-search").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      element("object-list").querySelector("button")?.click();
    };
    select("object-tiling").onchange = () => {
      input("object-search").value = "";
      this.#list();
    };
    // On a phone the keyboard would cover the list.
    input("object-search").autofocus = matchMedia("(hover: hover)").matches;
    element("objects").addEventListener("beforetoggle", () => openSheet() === element("objects") || this.#list());
  }

  /** A search looks at every tiling. What has just the name that is asked for comes first, and then what is of the chosen tiling. */
  #list() {
    const [query, chosen] = [input("object-search").value.trim(), select("object-tiling").value];
    const isMeant = this.#finder(query);
    const found = this.#objects.filter(({ number, tiling }) => (query ? isMeant(number) : tiling === chosen));
    const wanted = query.toLowerCase().replace(/^the /, "");
    const rank = (/** @type {MenuEntry} */ { name, tiling }) => (name?.toLowerCase() === wanted ? 0 : tiling === chosen ? 1 : 2);
    this.#pictures.disconnect();
    const choices = found.sort((a, b) => rank(a) - rank(b)).map(({ word, code, kind, period, name, tiling, title, rule, neighbourhood, number }) => {
      const picture = make("img", { alt: "" });
      picture.dataset.number = String(number);
      this.#pictures.observe(picture);
      const world = `${rule ?? "a table"}${neighbourhood === "edge" ? " by edge" : ""}`;
      const facts = [kind === "oscillator" || kind === "spaceship" ? `period ${period}` : kind, title, world];
      const onclick = () => {
        this.#connection.send({ do: "take", object: word, tiling, at: this.#camera.centre });
        closeSheet();
      };
      const lines = [make("span", {}, name ?? code), ...facts.map((fact) => make("small", {}, fact))];
      return make("button", { onclick, title: [name ?? code, ...facts].join(", ") }, picture, ...lines);
    });
    element("object-list").replaceChildren(...(choices.length ? choices : [make("small", {}, "Nothing matches.")]));
  }

  /** @param {IntersectionObserverEntry} sighting */
  async #draw({ target, isIntersecting }) {
    if (!isIntersecting || !(target instanceof HTMLImageElement)) return;
    this.#pictures.unobserve(target);
    target.src = await thumbnail(Number(target.dataset.number), theme());
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    const tiling = heading?.embedded ? "square" : heading?.tiling;
    if (tiling && this.#objects.some((object) => object.tiling === tiling)) select("object-tiling").value = tiling;
  }
}
