// Measures the viewer's frame times in headless Chromium, with no graphics card.
//
//     QUASILIFE=target/release/quasilife BROWSER=$(command -v chromium) node web/frames.js
//
// With SITE, the folder of the static site, it measures that.

import { launch, startHost, Tab } from "./tests/harness.js";

const SECONDS = 4;
/** Kites and darts to a unit of area. */
const DENSITY = 1.992;
const WINDOW = { width: 1280, height: 800 };

/** Runs in the page. Moves the view in every animation frame, and notes the time of each and of the page's drawing. */
async function record({ motion, seconds }) {
  const stage = document.getElementById("stage");
  const [intervals, drawing, generations] = [[], [], new Set()];
  const animate = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    animate((now) => {
      const start = performance.now();
      draw(now);
      drawing.push(performance.now() - start);
    });
  const start = await new Promise(animate);
  for (let last = start; last - start < 1000 * seconds; ) {
    const back = Math.floor((last - start) / 500) % 2 === 1;
    if (motion === "pan") stage.dispatchEvent(new KeyboardEvent("keydown", { key: back ? "ArrowLeft" : "ArrowRight", bubbles: true }));
    if (motion === "zoom") stage.dispatchEvent(new WheelEvent("wheel", { deltaY: back ? 8 : -8, clientX: 640, clientY: 426 }));
    const now = await new Promise(animate);
    intervals.push(now - last);
    generations.add(document.getElementById("generation").title);
    last = now;
  }
  window.requestAnimationFrame = animate;
  return { intervals, drawing, shown: (generations.size - 1) / seconds };
}

const quantiles = (times) => [0.5, 0.95].map((share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1)).join(" / ");

const [server, browser] = await Promise.all([startHost(), launch()]);
try {
  const tab = await Tab.open(browser, server.address, { viewport: WINDOW });
  // A bounded soup under a rule that never lets it rest.
  await tab.paste("s1_kite-dart_100000_0.35_1_rb34s345_b_n0");
  await tab.page.getByLabel("Speed").fill("6");
  const { width, height } = await tab.page.locator("#stage").boundingBox();
  const zoomTo = async (tiles) => {
    await tab.page.evaluate((scale) => {
      const key = "quasilife-tab";
      addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify({ ...JSON.parse(sessionStorage.getItem(key)), scale })));
    }, Math.sqrt((width * height * DENSITY) / tiles));
    await tab.reload();
  };
  console.log("| Tiles in view | Doing | Between frames, ms | Drawing, ms | Generations shown a second |\n|---|---|---|---|---|");
  for (const [tiles, motion, plays] of [[5e4, "", true], [5e4, "pan", false], [5e4, "pan", true], [5e4, "zoom", true], [1e7, "pan", true], [1e18, "pan", true]]) {
    await tab.press("r");
    await zoomTo(tiles);
    if (plays) await tab.click("Play");
    const { intervals, drawing, shown } = await tab.page.evaluate(record, { motion, seconds: SECONDS });
    if (plays) await tab.click("Pause");
    const doing = [plays && "play", motion].filter(Boolean).join(" and ");
    console.log(`| ${tiles.toExponential()} | ${doing} | ${quantiles(intervals)} | ${quantiles(drawing)} | ${shown.toFixed(0)} |`);
  }
  console.log(`Population: ${await tab.text("population")}`);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
