// The keyboard. A button's `data-key` lists its keys, and its tooltip and the help are made from that.

import { buttonsWith, element, isTyping, make } from "./dom.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Tools } from "./tools.js"
 * @import { Transport } from "./transport.js"
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In pixels, and with Shift. */
const PAN_STEPS = [40, 400];

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = shiftKey ? key.toUpperCase() : key.toLowerCase();
  const name = key === " " ? "Space" : key === "Backspace" ? "Delete" : key.length === 1 ? letter : key;
  return ctrlKey || metaKey ? `Control+${name}` : name;
}

/** @type {(camera: Camera, tools: Tools, transport: Transport) => void} */
export function listenToKeys(camera, tools, transport) {
  /** @type {Map<string, () => void>} */
  const actions = new Map([
    ["[", () => transport.shift(-1)],
    ["]", () => transport.shift(1)],
  ]);
  for (const one of buttonsWith("data-key")) {
    const keys = String(one.dataset.key).split(" ");
    keys.forEach((key) => actions.set(key, () => one.click()));
    const shown = keys[0].replace("Control", "Ctrl").replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
    const label = one.dataset.label ?? one.ariaLabel ?? String(one.textContent);
    one.title = `${one.title || label} (${shown})`;
    element("keys").append(make("div", {}, make("dt", {}, label), make("dd", {}, make("kbd", {}, shown))));
  }

  // Someone who comes to the board by keyboard is shown where Enter acts.
  element("stage").onfocus = () => element("stage").classList.toggle("keyed", element("stage").matches(":focus-visible"));

  // A button that is clicked with the mouse does not take the focus, so that Space still plays and pauses.
  document.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("main button"))) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });

  document.addEventListener("keydown", (event) => {
    const [name, target] = [nameOf(event), event.target instanceof Element ? event.target : document.body];
    const isControls = name === "Space" ? target.matches("button, [type=checkbox]") : name in ARROWS && target.matches("input");
    if (isTyping(event) || isControls || event.altKey) return;
    if (name in ARROWS) {
      if (document.querySelector(":popover-open")) return;
      const step = PAN_STEPS[Number(event.shiftKey)];
      transport.stopFollowing();
      camera.pan(ARROWS[name][0] * step, ARROWS[name][1] * step);
    } else if (name === "Enter" && target === element("stage")) {
      tools.tap(camera.centre);
    } else if (actions.has(name)) {
      actions.get(name)?.();
    } else {
      return;
    }
    if (name !== "Escape") event.preventDefault();
  });
}
