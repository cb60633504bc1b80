// The page's own copy of the board, which outlasts the board, the connection and a reload.
//
// It is the pattern as it was last edited, how far that has been run, and after a long run a later pattern to go on from.

import { setConnected } from "./controls.js";
import { button, element, make, write } from "./dom.js";
import { download } from "./files.js";
import { show } from "./focus.js";
import { offer, warn } from "./messages.js";
import { recall, remember } from "./storage.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Connection, Ending } from "./connection.js"
 * @import { Frame } from "./frame.js"
 * @typedef {Pick<Frame, "start" | "later" | "age" | "rate" | "playing" | "following" | "trailing">} Copy
 * @typedef {{ copy: Copy, centre: Spot, scale: number, hash: string }} Stored
 */

/** @type {Copy} */
const NOTHING = { start: null, later: null, age: 0, rate: null, playing: false, following: false, trailing: false };

const isReload = () => performance.getEntriesByType("navigation").some((entry) => "type" in entry && entry.type === "reload");

/** @param {string} packed */
const bytesOf = (packed) => Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));

/** @param {Frame["start"]} start */
function save(start) {
  if (start) download(bytesOf(start.packed), element("name").textContent, start.extension);
}

export class Backup {
  copy = NOTHING;
  /** What the user must be told when the board is back. */
  #warning = "";
  /** @type {Frame["start"]} A pattern that made a new board fail. */
  #unopened = null;
  /** Whether the board has sent a frame since it was last restored. */
  #isAnswered = false;
  #connection;
  #camera;

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   */
  constructor(connection, camera) {
    this.#connection = connection;
    this.#camera = camera;
    button("rescue").onclick = () => save(this.copy.start);
    /** @type {Stored | null} */
    const stored = recall("sessionStorage", "tab");
    // Under another address the user wants another pattern, unless this is a reload, which may outrun the address.
    if (stored && (isReload() || stored.hash === location.hash)) [this.copy, camera.centre, camera.scale] = [stored.copy, stored.centre, stored.scale];
    // If the work would not come back, the browser asks first.
    addEventListener("beforeunload", (event) => this.#store() || event.preventDefault());
    addEventListener("pagehide", () => this.#store());
    document.addEventListener("visibilitychange", () => this.storeIfHidden());
  }

  /** A phone may discard a hidden tab with no further event. */
  storeIfHidden() {
    if (document.hidden) this.#store();
  }

  /** Stores as much as there is room for, and says whether that is enough to come back. */
  #store() {
    const [{ copy }, { centre, scale }] = [this, this.#camera];
    if (!copy.start) return true;
    const parts = [copy, { ...copy, later: null }, { ...copy, later: null, start: { ...copy.start, packed: "" } }];
    const stored = parts.find((part) => remember("sessionStorage", "tab", { copy: part, centre, scale, hash: location.hash }));
    return Boolean(stored?.start?.packed || copy.start.link);
  }

  /** Gives a new board what the last one had, and says whether there was anything. */
  restore() {
    const [connection, { start, age, rate, playing, following, trailing }] = [this.#connection, this.copy];
    const later = this.copy.later && this.copy.later.age <= age ? this.copy.later : null;
    this.#isAnswered = false;
    show("lost", false);
    setConnected(true);
    if (!start) return false;
    if (start.packed) {
      connection.send({ do: "resume", age, later: later?.age }, later ? `${start.packed}\n${later.packed}` : start.packed);
    } else if (start.link) {
      connection.send({ do: "link", kind: start.link[0], age }, start.link[1]);
    } else {
      this.#warning = "The last pattern was too large for the browser to keep, so the board has started afresh.";
      connection.send({ do: "begin" });
      return true;
    }
    connection.send({ do: "speed", rate });
    connection.send({ do: "follow", camera: following, trail: trailing });
    if (playing) connection.send({ do: "play" });
    return true;
  }

  /** @param {Ending} ending */
  noteEnd(ending) {
    setConnected(false);
    if (ending === "lost") return this.#showLoss();
    const cause = ending === "failed" ? "The board failed, perhaps for lack of memory," : "The board was too busy to listen,";
    this.#warning = `${cause} and has been started again. What you did while it was silent is lost, and earlier edits can no longer be undone.`;
    this.copy = { ...this.copy, age: ending === "failed" ? 0 : this.copy.age, playing: false };
    if (this.#isAnswered || (ending === "abandoned" && this.copy.start?.packed)) return;
    // What could not be opened once would only be tried again.
    [this.#unopened, this.copy] = [this.copy.start?.packed ? this.copy.start : null, NOTHING];
    this.#warning = `${cause} so its pattern has not been opened.`;
    history.replaceState(null, "", location.pathname + location.search);
  }

  #showLoss() {
    const [command, isKept] = [`quasilife view --port ${location.port || 80}`, Boolean(this.copy.start?.packed)];
    const hope = isKept ? "Your drawing is safe in this tab, and goes on" : "The viewer starts again";
    write("lost-text", `The connection is lost. ${hope} when “${command}” is running.`);
    show("rescue", isKept);
    show("lost", true);
  }

  /** @param {Frame} frame */
  receive({ start, later, age, goal, rate, playing, following, trailing }) {
    const kept = start ? { start, later: null } : this.copy;
    this.copy = { start: kept.start, later: later ?? kept.later, age: goal ?? age, rate, playing, following, trailing };
    // Should the tab crash, the address is newer than what was stored.
    if (start) remember("sessionStorage", "tab", null);
    this.storeIfHidden();
    if (this.#warning) warn(this.#warning);
    const unopened = this.#unopened;
    if (unopened) offer("The pattern can still be saved.", make("button", { className: "plain", onclick: () => save(unopened) }, "Save it"));
    [this.#warning, this.#unopened, this.#isAnswered] = ["", null, true];
  }
}
