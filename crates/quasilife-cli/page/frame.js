// What the board sends. The viewer crate's frame.rs says what each field means.

/**
 * @import { Spot } from "./camera.js"
 * @typedef {[start: number, length: number]} Slice
 * @typedef {{ origin: Spot, ends: Slice, corners: Slice }} Figure
 * @typedef {{ marks: Slice, ends: Slice, corners: Slice }} Shapes
 * @typedef {{ corner: [number, number], shapes: Shapes | null, states: Slice }} SheetNews
 * @typedef {{ centre: Spot, size: [number, number], scale: number, width: number, list: Slice }} Dots
 * @typedef {{ afresh: boolean, dropped: [number, number][], sheets: SheetNews[], partial: boolean, dots: Dots | null }} ViewChanges
 * @typedef {{ name: string | null, extension: string, bytes: Slice }} Download
 * @typedef {{ packed: string, extension: string, link: [kind: string, text: string] | null }} StartBackup
 * @typedef {{ packed: string, age: number }} LaterBackup
 * @typedef {{ count: number, tiles: Figure | null, bounds: Figure, text: string | null }} SelectionNews
 * @typedef {{ name: string | null, moving: boolean, ghost: Figure | null, courses: Figure }} HandNews
 * @typedef {{ address: string, kind: string, state: number, alive: number, tile: Figure, neighbours: Figure }} Hover
 *
 * @typedef {object} Card
 * @property {string} kind
 * @property {string} code
 * @property {string | null} name
 * @property {number | null} period
 * @property {number | null} speed
 * @property {boolean} known
 * @property {string | null} word
 *
 * @typedef {object} Heading
 * @property {string | null} name
 * @property {string} comments
 * @property {string} tiling
 * @property {boolean} embedded
 * @property {string[]} formats
 * @property {string} neighbourhood
 * @property {string} boundary
 * @property {string} rule
 * @property {string} table
 * @property {number} states
 *
 * @typedef {object} Frame
 * @property {string} generation
 * @property {string} population
 * @property {number} age
 * @property {number | null} goal
 * @property {number} edition
 * @property {number} heard
 * @property {boolean} playing
 * @property {number | null} rate
 * @property {boolean} following
 * @property {boolean} trailing
 * @property {number} exporting
 * @property {boolean} undoable
 * @property {boolean} redoable
 * @property {{ generation: string, lifetime: number, period: number, ships: boolean } | null} settled
 * @property {[age: number, population: number][]} plot
 * @property {Heading | null} heading
 * @property {ViewChanges} view
 * @property {[Spot, number] | null} aim
 * @property {Spot | null} focus
 * @property {Figure | null} trail
 * @property {Hover | null} hover
 * @property {[Card, Figure] | null} label
 * @property {SelectionNews | null} selection
 * @property {HandNews | null} hand
 * @property {StartBackup | null} start
 * @property {LaterBackup | null} later
 * @property {Download[]} downloads
 * @property {{ text: string, offers_undo: boolean }[]} notices
 * @property {{ text: string, field: "rule" | "table" | null }[]} errors
 * @property {Arrays} arrays
 */

/** The part of a frame after its JSON. Each array is copied out, so that keeping it does not keep the frame. */
class Arrays {
  /**
   * @param {ArrayBuffer} buffer
   * @param {number} start
   */
  constructor(buffer, start) {
    /** @param {Slice} slice */
    this.copy = ([at, length]) => buffer.slice(start + at, start + at + length);
  }

  /** @param {Slice} slice */
  bytes(slice) {
    return new Uint8Array(this.copy(slice));
  }

  /** @param {Slice} slice */
  words(slice) {
    return new Uint32Array(this.copy(slice));
  }

  /** @param {Slice} slice */
  floats(slice) {
    return new Float32Array(this.copy(slice));
  }
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
export function decode(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...header, arrays: new Arrays(buffer, 4 + length) };
}
