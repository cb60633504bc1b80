// Keys, focus and layout.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useViewer } from "./harness.js";

const viewer = useViewer();

const settings = (tab) => Promise.all(["tiling", "neighbourhood", "rule", "speed"].map((id) => tab.page.locator(`#${id}`).inputValue()));

test("main: after any menu is used with the mouse, the keys are the board's", async () => {
  const { tab } = viewer;
  /** As a mouse leaves a menu: pressed, and with the focus. No test can reach into a browser's own list of choices. */
  const choose = (id, value) => async () => {
    const menu = tab.page.locator(`#${id}`);
    await menu.dispatchEvent("pointerdown");
    await menu.focus();
    if (value) await menu.selectOption(value);
  };
  const sheet = (name, close) => async () => {
    await tab.click(name);
    await (close ? tab.click(close) : tab.page.keyboard.press("Escape"));
  };
  const menus = {
    tiling: choose("tiling", "rhomb"),
    "the same tiling": choose("tiling"),
    neighbourhood: choose("neighbourhood", "edge"),
    rules: choose("rules", "B2/S345/C4"),
    state: () => tab.click("Draw").then(choose("state", "2")),
    speed: () => tab.page.locator("#speed").click(),
    theme: () => tab.click("Light or dark"),
    scenes: sheet("Scenes"),
    objects: sheet("Objects"),
    file: sheet("File", "File"),
    help: sheet("Help and settings"),
  };
  for (const [name, use] of Object.entries(menus)) {
    await use();
    await tab.idle();
    const [before, place] = [await settings(tab), await tab.text("place")];
    // A menu takes letters for a choice, and a button takes Space for a click.
    if (["tiling", "the same tiling", "neighbourhood", "rules"].includes(name)) await tab.press("s");
    await tab.page.keyboard.press("Space");
    await tab.button("Pause").waitFor();
    await tab.press("Space", "s", "n", "r", "Shift+ArrowDown");
    const reset = (await tab.counts())[0];
    await tab.press("Control+z");
    assert.deepEqual([reset, (await tab.counts())[0], await settings(tab)], [0, 1, before], name);
    assert.notEqual(await tab.text("place"), place, name);
  }
  await choose("tiling")();
  await tab.paste("bat");
  await tab.shows("name", "bat");
});

test("main: a refused rule stays to be corrected, and typing never reaches the board", async () => {
  const { tab } = viewer;
  await tab.page.locator("#rule").click();
  await tab.setRule("B3/S2x");
  await tab.press("Backspace");
  assert.deepEqual([await tab.page.locator("#rule").inputValue(), await tab.counts()], ["B3/S2", [0, 5]]);
  await tab.press("4", "Enter");
  assert.deepEqual([await tab.page.locator("#rule").inputValue(), await tab.text("passing"), await tab.focused()], ["B3/S24", "", "stage"]);
  await tab.setRule("B3/S24x");
  await tab.press("Backspace", "Enter");
  assert.deepEqual([await tab.page.locator("#rule").getAttribute("aria-invalid"), await tab.text("passing")], ["false", ""]);
  await tab.press("Backspace", "Delete", "Enter");
  await tab.click("Scenes");
  await tab.press("s", "n", "Escape");
  assert.deepEqual(await tab.counts(), [0, 5]);
});

test("the arrows step by a tile, and the keyboard alone can draw", async () => {
  const { tab } = viewer;
  for (const tiling of ["square", "rhomb", "hat"]) {
    await tab.page.getByLabel("Tiling").selectOption(tiling);
    await tab.idle();
    await tab.press("Shift+Delete", "d", "ArrowDown");
    const visited = [];
    for (let step = 0; step < 6; step++) {
      await tab.press("ArrowRight");
      const [, address] = (await tab.text("hover")).split(" ");
      assert.notEqual(address, visited.at(-1));
      if (!visited.includes(address)) await tab.press("Enter");
      visited.push(address);
    }
    assert.deepEqual(await tab.counts(), [0, new Set(visited).size]);
    if (tiling === "square") assert.deepEqual(visited, [2, 3, 4, 5, 6, 7].map((x) => `${x},2`));
  }
});

test("the focus is never dropped", async () => {
  const { tab } = viewer;
  const useByKeys = async (locator) => {
    await locator.focus();
    await tab.press("Enter");
  };
  await tab.press("s");
  await useByKeys(tab.button("Undo"));
  assert.deepEqual([await tab.button("Undo").isDisabled(), await tab.focused()], [true, "undo"]);
  await useByKeys(tab.button("Scenes"));
  await useByKeys(tab.page.getByRole("button", { name: "The bat" }));
  assert.equal(await tab.focused(), "stage");
  await tab.page.keyboard.press("Space");
  await tab.paste("...");
  await useByKeys(tab.page.locator("#passing button"));
  assert.equal(await tab.focused(), "stage");
  await useByKeys(tab.button("File"));
  await tab.press("Tab", "Escape");
  assert.notEqual(await tab.focused(), "BODY");
});

/** Runs in the page. Gives what is off the screen, over something else, or spilling out of its box. */
function layoutFaults() {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility() && one.getBoundingClientRect().width > 1);
  const name = (one) => one.id || one.ariaLabel || one.textContent.trim().slice(0, 20) || one.tagName;
  /** The part that is not scrolled away. */
  const box = (one) => {
    const [own, frame] = [one, one.parentElement.closest("aside, #bars, [popover]") ?? one].map((part) => part.getBoundingClientRect());
    return { left: own.left, right: own.right, top: Math.max(own.top, frame.top), bottom: Math.min(own.bottom, frame.bottom) };
  };
  const faults = [];
  for (const one of shown("button, select, input, textarea, .card, .message, #whereabouts > span")) {
    const { left, right, top, bottom } = box(one);
    if (left < 0 || right > innerWidth || top < 0 || bottom > innerHeight) faults.push(`${name(one)} is off the screen`);
    if (one.matches(".card, .message") && one.scrollWidth > one.clientWidth + 1) faults.push(`${name(one)} overflows`);
    if (one.matches("select:not(#rules), #rule, #speed") && right - left < (one.id === "tiling" ? 80 : 40)) faults.push(`${name(one)} is crushed`);
  }
  for (const selector of ["header, main :is(.card, .message), #whereabouts > span", "header :is(h1, button, select, input), main button"]) {
    const parts = shown(selector);
    for (const [place, one] of parts.entries()) {
      for (const other of parts.slice(0, place)) {
        const [a, b] = [box(one), box(other)];
        const overlap = Math.min(Math.min(a.right, b.right) - Math.max(a.left, b.left), Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
        if (overlap > 0.5) faults.push(`${name(one)} covers ${name(other)}`);
      }
    }
  }
  if (document.querySelector("#bars").clientHeight < 100) faults.push("messages have no room");
  return faults;
}

test("main: at no size of window does anything overlap or overflow", async () => {
  const { tab } = viewer;
  const widths = [320, 360, 390, 480, 560, 561, 600, 700, 701, 768, 820, 821, 921, 950, 980, 1000, 1001, 1121, 1140, 1260, 1261, 1440];
  const sizes = [...widths.map((width) => [width, 700]), [320, 568], [568, 320], [667, 375], [844, 390], [1024, 561], [1280, 661], [700, 561]];
  const sweep = async (some) => {
    for (const [width, height] of some) {
      await tab.page.setViewportSize({ width, height });
      assert.deepEqual(await tab.page.evaluate(layoutFaults), [], `${width} by ${height}`);
    }
    await tab.page.setViewportSize({ width: 1000, height: 640 });
  };
  // Everything at once: long notes, a large count, an error, and a card or a bar of tools.
  await tab.load("notes.rle", `#N notes.rle ${"is long ".repeat(40)}\n#C ${"words ".repeat(200)}\n#CXRLE Pos=123456789012,0 Gen=123456789012\n2o$2o!`);
  await tab.press("n");
  await tab.clickAt(0, 0);
  await tab.paste(`?${"x".repeat(200)}`);
  await tab.page.locator("#label:visible").waitFor();
  await sweep(sizes);
  await tab.press("q");
  await tab.paste(`?${"x".repeat(200)}`);
  await sweep(sizes);
  await tab.paste("block");
  await sweep(sizes.slice(-7));
  await tab.press("d");
  for (const name of ["Scenes", "Objects", "File", "Help and settings"]) {
    await tab.click(name);
    await sweep(sizes.slice(-7, -3));
    await tab.press("Escape");
  }
});
