// The page, in Chromium. What is said to be on the board is read from the canvas.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { launch, serve, Tab } from "./harness.js";

const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";

let [browser, server, tab, folder] = [];
before(async () => {
  folder = await mkdtemp(join(tmpdir(), "quasilife-"));
  await writeFile(join(folder, "glider.rle"), `#N A glider\n${GLIDER}`);
  [browser, server] = await Promise.all([launch(), serve([join(folder, "glider.rle")])]);
});
after(() => Promise.all([browser.close(), server.stop(), rm(folder, { recursive: true })]));
beforeEach(async () => {
  tab = await Tab.open(browser, server.address);
  await tab.idle();
});
afterEach(() => tab.close());

const quasilife = (words, input) => JSON.parse(execFileSync(process.env.QUASILIFE, [...words.split(" "), "--json"], { input }));
const assertNear = (found, expected, slack) =>
  assert.ok(found.every((value, at) => Math.abs(value - expected[at]) <= slack), `${found} is not near ${expected}`);

test("three painted tiles blink, on squares and on kites and darts", async () => {
  const words = { square: "xp2_7", "kite-dart": quasilife("catalogue --tiling kite-dart").objects.find(({ code }) => /-p2-\d+-3$/.test(code)).pattern };
  for (const [tiling, word] of Object.entries(words)) {
    await tab.click("Clear");
    await tab.page.getByLabel("Tiling").selectOption(tiling);
    // An empty board is fitted round the origin, with 24 edges in 72% of its height.
    await tab.click("Fit the pattern", "Draw");
    await tab.idle();
    const scale = (0.72 * (await tab.page.locator("#stage").boundingBox()).height) / 24;
    const { origin, tiles } = JSON.parse(execFileSync(process.env.QUASILIFE, ["run", "--object", word, "--margin", "0", "--format", "json", "-o", "-"]));
    for (const { corners } of tiles) {
      const centre = [0, 1].map((axis) => scale * (origin[axis] + corners.reduce((sum, corner) => sum + corner[axis], 0) / 4));
      await tab.page.mouse.click(...(await tab.at(...centre)));
    }
    await tab.idle();
    assert.deepEqual(await tab.counts(), [0, 3]);
    const phases = [];
    for (let step = 0; step < 4; step++) {
      phases.push(await tab.picture());
      await tab.press("n");
    }
    assert.ok(phases[0].live > 100 && phases[1].live > 100);
    assert.notEqual(phases[0].hash, phases[1].hash);
    assert.deepEqual(phases.slice(2), phases.slice(0, 2));
    await tab.shows("settled", "Settled at generation 0 with period 2");
    await tab.press("b");
    assert.deepEqual(await tab.picture(), phases[1]);
  }
});

test("a hat is painted by a click in it, and a tiling from a file is named in the menu", async () => {
  await tab.click("Clear");
  await tab.page.getByLabel("Tiling").selectOption("hat");
  await tab.click("Fit the pattern", "Draw");
  await tab.idle();
  await tab.page.mouse.click(...(await tab.at(9, 7)));
  await tab.idle();
  assert.deepEqual(await tab.counts(), [0, 1]);
  // The board is fitted round 20 hats and 4 edges, and a hat has an area of 8√3.
  const area = 8 * Math.sqrt(3);
  const scale = (0.72 * (await tab.page.locator("#stage").boundingBox()).height) / (20 * Math.sqrt(area) + 4);
  await tab.page.mouse.move(0, 0);
  await tab.idle();
  assertNear([(await tab.picture()).live / scale ** 2], [area], 2);

  await tab.load("bricks.json", '{"name": "bricks", "periods": [[2, 0], [1, 1]], "polygons": [[[0, 0], [2, 0], [2, 1], [0, 1]]]}');
  assert.equal(await tab.page.locator("#tiling option:checked").textContent(), "From a file: bricks");
  await tab.paste("s1_bricks-64fd274bd299_50_1_1_n0");
  assert.deepEqual(await tab.counts(), [0, 50]);
});

test("panning far away finds tiles, and panning back finds the pattern", async () => {
  await tab.paste("s1_rhomb_200_0.4_1_n0");
  const home = await tab.picture();
  const zoom = (key) => tab.press(...Array(45).fill(key));
  await zoom("-");
  await tab.drag([200, 0], [-200, 0]);
  await zoom("+");
  assert.match(await tab.text("place"), /^x -?\d+(,\d{3}){3}/);
  assert.equal((await tab.picture()).live, 0);
  await tab.page.mouse.move(...(await tab.at(5, 5)));
  await tab.shows("hover", /^(thick|thin) .* is dead/);
  await zoom("-");
  await tab.drag([-200, 0], [200, 0]);
  await zoom("+");
  const back = await tab.picture();
  assertNear([...back.middle, ...back.size], [...home.middle, ...home.size], 1);
  await tab.press("ArrowLeft");
  assertNear((await tab.picture()).middle, [home.middle[0] + 40, home.middle[1]], 1);
});

test("a saved pattern comes back from its file, and from a reload", async () => {
  await tab.paste("s1_kite-dart_300_0.35_1_n7");
  await tab.press("n", "n", "n", "f");
  const [picture, counts, file] = [await tab.picture(), await tab.counts(), await tab.download("File", ".qlife")];
  const expected = quasilife("run --soup s1_kite-dart_300_0.35_1_n7 --generations 3");
  assert.deepEqual(quasilife("run -", file.bytes), expected);
  assert.deepEqual(counts, [3, expected.population]);

  await tab.page.reload();
  await tab.shows("generation", "3");
  await tab.idle();
  assert.deepEqual(await tab.picture(), picture);

  await tab.load("glider.rle", GLIDER);
  assert.deepEqual(await tab.counts(), [0, 5]);
  await tab.page.locator("#chooser").setInputFiles({ name: file.name, mimeType: "text/plain", buffer: file.bytes });
  await tab.shows("generation", "3");
  await tab.idle();
  assert.deepEqual([await tab.picture(), await tab.counts()], [picture, counts]);
  for (const [format, start] of [["SVG", /^(<\?xml|<svg)/], ["PNG", /^.PNG/], ["Animated GIF", /^GIF89a/]]) {
    await tab.load("blinker.rle", "3o!");
    assert.match((await tab.download("File", format)).bytes.toString("latin1"), start);
  }
});

test("a bad file or rule shows its error, and the board stays as it was", async () => {
  await tab.press("n");
  const before = [await tab.picture(), await tab.counts(), await tab.text("name")];
  await tab.load("broken.rle", "x = 3, y = 1\n3o?!");
  assert.match(await tab.page.getByRole("alert").textContent(), /broken\.rle: line 2, column 3/);
  await tab.setRule("B3/Sx");
  assert.equal(await tab.page.getByRole("alert").count(), 2);
  assert.equal(await tab.page.locator("#rule").inputValue(), "B3/S23");
  assert.deepEqual([await tab.picture(), await tab.counts(), await tab.text("name")], before);
});

test("a dropped file's name and comments stay text", async () => {
  const markup = "<b id=bold>&amp;</b>";
  const dataTransfer = await tab.page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "marked.rle"));
    return data;
  }, `#N ${markup}\n#C ${markup}\n${GLIDER}`);
  await tab.page.dispatchEvent("#stage", "drop", { dataTransfer });
  await tab.shows("name", markup);
  await tab.load(`${markup}.rle`, "?");
  assert.equal(await tab.text("comments"), markup);
  assert.equal(await tab.page.locator("#bold").count(), 0);
});

test("an explosive rule is paused, and disturbs no other tab", async () => {
  const other = await Tab.open(browser, server.address);
  await tab.paste("s1_rhomb_200_0.4_1_n0");
  await tab.setRule("B1/S1");
  await tab.page.getByLabel("Speed").press("End");
  await tab.click("Play");
  await tab.until(() => Number(document.getElementById("population").title) > 20_000);
  await other.press("n");
  assert.deepEqual(await other.counts(), [1, 5]);
  await tab.click("Pause");
  await tab.button("Play").waitFor();
  const [generation] = await tab.counts();
  await other.close();
  await tab.press("n");
  assert.equal((await tab.counts())[0], generation + 1);
});

test("a lost connection is shown, and the drawing comes back", async (context) => {
  let own = await serve();
  context.after(() => own.stop());
  await tab.close();
  tab = await Tab.open(browser, own.address);
  await tab.until(() => Number(document.getElementById("generation").title) > 1);
  assert.ok((await tab.picture()).live > 1000, "the first screen is alive");
  await tab.click("Clear", "Draw");
  await tab.drag([-100, 0], [100, 30]);
  const [, drawn] = await tab.counts();
  await tab.press("n");
  const before = [await tab.picture(), await tab.counts()];
  await own.stop();
  await tab.shows("lost", "The connection is lost");
  assert.equal(quasilife("run -", (await tab.download("Save the drawing")).bytes).population, drawn);
  assert.deepEqual([await tab.picture(), await tab.counts()], before);
  own = await serve(["--port", own.port]);
  await tab.page.locator("#lost").waitFor({ state: "hidden" });
  await tab.idle();
  assert.deepEqual([await tab.picture(), await tab.counts()], before);
  await tab.press("r");
  assert.deepEqual(await tab.counts(), [0, drawn]);
});

test("an object from the catalogue is placed, named by a click, and undone", async () => {
  await tab.click("Objects");
  await tab.page.getByLabel("Find").fill("pirate");
  await tab.until(() => document.querySelector("#object-list img").naturalWidth > 0);
  await tab.click("pirate period 4");
  await tab.page.mouse.click(...(await tab.at(0, 0)));
  await tab.shows("object-name", "pirate");
  await tab.page.locator("#close-label").click();
  await tab.press("Escape", "f");
  assert.equal(await tab.page.locator("#label").isVisible(), false);
  const [x, y] = await tab.page.locator("#canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const first = data.findLastIndex((red, at) => at % 4 === 0 && red < 70) / 4;
    return [(first % width) - width / 2, Math.floor(first / width) - canvas.height / 2];
  });
  await tab.page.mouse.click(...(await tab.at(x, y)));
  await tab.shows("object-code", "r-p4-17-10");
  await tab.press("Control+z");
  assert.deepEqual([await tab.counts(), await tab.page.getByLabel("Tiling").inputValue()], [[0, 5], "square"]);
});

test("on a phone every control has a name and is on the screen, and fingers draw and pinch", async () => {
  await tab.close();
  tab = await Tab.open(browser, server.address, { viewport: { width: 360, height: 640 }, hasTouch: true });
  await tab.button("Draw").tap();
  const unfit = await tab.page.locator("button, select, input").evaluateAll((controls) =>
    controls.filter((control) => {
      const { left, right, bottom } = control.getBoundingClientRect();
      return left < 0 || right > innerWidth || bottom > innerHeight || !(control.ariaLabel || control.labels.length || control.textContent);
    }).map((control) => `${control.tagName}#${control.id}`),
  );
  assert.deepEqual(unfit, []);
  await tab.page.touchscreen.tap(...(await tab.at(-130, -100)));
  await tab.shows("population", "6");
  await tab.idle();
  const { size } = await tab.picture();
  const session = await tab.page.context().newCDPSession(tab.page);
  for (const [type, apart] of [["touchStart", 100], ["touchMove", 75], ["touchMove", 50], ["touchEnd", 0]]) {
    const touchPoints = apart ? [-apart, apart].map((right) => ({ x: 180 + right, y: 340 })) : [];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await tab.idle();
  assertNear((await tab.picture()).size, size.map((side) => side / 2), 3);
  assert.deepEqual(await tab.counts(), [0, 6]);
});
