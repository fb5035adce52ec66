// The JavaScript package's example page. With PATHLEARN_PICTURES, it leaves screenshots in that folder.

import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";

import { prepare, writeCsv } from "../devices/scenarios.js";
import { TUESDAY, changesOnTuesday, fitWalk, parseCsv, pathlearn, scratch } from "../devices/support.js";
import { openBrowser } from "./browser.mjs";

const walk = fitWalk("walk", "--effort 0.1");
pathlearn(`export ${walk} --to js -o site`);
copyFileSync(join(process.env.PATHLEARN_JS, "pathlearn.wasm"), join(scratch, "site/pathlearn.wasm"));

const server = createServer(async ({ url }, response) => {
  const type = { ".html": "text/html", ".js": "text/javascript" }[extname(url)] ?? "application/octet-stream";
  const body = await readFile(join(scratch, "site", url)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await openBrowser();
after(() => Promise.all([browser.close(), server.close()]));

/** Drops files, by name and content, on a new page. Returns its error, and its table as a list of rows. */
async function drop(picture, files) {
  const page = await browser.newPage({ viewport: { width: 900, height: 720 } });
  await page.goto(`http://127.0.0.1:${server.address().port}/example/index.html`);
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((listed) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of listed) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, listed);
  await page.dispatchEvent("label", "drop", { dataTransfer });
  await page.waitForSelector("#status:not(:empty), #error:not(:empty)");
  if (process.env.PATHLEARN_PICTURES) await page.screenshot({ path: join(process.env.PATHLEARN_PICTURES, picture) });
  const lines = await page.$$eval("tr", (rows) =>
    rows.map((row) => [...row.cells].map((it) => it.textContent).join("\t")),
  );
  return { error: await page.textContent("#error"), rows: lines.length > 0 ? parseCsv(lines.join("\n"), "\t") : [] };
}

test("a dropped recording gives the command's timeline", async () => {
  const { error, rows } = await drop("timeline.png", { "tuesday.csv": readFileSync(TUESDAY) });
  assert.deepEqual([error, rows.map(({ start, label }) => [Number(start), label])], ["", changesOnTuesday(walk)]);
});

test("a dropped blob and cases give the command's predictions, and ids stay text", async () => {
  const { model, blob, cases } = prepare("a classifier of regular cases");
  const file = writeCsv("gestures.csv", cases.slice(0, 9));
  const text = readFileSync(join(scratch, file), "utf8").replace(/^0,/gm, "<b>first</b>,");
  const { rows } = await drop("cases.png", { "gestures.csv": text, "gestures.blob": blob });
  const expected = parseCsv(pathlearn(`predict ${model} ${file}`));
  assert.deepEqual([rows.length, rows[0].id], [9, "<b>first</b>"]);
  rows.forEach(({ prediction, probability }, at) => {
    assert.equal(prediction, expected[at].prediction);
    assert.ok(Math.abs(probability - expected[at][`p_${prediction}`]) <= 0.001);
  });
});

test("a file without the model's channels gets a message", async () => {
  const { error, rows } = await drop("error.png", { "other.csv": "a,b\n1,2\n" });
  assert.match(error, /^other\.csv: there is no column "x"/);
  assert.deepEqual(rows, []);
});
