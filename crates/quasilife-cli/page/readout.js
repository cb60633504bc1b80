// What is said of the run, the named object and the place: text and a plot.

import { button, counted, element, setAttribute, typed, write } from "./dom.js";
import { show } from "./focus.js";
import { copyText } from "./messages.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Frame } from "./frame.js"
 * @import { Connection } from "./connection.js"
 */

const MAX_SCALE_PIXELS = 70;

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
  return `${hover.kind} ${hover.address} is ${state}, with ${hover.alive} of ${counted(neighbours, "neighbour")} alive`;
}

/** @param {Frame} frame */
function describeEnd({ settled, population, plot }) {
  const isEmpty = population === "0";
  if (!settled) return isEmpty && plot.some(([, before]) => before > 0) ? "Died out" : "";
  const { generation, lifetime, period, ships } = settled;
  const since = String(lifetime) === generation ? "" : `, ${counted(lifetime, "generation")} into this run`;
  if (isEmpty) return lifetime > 0 ? `Died out at generation ${count(generation)}${since}` : "";
  return `Settled at generation ${count(generation)} with period ${period}${since}${ships ? ", but for spaceships that fly off" : ""}`;
}

export class Readout {
  #word = "";

  /** @param {Connection} connection */
  constructor(connection) {
    button("close-label").onclick = () => connection.send({ do: "identify", at: null });
    button("copy-word").onclick = () => copyText(this.#word, "Paste it on a board, or give it to quasilife run --object.");
  }

  /** @param {Frame} frame */
  receive(frame) {
    for (const id of /** @type {const} */ (["generation", "population"])) {
      write(id, count(frame[id]));
      setAttribute(element(id), "title", frame[id]);
      element(id).classList.toggle("long", frame[id].length > 6);
    }
    drawPlot(frame.plot);
    const { heading, label } = frame;
    write("settled", describeEnd(frame));
    write("hover", describeHover(frame));
    if (heading) {
      const comments = [heading.comments, heading.boundary === "open" ? "" : `Boundary: ${heading.boundary}`];
      write("name", heading.name ?? "");
      write("comments", comments.join("\n").trim());
      element("notes").hidden = !element("notes").textContent;
      document.title = heading.name ? `${heading.name} · quasilife` : "quasilife";
    }
    show("label", Boolean(label));
    if (label) {
      const { kind, name, code, period, speed, known, word } = label[0];
      const facts = [kind, period && period > 1 && `period ${period}`, speed && `${speed.toFixed(2)} edges a generation`];
      write("object-name", name ?? `Unnamed ${kind}`);
      write("object-code", code);
      write("object-facts", [...facts.filter(Boolean), `${known ? "in" : "not in"} the catalogue`].join(", "));
      this.#word = word ?? "";
      show("copy-word", Boolean(word));
    }
  }

  /** @param {Camera} camera */
  locate({ centre, scale }) {
    write("place", `x ${whole.format(centre[0] + Math.round(centre[2]))}, y ${whole.format(centre[1] + Math.round(centre[3]))}`);
    const most = MAX_SCALE_PIXELS / scale;
    const power = 10 ** Math.floor(Math.log10(most));
    const edges = Number((power * ([5, 2].find((digit) => digit * power <= most) ?? 1)).toPrecision(1));
    element("ruler").style.width = `${(edges * scale).toFixed(1)}px`;
    write("ruler-text", edges < 1e6 ? counted(edges, "edge") : `${edges.toExponential().replace("+", "")} edges`);
  }
}
