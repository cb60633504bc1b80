// What the server refuses.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { after, before, test } from "node:test";

import { serve } from "./harness.js";

const UPGRADE = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": 13, "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==" };

let server;
before(async () => (server = await serve([], { cwd: new URL("..", import.meta.url) })));
after(() => server.stop());

function request(path, headers = {}) {
  return new Promise((resolve, reject) => {
    const sent = get({ host: "127.0.0.1", port: server.port, path, headers, agent: false }).on("error", reject);
    sent.on("response", (response) => resolve(response.resume())).on("upgrade", resolve);
  });
}

async function status(path, headers) {
  const response = await request(path, headers);
  response.socket?.destroy();
  return response.statusCode;
}

test("a foreign Host or Origin is refused, for the page and for the socket", async () => {
  for (const [path, more, admitted] of [["/", {}, 200], ["/board", UPGRADE, 101]]) {
    for (const host of [`127.0.0.1:${server.port}`, "localhost:9000"]) {
      assert.equal(await status(path, { ...more, host, origin: `http://${host}` }), admitted);
    }
    for (const host of ["example.test", `localhost.example.test:${server.port}`, "localhost:80@example.test"]) {
      assert.equal(await status(path, { ...more, host, origin: `http://${host}` }), 403);
    }
    for (const origin of ["http://example.test", "null", "http://127.0.0.1:1", `http://127.0.0.1:${server.port}.example.test`]) {
      assert.equal(await status(path, { ...more, origin }), 403);
    }
  }
});

test("no path leads to a file outside the page", async () => {
  assert.equal(await status("/main.js"), 200);
  for (const path of ["/package.json", "/../package.json", "/%2e%2e/package.json", `/${new URL(import.meta.url).pathname}`, "/objects/light/99999"]) {
    assert.equal(await status(path), 404, path);
  }
});

test("a message that is too long ends its own connection, before it is sent", async () => {
  const socket = connect(server.port, "127.0.0.1");
  socket.write(`GET /board HTTP/1.1\r\nHost: localhost\r\n${Object.entries(UPGRADE).map((pair) => `${pair.join(": ")}\r\n`).join("")}\r\n`);
  assert.match(String(await once(socket, "data")), /^HTTP\/1.1 101/);
  // The header of a masked binary frame of 65 MiB.
  socket.write(Buffer.from([0x82, 0xff, 0, 0, 0, 0, 0x04, 0x10, 0, 0, 0, 0, 0, 0]));
  await once(socket.resume(), "close", { signal: AbortSignal.timeout(60_000) });
  assert.equal(await status("/"), 200);
});

test("a site that is no web address is an error", async () => {
  for (const site of ["example.test/life", "javascript:alert(1)", "https://example.test/#a"]) await assert.rejects(serve(["--site", site]), /status 1/);
});

test("a port that is taken, or a missing file, is an error", async () => {
  for (const words of [["--port", server.port], ["missing.rle"]]) await assert.rejects(serve(words), /status 1/);
});
