// The page's address, which holds the pattern, and the links that are made from it and opened by it.
//
//     #soup=ID, #object=WORD or #tiles=PACKED, and then any of &run=GENERATIONS &play=RATE &follow &trail &view=X,Y,SPAN

import { button } from "./dom.js";
import { copyText, warn } from "./messages.js";

/**
 * @import { Backup } from "./backup.js"
 * @import { Camera } from "./camera.js"
 * @import { Connection } from "./connection.js"
 */

const KINDS = ["soup", "object", "tiles"];
/** The address waits for so long after a change, since browsers limit how often it may be written. */
const SETTLING_MILLISECONDS = 300;
const LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"];
const FLAT_OUT = "max";

export class AddressBar {
  #isDue = false;
  #connection;
  #camera;
  #backup;

  /**
   * @param {Connection} connection
   * @param {Camera} camera
   * @param {Backup} backup
   * @param {string | null} site
   */
  constructor(connection, camera, backup, site) {
    this.#connection = connection;
    this.#camera = camera;
    this.#backup = backup;
    button("copy-link").onclick = () => this.#copy(site);
    addEventListener("hashchange", ({ newURL }) => this.open(newURL));
  }

  /**
   * Opens some text if it is a link to a pattern, and says whether it is.
   * @param {string} text
   */
  open(text) {
    const fields = new URLSearchParams(text.trim().match(/^(?:https?:\/\/[^\s#]*)?#(\S*)$/)?.[1]);
    const [kind, run] = [KINDS.find((kind) => fields.has(kind)), Number(fields.get("run"))];
    if (!kind) return false;
    const age = Number.isSafeInteger(run) && run > 0 ? run : 0;
    const view = fields.get("view")?.split(",").map(Number) ?? [];
    const hasView = view.length === 3 && view.every(Number.isFinite) && view[2] > 0;
    this.#connection.send({ do: "link", kind, age, fits: !hasView }, String(fields.get(kind)));
    this.#connection.inTurn((errors) => errors.length || this.#showAs(fields, hasView ? view : null));
    return true;
  }

  /** @type {(fields: URLSearchParams, view: number[] | null) => void} */
  #showAs(fields, view) {
    if (view) this.#camera.show(view[0], view[1], view[2]);
    this.#connection.send({ do: "follow", camera: fields.has("follow"), trail: fields.has("trail") });
    const rate = fields.get("play") === FLAT_OUT ? Infinity : Number(fields.get("play"));
    if (!(rate > 0)) return;
    this.#connection.send({ do: "speed", rate: Number.isFinite(rate) ? rate : null });
    this.#connection.send({ do: "play" });
  }

  /**
   * Empty if the pattern is too large for a link.
   * @param {number} age
   */
  #fragment(age) {
    const { start, playing, rate, following, trailing } = this.#backup.copy;
    if (!start?.link) return "";
    const [kind, text] = start.link;
    const options = [age > 0 && `run=${age}`, playing && `play=${rate ?? FLAT_OUT}`, following && "follow", trailing && "trail"];
    return [`#${kind}=${encodeURIComponent(text)}`, ...options.filter(Boolean)].join("&");
  }

  /** @param {string | null} site */
  #copy(site) {
    const fragment = this.#fragment(this.#backup.copy.age);
    if (!fragment) return warn("This pattern is too large for a link. Save it under File, and send the file.");
    const [x, y, right, down] = this.#camera.centre;
    const view = [(x + right).toFixed(2), (y + down).toFixed(2), Number(this.#camera.span().toPrecision(4))].join();
    const base = site ?? location.origin + location.pathname;
    const advice = LOCAL_HOSTS.includes(new URL(base).hostname)
      ? `This link is local: it opens only on this computer.${site ? "" : " To share links, start quasilife view with --site."}`
      : "Anyone can open this link.";
    void copyText(`${base}${fragment}&view=${view}`, advice);
  }

  /** While the pattern plays, the address is of its start, so that it does not fill the browser's history. */
  #wanted() {
    const { playing, age } = this.#backup.copy;
    return this.#fragment(playing ? 0 : age);
  }

  receive() {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      if (this.#wanted() !== location.hash) history.replaceState(null, "", this.#wanted() || location.pathname + location.search);
      this.#backup.storeIfHidden();
    }, SETTLING_MILLISECONDS);
  }
}
