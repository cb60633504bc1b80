// The controls of the tiling, the neighbourhood and the rule. A rule that is refused stays, with the reason, to be corrected.

import { seed } from "./connection.js";
import { button, input, make, select, setAttribute, write } from "./dom.js";
import { focusBoard, show, wasClicked } from "./focus.js";
import { TableEditor } from "./table.js";

/**
 * @import { Connection } from "./connection.js"
 * @import { Frame } from "./frame.js"
 * @import { Heading } from "./protocol.js"
 * @import { Menu } from "./library.js"
 */

/** The choice among the rules that opens the table. */
const TABLE = "table";

export class WorldControls {
  /** @type {Heading | null} */
  #heading = null;
  /** It stands for any tiling that came from a file. */
  #ownTiling = make("option", { value: "mesh", disabled: true, hidden: true });
  /** Whether Enter has sent the text in the rule's box, so that leaving the box need not. */
  #isRuleEntered = false;
  #table;
  #connection;

  /**
   * @param {Connection} connection
   * @param {Menu} menu
   */
  constructor(connection, { tilings }) {
    this.#connection = connection;
    this.#table = new TableEditor(connection);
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
      if (text === TABLE) connection.inTurn(() => this.#table.open());
      else this.#sendRule(text);
    });

    input("rule").oninput = () => (this.#isRuleEntered = false);
    input("rule").onchange = () => this.#isRuleEntered || this.#sendRule(input("rule").value);
    input("rule").onkeydown = (event) => {
      if (event.key === "Enter") this.#enterRule();
      else if (event.key === "Escape") this.#leaveRule();
      else return;
      event.preventDefault();
    };
    button("close-rule-error").onclick = () => this.#leaveRule();
  }

  /** The next key is the board's, unless the text is refused. */
  #enterRule() {
    this.#isRuleEntered = true;
    this.#sendRule(input("rule").value);
    focusBoard();
    this.#connection.inTurn(() => input("rule").getAttribute("aria-invalid") === "true" && input("rule").focus());
  }

  /** @param {string} text */
  #sendRule(text) {
    // The name of a rule from a file cannot be read back.
    const isNew = text !== this.#heading?.rule || !this.#connection.isUpToDate();
    if (isNew) this.#connection.send({ do: "rule", text });
    this.#connection.inTurn((errors) => {
      const error = isNew && errors.find(({ field }) => field === "rule");
      this.#showRule(error ? { text, reason: error.text } : null);
    });
  }

  /** @param {{ text: string, reason: string } | null} refused */
  #showRule(refused) {
    input("rule").title = this.#heading?.rule ?? "";
    input("rule").value = refused?.text ?? input("rule").title;
    setAttribute(input("rule"), "aria-invalid", refused !== null);
    write("rule-error-text", refused ? `The rule has not changed: ${refused.reason}` : "");
    show("rule-error", refused !== null);
  }

  #leaveRule() {
    this.#showRule(null);
    focusBoard();
  }

  /** @param {Frame} frame */
  receive(frame) {
    const ruleBefore = this.#heading?.rule;
    this.#heading = frame.heading ?? this.#heading;
    this.#table.receive(frame);
    if (!this.#heading || !(frame.heading || frame.errors.length)) return;
    const { tiling, embedded, neighbourhood, rule } = this.#heading;
    select("tiling").value = embedded ? `${tiling} embedded` : tiling;
    if (select("tiling").selectedIndex < 0) select("tiling").value = "mesh";
    this.#ownTiling.textContent = `From a file: ${tiling}`;
    select("neighbourhood").value = neighbourhood;
    if (rule !== ruleBefore) this.#showRule(null);
  }
}
