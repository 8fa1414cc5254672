// Usage: node stage.js FOLDER NAME [TARGET]
// Fills FOLDER with the package NAME, or adds to it the manifest of the package NAME-TARGET.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ key: string, os: string, arch: string, libc?: string }} Target */
/** @typedef {{ name: string, license: string, files: string[] }} Manifest */

/** The folder of each package's source. */
const SOURCES = new Map([
  ["career-conformance", "npm"],
  ["career-agent", "pi"],
]);

/** @param {string} path */
const inRepository = (path) => new URL(`../${path}`, import.meta.url);
/** @param {string} path */
const read = (path) => readFileSync(inRepository(path), "utf8");

/** @type {Target[]} */
const targets = JSON.parse(read("matrix/data/targets.json"));
const version = read("Cargo.toml").match(/^version = "(.+)"$/m)?.[1];

/**
 * Copies the package's files into `folder`, and gives its manifest.
 * @param {string} folder
 * @param {string} source
 * @param {Manifest} manifest
 */
function stageLauncher(folder, source, manifest) {
  /** @type {Map<string, string>} */
  const files = new Map(manifest.files.map((file) => [file, `${source}/${file}`]));
  for (const file of ["launcher.js", "program.js"]) files.set(file, `npm/${file}`);
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) files.set(file, file);
  for (const [file, from] of files) {
    cpSync(inRepository(from), join(folder, file), { recursive: true, dereference: true });
  }

  // No registry has these names, so anyone could take them. npm looks for a `file:` dependency
  // beside the tarball that names it, and never asks a registry.
  const natives = targets.map(({ key }) => `${manifest.name}-${key}`);
  return {
    ...manifest,
    version,
    bin: { [manifest.name]: "launcher.js" },
    files: [...files.keys()],
    optionalDependencies: Object.fromEntries(natives.map((name) => [name, `file:${name}-${version}.tgz`])),
  };
}

/**
 * @param {Manifest} launcher
 * @param {string} key
 */
function nativeManifest({ name, license }, key) {
  const target = targets.find((target) => target.key === key);
  if (!target) throw new Error(`${key} is not a target`);
  return {
    name: `${name}-${key}`,
    version,
    description: `The ${name} program for ${key}`,
    license,
    private: true,
    os: [target.os],
    cpu: [target.arch],
    libc: target.libc && [target.libc],
    // Yarn would otherwise keep the program inside a zip file.
    preferUnplugged: true,
  };
}

const [folder, name = "", target] = process.argv.slice(2);
const source = SOURCES.get(name);
if (!folder || !source) throw new Error("usage: node stage.js FOLDER career-conformance|career-agent [TARGET]");
/** @type {Manifest} */
const launcher = JSON.parse(read(`${source}/package.json`));
const manifest = target ? nativeManifest(launcher, target) : stageLauncher(folder, source, launcher);
writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
