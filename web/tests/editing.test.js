// No edit is lost, and none is made that the user did not mean.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertNear, cells, isStatic, quasilife, useViewer } from "./harness.js";

const viewer = useViewer();
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

const allowClipboard = (tab) => tab.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
const clipboardOf = (tab) => tab.page.evaluate(() => navigator.clipboard.readText());
const putOnClipboard = (tab, text) => tab.page.evaluate((text) => navigator.clipboard.writeText(text), text);
const objectsOn = async (tab) => quasilife("identify -", await tab.saved()).objects.map(({ code, count }) => [code, count]);

async function find(tab, query) {
  await tab.click("Objects");
  await tab.page.getByLabel("Find").fill(query);
  return tab.page.locator("#object-list button").first();
}

async function choose(tab, query) {
  await (await find(tab, query)).click();
  await tab.idle();
}

/** Runs in the page. Every order then takes so long to reach the board, as on a slow machine. */
function delayOrders(milliseconds) {
  const isDelayed = "lag" in window;
  window.lag = milliseconds;
  if (isDelayed) return;
  for (const [host, name] of [[WebSocket.prototype, "send"], [Worker.prototype, "postMessage"]]) {
    const send = host[name];
    host[name] = function (...parts) {
      setTimeout(() => send.apply(this, parts), window.lag);
    };
  }
}

/** Presses some keys, or clicks, so many milliseconds apart, while the mouse trembles at a place. */
async function hurry(tab, place, gap, acts) {
  const [x, y] = await tab.at(...place);
  let isDone = false;
  const trembling = (async () => {
    for (let step = 0; !isDone; step++) await Promise.all([tab.page.mouse.move(x + (step % 2), y), sleep(8)]);
  })();
  for (const act of acts) {
    await sleep(gap);
    await (act === "click" ? tab.page.mouse.click(x, y) : tab.page.keyboard.press(act));
  }
  isDone = true;
  await trembling;
  await tab.idle();
}

test("Undo after a collision gives both gliders, and Redo the collision", async () => {
  const { tab } = viewer;
  await tab.press("-", "-");
  await tab.paste("3o$o$bo!");
  await tab.clickAt(150, 150);
  const before = await tab.saved();
  await tab.playUntil("settled", /Settled|Died/);
  const after = await tab.counts();
  await tab.click("Undo");
  assert.equal(await tab.saved(), before);
  await tab.press("Control+y");
  assert.deepEqual(await tab.counts(), after);
});

test("orders take effect in the order given, however fast they come", async () => {
  const { tab } = viewer;
  await allowClipboard(tab);
  await tab.press("d");
  // A cell is 48 pixels wide.
  const assertGliderAt = async (place, message) => {
    assert.equal(await cells(tab), ".O.\n..O\nOOO", message);
    assertNear((await tab.picture()).middle, place, 30);
  };
  for (const [gap, lag] of [[0, 0], [30, 0], [100, 0], [10, 60]]) {
    await tab.page.evaluate(delayOrders, lag);
    for (const [last, place] of [["Enter", [-150, 40]], ["click", [100, 60]]]) {
      await putOnClipboard(tab, "2o$2o!");
      await hurry(tab, place, gap, ["Control+a", "Control+x", "Control+v", last]);
      await assertGliderAt(place, `${last}, ${gap} ms apart`);
    }
    await putOnClipboard(tab, "old");
    await hurry(tab, [0, 0], gap, ["Control+a", "Control+x", "Control+z"]);
    await assertGliderAt([100, 60], `Undo, ${gap} ms apart`);
    assert.match(await clipboardOf(tab), /3o!/);
    await hurry(tab, [0, 0], gap, ["Space", "Space", "n"]);
    assert.deepEqual([(await tab.counts())[0] > 0, await tab.button("Play").count()], [true, 1]);
    await tab.press("r");
  }
});

test("while the board is behind, a drag under a piece pans, Stop loses no stroke, and a key after a rule is the board's", async () => {
  const { tab } = viewer;
  await tab.press("d");
  await tab.page.evaluate(delayOrders, 150);
  const place = await tab.text("place");
  await (await find(tab, "block")).click();
  await tab.page.mouse.move(...(await tab.at(-150, 100)));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...(await tab.at(-130, 100)));
  await tab.shows("editing-hint", "Placing block");
  await tab.page.mouse.move(...(await tab.at(0, 100)), { steps: 3 });
  await tab.page.mouse.up();
  await tab.press("Escape");
  assert.deepEqual([await tab.counts(), (await tab.text("place")) === place], [[0, 5], false]);

  await tab.page.locator("#rule").fill("B3/S234");
  await tab.press("Enter", "n");
  assert.equal((await tab.counts())[0], 1);

  const [, population] = await tab.counts();
  await tab.page.evaluate(delayOrders, 400);
  await tab.page.keyboard.press("t");
  await tab.page.mouse.click(...(await tab.at(-200, -100)));
  await tab.page.locator("#stop").dispatchEvent("click");
  await tab.idle();
  assert.deepEqual(await tab.counts(), [1, population + 1]);
});

test("tiles are copied though some text was selected before them", async () => {
  const { tab } = viewer;
  await allowClipboard(tab);
  const selectText = {
    "by Tab": async () => {
      await tab.page.locator("#neighbourhood").focus();
      await tab.press("Tab", "Tab");
    },
    "by a double click": () => tab.page.locator("#name").dblclick({ position: { x: 25, y: 8 } }),
  };
  const selectTiles = { "by keys": () => tab.press("Control+a"), "by a box": () => tab.click("Select").then(() => tab.drag([-100, -100], [100, 100])) };
  for (const [textWay, text] of Object.entries(selectText)) {
    for (const [tileWay, tiles] of Object.entries(selectTiles)) {
      await putOnClipboard(tab, "old");
      await text();
      await tiles();
      await tab.press("Control+c");
      assert.match(await clipboardOf(tab), /3o!/, `${textWay}, ${tileWay}`);
      await tab.press("Control+x");
      assert.deepEqual(await tab.counts(), [0, 0]);
      await tab.press("Control+z");
    }
  }
  await tab.press("Control+a");
  await selectText["by a double click"]();
  await tab.press("Control+c");
  assert.equal(await clipboardOf(tab), "glider", "text that is selected later is copied");
});

test("a piece is put where it works, beside a running pattern, and once for a double click", async () => {
  const { tab } = viewer;
  await choose(tab, "ab-p16-56-18");
  await tab.press("-", "-", "-");
  await choose(tab, "ab-p16-56-18");
  await tab.click("Play");
  const [x, y] = await tab.at(0, 40);
  for (let copies = 2; copies <= 3; copies++) {
    await tab.page.mouse.move(x, y);
    await sleep(600);
    await tab.page.mouse.click(x, y);
    await tab.page.mouse.click(x + 1, y);
  }
  await tab.click("Pause");
  assert.deepEqual(await objectsOn(tab), [["ab-p16-56-18", 3]]);
  assert.equal(quasilife("run - --until-stable", await tab.saved()).lifetime, (await tab.counts())[0]);
});

test("a table's draft outlasts a refusal, another rule and a reload, until it is discarded", async () => {
  const { tab } = viewer;
  const [text, open] = [tab.page.getByLabel("Rows"), () => tab.page.getByLabel("More rules").selectOption("table").then(() => tab.idle())];
  await open();
  await text.fill("# Mine\n1 n1 -> 1");
  await tab.click("Apply");
  await tab.shows("table-error", "line 2");
  await tab.press("Escape");
  await tab.setRule("B2/S");
  await tab.reload();
  await open();
  assert.equal(await text.inputValue(), "# Mine\n1 n1 -> 1");
  await tab.click("Discard");
  assert.equal(await text.inputValue(), "states 2\n0 n1==2 -> 1\n");

  await text.fill("# Applied\n1 -> 2");
  await tab.click("Apply");
  await text.waitFor({ state: "hidden" });
  await tab.setRule("B2/S");
  await open();
  await tab.press("Escape", "Control+z");
  await open();
  assert.equal(await text.inputValue(), "# Applied\n1 -> 2");
});

test("a drawing outlasts a tab that is discarded while hidden", async () => {
  const tab = await viewer.reopen(viewer.start, PHONE);
  await tab.reload();
  await tab.button("Draw").tap();
  // The address is written a moment after each frame.
  await sleep(400);
  const hash = await tab.page.evaluate(() => location.hash);
  await tab.page.evaluate(delayOrders, 50);
  await tab.page.touchscreen.tap(...(await tab.at(-130, 80)));
  // It is hidden before the board has answered. It then draws nothing, and hears nothing of its end.
  await tab.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    window.requestAnimationFrame = () => 0;
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await tab.page.waitForFunction((before) => location.hash !== before, hash, { polling: 20 });
  await tab.page.evaluate(() => (Storage.prototype.setItem = () => {}));
  await tab.reload();
  assert.deepEqual(await tab.counts(), [0, 6]);
});

test("the reason that a rule was refused outlasts a click on Play", async () => {
  const { tab } = viewer;
  await tab.page.locator("#rule").fill("B3/S2x");
  await tab.button("Play").click({ delay: 100 });
  await tab.shows("generation", /[2-9]/);
  await tab.click("Pause");
  await tab.press("s");
  assert.match(await tab.page.getByRole("alert").textContent(), /The rule has not changed: .*B3\/S2x/);
  await tab.page.getByRole("alert").getByRole("button").click();
  assert.deepEqual([await tab.page.locator("#rule").inputValue(), await tab.page.getByRole("alert").count()], ["B3/S23", 0]);
});

test("a click that closes a sheet draws nothing, and nor does a double click in one", async () => {
  const { tab } = viewer;
  await tab.click("Draw", "File");
  await tab.clickAt(-200, 100);
  assert.deepEqual([await tab.counts(), await tab.page.locator("#file").isVisible()], [[0, 5], false]);
  await (await find(tab, "beehive")).dblclick({ delay: 60 });
  await tab.shows("editing-hint", "Placing beehive");
  await tab.button("Done").dblclick({ delay: 60 });
  await tab.idle();
  assert.deepEqual([await tab.counts(), await tab.page.locator("#editing").isVisible()], [[0, 5], false]);
});

test("the box, a file and the Paste button take the same things", async () => {
  const { tab } = viewer;
  await allowClipboard(tab);
  await tab.press("q", "Control+a", "Control+c");
  const ways = {
    async box(text) {
      await tab.click("File");
      await tab.page.locator("#pasted").click();
      await putOnClipboard(tab, text);
      await tab.press("Control+v");
      await tab.click("Add");
    },
    file: (text) => tab.load("a.txt", `${text}\n`),
    button: (text) => putOnClipboard(tab, text).then(() => tab.click("Paste")),
  };
  for (const [name, give] of Object.entries(ways)) {
    for (const [text, population] of [["s1_hat_30_1_1_n0", 30], ["s1_rhomb_40_1_1_n0", 40], [viewer.start, 5], ["bat", 6], ["3o$o!", 4], ["bob", 4], ["bat", 6]]) {
      await give(text);
      await tab.idle();
      assert.deepEqual(await tab.counts(), [0, population], `${name}: ${text}`);
      if (text === "bob") await tab.shows("passing", '"bob" is not a pattern');
    }
  }
  await tab.page.evaluate(() => void (navigator.clipboard.readText = () => new Promise(() => {})));
  await tab.click("Paste", "Step forward");
  await tab.shows("generation", "1");
});

test("the menu gives the object that was chosen, and shows its tiling and rule", async () => {
  const { tab } = viewer;
  await choose(tab, "Goucher glider on rhombs");
  await choose(tab, "Goucher glider on kites and darts");
  assert.equal(await tab.page.getByLabel("Tiling").inputValue(), "kite-dart");
  const first = await find(tab, "block");
  assert.deepEqual(await first.locator("span, small").allTextContents(), ["block", "still life", "Squares", "B3/S23"]);
  await tab.press("Enter");
  assert.equal(await tab.text("name"), "block");
});

test("a pasted glider stays in view, and a soup moves under Goucher's rule", async () => {
  const { tab } = viewer;
  await tab.paste(quasilife("catalogue --tiling rhomb").gliders.find(({ name }) => name.startsWith("Goucher")).pattern);
  await tab.playUntil("generation", /\d{3}/);
  assert.ok((await tab.picture()).live > 20);
  await tab.press("Shift+Delete", "s", ...Array(20).fill("n"));
  const before = await tab.picture();
  await tab.press("n");
  assert.notEqual((await tab.picture()).hash, before.hash);
});

test("a format that drops something says what", async () => {
  const { tab } = viewer;
  await tab.press("n");
  for (const [format, loss] of [[".vtu", /drops the tiling beyond/], [".cells", /drops the pattern's position and the generation/], [".rle", /^$/]]) {
    await tab.download("File", format);
    assert.match(await tab.text("passing"), loss);
  }
});

test("on a phone a ghost is in the clear, and no field would make iOS zoom", async () => {
  const tab = await viewer.reopen(viewer.start, PHONE);
  for (const name of ["block", "bat", "fireworks"]) {
    await choose(tab, name);
    if (name !== "block") await choose(tab, name);
    const ghost = await tab.page.locator("#ghost").boundingBox();
    assert.ok(ghost.x > -2 && ghost.x + ghost.width < 362 && ghost.width > 10, name);
    const covered = await tab.page.evaluate(() => {
      const { x, y } = document.getElementById("stage").getBoundingClientRect();
      const corners = document.getElementById("ghost").getAttribute("d").match(/[\d.-]+ [\d.-]+/g).map((corner) => corner.split(" ").map(Number));
      return corners.filter(([right, down]) => !document.elementFromPoint(x + right, y + down)?.closest("#stage"));
    });
    assert.deepEqual(covered, [], name);
    await tab.button("Done").tap();
  }
  const sizes = await tab.page.locator("input, select, textarea").evaluateAll((fields) => fields.map((field) => getComputedStyle(field).fontSize));
  assert.deepEqual(new Set(sizes), new Set(["16px"]));
});

test("a browser that cannot run the page says why", async (context) => {
  const page = await viewer.browser.newPage();
  context.after(() => page.close());
  const lacks = [[() => delete HTMLElement.prototype.togglePopover, "lacks popovers"]];
  if (isStatic) lacks.push([() => (WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError("no SIMD"))), "no SIMD"]);
  for (const [cripple, reason] of lacks) {
    await page.addInitScript(cripple);
    await page.goto(viewer.host.address);
    await page.locator("#loading", { hasText: "It needs a browser of 2024 or later" }).filter({ hasText: reason }).waitFor();
  }
});

test("settings outlast a reload, and Undo of a tiling brings back the view", async () => {
  const { tab } = viewer;
  const before = await tab.picture();
  await tab.page.getByLabel("Tiling").selectOption("hat");
  await tab.press("Control+z");
  assert.deepEqual(await tab.picture(), before);

  await tab.click("Light or dark", "Help and settings");
  await tab.page.getByLabel("Density").fill("0.8");
  await tab.page.getByLabel("Afterglow").uncheck();
  await tab.reload();
  const settings = () => [document.documentElement.dataset.theme, document.getElementById("density").value, document.getElementById("afterglow").checked];
  assert.deepEqual(await tab.page.evaluate(settings), ["dark", "0.8", false]);
});

test("one generation is not called generations", async () => {
  const { tab } = viewer;
  await tab.load("later.rle", "#CXRLE Gen=7\n2o$o!");
  await tab.playUntil("settled", "Settled at generation 8 with period 1, 1 generation into this run");
});
