// The keyboard. A button's `data-key` lists its keys, and its tooltip and the help are made from that.

import { buttonsWith, element, isTyping, make } from "./dom.js";
import { focusBoard, isKeyed, openSheet, showKeyCursor, wasClicked } from "./focus.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Connection } from "./connection.js"
 * @import { Editing } from "./editing.js"
 * @import { Sheets } from "./sheets.js"
 * @import { Tools } from "./tools.js"
 * @import { Transport } from "./transport.js"
 * @typedef {{ connection: Connection, camera: Camera, sheets: Sheets, tools: Tools, editing: Editing, transport: Transport }} Parts
 */

/** @type {Record<string, [axis: number, sign: number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
/** In pixels: an arrow's step where tiles are too small to aim at, and its step with Shift. */
const [SHORT_STEP, LONG_STEP] = [40, 400];
/** In pixels to an edge. */
const LEAST_SCALE_FOR_TILES = 8;
/** The keys that work while a sheet is open. */
const SHEET_KEYS = ["?", "Control+s", "Control+o"];

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = shiftKey ? key.toUpperCase() : key.toLowerCase();
  const name = key === " " ? "Space" : key === "Backspace" ? "Delete" : key.length === 1 ? letter : key;
  if (ctrlKey || metaKey) return `Control+${name}`;
  return shiftKey && name === "Delete" ? "Shift+Delete" : name;
}

/**
 * Whether a control that was reached by Tab has a use of its own for a key.
 * @type {(control: Element, name: string) => boolean}
 */
function isForControl(control, name) {
  if (control.matches("select")) return !name.startsWith("Control+");
  if (name === "Space" || name === "Enter") return control.matches("button, input");
  return name in ARROWS && control.matches("input");
}

/** Notes each button's keys in its tooltip and in the help, and gives what each key does. */
function keysOfButtons() {
  /** @type {Map<string, () => void>} */
  const actions = new Map();
  for (const one of buttonsWith("data-key")) {
    const keys = String(one.dataset.key).split(" ");
    keys.forEach((key) => actions.set(key, () => one.click()));
    const shown = keys[0].replace("Control", "Ctrl").replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
    const label = one.dataset.label ?? one.ariaLabel ?? String(one.textContent);
    one.title = `${one.title || label} (${shown})`;
    element("keys").append(make("div", {}, make("dt", {}, label), make("dd", {}, make("kbd", {}, shown))));
  }
  return actions;
}

/** @param {Parts} parts */
export function listenToKeys({ connection, camera, sheets, tools, editing, transport }) {
  /** @type {(arrow: [number, number], isLong: boolean) => void} */
  function step([axis, sign], isLong) {
    const edges = camera.scale < LEAST_SCALE_FOR_TILES ? null : sheets.distanceToNextTile(camera.centre, axis, sign);
    const pixels = sign * (isLong ? LONG_STEP : edges === null ? SHORT_STEP : edges * camera.scale);
    transport.stopFollowing();
    camera.pan(axis === 0 ? pixels : 0, axis === 1 ? pixels : 0);
    if (edges !== null || editing.isHolding()) connection.send({ do: "hover", at: camera.centre });
    focusBoard();
    showKeyCursor(true);
  }

  const actions = keysOfButtons()
    .set("[", () => transport.shift(-1))
    .set("]", () => transport.shift(1))
    .set("Control+a", () => connection.send({ do: "select-all" }))
    .set("Enter", () => {
      const at = isKeyed() && document.activeElement === element("stage") ? camera.centre : null;
      connection.inTurn(() => (editing.isHolding() ? connection.send({ do: "place" }) : at && tools.tap(at, "keyboard")));
    });

  document.addEventListener("keydown", (event) => {
    const [name, target] = [nameOf(event), event.target instanceof Element ? event.target : document.body];
    if (isTyping(target) || event.altKey || name === "Tab" || (openSheet() && !SHEET_KEYS.includes(name))) return;
    if (!wasClicked() && isForControl(target, name)) return;
    if (wasClicked() && target.matches("select, button, input") && !openSheet()) {
      // A menu would take any letter for a choice.
      if (target.matches("select") && isForControl(target, name) && !/^F\d/.test(name)) event.preventDefault();
      focusBoard();
    }
    if (name in ARROWS) step(ARROWS[name], event.shiftKey);
    else if (actions.has(name)) actions.get(name)?.();
    else return;
    event.preventDefault();
  });
}
