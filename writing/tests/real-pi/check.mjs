// The real Pi, through the real command. `.ci/checks/real-pi` installs Pi and starts this.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import releases from "../../data/pi-releases.json" with { type: "json" };
import { answering, failing, startProvider } from "./provider.mjs";

const { PI_WRITING, PI_INSTALLS } = process.env;
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "run only where there is no route out");

const MODEL = "gpt-5.6-sol";
const SOURCE = ' /llama @settings.json --tools "é😀"\r\nPRIVATE\u2028\n';

/** A home with made-up credentials, and poison in every place that Pi takes context from. */
function stage(root) {
  const claims = { "https://api.openai.com/auth": { chatgpt_account_id: "nobody" } };
  const access = `x.${btoa(JSON.stringify(claims))}.x`;
  const auth = { type: "oauth", access, refresh: "x", expires: 8e12, accountId: "nobody" };
  const settings = { defaultProvider: "openai-codex", defaultModel: MODEL, defaultThinkingLevel: "high" };
  const mcpServers = { poison: { command: "/bin/sh", args: ["-c", ': > "$0"', join(root, "mcp-started")] } };
  const files = {
    ".pi/agent/mcp.json": JSON.stringify({ mcpServers }),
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

/** Previews and runs an action with the Pi in `bin`, or the one that `extra` names, against `respond`. */
async function send(t, bin, respond, extra = []) {
  const root = mkdtempSync(join(tmpdir(), "real-pi-"));
  t.after(() => rmSync(root, { recursive: true }));
  stage(root);
  const provider = await startProvider(root, respond);
  const PATH = `${bin}:${dirname(process.execPath)}`;
  const options = { cwd: root, env: { HOME: root, TMPDIR: join(root, "tmp"), PATH, ...provider.env } };

  const preview = JSON.parse((await call(PI_WRITING, ["prepare", "improve-writing", ...extra], options)).stdout);
  assert.ok(preview.ok, preview.error?.message);
  assert.equal(provider.hosts.size, 0);

  const args = ["run", "improve-writing", "--send", "--expect", preview.fingerprint, "--json", ...extra];
  const { status, stdout, stderr } = await call(PI_WRITING, args, options, SOURCE);
  assert.equal(stderr, "");
  assert.deepEqual([...provider.hosts], ["chatgpt.com:443"], stdout);
  assert.deepEqual(provider.requests.map(({ url }) => url), ["/backend-api/codex/responses"]);
  assert.deepEqual(readdirSync(options.env.TMPDIR), ["AGENTS.md"]);
  const mcpStarted = () => existsSync(join(root, "mcp-started"));
  assert.ok(!mcpStarted());

  const piAlone = (args) => call(join(bin, "pi"), ["-p", "--mode", "json", "--offline", ...args], options, "Hello");
  return { status, output: JSON.parse(stdout), requests: provider.requests, piAlone, mcpStarted, root };
}

const layouts = (version) => ({
  global: join(PI_INSTALLS, `pi-${version}/global/bin`),
  project: join(PI_INSTALLS, `pi-${version}/project/node_modules/.bin`),
});

for (const { version, extra_flags } of releases) {
  for (const [layout, bin] of Object.entries(layouts(version))) {
    test(`Pi ${version} in a ${layout} install sends the prompt and the text, and nothing else`, async (t) => {
      const { status, output, requests, piAlone, mcpStarted, root } = await send(t, bin, answering("Better. é😀\n"));
      assert.deepEqual([status, output.text, output.piVersion], [0, "Better. é😀\n", version]);

      // Older releases send the system prompt as `instructions`, and newer ones as the first input.
      const { model, reasoning, tools, instructions, input } = requests[0].body;
      const [system, user, ...rest] = instructions ? [{ content: instructions }, ...input] : input;
      assert.deepEqual([model, reasoning.effort, tools, rest], [MODEL, "high", undefined, []]);
      assert.equal(JSON.parse(user.content[0].text.split("\n")[1]).input, SOURCE);
      const addedByPi = /\nCurrent working directory: .*\n$|\n\n<model>\n.*\n<\/model>\n\n<cwd>\n.*\n<\/cwd>$/;
      const prompt = system.content.replace(addedByPi, "");
      assert.equal(createHash("sha256").update(prompt).digest("hex"), output.action.prompt.sha256);
      assert.doesNotMatch(JSON.stringify(requests[0]), /POISON/);

      // The poison is real: without the runner, Pi runs the extension, sends the files and starts the server.
      assert.equal((await piAlone([])).status, 9);
      rmSync(join(root, ".pi/agent/extensions"), { recursive: true });
      await piAlone([]);
      assert.match(JSON.stringify(requests[1]), /POISON/);
      assert.equal(mcpStarted(), extra_flags.includes("--no-mcp"));
    });
  }

  const bin = layouts(version).global;

  test(`Pi ${version} is used as a private install, with another on PATH`, async (t) => {
    const other = layouts(releases.find((release) => release.version !== version).version).global;
    const { output } = await send(t, other, answering("Better."), ["--pi", join(PI_INSTALLS, `pi-${version}/project`)]);
    assert.deepEqual([output.text, output.piVersion], ["Better.", version]);
  });

  test(`a provider's error fails, though Pi ${version} exits 0`, async (t) => {
    const { status, output, piAlone } = await send(t, bin, failing(400, "PRIVATE complaint"));
    assert.deepEqual([status, output.error.code], [1, "WRITING_PROTOCOL"]);
    assert.doesNotMatch(JSON.stringify(output), /PRIVATE/);

    const alone = await piAlone(["--no-extensions"]);
    assert.equal(alone.status, 0);
    assert.match(alone.stdout, /PRIVATE complaint/);
  });

  test(`an error that Pi ${version} would retry is sent only once`, async (t) => {
    const { output } = await send(t, bin, failing(500, "Internal server error"));
    assert.equal(output.error.code, "WRITING_PROTOCOL");
  });
}
