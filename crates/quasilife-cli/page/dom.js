// Finding and making elements. Text goes in as text, and never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const element = (id) => typed(id, HTMLElement);
/** @param {string} id */
export const button = (id) => typed(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => typed(id, HTMLInputElement);
/** @param {string} id */
export const select = (id) => typed(id, HTMLSelectElement);
/** @param {string} id */
export const textarea = (id) => typed(id, HTMLTextAreaElement);

/** @param {string} attribute */
export const buttonsWith = (attribute) => [...document.querySelectorAll("button")].filter((one) => one.hasAttribute(attribute));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Leaves the element alone if it has this text, so that nothing is laid out or read aloud again.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {Element} target
 * @param {string} name
 * @param {string | boolean} value
 */
export function setAttribute(target, name, value) {
  if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
}

/** @param {EventTarget | null} target */
export const isTyping = (target) =>
  target instanceof Element && target.matches("textarea, input:not([type=range], [type=checkbox], [type=radio])");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
