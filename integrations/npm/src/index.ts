import { type Shaderval, compile } from "./shaderval.js";

export type { Library } from "./library.js";
export type { Shaderval } from "./shaderval.js";
export type * from "./types.js";

/** Loads the module for all languages. `source` says where it is, if a bundler has lost it. */
export function load(source?: URL | BufferSource): Promise<Shaderval> {
  return compile(source ?? new URL("./shaderval.wasm", import.meta.url));
}
