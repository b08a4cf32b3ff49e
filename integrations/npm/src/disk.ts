import { readFileSync, statSync } from "node:fs";
import { sep } from "node:path";

/** The module knows only slashes. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function importFromDisk(path: string): Uint8Array | undefined {
  return isFile(path) ? readFileSync(path) : undefined;
}
