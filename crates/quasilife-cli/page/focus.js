// Who has the keys: the board, or a control.
//
// Someone who tabs to a control means to work it by keys. Someone who has clicked it is done with it, and the next key is the
// board's. When a control or a sheet goes, the focus goes to the board, and never to nothing.

import { element } from "./dom.js";

let isByPointer = false;

export const openSheet = () => document.querySelector(":popover-open");

/** Whether the user came to the focused control by a click or a tap. */
export const wasClicked = () => isByPointer;

export const focusBoard = () => element("stage").focus({ preventScroll: true });

/** Whether the board shows where Enter acts. */
export const isKeyed = () => element("stage").classList.contains("keyed");

/** @param {boolean} isShown */
export const showKeyCursor = (isShown) => element("stage").classList.toggle("keyed", isShown);

/**
 * To be called before something is hidden, disabled or removed.
 * @param {Element} leaving
 */
export function rescueFocus(leaving) {
  if (leaving.contains(document.activeElement)) focusBoard();
}

/** @type {(id: string, isShown: boolean) => void} */
export function show(id, isShown) {
  if (!isShown) rescueFocus(element(id));
  if (element(id).hidden === isShown) element(id).hidden = !isShown;
}

export function closeSheet() {
  const open = openSheet();
  if (open instanceof HTMLElement) open.hidePopover();
  focusBoard();
}

export function watchFocus() {
  const notePointer = () => {
    isByPointer = true;
    showKeyCursor(false);
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("keydown", ({ key }) => (isByPointer &&= key !== "Tab"), true);
  // The board cannot be selected, so a press on it would leave other text selected.
  element("stage").addEventListener("pointerdown", () => getSelection()?.removeAllRanges());
  element("stage").onfocus = () => isByPointer || showKeyCursor(true);
  for (const sheet of document.querySelectorAll("[popover]")) {
    sheet.addEventListener("toggle", () => {
      const isDropped = document.activeElement === document.body || sheet.contains(document.activeElement);
      if (!openSheet() && (isDropped || (isByPointer && document.activeElement?.matches("[popovertarget]")))) focusBoard();
    });
  }
}
