// A home folder with this package installed, a made-up provider, and a client of Pi's RPC mode.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run only where there is no route out");

const { PI, CAREER_AGENT, CAREER_REAL_CORE } = process.env;
const PACKAGE = join(import.meta.dirname, "..");
const DATA = join(PACKAGE, "..", "agent", "tests", "data");
export const RESUME = readFileSync(join(DATA, "resume.md"), "utf8");
export const VACANCY = readFileSync(join(DATA, "vacancy.txt"), "utf8");
export const OLD_LINE = "- Maintained nightly loads for port schedules.";
export const NEW_LINE = "- Ran nightly Airflow loads for port schedules.";
export const CHANGE = {
  section: "experience",
  start_line: 11,
  end_line: 11,
  original_text: OLD_LINE,
  proposed_text: NEW_LINE,
  resume_evidence: ["nightly loads"],
  vacancy_evidence: ["Airflow"],
};

/** Polls until `find` gives something. */
export async function until(find) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await setTimeout(20)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`it never happened: ${find}`);
}

/** A model that calls a tool when the prompt is `{"name":...,"arguments":...}`, and then says "Done." */
async function startProvider(t) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const { role, content } = body.messages.at(-1);
    const text = typeof content === "string" ? content : content[0].text;
    const call = role === "user" && text.startsWith("{") && JSON.parse(text);
    const tool = { name: call.name, arguments: JSON.stringify(call.arguments) };
    const tool_calls = [{ index: 0, id: `call_${requests.length}`, type: "function", function: tool }];
    const choice = call
      ? { delta: { tool_calls }, finish_reason: "tool_calls" }
      : { delta: { content: "Done." }, finish_reason: "stop" };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { requests, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

export class Home {
  /** A user who has run `pi install` and has one resume in `~/resumes`. */
  static async create(t) {
    const home = new Home(t, await startProvider(t));
    await home.run(PI, ["install", home.at("package")]);
    return home;
  }

  /** The same user, after `career-agent setup`. */
  static async setUp(t) {
    const home = await Home.create(t);
    await home.run(CAREER_AGENT, ["setup", home.at("resumes"), "--release", await home.release()]);
    return home;
  }

  constructor(t, { requests, baseUrl }) {
    this.path = realpathSync(mkdtempSync(join(tmpdir(), "Zoë's home ")));
    this.requests = requests;
    this.running = [];
    t.after(async () => {
      for (const stop of this.running) await stop();
      rmSync(this.path, { recursive: true });
    });
    cpSync(PACKAGE, this.at("package"), { recursive: true });
    this.write("resumes/cv.md", RESUME);
    const mock = { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "mock" }] };
    this.write(".pi/agent/models.json", JSON.stringify({ providers: { mock } }));
    this.write(".pi/agent/settings.json", JSON.stringify({ defaultProvider: "mock", defaultModel: "mock" }));
    // RPC has no message for /tree, so this command stands in for it.
    const handler = "async (id, ctx) => void (await ctx.navigateTree(id))";
    this.write(
      ".pi/agent/extensions/go.js",
      `export default (pi) => pi.registerCommand("go", { handler: ${handler} });`,
    );
    // This event comes after every extension has started.
    const ready = `pi.on("resources_discover", (_, ctx) => void ctx.ui.setStatus("test", "(ready)"))`;
    this.write(".pi/agent/extensions/ready.js", `export default (pi) => ${ready};`);
    // The real Core, except that it hangs on an analysis while the file `hang` exists.
    const script = `#!/bin/sh
      if [ "$2" = analyze ] && [ -e "\${0%/*}/hang" ]; then
        cat >/dev/null; echo $$ >"\${0%/*}/hung"; exec sleep 100
      fi
      exec "${CAREER_REAL_CORE}" "$@"`;
    this.write("core", script, 0o755);
    const PATH = [dirname(CAREER_AGENT), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
    this.env = { HOME: this.path, PATH, PI_OFFLINE: "1", CAREER_CLI_PATH: this.at("core"), LANG: "C.UTF-8" };
  }

  at(name) {
    return join(this.path, name);
  }

  write(name, content, mode) {
    mkdirSync(dirname(this.at(name)), { recursive: true });
    writeFileSync(this.at(name), content, { mode });
  }

  run(program, args) {
    const running = promisify(execFile)(program, args, { cwd: this.path, env: this.env });
    running.child.stdin.end();
    return running;
  }

  async release() {
    return (await this.run(CAREER_REAL_CORE, ["--version"])).stdout.trim().split(" ")[1];
  }

  /** The names of the tools that the model was last offered. */
  careerTools() {
    return this.requests
      .at(-1)
      .tools.map((tool) => tool.function.name)
      .filter((name) => name.startsWith("career"));
  }
}

export class Rpc {
  /** Everything that Pi has printed. */
  events = [];
  /** Each is typed into the next dialog, or starts the option to choose. With none left, a dialog stays open. */
  answers = [];
  #arrivals = new EventEmitter();
  #exit = new AbortController();

  constructor(home, args = []) {
    this.child = spawn(PI, ["--mode", "rpc", ...args], {
      cwd: home.path,
      env: home.env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.closed = once(this.child, "close").then(() => this.#exit.abort());
    home.running.push(() => this.quit());
    let partLine = "";
    this.child.stdout.setEncoding("utf8").on("data", (chunk) => {
      const lines = (partLine + chunk).split("\n");
      partLine = lines.pop();
      for (const line of lines) this.#receive(JSON.parse(line));
    });
  }

  #receive(event) {
    this.events.push(event);
    if (["select", "input", "editor"].includes(event.method) && this.answers.length > 0) {
      const answer = this.answers.shift();
      const value = event.options ? event.options.find((option) => option.startsWith(answer)) : answer;
      assert.ok(value !== undefined, `${answer} is not in ${JSON.stringify(event)}`);
      this.#write({ type: "extension_ui_response", id: event.id, value });
    }
    this.#arrivals.emit("event");
  }

  #write(message) {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The first event from number `from` on that `isWanted`. */
  async next(from, isWanted) {
    const signal = AbortSignal.any([AbortSignal.timeout(60_000), this.#exit.signal]);
    while (!this.events.slice(from).some(isWanted)) {
      await once(this.#arrivals, "event", { signal }).catch(() => assert.fail(JSON.stringify(this.events.slice(from))));
    }
    return this.events.slice(from).find(isWanted);
  }

  async request(type, members) {
    const id = crypto.randomUUID();
    this.#write({ type, id, ...members });
    const response = await this.next(0, (event) => event.type === "response" && event.id === id);
    assert.ok(response.success, response.error);
    return response.data;
  }

  /** Runs a slash command, and gives all the text that it showed. */
  async command(message, ...answers) {
    const from = this.events.length;
    this.answers = answers;
    await this.request("prompt", { message });
    assert.deepEqual(this.answers, [], JSON.stringify(this.events.slice(from)));
    return this.shown(from);
  }

  shown(from = 0) {
    const shown = this.events.slice(from).filter(({ type }) => type.startsWith("extension_"));
    return shown.map((event) => event.title ?? event.message ?? event.text ?? event.error ?? "").join("\n");
  }

  /** Has the model call a tool, and gives the text that the model gets back. */
  async call(name, args, ...answers) {
    const from = this.events.length;
    this.answers = answers;
    await this.request("prompt", { message: JSON.stringify({ name, arguments: args }) });
    await this.next(from, ({ type }) => type === "agent_settled");
    assert.deepEqual(this.answers, []);
    return (await this.next(from, ({ type }) => type === "tool_execution_end")).result.content[0].text;
  }

  async run(args, ...answers) {
    return JSON.parse(await this.call("career_run", args, ...answers));
  }

  /** The process id of the running `career-agent`. */
  agent() {
    const children = readFileSync(`/proc/${this.child.pid}/task/${this.child.pid}/children`, "utf8");
    return Number(children.trim().split(" ").at(-1));
  }

  quit() {
    this.child.stdin.end();
    return this.closed;
  }
}

/** Whether a process has ended. In a container, nothing may be there to reap it. */
export function isGone(pid) {
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}
