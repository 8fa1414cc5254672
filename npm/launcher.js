#!/usr/bin/env node
// The command of an npm package. It runs the native program, and ends as that did.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

import { findProgram } from "./program.js";

/** The exit status of a program that could not do its job. A 1 would be a failing verdict. */
const NOT_RUN = 2;

const isWindows = process.platform === "win32";
/** @type {NodeJS.Signals[]} */
const stopSignals = ["SIGHUP", "SIGINT", "SIGTERM", isWindows ? "SIGBREAK" : "SIGQUIT"];

async function launch() {
  const program = findProgram();
  // A Windows console signals the program itself, and `kill` there would cut its cleanup short.
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => isWindows || child.kill(signal);
  // Listening starts first, so that no signal can end this process and leave the program running.
  for (const signal of stopSignals) process.on(signal, forward);
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

  const [status, signal] = /** @type {[number, null] | [null, NodeJS.Signals]} */ (await once(child, "exit"));
  for (const signal of stopSignals) process.off(signal, forward);
  process.exitCode = signal === null ? status : 128 + constants.signals[signal];
  // A shell stops its script only if the command died of the signal. A crash is not repeated here.
  if (signal !== null && stopSignals.includes(signal)) process.kill(process.pid, signal);
}

launch().catch((/** @type {Error} */ error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = NOT_RUN;
});
