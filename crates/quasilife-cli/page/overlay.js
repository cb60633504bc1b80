// The lines over the board: the trail, the named object, the selection, the ghost, and the tile under the pointer with its neighbours.

import { setAttribute, typed } from "./dom.js";

/**
 * @import { Camera, Spot } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { Figure } from "./protocol.js"
 */

/** Browsers fail to draw a path that has a point too many pixels away. */
const MAX_DISTANCE = 1e6;

/** @type {(figure: Figure, frame: Frame, camera: Camera, ending: string) => string} */
function pathOf(figure, { arrays }, camera, ending) {
  const [corners, { scale, size }] = [arrays.floats(figure.corners), camera];
  const [left, top] = camera.screen(figure.origin).map((at, axis) => at + size[axis] / 2);
  let [path, at] = ["", 0];
  for (const end of arrays.words(figure.ends)) {
    for (let command = "M"; at < end; at++) {
      const [x, y] = [left + corners[2 * at] * scale, top + corners[2 * at + 1] * scale];
      const isNear = Math.abs(x) + Math.abs(y) < MAX_DISTANCE;
      if (isNear) path += `${command}${x.toFixed(1)} ${y.toFixed(1)}`;
      command = isNear ? "L" : "M";
    }
    path &&= path + ending;
  }
  return path;
}

/** @type {(frame: Frame, camera: Camera) => void} */
export function drawOverlay(frame, camera) {
  const { trail, label, selection, hand } = frame;
  const hover = hand ? null : frame.hover;
  const lines = { trail, courses: hand?.courses };
  const polygons = {
    labelled: label?.[1],
    selected: selection?.tiles,
    "selected-bounds": selection?.bounds,
    ghost: hand?.ghost,
    neighbours: hover?.neighbours,
    hovered: hover?.tile,
  };
  for (const [id, figure] of Object.entries({ ...lines, ...polygons })) {
    setAttribute(typed(id, SVGPathElement), "d", figure ? pathOf(figure, frame, camera, id in lines ? "" : "Z") : "");
  }
}

/**
 * The box or the lasso that is being drawn.
 * @type {(outline: Spot[], camera: Camera) => void}
 */
export function drawMarquee(outline, camera) {
  const corners = outline.map((spot) => camera.screen(spot).map((at, axis) => (at + camera.size[axis] / 2).toFixed(1)).join(" "));
  setAttribute(typed("marquee", SVGPathElement), "d", corners.length ? `M${corners.join("L")}Z` : "");
}

/**
 * Whether a point is within the bounds of the selection.
 * @type {(spot: Spot, camera: Camera) => boolean}
 */
export function isInSelection(spot, camera) {
  const [x, y] = camera.screen(spot).map((at, axis) => at + camera.size[axis] / 2);
  return typed("selected-bounds", SVGPathElement).isPointInFill(new DOMPoint(x, y));
}
