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
  page.on("request", (it) => [url, "data:,"].includes(it.url().split("#")[0]) || noises.push(it.url()));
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

test("it opens on the verdict, the causes and the grid, even without scripts", async (t) => {
  const page = await open(t, [stored("darwin-arm64"), stored()]);
  await page.setJavaScriptEnabled(false);
  await page.reload();
  assert.deepEqual(await texts(page, "#verdict"), ["FAIL"]);
  assert.deepEqual(await texts(page, ".machine"), ["darwin-arm64", "linux-x64-gnu"]);
  assert.deepEqual(await texts(page, '.cell[data-requirement="FRM"]'), ["✕ 1/3", "✕ 1/3"]);
  assert.equal((await texts(page, ".cause .title"))[0], "A call gives a result where it must give an error (FRM-1).");
  const top = await page.$eval(".cause", (cell) => cell.getBoundingClientRect().bottom);
  assert.ok(top < 800);
});

test("a failure unfolds, and is shown once for all the targets that share it", async (t) => {
  const page = await open(t, [stored("darwin-arm64"), stored()]);
  await page.waitForSelector("details[open] .explanation");
  assert.deepEqual(await texts(page, ".cause[open] :is(.expected, .seen, .repeat code)"), [
    "error unexpected_stderr",
    "a result",
    "career-conformance run framing/stderr/one-newline --adapter 'node driver.mjs'",
  ]);
  assert.equal((await texts(page, ".cause[open] .timeline li")).length, 3);
  assert.match((await texts(page, ".explanation h3"))[0], /darwin-arm64.*linux-x64-gnu/);
});

test("the keyboard alone filters by text, status and cell, and unfolds", async (t) => {
  const page = await open(t, [stored()]);
  assert.equal((await ids(page)).length, 8);
  await page.focus(".cause:last-child summary");
  await press(page, "Tab", "Enter", "ArrowRight", "ArrowDown", "Enter");
  assert.match((await texts(page, "#scope"))[0], /^requirement REQ-1/);
  assert.deepEqual(await ids(page), ["request/operation/unknown", "request/argv/match", "request/argv/analyze"]);
  await page.focus("#scope");
  await press(page, "Enter", "/");
  await page.keyboard.type("FRAMING result");
  assert.deepEqual(await ids(page), ["framing/stderr/one-newline", "framing/padded/crlf"]);
  await press(page, "Tab", "Tab", "Tab", "Space");
  assert.deepEqual(await ids(page), ["framing/padded/crlf"]);
  await press(page, ...Array(6).fill("Tab"), "Enter");
  await page.waitForSelector("#list details[open] .explanation");
  assert.deepEqual(await texts(page, "#list .expected"), ["error malformed_result"]);
});

test("it follows the system's colours", async (t) => {
  const page = await open(t, [stored()]);
  const brightness = async (value) => {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const colours = await page.$eval("body", (it) => [getComputedStyle(it).backgroundColor, getComputedStyle(it).color]);
    return colours.map((colour) => Number(colour.match(/\d+/)[0]) > 128);
  };
  assert.deepEqual(await brightness("light"), [true, false]);
  assert.deepEqual(await brightness("dark"), [false, true]);
});

const value = (page, selector) => page.$eval(selector, (it) => it.value);
const box = (page, selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());

test("Reload, Back and Forward keep the view, and the filter box agrees with the list", async (t) => {
  const page = await open(t, [stored()]);
  const view = async () => [await value(page, "#text"), await ids(page), await texts(page, "#list [open] .id")];
  const first = await view();
  await page.type("#text", "framing");
  await page.click("#list summary .id");
  await page.waitForFunction(() => location.hash.includes("open="));
  const typed = await view();
  assert.deepEqual(typed, ["framing", ["framing/stderr/one-newline", "framing/padded/crlf"], ["framing/stderr/one-newline"]]);
  await page.click(".status.hardened");
  const narrowed = await view();
  assert.deepEqual(narrowed[1], ["framing/padded/crlf"]);

  await page.reload();
  assert.deepEqual(await view(), narrowed);
  await page.goBack();
  assert.deepEqual(await view(), typed);
  await page.goBack();
  assert.deepEqual(await view(), first);
  await page.goForward();
  assert.deepEqual(await view(), typed);
});

test("a case, a cause and a requirement each have an address", async (t) => {
  const page = await open(t, [stored()]);
  await page.goto(`${page.url()}#case=framing/padded/crlf`);
  assert.deepEqual(await texts(page, "#list [open] .expected"), ["error malformed_result"]);
  await page.click('#grid a[href="#requirement=REQ-1"]');
  assert.deepEqual(await ids(page), ["request/operation/unknown", "request/argv/match", "request/argv/analyze"]);
  await page.click('.cause[open] a[href="#cause=1"]');
  await page.reload();
  assert.deepEqual(await ids(page), ["framing/stderr/one-newline"]);
  await page.click("#list .covers a");
  assert.ok(page.url().endsWith("#requirement=FRM-1"));
});

test("required failures come first and look different, and every mark is in the legend", async (t) => {
  const page = await open(t, [{ ...stored(), strict: true }]);
  assert.deepEqual(await texts(page, ".counts b"), ["1 required failure", "1 hardened failure"]);
  const badges = await page.$$eval("#list .badge", (all) => all.map((it) => [it.textContent, getComputedStyle(it).backgroundColor]));
  assert.deepEqual([badges[0][0], badges[2][0]], ["✕ failed", "▲ failed as hardened"]);
  assert.notEqual(badges[0][1], badges[2][1]);
  const legend = await texts(page, "#legend .mark");
  for (const mark of await texts(page, ".badge, .cell, #grid .chip")) assert.ok(legend.includes(mark[0]), mark);
});

test("a matrix shows every problem, filters by target, and keeps its names in view", async (t) => {
  const passing = { ...stored("darwin-x64"), cases: stored().cases.filter((it) => it.status === "passed" && !it.findings) };
  const others = stored().release_targets.filter((it) => it !== "darwin-x64");
  const page = await open(t, [passing, ...others.map((it) => stored(it))]);
  assert.ok((await texts(page, "#problems li")).length >= 10);
  assert.ok(await page.$eval("#problems ul", (it) => it.scrollHeight <= it.clientHeight));

  await page.setViewport({ width: 700, height: 300 });
  await page.$$eval(".fold", (all) => all.map((it) => it.click()));
  await page.$eval("#grid .card", (it) => it.scrollTo(9999, 9999));
  const scrolled = await page.$eval("#grid .card", (it) => [it.scrollLeft, it.scrollTop]);
  assert.ok(scrolled.every((it) => it > 0));
  const card = await box(page, "#grid .card");
  assert.ok(Math.abs((await box(page, "#grid thead")).top - card.top) < 3);
  assert.ok(Math.abs((await box(page, "#grid tbody:last-child tr:last-child th")).left - card.left) < 3);

  await page.select("#target", "darwin-x64");
  await page.reload();
  assert.equal(await value(page, "#target"), "darwin-x64");
  assert.deepEqual(await texts(page, ".machine:not([hidden])"), ["darwin-x64"]);
  assert.deepEqual(await ids(page), passing.cases.map((it) => it.id));
  assert.deepEqual(await texts(page, ".cause:not([hidden])"), []);
});

test("at 360 px a timeline can be read, and the status column is whole", async (t) => {
  const page = await open(t, [stored()]);
  await page.setViewport({ width: 360, height: 700 });
  await page.click(".fold");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.ok(await page.$eval("#grid .card", (it) => it.scrollWidth <= it.clientWidth));
  assert.ok(await page.$$eval(".cell", (all) => all.every((it) => it.scrollWidth <= it.clientWidth)));
  const event = await box(page, ".cause[open] .timeline li");
  assert.ok(event.width > 250 && event.height < 70, JSON.stringify(event));
});

test("the search finds whole requirement ids, and all the text that is shown", async (t) => {
  const report = stored();
  [report.cases[0].covers, report.cases[2].covers] = [["RES-10"], ["RES-1"]];
  const page = await open(t, [report]);
  const find = async (text) => {
    await page.goto(`${page.url().split("#")[0]}#${new URLSearchParams({ text })}`);
    return ids(page);
  };
  assert.deepEqual(await find("RES-1"), [report.cases[2].id]);
  // These are from a timeline, a requirement's text, a repeat command and a cause.
  for (const text of ["explicit#1 210", "only for grammar", "run framing/stderr", "must give an error (frm-1)"]) {
    assert.deepEqual(await find(text), ["framing/stderr/one-newline"], text);
  }
});

test("the copy button goes back to its own name", async (t) => {
  const page = await open(t, [stored()]);
  await page.click(".cause[open] .repeat button");
  const says = (pattern) => page.waitForFunction((it) => new RegExp(it).test(document.querySelector(".repeat button").textContent), {}, pattern);
  await says("^(Copied|Selected)$");
  await says("^Copy$");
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
  await page.waitForSelector(".explanation");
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
