// The HTML report in a real browser, offline. `.ci/checks/report-page` runs this.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "report-page-"));
// Chromium's sandbox refuses to start as root, and these pages are our own.
const args = process.getuid() === 0 ? ["--no-sandbox"] : [];
const browser = puppeteer.launch({ executablePath: process.env.CHROMIUM, pipe: true, args });
after(async () => {
  await (await browser).close();
  fs.rmSync(folder, { recursive: true });
});

function stored(target = "linux-x64-gnu") {
  const report = JSON.parse(fs.readFileSync(path.join(__dirname, "data/report-format-1.json")));
  return { ...report, target, build: target };
}

// Opens the page of `reports`. The test fails if it logs, throws, alerts or fetches anything.
async function open(t, reports) {
  const files = reports.map((report, index) => {
    fs.writeFileSync(path.join(folder, `${index}.json`), JSON.stringify(report));
    return `${index}.json`;
  });
  const targets = reports.map((report) => report.target).join();
  const command = ["matrix", "merge", ...files, "--targets", targets, "--html", "page.html"];
  const { status, stderr } = spawnSync(process.env.CAREER_CONFORMANCE, command, { cwd: folder });
  assert.equal(status, 1, String(stderr));

  const url = pathToFileURL(path.join(folder, "page.html")).href;
  const page = await (await browser).newPage();
  const noises = [];
  page.on("console", (message) => noises.push(message.text()));
  page.on("pageerror", (error) => noises.push(error.message));
  page.on("dialog", (dialog) => noises.push(dialog.message()) && dialog.dismiss());
  page.on("request", (it) => [url, "data:,"].includes(it.url()) || noises.push(it.url()));
  t.after(() => page.close().then(() => assert.deepEqual(noises, [])));
  await page.setOfflineMode(true);
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(url);
  return page;
}

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
const ids = (page) => texts(page, "#list .id");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("it opens on the verdict and the grid, even without scripts", async (t) => {
  const page = await open(t, [stored("darwin-arm64"), stored()]);
  await page.setJavaScriptEnabled(false);
  await page.reload();
  assert.deepEqual(await texts(page, "#verdict"), ["FAIL"]);
  assert.deepEqual(await texts(page, ".machine"), ["darwin-arm64", "linux-x64-gnu"]);
  assert.deepEqual(await texts(page, '.cell[data-scope="FRM"]'), ["✕ 1/3", "✕ 1/3"]);
  const top = await page.$eval(".cell", (cell) => cell.getBoundingClientRect().bottom);
  assert.ok(top < 800);
});

test("a failure unfolds, and is told once for all the targets that share it", async (t) => {
  const page = await open(t, [stored("darwin-arm64"), stored()]);
  await page.waitForSelector("details[open] .account");
  assert.deepEqual(await texts(page, ".expected, .seen, .repeat code"), [
    "error unexpected_stderr",
    "a result",
    "career-conformance run framing/stderr/one-newline --adapter 'node driver.mjs'",
  ]);
  assert.equal((await texts(page, ".timeline tr")).length, 3);
  assert.match((await texts(page, ".account h3"))[0], /darwin-arm64.*linux-x64-gnu/);
});

test("the keyboard alone filters by text, status and cell, and unfolds", async (t) => {
  const page = await open(t, [stored()]);
  assert.equal((await ids(page)).length, 8);
  await press(page, "Tab", "Enter", "ArrowRight", "ArrowDown", "Enter");
  assert.match((await texts(page, "#scope"))[0], /^REQ-1 on linux-x64-gnu/);
  assert.deepEqual(await ids(page), ["request/operation/unknown", "request/argv/match", "request/argv/analyze"]);
  await page.focus("#scope");
  await press(page, "Enter", "/");
  await page.keyboard.type("FRAMING result");
  assert.deepEqual(await ids(page), ["framing/stderr/one-newline", "framing/padded/crlf"]);
  await press(page, "Tab", "Tab", "Tab", "Space");
  assert.deepEqual(await ids(page), ["framing/padded/crlf"]);
  await press(page, ...Array(6).fill("Tab"), "Enter");
  await page.waitForSelector("details[open] .account");
  assert.deepEqual(await texts(page, ".expected"), ["error malformed_result"]);
});

test("it follows the system's colours, and fits a phone", async (t) => {
  const page = await open(t, [stored()]);
  const brightness = async (value) => {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const colours = await page.$eval("body", (it) => [getComputedStyle(it).backgroundColor, getComputedStyle(it).color]);
    return colours.map((colour) => Number(colour.match(/\d+/)[0]) > 128);
  };
  assert.deepEqual(await brightness("light"), [true, false]);
  assert.deepEqual(await brightness("dark"), [false, true]);
  await page.setViewport({ width: 375, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("hostile text stays text", async (t) => {
  const text = `"'></script><!--<script>alert(1)</script><img src=x onerror=alert(2)>`;
  const report = stored();
  report.adapter.name = report.core.sha256 = text;
  Object.assign(report.cases[1], {
    ...{ id: text, why: text, note: text, repeat: text, covers: [text, "__proto__"] },
    findings: [{ check: "answer", level: "required", requirement: "constructor", expected: text, seen: text }],
    timeline: [{ at_ms: 0, who: text, what: text }],
  });
  const page = await open(t, [report]);
  await page.waitForSelector(".account");
  assert.deepEqual(await texts(page, "details[open] :is(.id, .expected, .seen, .repeat code)"), Array(4).fill(text));
  assert.equal((await page.$$("script, img")).length, 2);
});

test("eight targets of 10,000 cases are listed a screenful at a time", async (t) => {
  const cases = Array.from({ length: 10_000 }, (_, n) => ({ ...stored().cases[n % 100 ? 2 : 1], id: `many/${n}` }));
  const page = await open(t, stored().release_targets.map((target) => ({ ...stored(target), cases })));
  assert.equal((await ids(page)).length, 100);
  await page.click("#more");
  assert.equal((await ids(page)).length, 200);
  await page.type("#text", "many/9999");
  assert.deepEqual(await ids(page), ["many/9999"]);
  t.diagnostic(`loaded in ${await page.evaluate(() => Math.round(performance.getEntriesByType("navigation")[0].duration))} ms`);
});
