// Opens the page of `--report` for data whose every name is hostile.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { openBrowser } from "./browser.mjs";

const SCRIPT = "<script>window.ran=1</script>";
const IMAGE = `"><img src=x onerror='window.ran=1'>`;
const LABELS = [SCRIPT, IMAGE, "</text></svg></title><h1>&amp;", "W".repeat(300)];
const CHANNELS = ["</svg><iframe src=x>", "</style><b>"];
const COVARIATE = "<i>site";

const folder = mkdtempSync(join(tmpdir(), "pathlearn-"));
let browser;

/** Long CSV of 12 subjects, who each have a walk of every label. The label sets the level of the first channel. */
function walks(labels) {
  const rows = [["id", "time", ...CHANNELS, COVARIATE, "subject", "label"]];
  for (let walk = 0; walk < 12 * labels.length; walk++) {
    const [label, subject] = [walk % labels.length, Math.floor(walk / labels.length)];
    for (let time = 0; time < 8; time++) {
      const noise = (channel) => Math.sin(12.9 * walk * walk + 7.3 * time * (walk + channel));
      const about = [`<u>${subject % 2}`, `<a href=x>${subject}`, labels[label]];
      rows.push([`<!--${walk}`, time, label + noise(1), noise(2), ...about]);
    }
  }
  return rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",")).join("\n");
}

/** Cross-validates the walks, and opens their page. It notes every request but that for the page, and every error. */
async function open(labels, width) {
  const [data, report] = [join(folder, "walks &amp; runs.csv"), join(folder, "page.html")];
  writeFileSync(data, walks(labels));
  const flags = ["--group", "subject", "--static", COVARIATE, "--effort", "0.1", "--folds", "2", "--quiet"];
  execFileSync(process.env.PATHLEARN, ["cv", data, "--report", report, ...flags]);
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const [address, incidents] = [pathToFileURL(report).href, []];
  page.on("request", (request) => request.url() !== address && incidents.push(request.url()));
  page.on("console", (message) => incidents.push(message.text()));
  await page.goto(address);
  return { page, incidents };
}

before(async () => (browser = await openBrowser()));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// With many classes, the labels go into a drawing too.
const JOBS = { few: LABELS, many: [...LABELS, ..."abcdefghij"] };
for (const [classes, width] of [
  ["few", 1280],
  ["few", 360],
  ["many", 360],
]) {
  test(`with ${classes} classes at ${width} pixels, text stays text and the page fits`, async () => {
    const { page, incidents } = await open(JOBS[classes], width);
    assert.equal(await page.title(), "Cross-validation of walks &amp; runs.csv");
    assert.equal(await page.locator("script, img, iframe, a, b, i, u, link").count(), 0);
    assert.equal(await page.locator("h1").count(), 1);
    const words = await page.locator("body").innerText();
    for (const name of [...LABELS.slice(0, 3), ...CHANNELS, COVARIATE, "<a href=x>", "<u>", "<!--"]) {
      assert.ok(words.includes(name), name);
    }
    for (const section of ["errors", "matters", "worst", "unfamiliar"]) {
      assert.ok((await page.locator(`#${section} svg:visible`).first().boundingBox()).width > 250, section);
    }
    assert.equal(await page.locator("#groups tbody tr").count(), 12);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.deepEqual([await page.evaluate(() => window.ran), incidents], [undefined, []]);
  });
}
