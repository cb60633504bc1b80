// What a phrase in a Find box means, on the catalogue's page and in the viewer: "kites and darts", "rhomb oscillators of period 12 or more", "the bat", an identifier.

/**
 * What is known of a card without drawing it.
 * @typedef {{ tiling: string, period: number | null, heat: number | null, rotor: number | null, words: string }} CardListing
 */

const NUMBER = String.raw`\d+(?:\.\d+)?`;
const LONGER = "more|greater|longer|higher|larger";
const SHORTER = "less|fewer|shorter|lower|smaller";

/**
 * The ways to say which values are wanted, with # for a number, each with its test. The first that fits is meant.
 * @type {[string, (value: number, numbers: number[]) => boolean][]}
 */
const RANGES = [
  [String.raw`(?:at least|>=|≥) ?#|# ?\+|# (?:or|and) (?:${LONGER}|above|over|up)`, (value, [least]) => value >= least],
  [`(?:at most|up to|<=|≤) ?#|# (?:or|and) (?:${SHORTER}|below|under)`, (value, [most]) => value <= most],
  [`(?:over|above|(?:${LONGER}) than|>) ?#`, (value, [bound]) => value > bound],
  [`(?:under|below|(?:${SHORTER}) than|<) ?#`, (value, [bound]) => value < bound],
  [String.raw`between # and #|(?:from )?# ?(?:to|-|\.\.) ?#`, (value, [least, most]) => least <= value && value <= most],
  ["#(?:(?:,? or |,? and |, ?)#)*", (value, numbers) => numbers.includes(value)],
];

const JOINING = ["and", "or", "&"];
const IDLE = ["the", "a", "an", "all", "of", "on", "in", "with", "under", "tiling", "object", "period"];
/** Other words for those that listings have. */
const SYNONYMS = new Map(Object.entries({
  conway: "b3/s23", life: "b3/s23", neighbor: "neighbour", rhombu: "rhomb", rhombuse: "rhomb", specter: "spectre", wandering: "wander",
}));

/**
 * Plain words lose their hyphens and a last s. One with a digit is an identifier, and stays whole.
 * @param {string} text In lower case.
 */
function wordsOf(text) {
  const plain = (/** @type {string} */ word) => word.split(/[^\p{L}&]+/u).map((part) => part.replace(/(?<=..)s$/, ""));
  const words = text.replace(/still[ -]li[fv]es?/g, "still").replace(/['’]s\b/g, "").split(/[\s,;"“”]+/);
  // An object's pattern word is listed by its form.
  return words.flatMap((word) => (/\d/.test(word) ? word.replace(/^.*_(f\w{13})_.*/, "$1") : plain(word))).filter(Boolean);
}

/**
 * Gives a function from a phrase to a test of a listing, by its number.
 * @param {CardListing[]} listings
 */
export function finder(listings) {
  const lists = listings.map(({ words }) => wordsOf(words.toLowerCase()));

  /** A word means itself, so "block" is not the blocker. If no listing has it, it means those that it begins. @param {string} wanted */
  function holders(wanted) {
    const having = (/** @type {(word: string) => boolean} */ isMeant) => lists.map((words) => words.some(isMeant));
    const start = `${wanted}-`;
    const whole = having((word) => word === wanted || word.startsWith(start));
    return whole.includes(true) ? whole : having((word) => word.startsWith(wanted));
  }

  /**
   * A term is what stands between blanks, and a listing must have all its words. A name may have hyphens for its blanks.
   * @type {(term: string) => boolean[]}
   */
  function holdersOfTerm(term) {
    const parts = wordsOf(term).filter((word) => !IDLE.includes(word)).map((word) => holders(SYNONYMS.get(word) ?? word));
    const having = lists.map((_, number) => parts.every((has) => has[number]));
    return having.includes(true) || !term.includes("-") ? having : holdersOfTerm(term.replaceAll("-", " "));
  }

  return (/** @type {string} */ phrase) => {
    /** @type {((number: number) => boolean)[]} */
    const tests = [];
    let rest = phrase.toLowerCase().replace(/\s+/g, " ").replace(/–/g, "-").replace(/(?<![\w-])p ?(\d+)(?![\w-])/g, "period $1");
    rest = rest.replace(/(?<=period \d+(?:,|,? or|,? and) )period (?=\d)/g, "");
    for (const [range, holds] of RANGES) {
      const pattern = String.raw`\b(period|heat|rotor)s?(?: of| is)?[ :=-]*(${range.replaceAll("#", NUMBER)})(?!\w)`;
      rest = rest.replace(new RegExp(pattern, "g"), (_, /** @type {"period" | "heat" | "rotor"} */ figure, /** @type {string} */ text) => {
        const numbers = [...text.matchAll(new RegExp(NUMBER, "g"))].map(Number);
        tests.push((number) => holds(listings[number][figure] ?? NaN, numbers));
        return " of ";
      });
    }

    /** A listing must have a word of each group. "Hats and spectres" is one group. @type {boolean[][][]} */
    const groups = [];
    const terms = rest.replace(/still li/g, "still-li").split(/[\s,;"“”]+/).filter((term) => wordsOf(term).length > 0);
    const words = terms.map((term) => wordsOf(term).join(" "));
    const isWanted = (/** @type {string | undefined} */ word) => word && !JOINING.includes(word) && !IDLE.includes(word);
    terms.forEach((term, at) => {
      if (!isWanted(words[at])) return;
      if (!(JOINING.includes(words[at - 1]) && isWanted(words[at - 2]))) groups.push([]);
      groups.at(-1)?.push(holdersOfTerm(term));
    });
    return (/** @type {number} */ number) => tests.every((test) => test(number)) && groups.every((group) => group.some((has) => has[number]));
  };
}
