// The page's own copy of the drawing, which outlasts the server, the connection and a reload.
//
// It is the pattern as it was last edited, and how far that has been run.

import { button, element, write } from "./dom.js";
import { download } from "./files.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { Link } from "./link.js"
 * @typedef {{ text: string, extension: string, age: number, rate: number | null, playing: boolean }} Copy
 */

const KEY = "quasilife-board";

export class Backup {
  /** @type {Copy} */
  #copy = { text: "", extension: "", age: 0, rate: null, playing: false };
  #link;

  /**
   * @param {Link} link
   * @param {Camera} camera
   */
  constructor(link, camera) {
    this.#link = link;
    button("rescue").onclick = () => download(this.#copy.text, this.#copy.extension);
    try {
      /** @type {[Copy, Spot, number] | null} */
      const stored = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
      if (stored) [this.#copy, camera.centre, camera.scale] = stored;
    } catch {
      // Without storage, a reload starts afresh.
    }
    /** @param {Event} event */
    const store = (event) => {
      try {
        sessionStorage.removeItem(KEY);
        sessionStorage.setItem(KEY, JSON.stringify([this.#copy, camera.centre, camera.scale]));
      } catch {
        // The drawing would not come back, so the browser asks first.
        event.preventDefault();
      }
    };
    // Phones send only the second.
    addEventListener("beforeunload", store);
    addEventListener("pagehide", store);
  }

  /** Gives a new board what the last one had. */
  restore() {
    const { text, age, rate, playing } = this.#copy;
    element("lost").hidden = true;
    document.body.classList.remove("offline");
    if (!text) return this.#link.send({ do: "begin" });
    this.#link.send({ do: "resume", age }, text);
    this.#link.send({ do: "speed", rate });
    if (playing) this.#link.send({ do: "play" });
  }

  showLoss() {
    const command = `quasilife view --port ${location.port || 80}`;
    const hope = this.#copy.text ? "Your drawing is safe in this tab, and goes on" : "The viewer starts again";
    write("lost-text", `The connection is lost. ${hope} when “${command}” is running.`);
    button("rescue").hidden = !this.#copy.text;
    element("lost").hidden = false;
    document.body.classList.add("offline");
  }

  /** @param {Frame} frame */
  receive({ backup, age, rate, playing, arrays }) {
    const { text, extension } = backup ? { ...backup, text: new TextDecoder().decode(arrays.bytes(backup.bytes)) } : this.#copy;
    this.#copy = { text, extension, age, rate, playing };
  }
}
