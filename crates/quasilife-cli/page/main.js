// Joins the parts. The board is in the server: the page sends it orders, and draws the frames that come back.

import { Camera } from "./camera.js";
import { button, element, input, setAttribute, typed } from "./dom.js";
import { Files } from "./files.js";
import { Backup } from "./backup.js";
import { listenToKeys } from "./keys.js";
import { Library } from "./library.js";
import { Link } from "./link.js";
import { clearErrors, tell, warn } from "./messages.js";
import { drawOverlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { Pointer } from "./pointer.js";
import { Readout } from "./readout.js";
import { watchTheme } from "./theme.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";
import { WorldControls } from "./world.js";

/** @import { Frame } from "./frame.js" */

const ZOOM_STEP = 1.5;
/** A following camera covers most of the way to the pattern in so long. */
const DRIFT_MILLISECONDS = 350;
/** A board that is silent for so long is said to be working. */
const PATIENCE_MILLISECONDS = 500;

/** @type {Frame | null} */
let latest = null;
let [isDue, hasMoved, lastDrawn] = [false, false, 0];

const menu = await (await fetch("menu.json")).json();
const stage = element("stage");
const link = new Link();
const camera = new Camera(() => {
  hasMoved = true;
  redraw();
});
const painter = new Painter(typed("canvas", HTMLCanvasElement), camera);
const tools = new Tools(link, camera, painter);
const transport = new Transport(link);
const pointer = new Pointer(link, camera, tools, () => transport.stopFollowing());
const readout = new Readout(link);
const backup = new Backup(link, camera);
const parts = [backup, tools, transport, readout, new WorldControls(link, menu), new Library(link, menu, tools), new Files(link, pointer)];

function redraw() {
  if (!isDue) requestAnimationFrame(draw);
  isDue = true;
  setAttribute(stage, "aria-busy", true);
}

function look() {
  link.send({ do: "look", centre: camera.centre, size: camera.size, scale: camera.scale });
  readout.locate(camera);
  hasMoved = false;
}

/** @param {number} now */
function draw(now) {
  isDue = false;
  if (latest?.focus && transport.isFollowing()) {
    const [x, y] = camera.screen(latest.focus);
    const share = 1 - Math.exp(-Math.min(now - lastDrawn, 50) / DRIFT_MILLISECONDS);
    if (Math.hypot(x, y) > 2) camera.pan(x * share, y * share);
  }
  lastDrawn = now;
  // The board makes its next frame while this one is drawn.
  if (hasMoved) look();
  link.acknowledge();
  if (!painter.draw()) redraw();
  if (latest) drawOverlay(latest, camera);
  setAttribute(stage, "aria-busy", isDue || link.isWaiting() || (latest?.view.partial ?? true));
}

/** @param {Frame} frame */
function received(frame) {
  latest = frame;
  if (frame.aim) camera.aim(...frame.aim);
  painter.receive(frame, input("afterglow").checked);
  parts.forEach((part) => part.receive(frame));
  if (frame.heading) clearErrors();
  frame.notices.forEach(tell);
  frame.errors.forEach(warn);
  redraw();
}

link.onOrder = () => setAttribute(stage, "aria-busy", true);
listenToKeys(camera, tools, transport);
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
  element("busy").hidden = link.silence() < PATIENCE_MILLISECONDS && !latest?.exporting;
}, PATIENCE_MILLISECONDS / 2);

link.connect({
  opened() {
    measure();
    look();
    backup.restore();
  },
  received,
  lost() {
    if (latest) latest.exporting = false;
    backup.showLoss();
  },
});
