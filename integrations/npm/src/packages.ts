// Finds where the imports of a WESL file lead: its wesl.toml, and the packages that npm has installed.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parse } from "smol-toml";

import { importFromDisk, isFile, withSlashes } from "./disk.js";
import type { Shaderval } from "./shaderval.js";
import type { Contents } from "./types.js";

const WESL_MANIFEST = "wesl.toml";
const NPM_MANIFEST = "package.json";
const BUNDLE = "weslBundle.js";

/** Its keys stand at the top of wesl.toml, or under `[package]`. */
interface WeslManifest {
  package?: WeslManifest;
  root?: string;
  include?: string | string[];
  exclude?: string | string[];
  dependencies?: "auto" | Record<string, { package?: string; path?: string }>;
}

/** What the files around one folder say of its shaders. */
export interface Surroundings {
  /** The nearest wesl.toml, with the folder of its shaders. */
  manifest?: Pick<WeslManifest, "include" | "exclude"> & { folder: string; root: string };
  /** The folder of each package that can be imported, by the name that a shader spells it with. */
  packages: Map<string, string>;
  /** The files that were read. */
  sources: string[];
}

export function isManifest(path: string): boolean {
  return [WESL_MANIFEST, NPM_MANIFEST].some((name) => path.endsWith(`/${name}`));
}

/** The first folder, from this one up, that holds `name`. */
function nearest(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), name);
}

function readManifest<Manifest>(path: string, read: (text: string) => unknown, sources: string[]): Manifest | undefined {
  if (!isFile(path)) return undefined;
  sources.push(path);
  try {
    return read(new TextDecoder().decode(readFileSync(path))) as Manifest;
  } catch (cause) {
    throw new Error(`${path}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

function weslManifestIn(folder: string, sources: string[]): (WeslManifest & { root: string }) | undefined {
  const table = readManifest<WeslManifest>(join(folder, WESL_MANIFEST), parse, sources);
  if (!table) return undefined;
  const manifest = { ...table, ...table.package };
  const root = resolve(folder, manifest.root ?? "shaders");
  return { ...manifest, root: isFile(root) ? dirname(root) : root };
}

function spelling(name: string): string {
  return name.replace(/^@/, "").replaceAll("/", "__").replaceAll("-", "_");
}

/** pnpm links a package, and keeps its dependencies beside the link's target. */
function installed(folder: string, name: string): string | undefined {
  const holder = nearest(folder, join("node_modules", name));
  return holder && realpathSync(join(holder, "node_modules", name));
}

/** The folder of an installed package's shaders, or the bundle that stands for it. */
function shadersOf(folder: string, sources: string[]): string | undefined {
  const root = weslManifestIn(folder, sources)?.root;
  if (root && existsSync(root)) return root;
  const bundle = join(folder, "dist", BUNDLE);
  return isFile(bundle) || isFile(bundle.replace(/js$/, "d.ts")) ? bundle : undefined;
}

/** Adds the packages of shaders that a folder's manifests name, and then theirs. The first of a name prevails. */
function addDependencies(starts: string[], { packages, sources }: Surroundings): void {
  const folders = new Set(starts);
  const add = (name: string, folder: string | undefined, isStatedPath: boolean): void => {
    if (!folder || packages.has(name) || !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return;
    const shaders = shadersOf(folder, sources) ?? (isStatedPath ? folder : undefined);
    if (!shaders) return;
    packages.set(name, withSlashes(shaders));
    folders.add(folder);
  };
  for (const folder of folders) {
    const listed = weslManifestIn(folder, sources)?.dependencies;
    for (const [name, entry] of Object.entries(typeof listed === "object" ? listed : {})) {
      add(name, entry.path ? resolve(folder, entry.path) : installed(folder, entry.package ?? name), Boolean(entry.path));
    }
    const npm = readManifest<Record<string, object> & { name?: string }>(join(folder, NPM_MANIFEST), JSON.parse, sources);
    for (const name of Object.keys({ ...npm?.dependencies, ...npm?.devDependencies, ...npm?.peerDependencies })) {
      add(spelling(name), installed(folder, name), false);
    }
    if (npm?.name) add(spelling(npm.name), folder, false);
  }
}

export function surroundingsOf(folder: string): Surroundings {
  const found: Surroundings = { packages: new Map(), sources: [] };
  const [weslFolder, npmFolder] = [WESL_MANIFEST, NPM_MANIFEST].map((name) => nearest(folder, name));
  const manifest = weslFolder && weslManifestIn(weslFolder, found.sources);
  if (manifest) found.manifest = { ...manifest, folder: weslFolder };
  addDependencies([weslFolder, npmFolder].filter((start) => start !== undefined), found);
  return found;
}

/**
 * Reads a file, or a module inside a bundle, which has a path such as `dist/weslBundle.js/lib.wgsl`. A large package has a
 * bundle for each module. No bundle is run.
 */
export function readImport(shaderval: Shaderval, path: string): Contents | undefined {
  const [folder, name] = path.split(`/${BUNDLE}/`);
  if (name === undefined) return importFromDisk(path);
  const bundle = [join(folder, name.replace(/\.\w+$/, ""), BUNDLE), join(folder, BUNDLE)].find(isFile);
  const modules = bundle ? shaderval.bundledModules(readFileSync(bundle)) : [];
  return modules.find(([key]) => key.replace(/^\.\//, "") === name)?.[1];
}
