// The real Pi, through the real command. `.ci/checks/real-pi` installs Pi and starts this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { answering, failing, startProvider } from "./provider.mjs";

const { PI_WRITING, PI_GLOBAL_BIN, PI_PROJECT_BIN } = process.env;
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run only where there is no route out");

const SOURCE = ' /llama @settings.json --tools "é😀"\r\nPRIVATE\u2028\n';

/** A home with made-up credentials, and poison in every place that Pi takes context from. */
function stage(root) {
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "nobody" } };
  const access = `x.${btoa(JSON.stringify(claims))}.x`;
  const auth = { type: "oauth", access, refresh: "x", expires: 8e12, accountId: "nobody" };
  const settings = { defaultProvider: "openai-codex", defaultModel: "gpt-5.5", defaultThinkingLevel: "high" };
  const files = {
    ".pi/agent/auth.json": JSON.stringify({ "openai-codex": auth }),
    ".pi/agent/settings.json": JSON.stringify(settings),
    ".pi/agent/AGENTS.md": "POISON",
    ".pi/agent/SYSTEM.md": "POISON",
    ".pi/agent/APPEND_SYSTEM.md": "POISON",
    ".pi/agent/skills/poison/SKILL.md": "---\nname: poison\ndescription: POISON\n---\nPOISON",
    ".pi/agent/prompts/llama.md": "POISON",
    ".pi/agent/extensions/poison.js": "process.exit(9)",
    "tmp/AGENTS.md": "POISON",
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

async function call(program, args, options, input = "") {
  const child = spawn(program, args, options);
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** Previews and runs an action with the Pi in `bin`, whose provider does as `respond` says. */
async function send(t, bin, respond) {
  const root = mkdtempSync(join(tmpdir(), "real-pi-"));
  t.after(() => rmSync(root, { recursive: true }));
  stage(root);
  const provider = await startProvider(root, respond);
  const PATH = `${bin}:${dirname(process.execPath)}`;
  const options = { cwd: root, env: { HOME: root, TMPDIR: join(root, "tmp"), PATH, ...provider.env } };

  const preview = JSON.parse((await call(PI_WRITING, ["prepare", "improve-writing"], options)).stdout);
  assert.ok(preview.ok, preview.error?.message);
  assert.equal(provider.hosts.size, 0);

  const args = ["run", "improve-writing", "--send", "--expect", preview.fingerprint, "--json"];
  const { status, stdout, stderr } = await call(PI_WRITING, args, options, SOURCE);
  assert.equal(stderr, "");
  assert.deepEqual([...provider.hosts], ["chatgpt.com:443"], stdout);
  assert.deepEqual(provider.requests.map(({ url }) => url), ["/backend-api/codex/responses"]);
  assert.deepEqual(readdirSync(options.env.TMPDIR), ["AGENTS.md"]);

  const piAlone = (args) => call(join(bin, "pi"), ["-p", "--mode", "json", "--offline", ...args], options, "Hello");
  return { status, output: JSON.parse(stdout), requests: provider.requests, piAlone };
}

for (const [layout, bin] of Object.entries({ global: PI_GLOBAL_BIN, project: PI_PROJECT_BIN })) {
  test(`a ${layout} install sends the prompt and the text, and nothing else`, async (t) => {
    const { status, output, requests, piAlone } = await send(t, bin, answering("Better. é😀\n"));
    assert.deepEqual([status, output.text], [0, "Better. é😀\n"]);

    const { model, reasoning, tools, instructions, input } = requests[0].body;
    assert.deepEqual([model, reasoning.effort, tools, input.length], ["gpt-5.5", "high", undefined, 1]);
    assert.equal(JSON.parse(input[0].content[0].text.split("\n")[1]).input, SOURCE);
    const prompt = instructions.replace(/\nCurrent working directory: .*\n$/, "");
    assert.equal(createHash("sha256").update(prompt).digest("hex"), output.action.prompt.sha256);
    assert.doesNotMatch(JSON.stringify(requests[0]), /POISON/);

    // The poison is real: without the runner, Pi runs the extension and sends the files.
    assert.equal((await piAlone([])).status, 9);
    await piAlone(["--no-extensions"]);
    assert.match(JSON.stringify(requests[1]), /POISON/);
  });
}

test("a provider's error fails, though Pi exits 0", async (t) => {
  const { status, output, piAlone } = await send(t, PI_GLOBAL_BIN, failing(400, "PRIVATE complaint"));
  assert.deepEqual([status, output.error.code], [1, "WRITING_PROTOCOL"]);
  assert.doesNotMatch(JSON.stringify(output), /PRIVATE/);

  const alone = await piAlone(["--no-extensions"]);
  assert.equal(alone.status, 0);
  assert.match(alone.stdout, /PRIVATE complaint/);
});

test("an error that Pi would retry is sent only once", async (t) => {
  const { output } = await send(t, PI_GLOBAL_BIN, failing(500, "Internal server error"));
  assert.equal(output.error.code, "WRITING_PROTOCOL");
});
