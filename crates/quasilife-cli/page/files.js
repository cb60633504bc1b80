// Patterns in and out: opening, dropping and saving. Files pass through the browser, never by their paths.

import { enable } from "./controls.js";
import { button, buttonsWith, element, input, isTyping, textarea } from "./dom.js";
import { closeSheet } from "./focus.js";
import { warn } from "./messages.js";
import { theme } from "./theme.js";

/**
 * @import { AddressBar } from "./address-bar.js"
 * @import { Frame } from "./frame.js"
 * @import { Connection } from "./connection.js"
 * @import { Pointer } from "./pointer.js"
 */

const MAX_MEBIBYTES = 64;
const URL_MILLISECONDS = 60_000;
/** More than any link holds. */
const MAX_LINK_BYTES = 200_000;

/** @type {(content: BlobPart, title: string | null, extension: string) => void} */
export function download(content, title, extension) {
  const stem = (title ?? "").replace(/\.[a-z]+(\.gz)?$/i, "").replace(/[^\p{L}\p{N}_.-]+/gu, "-");
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const name = `${stem.replace(/^[.-]+|[.-]+$/g, "").slice(0, 80) || "pattern"}.${extension}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_MILLISECONDS);
}

/** @type {(blob: Blob, name: string) => boolean} */
function fits(blob, name) {
  const isSmall = blob.size <= MAX_MEBIBYTES * 2 ** 20;
  if (!isSmall) warn(`${name}: the page takes at most ${MAX_MEBIBYTES} MiB; give a larger file to the command quasilife view as it starts`);
  return isSmall;
}

export class Files {
  #connection;
  #pointer;
  #addressBar;

  /**
   * @param {Connection} connection
   * @param {Pointer} pointer
   * @param {AddressBar} addressBar
   */
  constructor(connection, pointer, addressBar) {
    this.#addressBar = addressBar;
    this.#connection = connection;
    this.#pointer = pointer;
    for (const one of buttonsWith("data-format")) {
      one.onclick = () => {
        connection.send({ do: "export", format: one.dataset.format, palette: theme(), framing: input("of-view").checked ? "view" : "pattern" });
        closeSheet();
      };
    }
    const chooser = input("chooser");
    button("open").onclick = () => chooser.click();
    chooser.onchange = () => {
      if (chooser.files?.length) this.bringIn(chooser.files[0]);
      chooser.value = "";
    };
    // Text that is refused stays, to be corrected, but what is pasted next takes its place.
    const box = textarea("pasted");
    let submitted = "";
    element("paste").onsubmit = (event) => {
      event.preventDefault();
      submitted = box.value;
      if (this.bringIn(submitted)) connection.inTurn((errors) => errors.length || (box.value = ""));
    };
    box.onpaste = () => {
      if (box.value === submitted && box.selectionStart === box.selectionEnd) box.select();
    };

    document.addEventListener("dragover", (event) => {
      event.preventDefault();
      element("stage").classList.add("dropping");
    });
    document.addEventListener("dragleave", () => element("stage").classList.remove("dropping"));
    document.addEventListener("drop", (event) => {
      element("stage").classList.remove("dropping");
      const data = event.dataTransfer;
      if (!data || (isTyping(event.target) && !data.files.length)) return;
      event.preventDefault();
      pointer.place = pointer.placeOf(event);
      this.bringIn(data.files[0] ?? data.getData("text/plain"));
    });
  }

  /**
   * The one way in, for whatever is opened, dropped or pasted. It says whether there was anything to give the board.
   * @param {File | string} given
   */
  bringIn(given) {
    closeSheet();
    if (typeof given === "string") {
      if (!given.trim()) warn("There is no text to paste.");
      if (!given.trim() || !fits(new Blob([given]), "The text")) return false;
      if (!this.#addressBar.open(given)) this.#connection.send({ do: "paste", at: this.#pointer.spot() }, given);
      return true;
    }
    if (!fits(given, given.name)) return false;
    this.#connection.whenGiven(given.arrayBuffer().catch(() => null), (bytes) => {
      if (!bytes) return warn(`${given.name}: the browser could not read it; is it a folder?`);
      const isLink = this.#addressBar.open(new TextDecoder().decode(bytes.slice(0, MAX_LINK_BYTES)));
      if (!isLink) this.#connection.send({ do: "open", name: given.name }, bytes);
    });
    return true;
  }

  /** @param {Frame} frame */
  receive({ heading, downloads, arrays }) {
    if (heading) buttonsWith("data-saves").forEach((one) => enable(one, heading.formats.includes(String(one.dataset.format))));
    downloads.forEach(({ name, extension, bytes }) => download(arrays.bytes(bytes), name, extension));
  }
}
