// Cutting, copying and pasting, by keys or by buttons.
//
// A copy takes its turn, and may reach the system's clipboard later still, or never. Until it has, a paste is given it from here.

import { button, isTyping } from "./dom.js";
import { tell, warn } from "./messages.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Files } from "./files.js"
 * @import { Frame } from "./frame.js"
 */

/** A browser that takes longer to give its clipboard is asking the user, and the page does not wait for that. */
const READING_MILLISECONDS = 500;

export class Clipboard {
  /** @type {string | null} The text of the selected tiles. */
  #selected = null;
  /** What was last copied here. */
  #copied = "";
  /** How many copies have been made here, and how many the system's clipboard has caught up with. */
  #copies = 0;
  #written = 0;
  #connection;
  #files;

  /**
   * @param {Connection} connection
   * @param {Files} files
   */
  constructor(connection, files) {
    this.#connection = connection;
    this.#files = files;
    for (const action of /** @type {const} */ (["copy", "cut"])) {
      button(action).onclick = () => this.#copy(action, null);
      document.addEventListener(action, (event) => {
        const isOfText = isTyping(document.activeElement) || (action === "copy" && getSelection()?.isCollapsed === false);
        if (isOfText) return void (this.#written = this.#copies);
        event.preventDefault();
        // The event's own data can be written only while it lasts.
        const data = connection.isUpToDate() ? event.clipboardData : null;
        connection.inTurn(() => this.#copy(action, data));
      });
    }
    document.addEventListener("paste", (event) => {
      const [data, written] = [event.clipboardData, this.#written];
      if (!data || (isTyping(document.activeElement) && !data.files.length)) return;
      event.preventDefault();
      const given = data.files[0] ?? data.getData("text/plain");
      connection.inTurn(() => files.bringIn(this.#copies > written ? this.#copied : given));
    });
    button("paste-clipboard").onclick = () => this.#pasteByButton();
    // The user may copy something else meanwhile.
    addEventListener("blur", () => (this.#written = this.#copies));
  }

  /** @type {(action: "copy" | "cut", data: DataTransfer | null) => Promise<void>} */
  async #copy(action, data) {
    if (this.#selected === null) return;
    const number = (this.#copies += 1);
    this.#copied = this.#selected;
    if (action === "cut") this.#connection.send({ do: "delete" });
    else tell("Copied. Paste it on this board or another.");
    try {
      if (data) data.setData("text/plain", this.#copied);
      else await navigator.clipboard.writeText(this.#copied);
      this.#written = Math.max(this.#written, number);
    } catch {
      warn("The browser kept the tiles off its clipboard. They can still be pasted here.");
    }
  }

  #pasteByButton() {
    if (this.#copies > this.#written) return void this.#files.bringIn(this.#copied);
    // A site without HTTPS has no clipboard to ask.
    const reading = navigator.clipboard?.readText().catch(() => null) ?? Promise.resolve(null);
    /** @type {Promise<undefined>} */
    const timeUp = new Promise((resolve) => setTimeout(resolve, READING_MILLISECONDS));
    this.#connection.whenGiven(Promise.race([reading, timeUp]), (text) => {
      if (text === undefined) void reading.then((late) => this.#paste(late));
      else this.#paste(text);
    });
  }

  /** @param {string | null} text Null if the browser would not give it. */
  #paste(text) {
    const refusal = "The browser kept its clipboard from this button";
    if (text === null && !this.#copied) return warn(`${refusal}. Press Ctrl+V, or paste into the box under File.`);
    this.#files.bringIn(text ?? this.#copied);
    if (text === null) tell(`${refusal}, so this is what was last copied here. Ctrl+V pastes the clipboard.`);
  }

  /** @param {Frame} frame */
  receive({ selection }) {
    // Of some text and some tiles, Ctrl+C copies whichever was selected last.
    if (selection?.text && !isTyping(document.activeElement)) getSelection()?.removeAllRanges();
    this.#selected = selection && (selection.text ?? this.#selected);
  }
}
