#!/usr/bin/env node
// The command for `npx`: the part of the native one that needs no project.

import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

import { type Call, parse } from "./arguments.js";
import { importFromDisk, isFile } from "./disk.js";
import { type Library, type Report, type Shaderval, load } from "./index.js";

const USAGE = `shaderval check [--format human|json] [OPTIONS] PATH…   Validates files and folders.
shaderval reflect [OPTIONS] PATH…                       Gives bindings, inputs and buffers as JSON.
shaderval fmt [--check] PATH…                           Formats WGSL and WESL in place.

OPTIONS are the native command's validation options, such as --target-env, --link and --allow.
This command reads no shaderval.toml, and keeps no cache.`;

const VALID = 0;
const INVALID = 1;
const TROUBLE = 2;

function say(severity: string, message: string): void {
  console.error(`${severity}: ${message.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1))}`);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Removes a flag that is no validation option, and returns its last value. */
function take({ flags }: Call, name: string): string | undefined {
  const values = flags.get(name);
  flags.delete(name);
  return values?.at(-1);
}

/** Returns the worst status. A file that cannot be read does not stop the others. */
function forEachFile(paths: string[], work: (path: string, bytes: Buffer) => number): number {
  return paths.reduce((worst, path) => {
    try {
      return Math.max(worst, work(path, readFileSync(path)));
    } catch (error) {
      say("error", `${path}: ${messageOf(error)}`);
      return TROUBLE;
    }
  }, VALID);
}

function libraryFor(shaderval: Shaderval, call: Call): Library {
  if (!take(call, "no-config") && isFile("shaderval.toml")) say("warning", "this command does not read shaderval.toml");
  ["no-cache", "cache-dir", "jobs"].forEach((name) => take(call, name));
  const options = Object.fromEntries(call.flags);
  const devices = options.device ?? [];
  options.profile = devices.filter(isFile).map((path) => readFileSync(path, "utf8"));
  options.device = devices.filter((name) => !isFile(name));
  options.layout = (options.layout ?? []).map((path) => readFileSync(path, "utf8"));
  return shaderval.library(options, importFromDisk);
}

function check(shaderval: Shaderval, call: Call): number {
  const format = take(call, "format") ?? "human";
  if (format !== "human" && format !== "json") throw new Error("--format is `human` or `json`");
  const isLinked = take(call, "link") !== undefined;
  const library = libraryFor(shaderval, call);
  const counts = new Map<string, number>();
  const show = (report: Report): number => {
    const text = format === "json" ? JSON.stringify(report) : report.text;
    if (text) console.log(text);
    counts.set(report.status, (counts.get(report.status) ?? 0) + 1);
    return report.valid ? VALID : INVALID;
  };
  let status = forEachFile(call.paths, (path, bytes) => {
    library.setFile(path, bytes);
    if (isLinked) return VALID;
    const report = library.check(path);
    library.removeFile(path);
    return show(report);
  });
  if (isLinked && status === VALID) status = Math.max(...library.checkPipeline(call.paths).map(show));
  console.error([...counts].map(([name, count]) => `${count} ${name}`).join(", "));
  return status;
}

function reflect(shaderval: Shaderval, call: Call): number {
  take(call, "format");
  const library = libraryFor(shaderval, call);
  const entries: unknown[] = [];
  const status = forEachFile(call.paths, (path, bytes) => {
    library.setFile(path, bytes);
    entries.push(...library.reflect(path).entry_points);
    if (library.check(path).valid) return VALID;
    say("error", `${path} is invalid, so its reflection may be incomplete`);
    return INVALID;
  });
  console.log(JSON.stringify({ version: 1, entry_points: entries }, null, 2));
  return status;
}

/** Writes beside the file and then renames, so that it is changed whole or not at all. */
function replace(path: string, text: string): void {
  const target = realpathSync(path);
  const unfinished = `${target}.${randomUUID()}`;
  try {
    writeFileSync(unfinished, text, { mode: statSync(target).mode });
    renameSync(unfinished, target);
  } finally {
    rmSync(unfinished, { force: true });
  }
}

function fmt(shaderval: Shaderval, call: Call): number {
  const onlyChecks = take(call, "check") !== undefined;
  for (const name of call.flags.keys()) throw new Error(`fmt has no flag --${name}`);
  const sources = call.paths.filter((path) => /\.w[ge]sl$/i.test(path));
  if (sources.length === 0) throw new Error("no WGSL or WESL file found");
  return forEachFile(sources, (path, bytes) => {
    // This refuses other encodings than UTF-8, which would not survive.
    const old = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    let text = old.startsWith("\uFEFF") ? "\uFEFF" : "";
    try {
      text += shaderval.format(bytes);
    } catch (error) {
      say("error", `${path}:${messageOf(error)}`);
      return INVALID;
    }
    if (text === old) return VALID;
    if (onlyChecks) console.log(JSON.stringify(path).slice(1, -1));
    else replace(path, text);
    return onlyChecks ? INVALID : VALID;
  });
}

async function main([name, ...words]: string[]): Promise<number> {
  const command = [check, reflect, fmt].find((known) => known.name === name);
  const asksForHelp = [name, ...words].some((word) => word === "--help" || word === "-h");
  if (name === "--version") {
    console.log(`shaderval ${JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version}`);
    return VALID;
  }
  if (!command || asksForHelp) {
    (asksForHelp ? console.log : console.error)(USAGE);
    return asksForHelp ? VALID : TROUBLE;
  }
  const shaderval = await load();
  const call = parse(words, shaderval.describe());
  if (call.paths.length === 0) throw new Error("no shader found");
  return command(shaderval, call);
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  say("error", messageOf(error));
  return TROUBLE;
});
