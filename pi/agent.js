// Exchanges lines of JSON with one process of `career-agent pi`.

/** @import { Done, Request, Started, ToAgent } from "./protocol.js" */

import { spawn } from "node:child_process";

import { findProgram } from "./program.js";

export class Agent {
  /** @type {Map<string, PromiseWithResolvers<Started | Done>>} */
  #waiting = new Map();
  #child = spawn(process.env.CAREER_AGENT_PATH || findProgram(), ["pi"], { windowsHide: true });
  #ended = new AbortController();
  /** Fires when the process has ended or has been told to. Its reason is an error for the user. */
  ended = this.#ended.signal;

  /** @param {(request: Request) => void} onRequest */
  constructor(onRequest) {
    let [partLine, stderr] = ["", ""];
    // Node's readline would also end a line at U+2028, which JSON may hold.
    this.#child.stdout.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
      const lines = (partLine + chunk).split("\n");
      partLine = lines.pop() ?? "";
      try {
        for (const line of lines) if (!this.ended.aborted) this.#receive(JSON.parse(line), onRequest);
      } catch {
        this.close("career-agent sent a message that this package cannot use. Install the same version of both.");
      }
    });
    this.#child.stderr.setEncoding("utf8").on("data", (chunk) => (stderr = (stderr + chunk).slice(0, 500)));
    // A write fails only if the process has ended, which `close` then reports.
    this.#child.stdin.on("error", () => {});
    this.#child.on("error", (error) => this.close(`career-agent could not be started: ${error.message}`));
    this.#child.on("close", (status, signal) =>
      this.close(`career-agent ended (${signal ?? status}), so its handles are gone. Run context. ${stderr}`.trim()),
    );
  }

  /** @param {Started | Done | Request} message @param {(request: Request) => void} onRequest */
  #receive(message, onRequest) {
    if (message.type !== "started" && message.type !== "done") return onRequest(message);
    this.#waiting.get(message.id)?.resolve(message);
    this.#waiting.delete(message.id);
  }

  /** @param {ToAgent} message */
  send(message) {
    if (!this.ended.aborted) this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Sends a message, and waits for the one that has the same id. @param {ToAgent} message */
  async ask(message) {
    this.ended.throwIfAborted();
    /** @type {PromiseWithResolvers<Started | Done>} */
    const reply = Promise.withResolvers();
    this.#waiting.set(message.id, reply);
    this.send(message);
    return reply.promise;
  }

  /** The end of its stdin makes the process end any Core that it runs, and exit. @param {string} why */
  close(why) {
    this.#ended.abort(new Error(why));
    this.#child.stdin.end();
    for (const reply of this.#waiting.values()) reply.reject(this.ended.reason);
    this.#waiting.clear();
  }
}
