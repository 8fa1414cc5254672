// Finds `career-agent` for a package that was installed from a checkout.
// The npm package has npm/program.js here, which finds it in an optional package.

import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** The program's absolute path. */
export function findProgram() {
  const file = process.platform === "win32" ? "career-agent.exe" : "career-agent";
  // A relative entry of PATH would run a program from whatever folder Pi was started in.
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const program = folders.map((folder) => join(folder, file)).find(existsSync);
  if (!program) throw new Error("career-agent was not found. Put it on PATH or in CAREER_AGENT_PATH, and restart Pi.");
  return program;
}
