// Patterns in and out: opening, dropping, pasting and saving. Files pass through the browser, never by their paths.

import { button, buttonsWith, element, input, isTyping, typed } from "./dom.js";
import { closeMenus } from "./library.js";
import { warn } from "./messages.js";
import { theme } from "./theme.js";

/**
 * @import { Frame } from "./frame.js"
 * @import { Link } from "./link.js"
 * @import { Pointer } from "./pointer.js"
 */

const MAX_MEBIBYTES = 64;
const URL_MILLISECONDS = 60_000;

/** @type {(content: BlobPart, extension: string) => void} */
export function download(content, extension) {
  const stem = String(element("name").textContent).replace(/\.[a-z]+(\.gz)?$/i, "").replace(/[^\p{L}\p{N}_.-]+/gu, "-");
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const name = `${stem.replace(/^[.-]+|[.-]+$/g, "").slice(0, 80) || "pattern"}.${extension}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_MILLISECONDS);
}

/** @type {(blob: Blob, name: string) => boolean} */
function fits(blob, name) {
  const isSmall = blob.size <= MAX_MEBIBYTES * 2 ** 20;
  if (!isSmall) warn(`${name}: the page takes at most ${MAX_MEBIBYTES} MiB; give a larger file to quasilife view as it starts`);
  return isSmall;
}

export class Files {
  #link;
  #pointer;

  /**
   * @param {Link} link
   * @param {Pointer} pointer
   */
  constructor(link, pointer) {
    this.#link = link;
    this.#pointer = pointer;
    for (const one of buttonsWith("data-format")) {
      one.onclick = () => {
        link.send({ do: "export", format: one.dataset.format, palette: theme() });
        closeMenus();
      };
    }
    const chooser = input("chooser");
    button("open").onclick = () => chooser.click();
    chooser.onchange = () => this.#open(chooser.files?.[0]).finally(() => (chooser.value = ""));
    element("paste").onsubmit = (event) => {
      event.preventDefault();
      this.#paste(typed("pasted", HTMLTextAreaElement).value);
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
    closeMenus();
    if (!file || !fits(file, file.name)) return;
    await file.arrayBuffer().then(
      (bytes) => this.#link.send({ do: "open", name: file.name }, bytes),
      () => warn(`${file.name}: the browser could not read it; is it a folder?`),
    );
  }

  /** @param {string} text */
  #paste(text) {
    closeMenus();
    if (text.trim() && fits(new Blob([text]), "The text")) this.#link.send({ do: "paste", at: this.#pointer.spot() }, text);
  }

  /** @param {Frame} frame */
  receive({ heading, download: file, arrays }) {
    if (heading) buttonsWith("data-squares").forEach((one) => (one.disabled = !heading.squares));
    if (file) download(arrays.bytes(file.bytes), file.extension);
  }
}
