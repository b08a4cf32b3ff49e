// Checks WGSL and WESL files, and marked literals, as Vite loads them.

import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

import { importFromDisk, isFile, withSlashes } from "./disk.js";
import type { Library } from "./library.js";
import type { Contents, Options, Report } from "./types.js";
import { load } from "./wgsl.js";

const SHADER = /\.w[ge]sl$/i;
const SCRIPT = /\.[cm]?[jt]sx?$/i;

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

/** Takes the options of a check, such as `{ allow: ["derivative-uniformity"] }`. */
export default function shaderval(options: Options = {}): Plugin {
  let loading: Promise<Library> | undefined;
  const library = (): Promise<Library> => (loading ??= load().then((loaded) => loaded.library(options, importFromDisk)));

  async function check(context: Context, path: string, contents: Contents): Promise<void> {
    const files = await library();
    files.setFile(path, contents);
    const report = files.check(path);
    report.imports.filter(isFile).forEach((imported) => context.addWatchFile?.(imported));
    // A file that mentions WGSL may hold none.
    if (!SHADER.test(path) && !report.shaders) return;
    const error = errorOf(report);
    if (error) throw error;
    if (report.diagnostics.length > 0) context.warn(report.text);
  }

  return {
    name: "shaderval",
    enforce: "pre",
    async load(id: string): Promise<null> {
      const [path] = id.split("?");
      if (SHADER.test(path) && isFile(path)) await check(this, path, readFileSync(path));
      return null;
    },
    async transform(code: string, id: string): Promise<null> {
      if (SCRIPT.test(id) && !id.includes("/node_modules/") && /wgsl/i.test(code)) await check(this, id, code);
      return null;
    },
    transformIndexHtml: {
      order: "pre",
      async handler(html: string, { filename }: { filename: string }): Promise<void> {
        if (/wgsl/i.test(html)) await check(console, withSlashes(filename), html);
      },
    },
    async watchChange(path: string): Promise<void> {
      const files = await loading;
      if (files && !files.removeFile(withSlashes(path))) files.reloadImport(withSlashes(path));
    },
  };
}
