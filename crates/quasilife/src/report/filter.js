// The catalogue page's filter. It hides the entries that do not match, and unfolds the groups of those that do.

const field = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const matches = /** @type {HTMLElement} */ (document.getElementById("matches"));
const named = document.getElementById("named");
const groups = [...document.querySelectorAll(".group")].map((group) => ({ group, wasOpen: group.hasAttribute("open") }));
/** More than this are left folded, since a browser is slow to animate them all. */
const MOST_UNFOLDED = 300;

/** Ties each number to its word, so that "period 4" finds neither period 44 nor rotor 4. @param {string} text */
const plain = (text) =>
  text.toLowerCase().replace(/(?<![\w-])p\s*(\d+)(?![\w-])/g, "period $1").replace(/(period|rotor|heat)[\s:=]*(\d+)(?:\.0)?(?![\w.])/g, "$1=$2=");

/** The explanations are in every card, so they are left out. */
const cards = [...document.querySelectorAll(".group figure")].map((card) => {
  const caption = /** @type {Element} */ (card.querySelector("figcaption"));
  const texts = [...caption.childNodes].filter((node) => node.nodeName !== "DETAILS");
  const parts = [...texts, ...caption.querySelectorAll("details dd, details code")];
  return { card, text: ` ${plain(parts.map((node) => node.textContent).join(" "))}` };
});

field.oninput = () => {
  const words = plain(field.value).split(/[\s,]+/).filter((word) => word && word !== "the").map((word) => word.replace(/s$/, ""));
  /** A word must begin a word of the card, or a part of its pattern word. */
  const isMatch = (/** @type {string} */ text) => words.every((word) => text.includes(` ${word}`) || text.includes(`_${word}`));
  let count = 0;
  for (const { card, text } of cards) {
    if (!card.toggleAttribute("hidden", !isMatch(text))) count += 1;
  }
  for (const { group, wasOpen } of groups) {
    group.toggleAttribute("hidden", !group.querySelector("figure:not([hidden])"));
    if (group instanceof HTMLDetailsElement) group.open = words.length ? count <= MOST_UNFOLDED : wasOpen;
  }
  // Each named object is in its group too.
  named?.toggleAttribute("hidden", words.length > 0);
  matches.textContent = words.length ? `${count} found` : "";
};

// Paper cannot be unfolded.
addEventListener("beforeprint", () => groups.forEach(({ group }) => group instanceof HTMLDetailsElement && (group.open = true)));
