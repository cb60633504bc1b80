// The colours of tiles, as one table of pixels.
//
// A tile's *look* is its state and its marks. A pixel's *shade* is how much of it an edge covers.

/** @typedef {number[]} Colour */

export const SHADES = 16;
/** A tile that has died glows for so many generations. */
export const GLOWS = 7;
/** Looks after those of the 256 states are those of the glows. */
export const FIRST_GLOW = 256;
const MARKS = 8;
const SMALLER = 1;
/** The marks of a crossing, which always has the full colour of its state. */
export const RIBBONS = 6;

/**
 * Where a look's shades start in the table. Those of the ground, where there is no tile, are at 0.
 * @type {(state: number, marks: number) => number}
 */
export const look = (state, marks) => (1 + state * MARKS + marks) * SHADES;

/** @type {(from: Colour, to: Colour, share: number) => Colour} */
const mix = (from, to, share) => from.map((channel, at) => channel + (to[at] - channel) * share);

export class Palette {
  /**
   * @param {number} states
   * @param {boolean} embedded
   */
  constructor(states, embedded) {
    const style = getComputedStyle(document.documentElement);
    /** @param {string} name */
    const named = (name) => {
      const digits = style.getPropertyValue(`--${name}`).trim();
      return [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16));
    };
    const [ground, larger, smaller, edge, liveEdge] = ["ground", "larger", "smaller", "edge", "live-edge"].map(named);
    const [sheen, glow, firstRibbon, secondRibbon] = ["sheen", "glow", "ribbon-1", "ribbon-2"].map(named);
    const live = ["state-1", "state-2", "state-3"].map(named);

    /**
     * With more than four states, the later ones fade evenly.
     * @param {number} state
     */
    this.colour = (state) =>
      states > 4 && state > 1 ? mix(live[1], smaller, (0.85 * (state - 2)) / (states - 3)) : live[state - 1];
    /** For the view from far away. */
    this.far = `rgb(${larger})`;

    const bytes = new Uint8ClampedArray(4 * look(FIRST_GLOW + GLOWS + 1, 0));
    /** @type {(start: number, fill: Colour, line: Colour) => void} */
    const add = (start, fill, line) => {
      for (let shade = 0; shade < SHADES; shade++) {
        bytes.set([...mix(fill, line, shade / (SHADES - 1)), 255], 4 * (start + shade));
      }
    };
    add(0, ground, edge);
    for (let marks = 0; marks < MARKS; marks++) {
      let dead = marks & SMALLER ? smaller : larger;
      if (marks & 2) dead = mix(dead, firstRibbon, 0.2);
      if (marks & 4) dead = mix(dead, secondRibbon, 0.2);
      add(look(0, marks), dead, edge);
      for (let level = 1; level <= GLOWS; level++) {
        add(look(FIRST_GLOW + level, marks), mix(dead, glow, 0.5 * (level / GLOWS) ** 1.6), edge);
      }
      const isEcho = embedded && (marks & RIBBONS) !== RIBBONS;
      for (let state = 1; state < states; state++) {
        const fill = mix(this.colour(state), sheen, marks & SMALLER && states === 2 && !embedded ? 0.42 : 0);
        add(look(state, marks), isEcho ? mix(fill, dead, 0.5) : fill, liveEdge);
      }
    }
    this.table = new Uint32Array(bytes.buffer);
  }
}
