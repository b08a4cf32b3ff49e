// The tests run in a folder where the packed package is installed. `cargo xtask npm` sets that up.

import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const GOOD = "@fragment fn main() -> @location(0) f32 {\n    return 0.5;\n}\n";
export const BAD = GOOD.replace("0.5", "true");

/** A new folder with these files. It can import the installed packages. */
export function project(files) {
  const root = mkdtempSync(resolve("my project "));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}
