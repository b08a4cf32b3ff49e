import { read } from "#read";

import { Instance, bytesOf } from "./instance.js";
import { Library } from "./library.js";
import type { Contents, EntryNeeds, FindImport, Options, Reflection, Report, Style } from "./types.js";

/** What the command needs to know of the module. */
export interface Description {
  switches: string[];
  extensions: string[];
}

/** The compiled module. `load` gives it. */
export class Shaderval {
  readonly #module: WebAssembly.Module;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** An empty library. An import that finds none of its files asks `findImport`. */
  library(options: Options = {}, findImport?: FindImport): Library {
    return new Library(this.#module, options, findImport);
  }

  /** Checks one file, and keeps nothing. For many files, a library is quicker. */
  check(path: string, contents: Contents, options: Options = {}): Report {
    return this.#holding(path, contents, options).check(path);
  }

  reflect(path: string, contents: Contents, options: Options = {}): Reflection {
    return this.#holding(path, contents, options).reflect(path);
  }

  requires(path: string, contents: Contents, options: Options = {}): EntryNeeds[] {
    return this.#holding(path, contents, options).requires(path);
  }

  /** Formats WGSL or WESL. A syntax error is thrown. */
  format(source: Contents, { indent, lineWidth }: Style = {}): string {
    const style = [indent === "tab" ? 0 : (indent ?? null), lineWidth ?? null];
    return new Instance(this.#module).ask({ format: style }, bytesOf(source));
  }

  /** The name and the text of each module in a `weslBundle.js`. */
  bundledModules(script: Contents): [string, string][] {
    return new Instance(this.#module).ask("bundledModules", bytesOf(script));
  }

  describe(): Description {
    return new Instance(this.#module).ask("describe");
  }

  #holding(path: string, contents: Contents, options: Options): Library {
    const library = this.library(options);
    library.setFile(path, contents);
    return library;
  }
}

export async function compile(source: URL | BufferSource): Promise<Shaderval> {
  return new Shaderval(await WebAssembly.compile(source instanceof URL ? await read(source) : source));
}
