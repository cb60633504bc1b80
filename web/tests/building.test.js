// Selecting, pasting, gliders, rules and the catalogue.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cells, GLIDER, isFirefox, quasilife, useViewer } from "./harness.js";

const viewer = useViewer();

test("main: tiles are selected by a box, a lasso or a click, and moved, turned, cut and pasted", async () => {
  const { tab } = viewer;
  // A blinker and a block, 48 pixels to a cell, with the middle of the view at the corner of the cells (4, 0) and (4, 1).
  await tab.load("two.rle", "3o3b2o$6b2o!");
  await tab.press("q");
  await tab.drag([-220, -70], [-30, 70]);
  await tab.shows("editing-hint", "3 tiles selected");
  await tab.press(".");
  assert.equal(await cells(tab), "O......\nO....OO\nO....OO");
  await tab.drag([-120, -24], [-24, 24]);
  assert.equal(await cells(tab), "O..OO\nO..OO\nO....");

  await tab.click("Lasso");
  await tab.drag([80, -60], [220, -60], [80, 75]);
  await tab.shows("editing-hint", "3 tiles selected");
  await tab.press("Escape");
  await tab.clickAt(170, 24);
  await tab.shows("editing-hint", "4 tiles selected");
  await tab.click("Cut", "Paste");
  await tab.clickAt(-144, 96);
  assert.equal(await cells(tab), ".....O\n.....O\nOO...O\nOO....", "a paste keeps clear of the blinker's other phase");
  await tab.press("Control+a", "x");
  assert.equal(await cells(tab), "O.....\nO.....\nO...OO\n....OO");
  await tab.press("Backspace");
  assert.deepEqual(await tab.counts(), [0, 0]);
});

test("the keys copy and paste through the system's clipboard", { skip: isFirefox }, async () => {
  const { tab } = viewer;
  await tab.paste("bat");
  await tab.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  // The cut does not wait for the selection.
  await tab.press("-", "-", "-", "-", "Control+a", "Control+x");
  await tab.shows("population", /^0$/);
  await tab.press("Control+v");
  await tab.clickAt(150, 50);
  const { objects } = quasilife("identify -", await tab.saved());
  assert.deepEqual(objects.map(({ name }) => name), ["bat"]);
});

test("main: on rhombs a glider is named, and a copy is turned to face it and collides", async () => {
  const { tab } = viewer;
  await tab.paste("Imai glider");
  const alone = await tab.saved();
  await tab.clickAt(0, 0);
  await tab.shows("object-name", "Imai glider");
  await tab.shows("object-facts", "0.88 edges a generation");
  await tab.press("-", "-", "-", "-", ...Array(20).fill("n"), "Control+a");
  await tab.click("Copy");
  await tab.idle();
  const ahead = await tab.page.locator("#selected-bounds").boundingBox();
  await tab.press("r", "q");
  await tab.click("Paste");
  await tab.page.mouse.move(ahead.x + ahead.width / 2, ahead.y + ahead.height / 2);
  await tab.press(...Array(5).fill("."));
  // As a user would, it slides the ghost along until its dotted line runs through the first glider, in the middle of the view.
  const [middle, stage] = [await tab.at(0, 0), await tab.page.locator("#stage").boundingBox()];
  for (const share of [1, 0.8, 0.6, 0.4]) {
    await tab.page.mouse.move(...[ahead.x + ahead.width / 2, ahead.y + ahead.height / 2].map((at, axis) => middle[axis] + share * (at - middle[axis])));
    await tab.idle();
    const [x, y, farX, farY] = (await tab.page.locator("#courses").getAttribute("d")).match(/-?[\d.]+/g).map(Number);
    const miss = ((farX - x) * (stage.height / 2 - y) - (farY - y) * (stage.width / 2 - x)) / Math.hypot(farX - x, farY - y);
    if (Math.abs(miss) < 10) break;
  }
  await tab.press("Enter");
  const both = await tab.saved();
  const other = both.split("\n").filter((line) => !(/^-?\d/.test(line) && alone.includes(`\n${line}\n`))).join("\n");
  const areApart = (generations) => {
    const [together, first, second] = [both, alone, other].map((file) => quasilife(`run - --generations ${generations}`, file).population);
    return together === first + second;
  };
  assert.deepEqual([areApart(1), areApart(60)], [true, false]);
});

test("a paste that needs another board says so, and one that is no pattern is refused", async () => {
  const { tab } = viewer;
  await tab.setRule("B36/S23");
  await tab.paste(GLIDER);
  await tab.shows("passing", "needs a board with the rule B3/S23");
  await tab.page.locator("#passing").getByRole("button", { name: "Undo" }).click();
  await tab.idle();
  assert.deepEqual([await tab.page.locator("#rule").inputValue(), await tab.text("passing")], ["B36/S23", ""]);
  await tab.paste("...");
  await tab.shows("passing", "is not a pattern");
  assert.deepEqual(await tab.counts(), [0, 5]);
});

test("a rule is edited as a table, whose errors stand beside its text", async () => {
  const { tab } = viewer;
  const text = tab.page.getByLabel("Rows");
  await tab.page.getByLabel("More rules").selectOption("table");
  assert.equal(await text.inputValue(), "states 2\n0 n1==3 -> 1\n1 n1==2 -> 1\n1 n1==3 -> 1\n");
  await text.fill("# Mine\n1 -> 2\n2 n1 -> 1");
  await tab.click("Apply");
  await tab.shows("table-error", "line 3");
  await text.fill("# Mine\n1 -> 2");
  await tab.click("Apply");
  await text.waitFor({ state: "hidden" });
  await tab.press("n", "n");
  assert.deepEqual(await tab.counts(), [2, 0]);
  await tab.reload();
  await tab.page.getByLabel("More rules").selectOption("table");
  assert.equal(await text.inputValue(), "# Mine\n1 -> 2");
});

test("the table editor takes contacts, and Golly's tables", async () => {
  const { tab } = viewer;
  await tab.page.getByLabel("More rules").selectOption("table");
  const apply = async (table) => {
    await tab.page.getByLabel("Rows").fill(table);
    await tab.click("Apply");
  };
  await apply("1 kind=hat -> 1");
  await tab.shows("table-error", "the kind hat");
  await apply("@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:any");
  await tab.shows("table-error", "line 5");
  await apply("1 n1[edge]>9 -> 1");
  await tab.page.getByLabel("Rows").waitFor({ state: "hidden" });
  await tab.press("n");
  assert.deepEqual(await tab.counts(), [1, 0]);
});

test("one of Golly's rules gets a board of its own, and takes its neighbourhood away with it", async () => {
  const { tab } = viewer;
  const table = "@RULE East\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1";
  const open = (name, text) =>
    tab.page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await open("East.rule", table);
  await tab.page.waitForFunction(() => document.querySelector("#rule").value === "East");
  await open("a.rle", "x = 3, y = 1, rule = East\n3o!");
  await tab.shows("population", "3");
  await tab.page.locator("#rule").fill("B3/S23");
  await tab.press("Enter");
  await tab.page.waitForFunction(() => document.activeElement.id !== "rule");
  await tab.press("n");
  assert.deepEqual(await tab.counts(), [1, 3]);
});

test("objects are found as people ask for them", async () => {
  const { tab } = viewer;
  await tab.click("Objects");
  const found = async (query) => {
    await tab.page.getByLabel("Find").fill(query);
    return tab.page.locator("#object-list button span").allTextContents();
  };
  const twelves = quasilife("catalogue").objects.filter(({ period }) => period === 12).length;
  for (const query of ["period 12", "P12", "period-12", "period=12 oscillators"]) assert.equal((await found(query)).length, twelves, query);
  assert.ok((await found("period 12 or more")).length > twelves);
  assert.deepEqual(await found("the bat"), ["bat"]);
  assert.deepEqual(await found("kd-p4-14-6"), ["bat"]);
  assert.deepEqual(await found("unicorn"), []);
  for (const query of ["Goucher", "Goucher’s gliders"]) assert.equal((await found(query)).length, 3, query);
  await tab.until(() => [...document.querySelectorAll("#object-list img")].every((picture) => picture.naturalWidth > 0));
});
