// A server, a browser, and a tab that is used as a person uses it. QUASILIFE is the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export async function serve(words = [], options = {}) {
  const child = spawn(process.env.QUASILIFE, ["view", "--no-open", ...words], { stdio: ["ignore", "pipe", "ignore"], ...options });
  const exit = once(child, "exit");
  const failure = exit.then(([status]) => [`the server ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failure]);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { address, port: new URL(address).port, stop: () => (child.kill(), exit) };
}

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });

export class Tab {
  /** Uncaught errors, and requests that leave the server. */
  faults = [];

  static async open(browser, address, options = {}) {
    const tab = new Tab();
    const context = await browser.newContext({ viewport: { width: 1000, height: 640 }, ...options });
    context.setDefaultTimeout(60_000);
    tab.page = await context.newPage();
    tab.page.on("pageerror", (error) => tab.faults.push(error.stack));
    tab.page.on("request", (request) => request.url().includes(address.slice(0, -1)) || tab.faults.push(request.url()));
    await tab.page.goto(address);
    await tab.page.locator("#name:not(:empty)").waitFor({ state: "attached" });
    return tab;
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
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
    await this.page.locator("#name, .error", { hasText: name }).first().waitFor({ state: "attached" });
    await this.idle();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    await this.idle();
  }

  async setRule(rule) {
    await this.page.locator("#rule").fill(rule);
    await this.press("Enter");
  }

  async download(...names) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(...names)]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }

  /** The place in the window that is so many pixels from the middle of the board. */
  async at(right, down) {
    const { x, y, width, height } = await this.page.locator("#stage").boundingBox();
    return [x + width / 2 + right, y + height / 2 + down];
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.at(...from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.at(...to)), { steps: 2 });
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
