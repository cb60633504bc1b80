// Drawing, running and files. What is said to be on the board is read from the canvas.
//
// The tests whose names start with "main:" are run in Firefox too.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertNear, command, GLIDER, isFirefox, quasilife, Tab, useViewer } from "./harness.js";

const viewer = useViewer();

test("main: three painted tiles blink, on squares and on kites and darts", async () => {
  const { tab } = viewer;
  const words = { square: "xp2_7", "kite-dart": quasilife("catalogue --tiling kite-dart").objects.find(({ code }) => /-p2-\d+-3$/.test(code)).pattern };
  for (const [tiling, word] of Object.entries(words)) {
    await tab.click("Clear");
    await tab.page.getByLabel("Tiling").selectOption(tiling);
    // An empty board is fitted round the origin, with 24 edges in 72% of its height.
    await tab.click("Fit the pattern", "Draw");
    await tab.idle();
    const scale = (0.72 * (await tab.page.locator("#stage").boundingBox()).height) / 24;
    const { origin, tiles } = JSON.parse(command(`run --object ${word} --margin 0 --format json -o -`));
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
  const { tab } = viewer;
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
  const { tab } = viewer;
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
});

test("main: a saved pattern comes back from its file, and from a reload", async () => {
  const { tab } = viewer;
  await tab.paste("s1_kite-dart_300_0.35_1_n7");
  await tab.press("n", "n", "n", "f");
  const [picture, counts, file] = [await tab.picture(), await tab.counts(), await tab.download("File", ".qlife")];
  const expected = quasilife("run --soup s1_kite-dart_300_0.35_1_n7 --generations 3");
  assert.deepEqual(quasilife("run -", file.bytes), expected);
  assert.deepEqual(counts, [3, expected.population]);

  await tab.reload();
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
  const { tab } = viewer;
  await tab.press("n");
  const before = [await tab.picture(), await tab.counts(), await tab.text("name")];
  await tab.load("broken.rle", "x = 3, y = 1\n3o?!");
  assert.match(await tab.page.getByRole("alert").textContent(), /broken\.rle: line 2, column 3/);
  await tab.setRule("B3/Sx");
  assert.match(await tab.page.getByRole("alert").textContent(), /B3\/Sx/, "the first error has gone");
  assert.deepEqual([await tab.picture(), await tab.counts(), await tab.text("name")], before);
});

test("a dropped file's name and comments stay text", async () => {
  const { tab } = viewer;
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
  const { tab } = viewer;
  const other = await Tab.open(viewer.browser, viewer.start);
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

test("an object from the catalogue gets its board, is named by a click, and is undone", async () => {
  const { tab } = viewer;
  await tab.click("Objects");
  await tab.page.getByLabel("Find").fill("pirate");
  await tab.until(() => document.querySelector("#object-list img").naturalWidth > 0);
  await tab.page.locator("#object-list button").click();
  await tab.shows("passing", "needs a board with the rhomb tiling");
  await tab.idle();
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

test("on a phone every control has a name, and fingers draw, pinch and place", { skip: isFirefox }, async () => {
  const tab = await viewer.reopen(viewer.start, { viewport: { width: 360, height: 640 }, hasTouch: true });
  await tab.button("Draw").tap();
  const nameless = await tab.page.locator("button, select, input").evaluateAll((controls) =>
    controls.filter((control) => !(control.ariaLabel || control.labels.length || control.textContent)).map((control) => control.id),
  );
  assert.deepEqual(nameless, []);
  await tab.page.touchscreen.tap(...(await tab.at(-130, -70)));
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

  await tab.paste("block");
  await tab.page.touchscreen.tap(...(await tab.at(100, 80)));
  await tab.idle();
  assert.deepEqual(await tab.counts(), [0, 6], "a tap moves only the ghost");
  await tab.button("Place").tap();
  await tab.shows("population", "10");
});

test("main: a soup settles to the command's lifetime, and a pattern that dies says so", async () => {
  const { tab } = viewer;
  for (const tiling of ["kite-dart", "rhomb", "hat", "spectre", "ammann-beenker", "hexagonal", "square"]) {
    const soup = `s1_${tiling}_300_0.35_1_n7`;
    const { lifetime, period, population } = quasilife(`run --soup ${soup} --until-stable`);
    await tab.paste(soup);
    const generation = lifetime.toLocaleString("en");
    await tab.playUntil("settled", population ? `Settled at generation ${generation} with period ${period}` : `Died out at generation ${generation}`);
  }
  // The diehard.
  await tab.load("diehard.rle", "6bo$2o$bo3b3o!");
  await tab.playUntil("settled", "Died out at generation 130");
});

test("a picture shows the view or the whole pattern, and exports can be stopped or overlap", async () => {
  const { tab } = viewer;
  const { width, height } = await tab.page.locator("#stage").boundingBox();
  await tab.press("t", ...Array(8).fill("n"));
  const view = String((await tab.download("File", "SVG")).bytes);
  assert.match(view, new RegExp(`width="${2 * width}" height="${2 * Math.round(height)}"[^]*<polyline`));
  await tab.click("File");
  await tab.page.getByLabel("The whole pattern").check();
  assert.match(String((await tab.download("SVG")).bytes), /width="600" height="600"/);

  const names = [];
  tab.page.on("download", (file) => names.push(file.suggestedFilename()));
  await tab.paste("s1_rhomb_30000_0.35_1_rb34s345_b_n0");
  await tab.click("File", "Animated GIF");
  await tab.load("blinker.rle", "3o!");
  await tab.download("File", "Animated GIF");
  await tab.shows("busy", "Writing 1 file");
  await tab.click("Stop");
  await tab.page.locator("#busy").waitFor({ state: "hidden" });
  assert.deepEqual(names, ["blinker.gif"], "the first went on beside the second, until it was stopped");
});

test("the scale is shown however far out the view is", async () => {
  const { tab } = viewer;
  await tab.press(...Array(50).fill("-"));
  const [edges, pixels] = [parseFloat(await tab.text("ruler-text")), (await tab.page.locator("#ruler").boundingBox()).width];
  // A glider is fitted at 48 pixels to an edge.
  assertNear([pixels], [(edges * 48) / 1.5 ** 50], 0.2);
  assert.ok(edges > 1e8 && pixels > 25);
});
