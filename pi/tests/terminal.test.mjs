// Each command in Pi's terminal interface, in tmux. Set SCREENS=1 to print every screen.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";

import { CHANGE, Home, RESUME, VACANCY, isGone, until } from "./harness.mjs";

class Terminal {
  static async open(home, ...args) {
    const terminal = new Terminal(home);
    await terminal.tmux("new-session", "-d", "-x", "80", "-y", "50", process.env.PI, "--offline", ...args);
    home.running.push(() => terminal.quit());
    await terminal.see("(ready)");
    return terminal;
  }

  constructor(home) {
    this.home = home;
  }

  async tmux(...args) {
    return (await this.home.run("tmux", ["-u", "-S", this.home.at("tmux"), ...args])).stdout;
  }

  /** Waits until the screen holds `text`, whatever its line breaks, and gives the screen. */
  async see(text) {
    let screen;
    const holds = async () => {
      screen = await this.tmux("capture-pane", "-p");
      return screen.replace(/\s+/g, " ").includes(text);
    };
    await until(holds).catch(() => assert.fail(`"${text}" is not on the screen:\n${screen}`));
    if (process.env.SCREENS) console.log(`======== ${text}\n${screen.trimEnd()}`);
    return screen;
  }

  /** Pastes a text, submits it, and waits for `expected`. */
  async enter(text, expected) {
    if (text) {
      await this.tmux("set-buffer", text);
      await this.tmux("paste-buffer", "-p");
    }
    await this.tmux("send-keys", "Enter");
    return this.see(expected);
  }

  /** Goes down to the option with this number, counted from 0, and chooses it. */
  async choose(number, expected) {
    await this.tmux("send-keys", ...Array(number).fill("Down"), "Enter");
    return this.see(expected);
  }

  /** Closes the dialog that shows `title`. */
  async escape(title) {
    await this.tmux("send-keys", "Escape");
    await until(async () => !(await this.tmux("capture-pane", "-p")).includes(title));
  }

  call(args, expected) {
    return this.enter(JSON.stringify({ name: "career_run", arguments: args }), expected);
  }

  async quit() {
    const pi = Number(await this.tmux("display-message", "-p", "#{pane_pid}").catch(() => 0));
    if (!pi) return;
    await this.tmux("kill-server");
    await until(() => isGone(pi));
  }
}

test("every command works in a terminal of 80 columns, and its cards come back on resume", async (t) => {
  const home = await Home.setUp(t);
  home.write("more/old.txt", RESUME.replaceAll("#", "").replace("Airflow, ", ""));
  home.write("more/letter.odt", "");
  const pi = await Terminal.open(home);

  await pi.tmux("send-keys", "/career-se");
  await pi.see("Choose your resume folders");
  await pi.choose(0, "Add a resume folder");
  await pi.choose(0, "Which folder holds your resumes?");
  await pi.enter("~/more", "/more Variants");
  await pi.escape("Career setup");
  assert.match(await pi.enter("/career-library", "Scan again"), /letter\.odt/);
  await pi.escape("Scan again");
  await pi.enter("/career-tools raw", "The career tools are raw");

  await pi.enter("/career-application", "May this conversation hold your resumes");
  await pi.choose(1, "Which company");
  await pi.enter("Tidewater", "For which role?");
  await pi.enter("Data Engineer", "Data Engineer at Tidewater (preparing)");
  await pi.enter("/career-vacancy", "Paste its text");
  await pi.choose(0, "The vacancy's text");
  await pi.enter(VACANCY, "Required skills Python; SQL; Airflow");

  await pi.enter("/career-analyze", "Which resume?");
  await pi.choose(0, "Show every check");
  await pi.choose(1, "The checks of Inès Varga");
  await pi.enter("/career-match", "Match all 2");
  await pi.choose(0, "Explain the score of old");
  await pi.choose(1, "The match of Inès Varga");

  await pi.call({ command: "context" }, "Resumes: 2. Vacancy: Senior Data Engineer Done.");
  const { handle } = JSON.parse(home.requests.at(-1).messages.at(-1).content).resumes[0];
  await pi.call({ command: "variant-review", handle, payload: { changes: [CHANGE] } }, "with /career-review. Done.");
  await pi.enter("/career-review", "Change 1 of 1");
  await pi.choose(1, "You chose 1 of 1.");
  await pi.choose(0, "Save it as this new file?");
  await pi.escape("Save it as this new file?");
  await pi.enter("/career-save", "Save it as this new file?");
  await pi.choose(0, "read it before you send it");
  assert.ok(existsSync(home.at("resumes/variants/cv-for-tidewater.md")));

  await pi.enter("/career-workbench varga", "What should the model do?");
  await pi.choose(4, "anything to add?");
  await pi.enter("", "Nothing is sent until you submit it.");
  await pi.quit();

  const resumed = await Terminal.open(home, "--continue");
  await resumed.see("cv-for-tidewater.md");
});

test("a command whose Core hangs can be stopped", async (t) => {
  const home = await Home.setUp(t);
  home.write("hang", "");
  const pi = await Terminal.open(home, "--no-session");
  await pi.enter("/career-analyze", "Stop");
  const core = await until(() => existsSync(home.at("hung")) && Number(readFileSync(home.at("hung"), "utf8")));
  await pi.escape("Still working");
  await until(() => isGone(core));
  rmSync(home.at("hang"));
  await pi.enter("/career-analyze", "Show every check");
});
