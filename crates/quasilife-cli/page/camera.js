// Where the page looks. The screen is measured in CSS pixels from its middle, and the plane in edges.

/**
 * A point of the plane: whole x and y, then their fractions. It is as precise far out as at the origin.
 * @typedef {[number, number, number, number]} Spot
 */

const MAX_COORDINATE = 2e15;
const MIN_SCALE = 1e-12;
const MAX_SCALE = 400;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(spot: Spot, origin: Spot) => [number, number]} */
export const relative = (spot, origin) => [
  spot[0] - origin[0] + (spot[2] - origin[2]),
  spot[1] - origin[1] + (spot[3] - origin[3]),
];

/** @type {(spot: Spot, right: number, down: number) => Spot} */
function moved(spot, right, down) {
  const [x, y] = [spot[2] + right, spot[3] + down];
  const [wholeX, wholeY] = [Math.floor(x), Math.floor(y)];
  /** @param {number} whole */
  const bounded = (whole) => clamp(whole, -MAX_COORDINATE, MAX_COORDINATE - 1);
  return [bounded(spot[0] + wholeX), bounded(spot[1] + wholeY), x - wholeX, y - wholeY];
}

export class Camera {
  /** @type {Spot} */
  centre = [0, 0, 0, 0];
  /** Pixels to an edge. */
  scale = 20;
  /** @type {[number, number]} */
  size = [1, 1];

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  /** @type {(x: number, y: number) => Spot} */
  spotAt(x, y) {
    return moved(this.centre, x / this.scale, y / this.scale);
  }

  /** @type {(spot: Spot) => [number, number]} */
  screen(spot) {
    const [x, y] = relative(spot, this.centre);
    return [x * this.scale, y * this.scale];
  }

  /** @type {(centre: Spot, scale: number) => void} */
  aim(centre, scale) {
    [this.centre, this.scale] = [centre, clamp(scale, MIN_SCALE, MAX_SCALE)];
    this.changed();
  }

  /** @type {(right: number, down: number) => void} */
  pan(right, down) {
    this.aim(this.spotAt(right, down), this.scale);
  }

  /**
   * Keeps what is at one place of the screen where it is.
   * @param {number} factor
   */
  zoom(factor, x = 0, y = 0) {
    const scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    this.aim(moved(this.spotAt(x, y), -x / scale, -y / scale), scale);
  }

  /** How many edges the shorter side of the view spans. */
  span() {
    return Math.min(...this.size) / this.scale;
  }

  /** @type {(x: number, y: number, span: number) => void} */
  show(x, y, span) {
    this.aim(moved([0, 0, 0, 0], x, y), Math.min(...this.size) / span);
  }

  /** @type {(width: number, height: number) => void} */
  resize(width, height) {
    this.size = [Math.max(width, 1), Math.max(height, 1)];
    this.changed();
  }
}
