// What the board sends. Its types are in web/protocol.d.ts, which is made from the viewer crate.

/**
 * @import { PageFrame, Slice } from "./protocol.js"
 * @typedef {PageFrame & { arrays: Arrays }} Frame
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
