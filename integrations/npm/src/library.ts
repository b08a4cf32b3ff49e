import { Instance, bytesOf } from "./instance.js";
import type { Contents, EntryNeeds, FindImport, Options, Reflection, Report, Stats } from "./types.js";

interface Shown {
  json: string;
  text: string;
  imports: string[];
}

function reportOf({ json, text, imports }: Shown): Report {
  return Object.defineProperties(JSON.parse(json), { text: { value: text }, imports: { value: imports } });
}

/** Each option's name with each of its values. */
export function settingsOf(options: Options): string[][] {
  return Object.entries(options).flatMap(([name, values]) => [values].flat().map((value) => [name, String(value)]));
}

/**
 * Shaders in memory. After an edit, only the functions that changed are checked again. A path is only a name, with
 * slashes, whose extension tells the format where the first bytes do not. The garbage collector frees a library.
 */
export class Library {
  readonly #start: () => Instance;
  readonly #files = new Map<string, Uint8Array>();
  #instance: Instance;

  /** Use `Shaderval.library`. */
  constructor(module: WebAssembly.Module, options: Options, findImport?: FindImport) {
    const settings = settingsOf(options);
    this.#start = (): Instance => {
      const instance = new Instance(module, findImport);
      instance.ask({ options: settings });
      this.#files.forEach((bytes, path) => instance.ask({ setFile: path }, bytes));
      return instance;
    };
    this.#instance = this.#start();
  }

  /** A call that throws, in a callback or in shaderval, costs the results so far, but not the library. */
  #ask<Value>(request: object | string, contents?: Uint8Array): Value {
    if (this.#instance.isBroken) this.#instance = this.#start();
    return this.#instance.ask(request, contents);
  }

  /** Adds a file, or replaces it. */
  setFile(path: string, contents: Contents): void {
    const bytes = bytesOf(contents).slice();
    this.#ask({ setFile: path }, bytes);
    this.#files.set(path, bytes);
  }

  /** Returns whether the library had the file. */
  removeFile(path: string): boolean {
    const hadIt = this.#ask<boolean>({ removeFile: path });
    this.#files.delete(path);
    return hadIt;
  }

  /** Asks the callback again for an imported file that has changed, come or gone. */
  reloadImport(path: string): void {
    this.#ask({ reloadImport: path });
  }

  check(path: string): Report {
    return reportOf(this.#ask({ check: path }));
  }

  /** Checks the stages of one pipeline, each by itself and against the others. There is a report for each. */
  checkPipeline(paths: readonly string[]): Report[] {
    return this.#ask<Shown[]>({ pipeline: paths }).map(reportOf);
  }

  /** Each entry point's bindings, inputs and buffers. Those of an invalid shader may be incomplete. */
  reflect(path: string): Reflection {
    return JSON.parse(this.#ask({ reflect: path }));
  }

  /** The features and limits that each entry point needs of a device. */
  requires(path: string): EntryNeeds[] {
    return this.#ask({ requires: path });
  }

  stats(): Stats {
    return this.#ask("stats");
  }
}
