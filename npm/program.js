// Finds the native program of the package that this file is packed into. The program of the
// package NAME is in its optional dependency NAME-TARGET.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, optionalDependencies: Record<string, string> }} Manifest */

/** The program's absolute path. Throws an error for the user if it is not installed. */
export function findProgram() {
  const { name, version, optionalDependencies } = readManifest(new URL("package.json", import.meta.url));
  const target = thisTarget();
  const native = `${name}-${target}`;
  if (!(native in optionalDependencies)) {
    throw new Error(`${name} has no build for ${target}. Build it from source with Cargo.`);
  }

  const remedy =
    `Put ${native}-${version}.tgz in the same folder as ${name}-${version}.tgz, ` +
    `uninstall ${name}, and install it again without --omit=optional.`;
  const manifest = findManifest(native);
  if (!manifest) throw new Error(`The package ${native}, which has this system's program, is missing. ${remedy}`);
  const installed = readManifest(manifest).version;
  if (installed !== version) throw new Error(`${native} is version ${installed}, but ${name} is ${version}. ${remedy}`);
  const program = join(dirname(manifest), process.platform === "win32" ? `${name}.exe` : name);
  if (!existsSync(program)) throw new Error(`${program} is missing. ${remedy}`);
  return program;
}

/** This system, named as Core names its targets. */
function thisTarget() {
  const { platform, arch, report } = process;
  if (platform === "win32") return `win32-${arch}-msvc`;
  if (platform !== "linux") return `${platform}-${arch}`;
  // Otherwise the report looks up a host name for each open socket.
  Object.assign(report, { excludeNetwork: true });
  const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (report.getReport());
  return `linux-${arch}-${header.glibcVersionRuntime ? "gnu" : "musl"}`;
}

/** @param {string} name */
function findManifest(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name, "package.json")).find(existsSync);
}

/**
 * @param {string | URL} file
 * @returns {Manifest}
 */
function readManifest(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}
