// Presses that are not meant for what they land on: one that closes a sheet, and the second of a double click, when the first has
// taken its target away.

import { openSheet } from "./focus.js";

const DOUBLE_MILLISECONDS = 500;
const DOUBLE_PIXELS = 10;

let isSecond = false;

/** Whether the user's last act was the second press of a double click. */
export const isSecondPress = () => isSecond;

export function ignoreStrayPresses() {
  /** @type {{ event: PointerEvent, target: Element | null } | null} */
  let last = null;
  let isStray = false;
  /** @param {PointerEvent} event */
  const press = (event) => {
    const target = event.target instanceof Element ? event.target.closest("#stage, button, input, select") : null;
    const distance = last ? Math.hypot(event.x - last.event.x, event.y - last.event.y) : Infinity;
    isSecond = last !== null && distance < DOUBLE_PIXELS && event.timeStamp - last.event.timeStamp < DOUBLE_MILLISECONDS;
    isStray = (isSecond && target !== last?.target) || (target?.id === "stage" && openSheet() !== null);
    last = { event, target: isStray ? null : target };
    if (isStray) event.stopPropagation();
  };
  /** @param {MouseEvent} event */
  const click = (event) => {
    // A click that a key or the page makes has no count.
    if (!isStray || event.detail === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("pointerdown", press, true);
  addEventListener("click", click, true);
  addEventListener("keydown", () => ([last, isSecond] = [null, false]), true);
}
