// The sheet in which a rule is edited as a table. No text of the user's is lost: a draft stays until it is applied or discarded, and
// a table that was applied comes back, with its comments, whenever the board has its rule.

import { button, element, textarea, write } from "./dom.js";
import { download } from "./files.js";
import { closeSheet, show } from "./focus.js";
import { recall, remember } from "./storage.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Frame } from "./frame.js"
 */

export class TableEditor {
  #heading = { rule: "", table: "" };
  /** @type {string | null} */
  #draft = recall("sessionStorage", "draft");
  /** @type {Map<string, string>} The texts that were applied, by the name and the table that the board then gave. */
  #applied = new Map(recall("sessionStorage", "tables"));
  #text = textarea("table-text");
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#text.oninput = () => this.#keepDraft(this.#text.value === this.#textOfBoard() ? null : this.#text.value);
    button("apply-table").onclick = () => this.#apply(this.#text.value);
    button("save-table").onclick = () => download(this.#text.value, "table", "rule");
    button("discard-table").onclick = () => {
      this.#keepDraft(null);
      this.open();
    };
  }

  /** Two of Golly's rule files can have one name. */
  #ruleKey() {
    return `${this.#heading.rule}\n${this.#heading.table}`;
  }

  #textOfBoard() {
    return this.#applied.get(this.#ruleKey()) ?? this.#heading.table;
  }

  /** @param {string | null} draft */
  #keepDraft(draft) {
    this.#draft = draft;
    remember("sessionStorage", "draft", draft);
    show("table-draft", draft !== null);
    if (draft === null) write("table-error", "");
  }

  open() {
    this.#text.value = this.#draft ?? this.#textOfBoard();
    show("table-draft", this.#draft !== null);
    element("table").togglePopover(true);
    this.#text.focus();
  }

  /** @param {string} text */
  #apply(text) {
    // Life as a table would be another rule, with no catalogue.
    if (text === this.#textOfBoard()) return closeSheet();
    this.#connection.send({ do: "table" }, text);
    this.#connection.inTurn((errors) => {
      const error = errors.find(({ field }) => field === "table");
      write("table-error", error?.text ?? "");
      if (error) return this.#text.focus();
      remember("sessionStorage", "tables", [...this.#applied.set(this.#ruleKey(), text)]);
      // More may have been typed meanwhile.
      if (this.#draft !== text) return;
      this.#keepDraft(null);
      closeSheet();
    });
  }

  /** @param {Frame} frame */
  receive({ heading }) {
    this.#heading = heading ?? this.#heading;
  }
}
