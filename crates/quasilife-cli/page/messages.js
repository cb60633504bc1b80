// Notices, which go by themselves, and errors, which stay until they are closed or the next edit works.

import { element, make } from "./dom.js";

const NOTICE_MILLISECONDS = 6000;
const MAX_SHOWN = 3;

/** @type {HTMLElement[]} */
let shown = [];

/** @type {(text: string, isError: boolean) => HTMLElement} */
function show(text, isError) {
  const close = make("button", { ariaLabel: "Close", onclick: () => message.remove() }, "✕");
  const looks = isError ? { className: "message error", role: "alert" } : { className: "message", role: "status" };
  const message = make("p", looks, make("span", {}, text), close);
  shown.filter((old) => old.textContent === message.textContent).forEach((old) => old.remove());
  shown = [...shown.filter((old) => old.isConnected), message];
  shown.slice(0, -MAX_SHOWN).forEach((old) => old.remove());
  element("messages").append(message);
  return message;
}

/** @param {string} text */
export function tell(text) {
  const message = show(text, false);
  setTimeout(() => message.remove(), NOTICE_MILLISECONDS + 40 * text.length);
}

/** @param {string} text */
export const warn = (text) => void show(text, true);

export function clearErrors() {
  shown.filter((old) => old.role === "alert").forEach((old) => old.remove());
}
