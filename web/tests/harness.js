// A host, a browser, and a tab that is used as a person uses it.
//
// QUASILIFE is the binary. With SITE, the folder of the static site, that is the host, and otherwise the server is. BROWSER is the
// path of Chromium or of Firefox.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before, beforeEach } from "node:test";
import { gzipSync } from "node:zlib";

import { chromium, firefox } from "playwright-core";

export const isStatic = Boolean(process.env.SITE);
export const isFirefox = /firefox/i.test(basename(process.env.BROWSER ?? ""));

/** How long anything may take, in milliseconds. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

export const GLIDER = "x = 3, y = 3\nbo$2bo$3o!";
/** All that a plain host needs to know. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const SUBFOLDER = "/~someone/life/";

export const command = (words, input) => execFileSync(process.env.QUASILIFE, words.split(" "), { input, maxBuffer: 2 ** 30 });
export const quasilife = (words, input) => JSON.parse(command(`${words} --json`, input));
export const assertNear = (found, expected, slack) =>
  assert.ok(found.every((value, at) => Math.abs(value - expected[at]) <= slack), `${found} is not near ${expected}`);

/** The fragment of a link to the pattern in a file. */
export const fragmentOf = (file) => `#tiles=${gzipSync(command("run - --format qlife", file)).toString("base64url")}`;

export async function serve(words = [], { input, ...options } = {}) {
  const child = spawn(process.env.QUASILIFE, ["view", "--no-open", ...words], { stdio: ["pipe", "pipe", "ignore"], ...options });
  child.stdin.end(input);
  const exit = once(child, "exit");
  const failure = exit.then(([status]) => [`the server ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failure]);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { address, port: new URL(address).port, stop: () => (child.kill(), exit) };
}

/** Serves the static site as plain files, from a subfolder. */
async function serveSite() {
  const server = createServer(async ({ url }, response) => {
    const name = url.startsWith(SUBFOLDER) ? basename(url.slice(SUBFOLDER.length)) || "index.html" : "";
    const content = await readFile(join(process.env.SITE, name)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${server.address().port}${SUBFOLDER}`, stop: () => server.close().closeAllConnections() };
}

export const startHost = () => (isStatic ? serveSite() : serve());

/** Runs in the page. Playwright is not told of Firefox's downloads, so there the next is caught as the page hands it over. */
function catchDownload() {
  window.caught = new Promise((resolve) => {
    URL.createObjectURL = (blob) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve({ name: this.download, bytes: [...new Uint8Array(await blob.arrayBuffer())] });
      };
      return "blob:";
    };
  });
}

/** The square pattern on a board, as rows of `.` and `O`. */
export const cells = async (tab) => String(command("run - --format cells", await tab.saved())).replace(/^!.*\n/gm, "").trim();

export function launch() {
  const executablePath = process.env.BROWSER;
  if (isFirefox) return firefox.launch({ executablePath, channel: "moz-firefox" });
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Gives a file's tests a host and a browser, and each of them a new `tab` that shows a glider. */
export function useViewer() {
  const viewer = {
    async reopen(address, options) {
      await viewer.tab?.close();
      return (viewer.tab = await Tab.open(viewer.browser, address, options));
    },
  };
  before(async () => {
    [viewer.browser, viewer.host] = await Promise.all([launch(), startHost()]);
    viewer.start = viewer.host.address + fragmentOf(`#N A glider\n${GLIDER}`);
  });
  after(() => Promise.all([viewer.browser.close(), viewer.host.stop()]));
  beforeEach(() => viewer.reopen(viewer.start));
  afterEach(async () => {
    const { tab } = viewer;
    viewer.tab = null;
    await tab.close();
  });
  return viewer;
}

export class Tab {
  /** Uncaught errors, and requests that fail or leave the host. */
  faults = [];

  static async open(browser, address, options = {}) {
    const tab = new Tab();
    const context = await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    tab.page = await context.newPage();
    tab.page.on("pageerror", (error) => tab.faults.push(error.stack));
    tab.page.on("request", (request) => request.url().includes(new URL(address).origin) || tab.faults.push(request.url()));
    tab.page.on("response", (response) => response.status() < 400 || tab.faults.push(response.url()));
    await tab.page.goto(address);
    await tab.loaded();
    return tab;
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  async loaded() {
    await this.page.locator("#loading").waitFor({ state: "hidden" });
    if ((await this.page.locator("#play").getAttribute("aria-label")) === "Play") await this.idle();
  }

  async reload() {
    await this.page.reload();
    await this.loaded();
  }

  /** Waits until every order has been answered and drawn. */
  async idle() {
    await this.until(() => document.getElementById("stage").ariaBusy === "false");
  }

  until(condition, argument) {
    return this.page.waitForFunction(condition, argument);
  }

  async shows(id, text) {
    await this.page.locator(`#${id}`, { hasText: text }).waitFor();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async click(...names) {
    for (const name of names) await this.button(name).click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.idle();
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  async counts() {
    return Promise.all(["generation", "population"].map(async (id) => Number(await this.page.locator(`#${id}`).getAttribute("title"))));
  }

  async load(name, content) {
    await this.page.locator("#chooser").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
    await this.idle();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      // Firefox leaves out the data of a ClipboardEvent that a script makes.
      const event = Object.assign(new Event("paste", { bubbles: true }), { clipboardData: { files: [], getData: () => text } });
      document.activeElement.dispatchEvent(event);
    }, text);
    await this.idle();
  }

  /** The link that "Copy link" gives. */
  async link() {
    await this.page.evaluate(() => void (navigator.clipboard.writeText = async (text) => (window.copied = text)));
    await this.click("Copy link");
    return this.page.evaluate(() => window.copied);
  }

  /** The pattern's file. */
  async saved() {
    return String((await this.download("File", ".qlife")).bytes);
  }

  focused() {
    return this.page.evaluate(() => document.activeElement.id || document.activeElement.tagName);
  }

  async playUntil(id, text) {
    await this.page.getByLabel("Speed").fill("12");
    await this.click("Play");
    await this.shows(id, text);
    await this.click("Pause");
    await this.idle();
  }

  async setRule(rule) {
    await this.page.locator("#rule").fill(rule);
    await this.press("Enter");
  }

  async download(...names) {
    if (isFirefox) {
      await this.page.evaluate(catchDownload);
      await this.click(...names);
      const { name, bytes } = await (await this.until(() => window.caught)).jsonValue();
      return { name, bytes: Buffer.from(bytes) };
    }
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(...names)]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }

  /** The place in the window that is so many pixels from the middle of the board. */
  async at(right, down) {
    const { x, y, width, height } = await this.page.locator("#stage").boundingBox();
    return [x + width / 2 + right, y + height / 2 + down];
  }

  async clickAt(right, down) {
    await this.page.mouse.click(...(await this.at(right, down)));
    await this.idle();
  }

  async drag(from, ...way) {
    await this.page.mouse.move(...(await this.at(...from)));
    await this.page.mouse.down();
    for (const to of way) await this.page.mouse.move(...(await this.at(...to)), { steps: 2 });
    await this.page.mouse.up();
    await this.idle();
  }

  /** The canvas in the light theme: a hash of it, and the number, mean place and spread of its dark blue pixels. */
  picture() {
    return this.page.evaluate(() => {
      const canvas = document.getElementById("canvas");
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let [hash, live, x, y, left, right, top, bottom] = [0, 0, 0, 0, width, 0, height, 0];
      for (let at = 0; at < data.length; at += 4) {
        hash = (Math.imul(hash, 31) + data[at] + 3 * data[at + 2]) | 0;
        if (data[at] > 70) continue;
        const [column, row] = [(at / 4) % width, Math.floor(at / 4 / width)];
        [live, x, y] = [live + 1, x + column - width / 2, y + row - height / 2];
        [left, right, top, bottom] = [Math.min(left, column), Math.max(right, column), Math.min(top, row), Math.max(bottom, row)];
      }
      return { hash, live, middle: [x / live, y / live], size: [right - left, bottom - top] };
    });
  }
}
