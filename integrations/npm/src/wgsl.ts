import { type Shaderval, compile } from "./shaderval.js";

export type { Library } from "./library.js";
export type { Shaderval } from "./shaderval.js";
export type * from "./types.js";

/** Loads the module for WGSL and WESL alone, which is much smaller. `source` says where it is, if a bundler has lost it. */
export function load(source?: URL | BufferSource): Promise<Shaderval> {
  return compile(source ?? new URL("./wgsl.wasm", import.meta.url));
}
