// The command's arguments, and the files that they name.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { extname } from "node:path";

import { isFile, withSlashes } from "./disk.js";
import type { Description } from "./shaderval.js";

/** They take no value. The command has no cache and one thread, so the native flags for those do nothing. */
const OWN_SWITCHES = ["check", "no-cache", "no-config"];

export interface Call {
  /** Each flag's values, in the order given. */
  flags: Map<string, string[]>;
  paths: string[];
}

function expanded(word: string): string[] {
  if (!word.startsWith("@")) return [word];
  return readFileSync(word.slice(1), "utf8").split("\n").map((line) => line.trim()).filter(Boolean);
}

function shadersIn(path: string, extensions: string[]): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const inside = readdirSync(path, { withFileTypes: true }).filter(({ name }) => name !== ".git" && name !== "node_modules");
  return inside.flatMap((entry) => {
    const child = `${path.replace(/\/$/, "")}/${entry.name}`;
    if (entry.isDirectory()) return shadersIn(child, extensions);
    return extensions.includes(extname(child).slice(1).toLowerCase()) && isFile(child) ? [child] : [];
  });
}

export function parse(typed: string[], { switches, extensions }: Description): Call {
  const flags = new Map<string, string[]>();
  const paths: string[] = [];
  const words = typed.flatMap(expanded).values();
  for (const word of words) {
    const flag = /^--([^=]+)(?:=(.*))?$/s.exec(word);
    if (!flag) {
      shadersIn(withSlashes(word), extensions).forEach((path) => paths.push(path));
      continue;
    }
    const [, name, joined] = flag;
    const value: string | undefined = joined ?? ([...switches, ...OWN_SWITCHES].includes(name) ? "true" : words.next().value);
    if (value === undefined) throw new Error(`--${name} needs a value`);
    flags.set(name, [...(flags.get(name) ?? []), value]);
  }
  return { flags, paths: [...new Set(paths)].toSorted() };
}
