import { readFile } from "node:fs/promises";

export async function read(url: URL): Promise<BufferSource> {
  return new Uint8Array(await readFile(url));
}
