// Installs the tarballs in $TARBALLS as docs/install.md says, for a user who has Node, the Pi in
// $PI, and no Rust. The user's registry is a loopback server that must never be asked for them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { promisify } from "node:util";

const { TARBALLS, PI } = process.env;

const requests = [];
const registry = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(404).end();
}).listen(0, "127.0.0.1");
await once(registry, "listening");
const work = mkdtempSync(join(tmpdir(), "install test "));

// npm may look up an optional peer of the Pi package, which is not ours.
afterEach(() => assert.doesNotMatch(requests.splice(0).join(), /career/));
after(() => {
  registry.close();
  rmSync(work, { recursive: true });
});

/** A new user, who has downloaded the tarballs into ~/release. */
function newUser(umask) {
  const home = mkdtempSync(join(work, "home"));
  const bin = join(home, "bin");
  mkdirSync(bin);
  for (const name of ["node", "npm", "npx"]) symlinkSync(join(dirname(process.execPath), name), join(bin, name));
  symlinkSync("/bin/sh", join(bin, "sh"));
  symlinkSync(PI, join(bin, "pi"));
  symlinkSync(TARBALLS, join(home, "release"));
  const env = {
    HOME: home,
    PATH: bin,
    PI_OFFLINE: "1",
    npm_config_prefix: home,
    npm_config_registry: `http://127.0.0.1:${registry.address().port}/`,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  const start = (script) => promisify(execFile)("/bin/sh", ["-ec", `umask ${umask}; ${script}`], { cwd: home, env });
  return { home, start, run: async (script) => (await start(script)).stdout };
}

/** The names of the commands that Pi has once it has started. */
async function commandsOfPi(user) {
  const pi = user.start("exec pi --mode rpc --offline --no-session");
  pi.child.stdin.write('{"type": "get_commands"}\n');
  let output = "";
  pi.child.stdout.on("data", (chunk) => {
    output += chunk;
    if (/"command":"get_commands".*\n/.test(output)) pi.child.stdin.end();
  });
  await pi;
  const reply = output.split("\n").find((line) => line.includes('"command":"get_commands"'));
  return JSON.parse(reply).data.commands.map(({ name }) => name);
}

for (const umask of ["022", "077"]) {
  test(`npx runs the harness under umask ${umask}`, async () => {
    const user = newUser(umask);
    await user.run("echo {} >package.json; npm install --save-dev ./release/career-conformance-[0-9]*.tgz");
    const verdict = await user.run("npx --no career-conformance run framing/ launcher/ --strict");
    assert.match(verdict, /^PASS/m);
    await assert.rejects(user.run("npx --no career-conformance run no-such-case/"), { code: 2 });
  });

  test(`Pi starts the agent under umask ${umask}`, async () => {
    const user = newUser(umask);
    await user.run('npm install --global ./release/career-agent-[0-9]*.tgz; pi install "$(npm root -g)/career-agent"');
    assert.match(await user.run("career-agent --version"), /^career-agent \d/);
    // The package must find its own program, and not the command that npm has put on PATH.
    rmSync(join(user.home, "bin/career-agent"));
    // Only the native program knows the names of the commands.
    const commands = await commandsOfPi(user);
    assert.ok(commands.includes("career-setup") && commands.includes("skill:career-run"), commands.join());
  });
}

test("every package has its licences and no install script", async () => {
  const user = newUser("022");
  await user.run("echo {} >package.json; npm install ./release/career-agent-[0-9]* ./release/career-conformance-[0-9]*");
  const modules = join(user.home, "node_modules");
  const names = readdirSync(modules).filter((name) => !name.startsWith("."));
  assert.equal(names.length, 4, names.join());
  for (const name of names) {
    const manifest = JSON.parse(readFileSync(join(modules, name, "package.json"), "utf8"));
    assert.equal(manifest.scripts, undefined);
    const notices = manifest.bin ? [] : ["THIRD-PARTY-NOTICES", "RUST-NOTICES.html"];
    const files = readdirSync(join(modules, name));
    for (const file of ["LICENSE-APACHE", "LICENSE-MIT", ...notices]) assert.ok(files.includes(file), `${name}/${file}`);
  }
});
