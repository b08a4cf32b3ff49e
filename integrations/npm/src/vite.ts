// Checks WGSL and WESL files, and literals of WGSL, as Vite loads them.

import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type FilterPattern, type Plugin, createFilter } from "vite";

import { isFile, withSlashes } from "./disk.js";
import type { Library } from "./library.js";
import { type Surroundings, isManifest, readImport, surroundingsOf } from "./packages.js";
import type { Shaderval } from "./shaderval.js";
import type { Contents, Options, Report } from "./types.js";
import { load } from "./wgsl.js";

const SHADER = /\.w[ge]sl$/i;
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/i;
const MAY_HOLD_WGSL = /wgsl|createShaderModule/i;
/** Vite makes an asset of such a file, and loads no module for it. */
const SHADER_URL = /\bnew\s+URL\s*\(\s*(["'`])([^"'`\n]+\.w[ge]sl)\1\s*,\s*import\.meta\.url/gi;

/** The options of a check, such as `{ allow: ["derivative-uniformity"] }`, and the files to check. */
export interface PluginOptions {
  /** The only files to check, as globs from Vite's root or regular expressions. */
  include?: FilterPattern;
  exclude?: FilterPattern;
  [option: string]: Options[string] | FilterPattern | undefined;
}

/** The form in which Vite shows an error at its place. */
interface PlacedError extends Error {
  id: string;
  frame: string;
  loc?: { file: string; line: number; column: number };
}

/** As much of a plug-in's context as a check needs. */
interface Context {
  warn(message: string): void;
  addWatchFile?(path: string): void;
}

function errorOf(report: Report): PlacedError | undefined {
  const fault = report.diagnostics.find(({ severity }) => severity === "error");
  if (!fault) return undefined;
  const { path, line, column = 1 } = fault.location;
  const loc = line === undefined ? undefined : { file: path, line, column };
  // The stack would only show this plug-in.
  return Object.assign(new Error(fault.message), { id: path, loc, frame: report.text, stack: "" });
}

/** Adds to the user's options what wesl.toml and npm say of a file. Returns nothing if wesl.toml excludes it. */
function optionsFor(path: string, { manifest, packages }: Surroundings, given: Options): Options | undefined {
  const found = [...packages].map(([name, folder]) => `${name}=${folder}`);
  const options = { ...given, package: [...found, ...[given.package ?? []].flat().map(String)] };
  if (!manifest) return options;
  const base = { resolve: manifest.folder };
  if (!createFilter(null, manifest.exclude, base)(path)) return undefined;
  const root = withSlashes(manifest.root);
  const isHeld = path.startsWith(`${root}/`) && createFilter(manifest.include, null, base)(path);
  return isHeld ? { "package-root": root, ...options } : options;
}

export default function shaderval({ include, exclude, ...rest }: PluginOptions = {}): Plugin {
  const given = rest as Options;
  let loading: Promise<Shaderval> | undefined;
  let root = process.cwd();
  let isWanted = createFilter(include, exclude);
  /** Files that have the same options share a library. */
  const libraries = new Map<string, Library>();
  const surroundings = new Map<string, Surroundings>();

  async function libraryFor(options: Options): Promise<Library> {
    const loaded = await (loading ??= load());
    const key = JSON.stringify(options);
    const library = libraries.get(key) ?? loaded.library(options, (path) => readImport(loaded, path));
    libraries.set(key, library);
    return library;
  }

  async function check(context: Context, path: string, contents: Contents, options: Options): Promise<void> {
    const files = await libraryFor(options);
    files.setFile(path, contents);
    const report = files.check(path);
    report.imports.filter(isFile).forEach((imported) => context.addWatchFile?.(imported));
    // A file that mentions WGSL may hold none.
    if (!SHADER.test(path) && !report.shaders) return;
    const error = errorOf(report);
    if (error) throw error;
    if (report.diagnostics.length > 0) context.warn(report.text);
  }

  async function checkShader(context: Context, path: string): Promise<void> {
    if (!isFile(path) || !isWanted(path)) return;
    const around = surroundings.get(dirname(path)) ?? surroundingsOf(dirname(path));
    surroundings.set(dirname(path), around);
    [path, ...around.sources].forEach((source) => context.addWatchFile?.(source));
    const options = optionsFor(path, around, given);
    if (options) await check(context, path, readFileSync(path), options);
  }

  async function checkHost(context: Context, path: string, code: string): Promise<void> {
    if (MAY_HOLD_WGSL.test(code) && isWanted(path)) await check(context, path, code, given);
    for (const [, , url] of code.matchAll(SHADER_URL)) {
      await checkShader(context, withSlashes(url.startsWith("/") ? join(root, url) : resolve(dirname(path), url)));
    }
  }

  // These come first, as other plug-ins turn shaders and components into JavaScript.
  const checks: Plugin = {
    name: "shaderval",
    enforce: "pre",
    load: {
      order: "pre",
      async handler(id: string): Promise<null> {
        const [path] = id.split("?");
        if (SHADER.test(path)) await checkShader(this, path);
        return null;
      },
    },
    transform: {
      order: "pre",
      async handler(code: string, id: string): Promise<null> {
        const [path, query] = id.split("?");
        // Under any other query the code is not the file's, but a part of it or a wrapper.
        const isWhole = query === undefined || query.startsWith("worker_file");
        if (isWhole && SCRIPT.test(path) && !path.includes("/node_modules/")) await checkHost(this, path, code);
        return null;
      },
    },
    watchChange(changed: string): void {
      const path = withSlashes(changed);
      if (isManifest(path)) surroundings.clear();
      libraries.forEach((files) => files.removeFile(path) || files.reloadImport(path));
    },
  };

  return {
    ...checks,
    // A worker is built with plug-ins of its own.
    config: () => ({ worker: { plugins: (): Plugin[] => [checks] } }),
    configResolved(config: { root: string }): void {
      root = config.root;
      isWanted = createFilter(include, exclude, { resolve: root });
    },
    transformIndexHtml: {
      order: "pre",
      handler: (html: string, { filename }: { filename: string }): Promise<void> => checkHost(console, withSlashes(filename), html),
    },
  };
}
