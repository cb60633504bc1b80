// Patterns in and out: opening, dropping, pasting and saving. Files pass through the browser, never by their paths.

import { fieldsOfLink } from "./address-bar.js";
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
    chooser.onchange = () => this.#open(chooser.files?.[0]).finally(() => (chooser.value = ""));
    element("paste").onsubmit = (event) => {
      event.preventDefault();
      this.#paste(textarea("pasted").value);
    };

    document.addEventListener("paste", (event) => this.#take(event, event.clipboardData));
    document.addEventListener("dragover", (event) => {
      event.preventDefault();
      element("stage").classList.add("dropping");
    });
    document.addEventListener("dragleave", () => element("stage").classList.remove("dropping"));
    document.addEventListener("drop", (event) => {
      element("stage").classList.remove("dropping");
      pointer.place = pointer.placeOf(event);
      this.#take(event, event.dataTransfer);
    });
  }

  /** @type {(event: Event, data: DataTransfer | null) => void} */
  #take(event, data) {
    if (!data || (isTyping(event) && !data.files.length)) return;
    event.preventDefault();
    if (data.files.length) this.#open(data.files[0]);
    else this.#paste(data.getData("text/plain"));
  }

  /** @param {File | undefined} file */
  async #open(file) {
    closeSheet();
    if (!file || !fits(file, file.name)) return;
    await file.arrayBuffer().then(
      (bytes) => this.#connection.send({ do: "open", name: file.name }, bytes),
      () => warn(`${file.name}: the browser could not read it; is it a folder?`),
    );
  }

  /** @param {string} text */
  #paste(text) {
    closeSheet();
    const fields = fieldsOfLink(text);
    if (fields) void this.#addressBar.open(fields);
    else if (text.trim() && fits(new Blob([text]), "The text")) this.#connection.send({ do: "paste", at: this.#pointer.spot() }, text);
  }

  /** @param {Frame} frame */
  receive({ heading, downloads, arrays }) {
    if (heading) buttonsWith("data-saves").forEach((one) => enable(one, heading.formats.includes(String(one.dataset.format))));
    downloads.forEach(({ name, extension, bytes }) => download(arrays.bytes(bytes), name, extension));
  }
}
