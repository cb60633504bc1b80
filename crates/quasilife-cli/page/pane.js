// A square of pixels at one scale.
//
// Its tiles are traced once, into a map that gives each pixel's tile and shade. From then on a generation costs two
// look-ups to a pixel however many tiles there are, and panning costs a copy. None of it needs a graphics card.

import { relative } from "./camera.js";
import { COVERS, ribbon, SHADES } from "./palette.js";

/**
 * @import { Spot } from "./camera.js"
 * @import { Palette } from "./palette.js"
 * @import { Sheet } from "./sheets.js"
 *
 * A grid of device pixels over the plane: the point at its origin, its pixels to an edge, and half an edge's width.
 * @typedef {{ origin: Spot, scale: number, halfWidth: number }} Grid
 */

export const SIDE = 128;
const SHADE_BITS = Math.log2(SHADES);
const SHADE_MASK = SHADES - 1;

/** Working memory: one polygon's corners in pixels, with room for two more points after a rhomb's, and where a row crosses its edges. */
let [points, crossings] = [new Float64Array(12), new Float64Array(6)];

/**
 * Gives the pixels whose centres are in the polygon to an owner.
 * @type {(map: Uint32Array, length: number, top: number, bottom: number, owner: number) => void}
 */
function fill(map, length, top, bottom, owner) {
  for (let row = Math.max(0, Math.ceil(top - 0.5)); row < SIDE && row + 0.5 < bottom; row++) {
    const y = row + 0.5;
    let count = 0;
    for (let to = 0, from = length - 2; to < length; from = to, to += 2) {
      const y0 = points[from + 1];
      const y1 = points[to + 1];
      if (y0 <= y === y1 <= y) continue;
      const x = points[from] + ((y - y0) / (y1 - y0)) * (points[to] - points[from]);
      let at = count++;
      for (; at > 0 && crossings[at - 1] > x; at--) crossings[at] = crossings[at - 1];
      crossings[at] = x;
    }
    for (let pair = 0; pair < count; pair += 2) {
      const end = row * SIDE + Math.min(SIDE, Math.ceil(crossings[pair + 1] - 0.5));
      for (let at = row * SIDE + Math.max(0, Math.ceil(crossings[pair] - 0.5)); at < end; at++) {
        map[at] = (map[at] & SHADE_MASK) | owner;
      }
    }
  }
}

/**
 * Shades the pixels near a line between two points. It walks along u, the axis on which the line is longer. `line` is 0
 * for an edge, or the family of a ribbon.
 * @type {(map: Uint32Array, from: number, to: number, halfWidth: number, line: number) => void}
 */
function stroke(map, from, to, halfWidth, line) {
  const u = Math.abs(points[to] - points[from]) >= Math.abs(points[to + 1] - points[from + 1]) ? 0 : 1;
  const u0 = points[from + u];
  const u1 = points[to + u];
  const v0 = points[from + 1 - u];
  const slope = (points[to + 1 - u] - v0) / (u1 - u0);
  const cosine = 1 / Math.sqrt(1 + slope * slope);
  const reach = (halfWidth + 0.5) / cosine;
  const most = Math.min(1, 2 * halfWidth);
  const uStride = u ? SIDE : 1;
  const vStride = u ? 1 : SIDE;
  const end = Math.min(SIDE, Math.round(Math.max(u0, u1)));
  for (let along = Math.max(0, Math.round(Math.min(u0, u1))); along < end; along++) {
    const middle = v0 + (along + 0.5 - u0) * slope - 0.5;
    for (let across = Math.max(0, Math.ceil(middle - reach)); across < SIDE && across < middle + reach; across++) {
      const cover = (Math.min(most, (reach - Math.abs(across - middle)) * cosine) * (COVERS - 1) + 0.5) | 0;
      const shade = cover && line * COVERS + cover;
      const at = along * uStride + across * vStride;
      if (shade > (map[at] & SHADE_MASK)) map[at] = (map[at] & ~SHADE_MASK) | shade;
    }
  }
}

/**
 * Draws a rhomb's ribbons, each from the middle of one edge to that of the opposite one.
 * @type {(map: Uint32Array, marks: number, halfWidth: number) => void}
 */
function strokeRibbons(map, marks, halfWidth) {
  for (let pair = 0; pair < 2; pair++) {
    for (let at = 0; at < 4; at++) {
      const corner = 2 * pair + 4 * (at >> 1) + (at & 1);
      points[8 + at] = (points[corner] + points[(corner + 2) % 8]) / 2;
    }
    if (ribbon(marks, pair)) stroke(map, 8, 10, halfWidth, ribbon(marks, pair));
  }
}

export class Pane {
  image = new ImageData(SIDE, SIDE);
  /** Whether it lacks the tiles of a sheet that has come since it was traced. */
  isStale = true;
  /** For each pixel, its tile's number times `SHADES`, plus its shade. Tiles are numbered from 1, part by part. */
  #map = new Uint32Array(SIDE * SIDE);
  /** @type {{ sheet: Sheet, tiles: number[], version: number }[]} */
  #parts = [];
  #looks = new Uint16Array(1);
  /** @type {Palette | null} */
  #palette = null;

  /**
   * @param {Grid} grid
   * @param {number} left
   * @param {number} top
   */
  constructor(grid, left, top) {
    this.grid = grid;
    this.left = left;
    this.top = top;
  }

  /**
   * Where a sheet's origin is in this pane, if any of the sheet is.
   * @param {Sheet} sheet
   */
  placeOf({ origin, bounds }) {
    const { scale } = this.grid;
    const [right, down] = relative(origin, this.grid.origin);
    const [x, y] = [right * scale - this.left, down * scale - this.top];
    const meets = x + bounds[2] * scale > 0 && x + bounds[0] * scale < SIDE && y + bounds[3] * scale > 0 && y + bounds[1] * scale < SIDE;
    return meets ? [x, y] : null;
  }

  /** @param {Iterable<Sheet>} sheets */
  trace(sheets) {
    this.#map.fill(0);
    this.#parts = [];
    let count = 0;
    for (const sheet of sheets) {
      const place = this.placeOf(sheet);
      if (!place) continue;
      const tiles = this.#traceSheet(sheet, place[0], place[1], count);
      this.#parts.push({ sheet, tiles, version: 0 });
      count += tiles.length;
    }
    [this.#looks, this.#palette, this.isStale] = [new Uint16Array(count + 1), null, false];
  }

  /** @type {(sheet: Sheet, x: number, y: number, count: number) => number[]} */
  #traceSheet({ ends, corners, marks }, x, y, count) {
    const { scale, halfWidth } = this.grid;
    const margin = halfWidth + 1;
    const tiles = [];
    for (let tile = 0, start = 0; tile < ends.length; start = 2 * ends[tile++]) {
      const length = 2 * ends[tile] - start;
      if (length > points.length) [points, crossings] = [new Float64Array(length), new Float64Array(length / 2)];
      let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
      for (let at = 0; at < length; at += 2) {
        const across = (points[at] = x + corners[start + at] * scale);
        const down = (points[at + 1] = y + corners[start + at + 1] * scale);
        if (across < left) left = across;
        if (across > right) right = across;
        if (down < top) top = down;
        if (down > bottom) bottom = down;
      }
      if (right < -margin || bottom < -margin || left > SIDE + margin || top > SIDE + margin) continue;
      fill(this.#map, length, top, bottom, (count + tiles.push(tile)) << SHADE_BITS);
      for (let to = 0, from = length - 2; to < length; from = to, to += 2) stroke(this.#map, from, to, halfWidth, 0);
      if (marks[tile] > 1) strokeRibbons(this.#map, marks[tile], halfWidth + scale / 28);
    }
    return tiles;
  }

  /**
   * Brings the image up to date, and says whether that changed it.
   * @param {Palette} palette
   */
  colour(palette) {
    const looks = this.#looks;
    let hasChanged = palette !== this.#palette;
    let first = 1;
    for (const part of this.#parts) {
      const { sheet, tiles } = part;
      for (let at = 0; part.version !== sheet.version && at < tiles.length; at++) {
        hasChanged ||= looks[first + at] !== sheet.looks[tiles[at]];
        looks[first + at] = sheet.looks[tiles[at]];
      }
      part.version = sheet.version;
      first += tiles.length;
    }
    if (!hasChanged) return false;
    this.#palette = palette;
    const { table } = palette;
    const map = this.#map;
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let at = 0; at < map.length; at++) pixels[at] = table[looks[map[at] >>> SHADE_BITS] + (map[at] & SHADE_MASK)];
    return true;
  }
}
