// One instance of the WebAssembly module. crates/shaderval-wasm is the other side.

import type { Contents, FindImport } from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  new_input(length: number): number;
  ask(): number;
  answer(): number;
}

export function bytesOf(contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  throw new TypeError("a shader is a string, a typed array or an ArrayBuffer");
}

export class Instance {
  /** Something was thrown through the module, whose state is then unknown. */
  isBroken = false;
  readonly #exports: Exports;

  constructor(module: WebAssembly.Module, findImport?: FindImport) {
    const find = (address: number, length: number): boolean => {
      const contents = findImport?.(this.#read(address, length));
      if (contents === null || contents === undefined) return false;
      this.#write(bytesOf(contents));
      return true;
    };
    this.#exports = new WebAssembly.Instance(module, { host: { find_import: find } }).exports as unknown as Exports;
    this.#exports.start();
  }

  // Addresses and lengths are unsigned, but arrive as signed numbers.
  #view(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length >>> 0);
  }

  #read(address: number, length: number): string {
    return new TextDecoder().decode(this.#view(address, length));
  }

  #write(bytes: Uint8Array): void {
    this.#view(this.#exports.new_input(bytes.length), bytes.length).set(bytes);
  }

  ask<Value>(request: object | string, contents: Uint8Array = new Uint8Array()): Value {
    const question = bytesOf(JSON.stringify(request));
    this.isBroken = true;
    this.#write(question);
    this.#write(contents);
    const length = this.#exports.ask();
    this.isBroken = false;
    const answer: { value: Value; error?: string } = JSON.parse(this.#read(this.#exports.answer(), length));
    if (answer.error !== undefined) throw new Error(answer.error);
    return answer.value;
  }
}
