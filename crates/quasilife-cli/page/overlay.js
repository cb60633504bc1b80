// The lines over the board: the trail, the named object, and the tile under the pointer with its neighbours.

import { setAttribute, typed } from "./dom.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Figure, Frame } from "./frame.js"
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
  const figures = { trail: frame.trail, labelled: frame.label?.[1], neighbours: frame.hover?.neighbours, hovered: frame.hover?.tile };
  for (const [id, figure] of Object.entries(figures)) {
    setAttribute(typed(id, SVGPathElement), "d", figure ? pathOf(figure, frame, camera, id === "trail" ? "" : "Z") : "");
  }
}
