// Notices, which go by themselves, and errors, which stay until they are closed. The user's next act ends both.

import { element, make } from "./dom.js";
import { rescueFocus } from "./focus.js";

const NOTICE_MILLISECONDS = 6000;
const READING_MILLISECONDS_A_LETTER = 40;
const MAX_SHOWN = 3;

const shown = () => [...element("passing").children];
/** @type {WeakSet<Element>} Those that came after the user began the latest act. */
let unseen = new WeakSet();
for (const type of ["pointerdown", "keydown", "input", "paste", "drop", "hashchange"]) addEventListener(type, () => (unseen = new WeakSet()), true);

/** @param {Element} message */
function remove(message) {
  rescueFocus(message);
  message.remove();
}

/** @type {(looks: Partial<HTMLElement>, text: string, ...more: HTMLElement[]) => HTMLElement} */
function add(looks, text, ...more) {
  const close = make("button", { ariaLabel: "Close", onclick: () => remove(message) }, "✕");
  const message = make("p", looks, make("span", {}, text), ...more, close);
  shown().filter((old) => old.textContent === message.textContent).forEach(remove);
  element("passing").append(message);
  unseen.add(message);
  shown().slice(0, -MAX_SHOWN).forEach(remove);
  return message;
}

/** @param {string} text */
export function tell(text) {
  const message = add({ className: "message", role: "status" }, text);
  setTimeout(() => remove(message), NOTICE_MILLISECONDS + READING_MILLISECONDS_A_LETTER * text.length);
}

/**
 * A notice that stays, since there is something to do about it.
 * @type {(text: string, control: HTMLElement) => void}
 */
export const offer = (text, control) => void add({ className: "message", role: "status" }, text, control);

/** @param {string} text */
export const warn = (text) => void add({ className: "message error", role: "alert" }, text);

export const clearMessages = () => shown().filter((message) => !unseen.has(message)).forEach(remove);

/**
 * Puts some text on the clipboard. Where the browser forbids that, as on a site without HTTPS, it is shown to be copied.
 * @type {(text: string, advice: string) => Promise<void>}
 */
export async function copyText(text, advice) {
  try {
    await navigator.clipboard.writeText(text);
    tell(`Copied. ${advice}`);
  } catch {
    const field = Object.assign(document.createElement("input"), { value: text, readOnly: true, ariaLabel: "The text to copy" });
    offer(`Copy it from here. ${advice}`, field);
    field.focus();
    field.select();
  }
}
