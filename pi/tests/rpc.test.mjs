// The package in the real Pi, with the real Core. `.ci/checks/pi-package` installs Pi and starts this.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { test } from "node:test";

import { CHANGE, Home, NEW_LINE, OLD_LINE, RESUME, Rpc, VACANCY, isGone, until } from "./harness.mjs";

const CONTEXT = { command: "context" };

const summaryOf = ({ result }) => ({ command: "detail", handle: result, payload: { section: "summary" } });

/** Gives consent, and analyzes the resume. */
async function analyze(pi, ...answers) {
  const { resumes } = await pi.run(CONTEXT, ...answers);
  return pi.run({ command: "analyze", handle: resumes[0].handle });
}

test("a new user gets from nothing to a saved file, and no command calls the model", async (t) => {
  const home = await Home.create(t);
  const pi = new Rpc(home);
  const names = (await pi.request("get_commands")).commands.map(({ name }) => name);
  assert.equal(names.filter((name) => name.startsWith("career-")).length, 10);
  assert.ok(names.includes("skill:career-run"));

  await pi.command("/career-setup", "Add", "~/resumes", "Choose the release", await home.release(), "Done");
  await pi.command("/career-setup", "Choose the folder for variants", "~/to send", "Done");
  assert.match(await pi.command("/career-library status"), /Inès Varga/);
  assert.match(await pi.command("/career-application", "Yes", "Tidewater", "Engineer"), /Engineer at Tidewater/);
  assert.match(
    await pi.command("/career-vacancy", "Paste", `${VACANCY}\u2028`),
    /Required skills +Python; SQL; Airflow/,
  );
  assert.match(await pi.command("/career-analyze", "Show every check"), /Score +\d+[\s\S]*Summary section detected/);
  assert.match(await pi.command("/career-match", "Explain"), /Main gaps[\s\S]*Kafka[\s\S]*skills match: \d+/);
  assert.match(await pi.command("/career-workbench", "Propose a variant", ""), /Tailor my resume[\s\S]*nightly loads/);
  assert.deepEqual(home.requests, []);

  const { resumes, application } = await pi.run(CONTEXT);
  assert.equal(application.company, "Tidewater");
  // The cards and the prompt in the editor stay with the user.
  assert.doesNotMatch(JSON.stringify(home.requests), /Kafka|nightly/);
  const { handle } = resumes[0];
  assert.match((await pi.run({ command: "read", handle })).text, /\n11\|- Maintained/);
  const changes = [CHANGE, { ...CHANGE, start_line: 12, end_line: 12 }];
  assert.equal((await pi.run({ command: "variant-review", handle, payload: { changes } })).retained_change_count, 1);

  const requests = home.requests.length;
  assert.match(await pi.command("/career-review", "Include", "Make", "Save"), /is lines 11 to 11, not 12 to 12/);
  await pi.command("/career-save", "Change the name", "second", "Save");
  assert.equal(home.requests.length, requests);
  for (const name of ["cv-for-tidewater.md", "second.md"]) {
    assert.equal(readFileSync(home.at(`to send/${name}`), "utf8"), RESUME.replace(OLD_LINE, NEW_LINE));
  }
});

test("the model can neither consent nor save without the user", async (t) => {
  const home = await Home.setUp(t);
  const pi = new Rpc(home);
  assert.deepEqual((await pi.run(CONTEXT, "No")).resumes, []);
  assert.equal((await pi.run({ command: "consent", payload: "approve" }, "No")).consent, "declined");
  await pi.run({ command: "consent", payload: "approve" }, "Yes");
  const { handle } = (await pi.run(CONTEXT)).resumes[0];
  await pi.run({ command: "vacancy", payload: { text: VACANCY } });
  const { review } = await pi.run({ command: "variant-review", handle, payload: { changes: [CHANGE] } });
  const payload = { selected_change_ids: ["change-0001"] };
  const { variant } = await pi.run({ command: "materialize", handle: review, payload });
  assert.equal((await pi.run({ command: "save", handle: variant }, "No")).code, "save_declined");
  assert.deepEqual(readdirSync(home.at("resumes")), ["cv.md"]);
  const { file_name } = await pi.run({ command: "save", handle: variant }, "Yes");
  assert.ok(existsSync(home.at(`resumes/variants/${file_name}`)));
  assert.equal((await pi.run(CONTEXT)).resume_count, 1);
  assert.equal((await pi.run({ command: "vacancy", payload: { text: "half \ud83d" } })).code, "invalid_request");
});

test("the raw tools are off until asked for, and the contract has at most 400 tokens", async (t) => {
  const home = await Home.setUp(t);
  const pi = new Rpc(home, ["--no-session"]);
  assert.equal((await pi.run(CONTEXT)).consent, "not_required");
  assert.deepEqual(home.careerTools(), ["career_run"]);
  const { name, description, parameters } = home.requests[0].tools.find(
    (it) => it.function.name === "career_run",
  ).function;
  const o200k = createRequire(process.env.PI)("js-tiktoken").getEncoding("o200k_base");
  const tokens = o200k.encode(JSON.stringify({ name, description, parameters }, null, 2)).length;
  t.diagnostic(`${tokens} tokens`);
  assert.ok(tokens <= 400);

  await pi.command("/career-tools raw");
  assert.match(await pi.call("career_core_discover", { operation: "operations" }), /resume\.analyze/);
  assert.equal(home.careerTools().length, 4);
  assert.match(await pi.command("/career-tools status"), /are raw/);
  await pi.command("/career-tools managed");
  await pi.run(CONTEXT);
  assert.deepEqual(home.careerTools(), ["career_run"]);
  await pi.command("/career-tools raw");
  await pi.request("new_session");
  await pi.run(CONTEXT);
  assert.deepEqual(home.careerTools(), ["career_run"]);
});

test("a resumed or cloned conversation has its consent, vacancy and application, and a new one has none", async (t) => {
  const home = await Home.setUp(t);
  const first = new Rpc(home);
  const analysis = await analyze(first, "Yes");
  await first.command("/career-application", "Tidewater", "Engineer");
  await first.run({ command: "vacancy", payload: { text: VACANCY } });
  const agent = first.agent();
  await first.quit();
  await until(() => isGone(agent));

  const pi = new Rpc(home, ["--continue"]);
  const { consent, vacancy, application } = await pi.run(CONTEXT);
  assert.deepEqual([consent, vacancy.label, application.role], ["approved", "Senior Data Engineer", "Engineer"]);
  assert.equal((await pi.run(summaryOf(analysis))).code, "result_not_found");

  const beforeClone = await analyze(pi);
  await pi.request("clone");
  assert.equal((await pi.run(CONTEXT)).vacancy.label, vacancy.label);
  assert.equal((await pi.run(summaryOf(beforeClone))).code, "result_not_found");

  const [kept, old] = [await analyze(pi), pi.agent()];
  await pi.request("new_session");
  await until(() => isGone(old));
  assert.equal((await pi.run(summaryOf(kept))).code, "consent_required");
  const fresh = await pi.run(CONTEXT, "Yes");
  assert.deepEqual([fresh.vacancy, fresh.application], [null, null]);
});

test("another branch has no handles, and only the entries that lead to it", async (t) => {
  const pi = new Rpc(await Home.setUp(t));
  const leaf = async () => (await pi.request("get_entries")).entries.at(-1).id;
  await pi.run(summaryOf({}));
  const beforeConsent = await leaf();
  const analysis = await analyze(pi, "Yes");
  const beforeVacancy = await leaf();
  await pi.run({ command: "vacancy", payload: { text: VACANCY } });

  await pi.command(`/go ${beforeVacancy}`);
  assert.equal((await pi.run(CONTEXT)).vacancy, null);
  assert.equal((await pi.run(summaryOf(analysis))).code, "result_not_found");
  await pi.command(`/go ${beforeConsent}`);
  assert.equal((await pi.run(summaryOf(analysis))).code, "consent_required");
});

/** Starts an analysis whose Core hangs, and gives the call and that Core's process id. */
async function startHungCall(home, pi) {
  home.write("hang", "");
  const { resumes } = await pi.run(CONTEXT, "Yes");
  const call = pi.call("career_run", { command: "analyze", handle: resumes[0].handle });
  const core = await until(() => existsSync(home.at("hung")) && Number(readFileSync(home.at("hung"), "utf8")));
  rmSync(home.at("hang"));
  return { call, core };
}

test("an abort ends the running Core, or the open dialog, and the conversation goes on", async (t) => {
  const home = await Home.setUp(t);
  const pi = new Rpc(home);
  const asking = pi.call("career_run", CONTEXT);
  await pi.next(0, ({ method }) => method === "select");
  await pi.request("abort");
  assert.match(await asking, /cancelled/);

  const { call, core } = await startHungCall(home, pi);
  await pi.request("abort");
  assert.match(await call, /cancelled/);
  await until(() => isGone(core));
  assert.ok((await analyze(pi)).overall_score > 0);
});

test("a killed career-agent fails its call, and the next call starts another", async (t) => {
  const home = await Home.setUp(t);
  const pi = new Rpc(home);
  await pi.command("/career-tools raw");
  const { call, core } = await startHungCall(home, pi);
  process.kill(pi.agent(), "SIGKILL");
  assert.match(await call, /career-agent ended \(SIGKILL\)/);
  // Nothing is left to end this stand-in, which unlike Core ignores the end of its pipes.
  process.kill(core, "SIGKILL");
  assert.ok((await analyze(pi)).overall_score > 0);
  assert.match(await pi.command("/career-tools status"), /are managed/);
  assert.deepEqual(home.careerTools(), ["career_run"]);
});

test("a killed Pi leaves no career-agent and no Core", async (t) => {
  const home = await Home.setUp(t);
  const pi = new Rpc(home);
  const { call, core } = await startHungCall(home, pi);
  const agent = pi.agent();
  pi.child.kill("SIGKILL");
  await assert.rejects(call);
  await until(() => isGone(agent) && isGone(core));
});

test("print mode ends, and its commands fail on stderr", async (t) => {
  const home = await Home.setUp(t);
  await home.run(process.env.PI, ["-p", "--no-session", JSON.stringify({ name: "career_run", arguments: CONTEXT })]);
  assert.match(home.requests.at(-1).messages.at(-1).content, /Inès Varga/);
  const { stderr } = await home.run(process.env.PI, ["-p", "/career-analyze"]).catch((failure) => failure);
  assert.match(stderr, /needs Pi's terminal interface/);
});

test("career-agent is found through its variable, and its absence is explained", async (t) => {
  const home = await Home.setUp(t);
  home.env.PATH = dirname(process.execPath);
  const lost = new Rpc(home);
  await lost.next(0, (event) => JSON.stringify(event).includes("career-agent was not found"));
  home.env.CAREER_AGENT_PATH = process.env.CAREER_AGENT;
  assert.equal((await new Rpc(home, ["--no-session"]).run(CONTEXT)).resume_count, 1);
});
