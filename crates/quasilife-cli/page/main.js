// Joins the parts. The page sends the board orders, and draws the frames that come back. host.js knows where the board is.

import { AddressBar } from "./address-bar.js";
import { Backup } from "./backup.js";
import { Camera } from "./camera.js";
import { Clipboard } from "./clipboard.js";
import { Connection, GLANCES } from "./connection.js";
import { watchButtons } from "./controls.js";
import { button, counted, element, input, make, setAttribute, typed, write } from "./dom.js";
import { Editing } from "./editing.js";
import { Files } from "./files.js";
import { show, watchFocus } from "./focus.js";
import { loadMenu } from "./host.js";
import { listenToKeys } from "./keys.js";
import { Library } from "./library.js";
import { clearMessages, offer, tell, warn } from "./messages.js";
import { drawOverlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { Pointer } from "./pointer.js";
import { ignoreStrayPresses } from "./presses.js";
import { Readout } from "./readout.js";
import { keepSettings } from "./storage.js";
import { watchTheme } from "./theme.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";
import { WorldControls } from "./world.js";

/**
 * @import { Order } from "./connection.js"
 * @import { Frame } from "./frame.js"
 */

const ZOOM_STEP = 1.5;
/** A following camera covers most of the way to the pattern in so long. */
const DRIFT_MILLISECONDS = 350;
/** A board that is silent for so long is said to be working. */
const PATIENCE_MILLISECONDS = 500;
/** The orders that are no new act of the user's, and so leave messages standing. */
const PASSING_ORDERS = [...GLANCES, "follow", "speed"];

/** @type {Frame | null} */
let latest = null;
let [isDue, hasMoved, lastDrawn] = [false, false, 0];

if (!HTMLElement.prototype.togglePopover) throw new Error("This one lacks popovers.");
const menu = await loadMenu();
const stage = element("stage");
const connection = new Connection();
const camera = new Camera(() => {
  hasMoved = true;
  redraw();
});
const painter = new Painter(typed("canvas", HTMLCanvasElement), camera);
const editing = new Editing(connection, camera);
const tools = new Tools(connection, camera, painter, editing);
const transport = new Transport(connection);
const pointer = new Pointer(connection, camera, tools, () => transport.stopFollowing());
const readout = new Readout(connection);
const backup = new Backup(connection, camera);
const addressBar = new AddressBar(connection, camera, backup, menu.site);
const files = new Files(connection, pointer, addressBar);
const menus = [new WorldControls(connection, menu), new Library(connection, camera, menu), files, new Clipboard(connection, files)];
const parts = [backup, addressBar, editing, tools, transport, readout, ...menus];

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
  showWhetherBusy();
}

function showWhetherBusy() {
  setAttribute(stage, "aria-busy", isDue || connection.isWaiting() || !latest || latest.view.partial || latest.goal !== null);
}

function look() {
  hasMoved = false;
  // If this has to wait, the board may aim the camera meanwhile, and must not then be told of the older view.
  connection.next(() => connection.send({ do: "look", centre: camera.centre, size: camera.size, scale: camera.scale }));
  readout.locate(camera);
}

/** @param {number} now */
function draw(now) {
  isDue = false;
  if (latest?.focus && transport.isFollowing() && !pointer.isDown()) {
    const [x, y] = camera.screen(latest.focus);
    const share = 1 - Math.exp(-Math.min(now - lastDrawn, 50) / DRIFT_MILLISECONDS);
    if (Math.hypot(x, y) > 2) camera.pan(x * share, y * share);
  }
  lastDrawn = now;
  // The board makes its next frame while this one is drawn.
  if (hasMoved) look();
  if (editing.isHolding()) editing.reportPanels();
  connection.acknowledge();
  if (!painter.draw()) redraw();
  if (latest) drawOverlay(latest, camera);
  showWhetherBusy();
}

/** @param {Frame} frame */
function received(frame) {
  latest = frame;
  if (frame.aim) camera.aim(...frame.aim);
  painter.receive(frame, input("afterglow").checked);
  parts.forEach((part) => part.receive(frame));
  for (const { text, offers_undo } of frame.notices) {
    if (offers_undo) offer(text, make("button", { className: "plain", onclick: () => connection.send({ do: "undo-edit" }) }, "Undo"));
    else tell(text);
  }
  // A field's error is shown by its own controls.
  frame.errors.filter(({ field }) => !field).forEach(({ text }) => warn(text));
  show("loading", false);
  redraw();
  hearOutIfHidden();
}

/** A hidden page draws nothing, but must still hear of the last edits, to store them. */
function hearOutIfHidden() {
  if (document.hidden && connection.isWaiting()) connection.acknowledge();
}

/** What the board is busy with, if the user should be told. */
function business() {
  if (latest?.goal) return `Running to where it was: ${Math.floor((100 * latest.age) / latest.goal)}%`;
  if (latest?.exporting) return `Writing ${counted(latest.exporting, "file")}…`;
  return connection.silence() < PATIENCE_MILLISECONDS ? "" : "Working…";
}

/** @param {Order} order */
connection.onOrder = (order) => {
  // An order may depend on a view that has yet to be drawn.
  if (hasMoved && !GLANCES.includes(order.do)) look();
  if (!PASSING_ORDERS.includes(order.do)) clearMessages();
};
connection.onChange = showWhetherBusy;
document.addEventListener("visibilitychange", hearOutIfHidden);
watchFocus();
ignoreStrayPresses();
watchButtons(connection);
keepSettings();
listenToKeys({ connection, camera, sheets: painter.sheets, tools, editing, transport });
button("zoom-in").onclick = () => camera.zoom(ZOOM_STEP);
button("zoom-out").onclick = () => camera.zoom(1 / ZOOM_STEP);
watchTheme(() => {
  painter.restyle();
  tools.restyle();
  redraw();
});
const measure = () => camera.resize(stage.clientWidth, stage.clientHeight);
new ResizeObserver(measure).observe(stage);
setInterval(() => {
  write("busy-text", business());
  show("busy", Boolean(business()));
}, PATIENCE_MILLISECONDS / 2);

connection.open({
  opened() {
    measure();
    look();
    if (!backup.restore() && !addressBar.open(location.hash)) connection.send({ do: "begin" });
  },
  received,
  closed(ending) {
    latest &&= { ...latest, goal: null, exporting: 0 };
    backup.noteEnd(ending);
  },
});
