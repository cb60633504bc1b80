// The catalogue's page. It puts packed cards in their slots as those come into view, and hides the slots that are not wanted.

import { finder } from "./query.js";

const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const control = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const cardOf = (/** @type {HTMLElement} */ slot) => Number(slot.dataset.card);

/** The text that an element holds as gzip in Base64. @param {Element} holder */
function unpacked(holder) {
  const letters = atob(holder.textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Some cards in a row, and the style rules that animate them. */
class Pack {
  /** @type {Promise<void> | undefined} */
  #opening;
  #style = "";
  /** @type {string[]} */
  #cards = [];

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
    this.first = cardOf(holder);
  }

  open() {
    return (this.#opening ??= unpacked(this.holder).then((text) => void ([this.#style, ...this.#cards] = text.split(/(?=<figure>)/))));
  }

  /** It must be open. The page's writer has escaped the texts in a card. @param {HTMLElement} slot */
  fill(slot) {
    const card = this.#cards[cardOf(slot) - this.first];
    if (!card || slot.firstChild) return;
    if (this.#style) document.head.append(Object.assign(document.createElement("style"), { textContent: this.#style }));
    this.#style = "";
    slot.append(document.createRange().createContextualFragment(card));
  }
}

const packs = all(".pack").map((holder) => new Pack(holder));
const packOf = (/** @type {HTMLElement} */ slot) => packs.findLast(({ first }) => first <= cardOf(slot));
const watcher = new IntersectionObserver(
  (sightings) =>
    sightings.forEach(async ({ target, isIntersecting }) => {
      if (!isIntersecting || !(target instanceof HTMLElement)) return;
      watcher.unobserve(target);
      await packOf(target)?.open();
      packOf(target)?.fill(target);
    }),
  { rootMargin: "50%" },
);
all(".slot:empty").forEach((slot) => watcher.observe(slot));

const [phrase, tiling, period, orMore, matches] = ["phrase", "tiling", "period", "or-more", "matches"].map(control);
const slots = all(".group .slot");
const groups = all(".group").map((group) => ({ group, wasOpen: group.hasAttribute("open") }));
/** @type {import("./query.js").CardListing[]} */
const listings = JSON.parse(await unpacked(control("listings")));
const find = finder(listings);

function filter() {
  const isAsked = Boolean(phrase.value.trim() || tiling.value || period.value);
  const isMeant = find(`${period.value && `period ${period.value}${orMore.checked ? "+" : ""}`} of ${phrase.value}`);
  for (const slot of slots) {
    slot.hidden = !isMeant(cardOf(slot)) || (tiling.value !== "" && tiling.value !== listings[cardOf(slot)].tiling);
  }
  for (const { group, wasOpen } of groups) {
    const count = group.querySelectorAll(".slot:not([hidden])").length;
    group.hidden = count === 0;
    if (!(group instanceof HTMLDetailsElement)) continue;
    group.open = isAsked || wasOpen;
    group.querySelector(".count")?.replaceChildren(String(count));
  }
  // Each named object is in its group too.
  document.getElementById("named")?.toggleAttribute("hidden", isAsked);
  matches.value = isAsked ? `${slots.filter((slot) => !slot.hidden).length} found` : "";
}

control("find").oninput = filter;
// Something may have been typed or chosen while the page was loading.
filter();

// Paper cannot be unfolded or scrolled, and a browser does not wait before it prints. So every pack is opened in advance.
addEventListener("beforeprint", () => {
  groups.forEach(({ group }) => group instanceof HTMLDetailsElement && (group.open = true));
  all(".slot:empty:not([hidden])").forEach((slot) => packOf(slot)?.fill(slot));
});
for (const pack of packs) {
  await new Promise((resume) => setTimeout(resume, 20));
  await pack.open();
}
