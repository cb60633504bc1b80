// Which controls can be used. A button that cannot keeps its place in the order of tabs, and so keeps the focus.

import { element, setAttribute, typed } from "./dom.js";
import { closeSheet, openSheet, rescueFocus } from "./focus.js";

/** The buttons that do nothing without a board. */
const NEEDING_BOARD = ":is(#tools, #editing, #transport, #label) button, nav [popovertarget]:not([popovertarget=help]), #fit";

/** @type {WeakSet<Element>} Those that have nothing to act on. */
const idle = new WeakSet();
let isOffline = false;

/** @param {Element} control */
const update = (control) => setAttribute(control, "aria-disabled", idle.has(control) || (isOffline && control.matches(NEEDING_BOARD)));

/** @type {(control: Element, isEnabled: boolean) => void} */
export function enable(control, isEnabled) {
  if (isEnabled) idle.delete(control);
  else idle.add(control);
  update(control);
}

/** @param {boolean} isConnected */
export function setConnected(isConnected) {
  isOffline = !isConnected;
  if (isOffline && openSheet()?.matches(":not(#help)")) closeSheet();
  document.querySelectorAll(NEEDING_BOARD).forEach(update);
  for (const group of ["world", "pace", "brush"]) {
    if (isOffline) rescueFocus(element(group));
    typed(group, HTMLFieldSetElement).disabled = isOffline;
  }
}

export function ignoreDisabledButtons() {
  /** @param {Event} event */
  const ignore = (event) => {
    if (!(event.target instanceof Element && event.target.closest("[aria-disabled=true]"))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, true);
}
