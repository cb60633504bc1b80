// What is said of the run, the named object and the place: text and a plot.

import { button, element, setAttribute, typed, write } from "./dom.js";
import { tell } from "./messages.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { Link } from "./link.js"
 */

const whole = new Intl.NumberFormat("en");
/** @param {string} digits */
const count = (digits) =>
  digits.length > 12 ? `${digits[0]}.${digits.slice(1, 5)}e${digits.length - 1}` : whole.format(Number(digits));

/** @param {Frame["plot"]} samples */
function drawPlot(samples) {
  const [first, last] = [samples[0][0], samples[samples.length - 1][0]];
  const most = Math.max(1, ...samples.map(([, population]) => population));
  const points = samples.map(([age, population]) => [(100 * (age - first)) / (last - first || 1), 100 - (100 * population) / most]);
  if (points.length === 1) points.push([100, points[0][1]]);
  const line = `M${points.map((point) => point.map((at) => at.toFixed(1)).join(" ")).join("L")}`;
  setAttribute(typed("plot-line", SVGPathElement), "d", line);
  setAttribute(typed("plot-area", SVGPathElement), "d", `${line}V100H0Z`);
}

/** @param {Frame} frame */
function describeHover({ hover, arrays }) {
  if (!hover) return "";
  const state = ["dead", "alive"][hover.state] ?? `in state ${hover.state}`;
  const neighbours = arrays.words(hover.neighbours.ends).length;
  return `${hover.kind} ${hover.address} is ${state}, with ${hover.alive} of ${neighbours} neighbours alive`;
}

export class Readout {
  #word = "";

  /** @param {Link} link */
  constructor(link) {
    button("close-label").onclick = () => link.send({ do: "identify", at: null });
    button("copy-word").onclick = () =>
      navigator.clipboard.writeText(this.#word).then(
        () => tell("Copied. Paste it on a board, or give it to quasilife run --object."),
        () => tell(`Its word is ${this.#word}`),
      );
  }

  /** @param {Frame} frame */
  receive(frame) {
    for (const id of /** @type {const} */ (["generation", "population"])) {
      write(id, count(frame[id]));
      setAttribute(element(id), "title", frame[id]);
      element(id).classList.toggle("long", frame[id].length > 6);
    }
    drawPlot(frame.plot);
    const { settled, heading, label } = frame;
    write("settled", settled ? `Settled at generation ${count(settled.generation)} with period ${settled.period}` : "");
    write("hover", describeHover(frame));
    if (heading) {
      const comments = [heading.comments, heading.boundary === "open" ? "" : `Boundary: ${heading.boundary}`];
      write("name", heading.name ?? "");
      write("comments", comments.join("\n").trim());
      element("notes").hidden = !element("notes").textContent;
      document.title = heading.name ? `${heading.name} · quasilife` : "quasilife";
    }
    element("label").hidden = !label;
    if (label) {
      const { name, code, period, moves, known, word } = label[0];
      const kind = moves ? "spaceship" : period > 1 ? "oscillator" : "still life";
      write("object-name", name ?? `Unnamed ${kind}`);
      write("object-code", code);
      write("object-facts", `Period ${period}, ${known ? "in" : "not in"} the catalogue`);
      this.#word = word ?? "";
      button("copy-word").hidden = !word;
    }
  }

  /** @param {Camera} camera */
  locate({ centre }) {
    write("place", `x ${whole.format(centre[0] + Math.round(centre[2]))}, y ${whole.format(centre[1] + Math.round(centre[3]))}`);
  }
}
