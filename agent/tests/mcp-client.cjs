// Drives `career-agent serve` with the official MCP client. Run by .ci/checks/mcp-client.
//
//     node mcp-client.cjs CAREER_AGENT CORE

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { ElicitRequestSchema } = require("@modelcontextprotocol/sdk/types.js");
const { getEncoding } = require("js-tiktoken");
const { AjvJsonSchemaValidator } = require("@modelcontextprotocol/sdk/validation/ajv");

const [agent, core] = process.argv.slice(2).map((file) => path.resolve(file));
const release = execFileSync(core, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const resumeText = fs.readFileSync(path.join(__dirname, "data", "resume.md"), "utf8");
const vacancyText = fs.readFileSync(path.join(__dirname, "data", "vacancy.txt"), "utf8");
const oldLine = "- Maintained nightly loads for port schedules.";
const newLine = "- Ran nightly Airflow loads for port schedules.";
const lines = { start_line: 11, end_line: 11 };

/** `questions` fills with what the user is asked, and is absent if the client cannot ask. */
async function converse(client, library, questions) {
  const { tools } = await client.listTools();
  const { name, description, inputSchema: parameters } = tools[0];
  const contract = JSON.stringify({ name, description, parameters }, null, 2);
  const tokens = getEncoding("o200k_base").encode(contract).length;
  assert.ok(tokens <= 400, `the contract has ${tokens} tokens`);
  assert.match(client.getInstructions(), /career_run/);

  const validator = new AjvJsonSchemaValidator();
  const schemas = new Map(tools.map((it) => [it.name, validator.getValidator(it.inputSchema)]));

  async function call(name, args, isError = false) {
    // Whatever the server accepts, the schema that it publishes must allow.
    assert.equal(schemas.get(name)(args).errorMessage, undefined);
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError ?? false, isError, result.content[0].text);
    return JSON.parse(result.content[0].text);
  }
  const { session, resumes } = await call("career_run", { command: "context" });
  const run = (command, handle, payload) => call("career_run", { session, command, handle, payload });
  const refusal = async (args) => (await call("career_run", { session, ...args }, true)).code;

  assert.equal(resumes.length, questions ? 1 : 0);
  await run("consent", undefined, "approve");
  const context = await run("context");
  assert.equal(context.core_version, release);
  const resume = context.resumes[0].handle;

  await run("vacancy", undefined, { text: vacancyText });
  assert.match((await run("read", "vacancy:current")).text, /^1\|Senior Data Engineer\n/);
  assert.ok((await run("read", resume)).text.includes(`\n11|${oldLine}\n`));

  const analysis = await run("analyze", resume);
  const whole = (await run("detail", analysis.result, { section: "raw" })).value;
  assert.equal(analysis.overall_score, whole.overall_score);
  assert.deepEqual(analysis.warnings, whole.warnings);
  assert.equal((await run("match", resume)).result_schema, "career.job_match.v1");

  const { basis_check_id } = analysis.improvement_actions[0];
  const target = { basis_check_id, ...lines, source_target: oldLine, source_evidence: [oldLine] };
  const suggestions = [{ ...target, suggestion: "Say how many schedules." }];
  assert.equal((await run("suggestion-review", resume, { suggestions })).suggestions.length, 1);
  const replacements = [{ ...target, proposed_replacement: newLine }];
  assert.equal((await run("replacement-review", resume, { replacements })).replacements.length, 1);

  const change = {
    section: "experience",
    ...lines,
    original_text: oldLine,
    proposed_text: newLine,
    resume_evidence: ["nightly loads"],
    vacancy_evidence: ["Airflow"],
  };
  const changes = [change, { ...change, start_line: 1, end_line: 1 }];
  const review = await run("variant-review", resume, { changes });
  assert.deepEqual([review.retained_change_count, review.discarded_changes.length], [1, 1]);
  const item = review.changes[0].change_id;
  const kept = await run("detail", review.review, { section: "changes", item });
  assert.equal(kept.value.proposed_text, newLine);
  const { variant } = await run("materialize", review.review, { selected_change_ids: [item] });
  const document = await run("detail", variant, { section: "document" });
  assert.equal(document.value, resumeText.replace(oldLine, newLine));
  assert.equal(document.authority, "assisted_non_authoritative");

  if (questions) {
    await run("save", variant, { name: "tailored" });
    assert.equal(fs.readFileSync(path.join(library, "variants", "tailored.md"), "utf8"), document.value);
    assert.equal(questions.length, 2);
    assert.match(questions[1], /tailored\.md/);
  } else {
    assert.equal(await refusal({ command: "save", handle: variant }), "save_unavailable");
  }

  const payload = { changes: Array(51).fill(change) };
  const tooMany = { command: "variant-review", handle: resume, payload };
  assert.equal(await refusal(tooMany), "career_cli_error");

  const catalog = await call("career_core_discover", { operation: "operations" });
  assert.equal(catalog.core_version, release);
  const text = resumeText.replace(/^#+ /gm, "");
  const input_json = JSON.stringify({ schema_version: "career.resume_input.v1", text });
  const raw = await call("career_core_resume", { operation: "analyze", input_json });
  assert.equal(raw.overall_score, analysis.overall_score);

  await run("consent", undefined, "decline");
  assert.equal(await refusal({ command: "analyze", handle: resume }), "consent_declined");
  return tokens;
}

async function check(canAsk) {
  const library = fs.mkdtempSync(path.join(os.tmpdir(), "résumés "));
  fs.writeFileSync(path.join(library, "resume.md"), resumeText);
  const args = ["serve", "--library", library, "--config", path.join(library, "none.json")];
  const capabilities = canAsk ? { elicitation: {} } : {};
  const client = new Client({ name: "career-agent-check", version: "1" }, { capabilities });
  const questions = canAsk ? [] : undefined;
  if (canAsk) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      questions.push(params.message);
      return { action: "accept", content: { agree: true } };
    });
  }
  try {
    await client.connect(
      new StdioClientTransport({
        command: agent,
        args: [...args, "--release", release, "--tools", "raw"],
        env: { CAREER_CLI_PATH: core, PI_OFFLINE: "1" },
      }),
    );
    const tokens = await converse(client, library, questions);
    console.log(`ok: ${path.basename(core)} ${release}, elicitation ${canAsk}, a contract of ${tokens} tokens`);
  } finally {
    await client.close();
    fs.rmSync(library, { recursive: true });
  }
}

check(false).then(() => check(true));
