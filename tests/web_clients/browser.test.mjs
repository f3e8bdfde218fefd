import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { Hall } from "../node/hall.mjs";

const site = createServer(async ({ url }, response) => {
  const { pathname } = new URL(url, "http://site");
  const body = await readFile(new URL(`.${pathname}`, import.meta.url)).catch(() => null);
  const type = pathname.endsWith(".js") ? "text/javascript" : "text/html";
  response.writeHead(body ? 200 : 404, { "Content-Type": type }).end(body);
});
let browser, hall;

// The hall allows any page on localhost, so the site has names that only this browser knows.
const origin = (name) => `http://${name}.test:${site.address().port}`;

before(async () => {
  await once(site.listen(0, "127.0.0.1"), "listening");
  hall = new Hall({
    TEAHOUSE_HURRY: "true",
    TEAHOUSE_LOG_LEVEL: "error",
    TEAHOUSE_WEB_LISTEN: "127.0.0.1:0",
    TEAHOUSE_WEB_ORIGINS: origin("studio"),
  });
  await hall.start();
  browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--no-proxy-server",
      "--disable-gpu",
    ],
  });
});

after(async () => {
  await browser?.close();
  site.close();
  await hall.remove();
});

async function visit(name) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => console.error(error));
  await page.goto(`${origin(name)}/page.html?hall=${hall.webUrl}`);
  return JSON.parse(await page.locator("output:not(:empty)").textContent());
}

test("a page on a listed origin plays a whole round, and is paid", async (t) => {
  const outcome = await visit("studio");
  t.diagnostic(JSON.stringify(outcome));
  assert.deepEqual(outcome.withNoToken, ["TOKEN_MISSING", "TOKEN_MISSING"]);
  assert.deepEqual([outcome.void, outcome.refusals], [false, []]);
  assert.notEqual(outcome.gold, 0);
  assert.ok(outcome.moves > 0);
  assert.equal(outcome.walletGold, 10_000 + outcome.gold);
});

test("a page on any other origin gets neither a call nor a socket", async () => {
  const { withNoToken } = await visit("stranger");
  assert.deepEqual(withNoToken, ["Failed to fetch", "the socket closed with no status"]);
});
