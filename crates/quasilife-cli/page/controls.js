// Which controls can be used. A button that cannot keeps its place in the order of tabs, and so keeps the focus.

import { element, setAttribute, typed } from "./dom.js";
import { closeSheet, openSheet, rescueFocus } from "./focus.js";

/** @import { Connection } from "./connection.js" */

/** The buttons that work the board. */
const OF_BOARD = ":is(#tools, #editing, #transport, #label) button";
/** Those that do nothing without one, and those whose effect depends on its state. */
const NEEDING_BOARD = `${OF_BOARD}, nav [popovertarget]:not([popovertarget=help]), #fit`;
const TAKING_TURNS = `${OF_BOARD}:not([data-tool]), #copy-link`;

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

/**
 * A click on a disabled button does nothing. One that comes before the board has caught up is made again in its turn.
 * @param {Connection} connection
 */
export function watchButtons(connection) {
  /** @param {Event} event */
  const check = (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    const isEarly = button?.matches(TAKING_TURNS) && !connection.isUpToDate();
    if (isEarly) connection.inTurn(() => button?.click());
    else if (!button?.matches("[aria-disabled=true]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", check, true);
}
