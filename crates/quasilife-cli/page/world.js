// The controls of the tiling, the neighbourhood and the rule. Text that is refused stays, to be corrected.

import { seed } from "./connection.js";
import { button, element, input, make, select, setAttribute, textarea, write } from "./dom.js";
import { download } from "./files.js";
import { closeSheet, focusBoard, wasClicked } from "./focus.js";
import { hasError } from "./messages.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Frame } from "./frame.js"
 * @import { Heading } from "./protocol.js"
 * @import { Menu } from "./library.js"
 */

/** The choice among the rules that opens the table. */
const TABLE = "table";
const TABLE_KEY = "quasilife-table";

export class WorldControls {
  /** @type {Heading | null} */
  #heading = null;
  /** It stands for any tiling that came from a file. */
  #ownTiling = make("option", { value: "mesh", disabled: true, hidden: true });
  /** The rule for which the table's text was written or typed. While the board has it, the text is left alone. */
  #tableRule = "";
  #connection;

  /**
   * @param {Connection} connection
   * @param {Menu} menu
   */
  constructor(connection, { tilings }) {
    this.#connection = connection;
    const embedding = tilings.filter(({ embeds }) => embeds);
    const embedded = embedding.map(({ name, title }) => make("option", { value: `${name} embedded` }, `Ribbons: ${title}`));
    select("tiling").append(
      ...tilings.map(({ name, title }) => make("option", { value: name }, title)),
      make("optgroup", { label: "Square Life, embedded" }, ...embedded),
      this.#ownTiling,
    );
    /** @type {(id: string, choose: (value: string) => void) => void} */
    const onChoice = (id, choose) => {
      select(id).onchange = () => {
        if (wasClicked()) focusBoard();
        choose(select(id).value);
      };
    };
    onChoice("tiling", (value) => {
      const [name, isEmbedded] = value.split(" ");
      connection.send({ do: "tiling", name, embedded: Boolean(isEmbedded), seed: seed() });
    });
    onChoice("neighbourhood", (name) => connection.send({ do: "neighbourhood", name }));
    onChoice("rules", (text) => {
      select("rules").value = "";
      if (text === TABLE) this.#openTable();
      else connection.send({ do: "rule", text });
    });

    input("rule").onchange = () => input("rule").value !== this.#heading?.rule && this.#sendRule();
    input("rule").onkeydown = (event) => {
      if (event.key === "Enter") void this.#sendRule().then((isTaken) => isTaken && focusBoard());
      else if (event.key === "Escape") this.#leaveRule();
      else return;
      event.preventDefault();
    };
    button("apply-table").onclick = () => this.#sendTable();
    button("save-table").onclick = () => download(textarea("table-text").value, "table", "rule");
    addEventListener("pagehide", () => this.#storeTable());
    this.#restoreTable();
  }

  /** Says whether the rule was taken. */
  async #sendRule() {
    const { errors } = await this.#connection.ask({ do: "rule", text: input("rule").value });
    const isRefused = errors.some(({ field }) => field === "rule");
    if (isRefused) setAttribute(input("rule"), "aria-invalid", true);
    else this.#showRule();
    return !isRefused;
  }

  #showRule() {
    input("rule").value = input("rule").title = this.#heading?.rule ?? "";
    setAttribute(input("rule"), "aria-invalid", false);
  }

  #leaveRule() {
    this.#showRule();
    focusBoard();
  }

  #storeTable() {
    try {
      sessionStorage.setItem(TABLE_KEY, JSON.stringify([this.#tableRule, textarea("table-text").value]));
    } catch {
      // Without storage, a reload has only the rule.
    }
  }

  #restoreTable() {
    try {
      [this.#tableRule, textarea("table-text").value] = JSON.parse(sessionStorage.getItem(TABLE_KEY) ?? '["", ""]');
    } catch {
      // Without storage, a reload has only the rule.
    }
  }

  #openTable() {
    if (this.#heading && this.#heading.rule !== this.#tableRule) {
      [this.#tableRule, textarea("table-text").value] = [this.#heading.rule, this.#heading.table];
      write("table-error", "");
    }
    element("table").showPopover();
    textarea("table-text").focus();
  }

  async #sendTable() {
    // Life as a table would be another rule, with no catalogue.
    if (textarea("table-text").value === this.#heading?.table) return closeSheet();
    const { errors } = await this.#connection.ask({ do: "table" }, textarea("table-text").value);
    const error = errors.find(({ field }) => field === "table");
    write("table-error", error?.text ?? "");
    if (error) return textarea("table-text").focus();
    this.#tableRule = this.#heading?.rule ?? "";
    closeSheet();
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.#heading = frame.heading ?? this.#heading;
    // Refused text stays as long as its error does, or the user is at it.
    const isForgotten = document.activeElement !== input("rule") && !frame.errors.length && !hasError();
    if (input("rule").getAttribute("aria-invalid") === "true" && isForgotten) this.#showRule();
    if (!this.#heading || !(frame.heading || frame.errors.length)) return;
    const { tiling, embedded, neighbourhood } = this.#heading;
    select("tiling").value = embedded ? `${tiling} embedded` : tiling;
    if (select("tiling").selectedIndex < 0) select("tiling").value = "mesh";
    this.#ownTiling.textContent = `From a file: ${tiling}`;
    select("neighbourhood").value = neighbourhood;
    if (frame.heading) this.#showRule();
  }
}
