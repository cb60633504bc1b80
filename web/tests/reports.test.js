// The pages that the command writes, as they are read on a desk, on a phone, in the dark and on paper.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { command, launch, quasilife } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "quasilife-"));
const PHONE = { viewport: { width: 390, height: 800 } };
let browser;

before(async () => {
  const study = "--tiling kite-dart,hat,square --tiles 100 --density 0.3,0.5 --soups 300 --rule B3/S238 --catalogue /dev/null";
  command(`soup ${study} --series ${folder}/series.csv --report ${folder}/report.html`);
  command(`catalogue --tiling square -o ${folder}/squares.html`);
  command(`catalogue --tiling kite-dart --period 4 -o ${folder}/catalogue.html`);
  command(`scan --tiling square --rules B3/S..B2345678/S01234567 --seeds 2 --within-cap --max-generations 20 --report ${folder}/scan.html`);
  command(`catalogue -o ${folder}/whole.html`);
  browser = await launch();
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(name, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.on("pageerror", assert.fail);
  await page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
  return page;
}

/** The catalogue's Find has begun to work once it answers. */
async function find(page, phrase) {
  await page.getByLabel("Find").fill(phrase);
  return parseInt(await page.locator("#matches", { hasText: phrase ? "found" : /^$/ }).textContent());
}

const unfold = (page) => page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));

/** The texts that do not lie wholly within the page's width. */
const cutTexts = (page) =>
  page.locator("td, dd, p, li, h3, code").evaluateAll((parts) => {
    const isCut = (part) => part.getBoundingClientRect().right > innerWidth || part.scrollWidth > part.clientWidth + 1;
    return parts.filter(isCut).map((part) => part.textContent);
  });

test("a report begins with its new oscillators, and a click selects a word that builds one", async () => {
  const page = await open("report");
  assert.deepEqual(await page.locator("h2, h3").allTextContents().then((all) => all.slice(0, 2)), ["Finds", "Not in the catalogue"]);
  const card = page.locator("figure").first();
  assert.ok((await card.locator("svg path").count()) > 1);
  await card.locator("dd").first().click();
  const word = await page.evaluate(() => getSelection().toString().trim());
  assert.equal(quasilife(`identify --object ${word}`).objects[0].pattern, word);
  await page.close();
});

test("nothing is cut off on a phone, a tablet, a desk or paper", async () => {
  for (const name of ["report", "catalogue"]) {
    const page = await open(name, { reducedMotion: "reduce" });
    await unfold(page);
    // A sheet of A4 has about 700 pixels between its margins.
    for (const [media, width] of [["screen", 390], ["screen", 800], ["screen", 1040], ["print", 700]]) {
      await page.emulateMedia({ media });
      await page.setViewportSize({ width, height: 800 });
      assert.deepEqual(await cutTexts(page), [], `${name} on ${media} at ${width}`);
    }
    await page.close();
  }
});

test("no id breaks in mid-number", async () => {
  const page = await open("report", { reducedMotion: "reduce" });
  await unfold(page);
  for (const width of [390, 1040]) {
    await page.setViewportSize({ width, height: 800 });
    const rows = await page.locator("dd, td.w").evaluateAll((cells) =>
      cells.filter((cell) => cell.textContent.includes("s1_")).flatMap((cell) =>
        [...cell.childNodes].flatMap((node) =>
          [...node.textContent.matchAll(/\d[\d.]+/g)].map(({ index, 0: digits }) => {
            const range = document.createRange();
            range.setStart(node, index);
            range.setEnd(node, index + digits.length);
            return range.getClientRects().length;
          }),
        ),
      ),
    );
    assert.deepEqual(new Set(rows), new Set([1]), `at ${width}`);
  }
  await page.close();
});

test("a key above the finds has every colour of their drawings, in either theme", async () => {
  for (const colorScheme of ["light", "dark"]) {
    const page = await open("report", { colorScheme });
    const fills = (shapes) => shapes.evaluateAll((all) => [...new Set(all.map((shape) => getComputedStyle(shape).fill))].sort());
    const key = page.locator(".key:has(+ h3)").first();
    assert.deepEqual(await fills(key.locator("rect")), await fills(page.locator("section").first().locator("path")));
    await page.close();
  }
});

test("a plot's lettering can be read on a phone", async () => {
  const page = await open("report", PHONE);
  const heights = await page.locator(".plots svg text").evaluateAll((texts) =>
    texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a),
  );
  assert.ok(heights.length > 100 && Math.min(...heights) >= 11, `${Math.min(...heights)} px`);
  await page.close();
});

test("the page, its drawings and its plots follow the dark theme", async () => {
  const lightness = (page, selector, property) =>
    page.locator(selector).first().evaluate((part, property) => Number(getComputedStyle(part)[property].match(/\d+/)[0]), property);
  for (const [colorScheme, isDark] of [["light", false], ["dark", true]]) {
    const [report, catalogue] = [await open("report", { colorScheme }), await open("catalogue", { colorScheme })];
    const grounds = [[report, "body", "backgroundColor"], [report, ".plots rect", "fill"], [catalogue, "body", "backgroundColor"], [catalogue, "svg path", "fill"]];
    for (const ground of grounds) assert.equal((await lightness(...ground)) < 64, isDark, ground[1]);
    assert.equal((await lightness(report, ".plots text", "fill")) > 192, isDark);
    await Promise.all([report.close(), catalogue.close()]);
  }
});

test("the catalogue begins with its named objects, and can be filtered and paused", async () => {
  const page = await open("catalogue");
  const shown = () => page.locator("figcaption > b:visible").allTextContents();
  assert.deepEqual(await shown(), ["bat, kd-p4-14-6"]);

  const states = () => page.locator("#named svg").first().evaluate((svg) => [...new Set(svg.getAnimations({ subtree: true }).map((own) => own.playState))]);
  assert.deepEqual(await states(), ["running"]);
  await page.getByLabel("Pause").check();
  assert.deepEqual(await states(), ["paused"]);

  const { objects } = quasilife("catalogue --tiling kite-dart --period 4");
  const entry = objects.findLast(({ variants }) => variants.length > 1);
  await find(page, entry.variants.at(-1).form);
  assert.deepEqual(await shown(), [entry.code]);
  for (const [query, count] of [["the bat", 1], ["kite-dart Period 4", objects.length], ["kd-p4", objects.length], ["oscillators", objects.length], ["rotor 4", objects.filter(({ rotor }) => rotor === 4).length], ["period 44", 0], ["", 1]]) {
    await find(page, query);
    assert.equal((await shown()).length, count, query);
  }
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal((await shown()).length, 1 + objects.length);
  await page.close();
});

test("the whole catalogue is small, draws what comes into view, and prints what was never seen", async () => {
  assert.ok(statSync(join(folder, "whole.html")).size < 8e6);
  const page = await open("whole");
  const first = page.locator("#named svg").first();
  assert.ok(await first.evaluate((svg) => svg.getAnimations({ subtree: true }).length));
  assert.ok((await page.locator("figure").count()) < 30);

  const { objects, gliders, guns } = quasilife("catalogue");
  await find(page, "hats of period 2");
  const printed = () => (dispatchEvent(new Event("beforeprint")), !document.querySelector(".slot:empty:not([hidden])"));
  await page.waitForFunction(printed);
  const drawn = await page.locator(".group .slot:not([hidden]) > figure:has(> svg path) > figcaption > dl > dd").allTextContents();
  assert.deepEqual(drawn.sort(), objects.filter(({ tiling, period }) => tiling === "hat" && period === 2).map(({ pattern }) => pattern).sort());
  assert.equal(await page.locator(".group .slot").count(), objects.length + gliders.length + guns.length);
  await page.close();
});

test("the catalogue's Find takes plain phrases, works with its controls, and heeds what was typed while it loaded", async () => {
  const { objects, gliders, guns } = quasilife("catalogue");
  const count = (test) => [...objects, ...gliders, ...guns].filter(test).length;
  const typing = `<script>document.getElementById("phrase").value = "period 12 or more"</script>`;
  writeFileSync(join(folder, "typed.html"), readFileSync(join(folder, "whole.html"), "utf8").replace("</output>", `</output>${typing}`));
  const page = await open("typed", { reducedMotion: "reduce" });
  const found = async () => parseInt(await page.locator("#matches", { hasText: "found" }).textContent());
  assert.equal(await found(), count(({ period }) => period >= 12));

  const last = objects.at(-1);
  for (const [phrase, test] of [
    ["kites and darts", ({ tiling }) => tiling === "kite-dart"],
    ["rhomb oscillators of period 12", ({ tiling, period }) => tiling === "rhomb" && period === 12],
    ["Penrose, period over 30", ({ tiling, period }) => ["rhomb", "kite-dart"].includes(tiling) && period > 30],
    ["rhomb and spectre still lifes", ({ tiling, period }) => ["rhomb", "spectre"].includes(tiling) && period === 1],
    ["Ammann–Beenker periods 9 to 11", ({ tiling, period }) => tiling === "ammann-beenker" && period >= 9 && period <= 11],
    ["kite-dart or rhomb", ({ tiling }) => ["rhomb", "kite-dart"].includes(tiling)],
    ["three-state-rhomb-glider-2", ({ name }) => name === "three-state rhomb glider 2"],
    ["proved hat gliders", ({ tiling, proved }) => tiling === "hat" && proved],
    ["Conway's specters with edge neighbors", ({ tiling, neighbourhood }) => tiling === "spectre" && neighbourhood === "edge"],
    ["p7 or p9", ({ period }) => period === 7 || period === 9],
    ["period 5, 7 or 9 with rotor at most 8", ({ period, rotor }) => [5, 7, 9].includes(period) && rotor <= 8],
    ["block", ({ name }) => /\bblock\b/.test(name)],
    ["firew", ({ name }) => name === "fireworks"],
    ["Goucher's glider on rhombs", ({ name }) => name === "Goucher glider on rhombs"],
    [last.variants.at(-1).pattern, (entry) => entry === last],
    [gliders[0].pattern, (entry) => entry === gliders[0]],
  ]) {
    assert.ok(count(test) > 0, phrase);
    assert.equal(await find(page, phrase), count(test), phrase);
  }

  await find(page, "edge neighbours");
  await page.getByLabel("Tiling").selectOption({ label: "Penrose rhombs" });
  await page.getByLabel("Period").selectOption("30");
  const isChosen = ({ tiling, neighbourhood }) => tiling === "rhomb" && neighbourhood === "edge";
  assert.equal(await found(), count((entry) => isChosen(entry) && entry.period === 30));
  await page.getByLabel("or more").check();
  assert.equal(await found(), count((entry) => isChosen(entry) && entry.period >= 30));
  await page.close();
});

test("a spaceship stays in the middle of a view that follows it, and never jumps", async () => {
  const page = await open("squares");
  const drawing = page.locator('#named svg[aria-label^="glider,"]');
  const places = await drawing.evaluate((svg) => {
    const animations = svg.getAnimations({ subtree: true });
    return Array.from({ length: 70 }, (_, generation) => {
      animations.forEach((animation) => (animation.currentTime = 350 * (generation + 0.5)));
      const live = [...svg.querySelectorAll("path[class]")].filter((path) => getComputedStyle(path).opacity === "1");
      return Math.min(...live.map((path) => path.getBoundingClientRect().left)) / svg.clientWidth;
    });
  });
  // A cell is about a tenth of the view. After each period the glider is where it was, with the grid moved on beneath it.
  assert.ok(places.every((place, generation) => generation < 4 || Math.abs(place - places[generation - 4]) < 0.01), `${places}`);
  assert.ok(await drawing.locator("g").evaluate((grid) => getComputedStyle(grid).transform !== "none"));
  await page.close();
});

test("a map of rules shows the measure that is chosen, and a large scan's names the rule under the pointer", async () => {
  command(`soup --rule B3/S23..B34/S234 --tiles 100 --bounded --soups 64 --max-generations 300 --report ${folder}/map.html`);
  const map = await open("map");
  const titles = () => map.locator(".choice figure > b:visible").allTextContents();
  assert.deepEqual(await titles(), Array(2).fill("Lifetime against rule"));
  await map.getByLabel("mean late density").check();
  assert.deepEqual(await titles(), Array(2).fill("Late density against rule"));

  const scan = await open("scan");
  const picture = scan.locator("#map-picture");
  // It has 64 columns of 16 pixels, and 256 rows of 4. The lowest count changes most slowly.
  await picture.hover({ position: { x: 16 * 0b001000 + 2, y: 4 * 0b00110000 + 2 } });
  assert.equal(await scan.locator("#map-rule").textContent(), "B35/S23");
  await Promise.all([map.close(), scan.close()]);
});

test("a scan's map, small or large, has only the colours of its key", async () => {
  command(`scan --tiling rhomb --rules B2/S/C4..B235/S14/C4 --seeds 32 --report ${folder}/small.html`);
  for (const name of ["small", "scan"]) {
    const page = await open(name);
    const [key, squares] = await page.evaluate(() => {
      const key = [...document.querySelector(".key").querySelectorAll("rect")].map((rect) => getComputedStyle(rect).fill);
      const picture = document.getElementById("map-picture");
      if (!picture) return [key, [...document.querySelectorAll(".map td[style]")].flatMap((cell) => getComputedStyle(cell).background.match(/rgb\(.*?\)/g))];
      const { naturalWidth: width, naturalHeight: height } = picture;
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(picture, 0, 0);
      const { data } = canvas.getImageData(0, 0, width, height);
      return [key, Array.from({ length: width * height }, (_, at) => `rgb(${data.subarray(4 * at, 4 * at + 3).join(", ")})`)];
    });
    assert.ok(new Set(squares).size > 1);
    assert.deepEqual(squares.filter((colour) => !key.includes(colour)), [], name);
    await page.close();
  }
});
