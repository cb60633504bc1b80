// The tiles that the page has been sent, a square of the plane to a sheet.

import { relative } from "./camera.js";
import { FIRST_GLOW, GLOWS, kindOf, look } from "./palette.js";

/**
 * @import { Spot } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { SheetNews, SheetShapes } from "./protocol.js"
 */

/** In edges. A line that only clips a tile's corner passes it by. */
const SLIVER = 0.1;

export class Sheet {
  /** It changes whenever `looks` do. */
  version = 0;
  #isGlowing = false;

  /**
   * @param {SheetNews} news
   * @param {SheetShapes} shapes
   * @param {Frame} frame
   */
  constructor({ corner, states }, shapes, { arrays }) {
    /** @type {Spot} */
    this.origin = [corner[0], corner[1], 0, 0];
    this.marks = arrays.bytes(shapes.marks);
    this.ends = arrays.words(shapes.ends);
    this.corners = arrays.floats(shapes.corners);
    this.states = arrays.bytes(states);
    this.glows = new Uint8Array(this.marks.length);
    this.kinds = this.marks.map(kindOf);
    this.looks = new Uint16Array(this.marks.length);
    /** The least x and y of its corners, then the greatest. */
    this.bounds = [Infinity, Infinity, -Infinity, -Infinity];
    for (let at = 0; at < this.corners.length; at++) {
      this.bounds[at % 2] = Math.min(this.bounds[at % 2], this.corners[at]);
      this.bounds[2 + (at % 2)] = Math.max(this.bounds[2 + (at % 2)], this.corners[at]);
    }
    this.update(this.states, GLOWS + 1);
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} states
   * @param {number} fading How far the glow of the tiles that were alive has faded since the last update.
   */
  update(states, fading) {
    const { states: before, glows, looks, kinds } = this;
    let glowing = 0;
    for (let tile = 0; tile < states.length; tile++) {
      const glow = states[tile] ? 0 : Math.max(0, (before[tile] ? GLOWS + 1 : glows[tile]) - fading);
      glows[tile] = glow;
      glowing |= glow;
      looks[tile] = look(glow ? FIRST_GLOW + glow : states[tile], kinds[tile]);
    }
    [this.states, this.#isGlowing] = [states, glowing !== 0];
    this.version += 1;
  }

  /**
   * Where its tiles' edges cross the line that runs through a point along an axis, in edges from that point.
   * @type {(point: Spot, axis: number) => number[]}
   */
  crossings(point, axis) {
    const [at, { corners, bounds }, side] = [relative(point, this.origin), this, 1 - axis];
    const found = [];
    if (at[side] < bounds[side] || at[side] > bounds[2 + side]) return [];
    for (let tile = 0, start = 0; tile < this.ends.length; start = 2 * this.ends[tile++]) {
      for (let to = start, from = 2 * this.ends[tile] - 2; to < 2 * this.ends[tile]; from = to, to += 2) {
        const [before, after] = [corners[from + side] - at[side], corners[to + side] - at[side]];
        if (before <= 0 === after <= 0) continue;
        found.push(corners[from + axis] + (before / (before - after)) * (corners[to + axis] - corners[from + axis]) - at[axis]);
      }
    }
    return found;
  }

  /** @param {number} fading */
  fade(fading) {
    if (this.#isGlowing && fading > 0) this.update(this.states, fading);
  }
}

export class Sheets {
  /** @type {Map<string, Sheet>} */
  all = new Map();
  #age = 0;
  #edition = 0;

  /**
   * How many edges it is from a point to the middle of the next tile along an axis, if the page has that tile.
   * @type {(point: Spot, axis: number, sign: number) => number | null}
   */
  distanceToNextTile(point, axis, sign) {
    const crossings = [...this.all.values()].flatMap((sheet) => sheet.crossings(point, axis));
    const [entry, ...beyond] = crossings.map((at) => sign * at).filter((at) => at >= 0).sort((a, b) => a - b);
    const exit = beyond.find((at) => at > entry + SLIVER);
    return exit === undefined ? null : (entry + exit) / 2;
  }

  /**
   * Takes in a frame's news, and gives the sheets that are new.
   * @param {Frame} frame
   * @param {boolean} glows Whether tiles that die leave a glow. It is shown only while playing.
   */
  receive(frame, glows) {
    const { afresh, dropped, sheets } = frame.view;
    if (afresh) this.all.clear();
    dropped.forEach((corner) => this.all.delete(String(corner)));
    const isOnward = glows && frame.playing && frame.edition === this.#edition && frame.age >= this.#age;
    const fading = isOnward ? Math.min(frame.age - this.#age, 3) : GLOWS + 1;
    [this.#age, this.#edition] = [frame.age, frame.edition];

    const quiet = new Set(this.all.values());
    const fresh = [];
    for (const news of sheets) {
      const sheet = news.shapes ? new Sheet(news, news.shapes, frame) : this.all.get(String(news.corner));
      if (!sheet) continue;
      this.all.set(String(news.corner), sheet);
      if (quiet.delete(sheet)) sheet.update(frame.arrays.bytes(news.states), fading);
      else fresh.push(sheet);
    }
    quiet.forEach((sheet) => sheet.fade(fading));
    return fresh;
  }
}
