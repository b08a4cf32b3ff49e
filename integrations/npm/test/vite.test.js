import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";
import shaderval from "shaderval/vite";
import { build, createServer, preview } from "vite";

import { BAD, GOOD, project } from "./project.js";

const browserPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
const inBrowser = { skip: !browserPath && "chromium is not on the PATH", timeout: 120_000 };

const PAGE = {
  "index.html": '<body><script type="module" src="./main.js"></script></body>',
  "main.js": 'import sky from "./sky.wgsl?raw";\ndocument.title = `shader of ${sky.length}`;',
  "sky.wgsl": GOOD,
};

function configured(files) {
  const server = { host: "127.0.0.1", port: 0 };
  return { root: project({ ...PAGE, ...files }), plugins: [shaderval()], logLevel: "silent", server, preview: server };
}

async function withPage(server, use) {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: browserPath, args });
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await use(page);
  } finally {
    await browser.close();
    await server.close();
  }
}

test("a build fails on a bad file, import or literal, at its line", async () => {
  await build(configured({}));
  await assert.rejects(build(configured({ "sky.wgsl": BAD })), /sky\.wgsl:2:12/);
  await assert.rejects(build(configured({ "main.js": `\n\nwindow.code = /* wgsl */ \`${BAD}\`;` })), /main\.js:4:12/);
  const imports = {
    "main.js": 'import sky from "./sky.wesl?raw"; window.code = sky;',
    "sky.wesl": "@fragment fn main() { package::light::shade(); }",
    "light.wesl": "\n\nfn shade() { _ = missing; }",
  };
  await assert.rejects(build(configured(imports)), /light\.wesl:3:18/);
});

test("workers, URLs, components and unmarked literals are checked, unless they are excluded", async () => {
  const worker = { "main.js": 'new Worker(new URL("./work.js", import.meta.url), { type: "module" });', "work.js": PAGE["main.js"] };
  await assert.rejects(build(configured({ ...worker, "sky.wgsl": BAD })), /sky\.wgsl:2:12/);
  const url = { "main.js": 'fetch(new URL("./sky.wgsl", import.meta.url));', "sky.wgsl": BAD };
  await assert.rejects(build(configured(url)), /sky\.wgsl:2:12/);
  await build({ ...configured(url), plugins: [shaderval({ exclude: "sky.*" })] });
  await build({ ...configured(url), plugins: [shaderval({ include: /\.wesl$/ })] });
  for (const name of ["Sky.vue", "Sky.svelte"]) {
    const component = `<script>device.createShaderModule({ code: \`${BAD}\` });</script>`;
    await assert.rejects(build(configured({ "main.js": `import "./${name}";`, [name]: component })), /Sky\.\w+:2:12/);
  }
});

test("imports lead where wesl.toml and npm's packages say", async () => {
  const bundle = (text) => `export const weslBundle = { modules: { "lib.wgsl": ${JSON.stringify(text)} } };`;
  const files = {
    "package.json": '{ "dependencies": { "@art/noise-wgsl": "1" } }',
    "node_modules/@art/noise-wgsl/dist/weslBundle.js": bundle("const GRAIN = 1;"),
    "wesl.toml": 'root = "gpu"',
    "gpu/light.wesl": "const SUN = art__noise_wgsl::GRAIN;",
    "gpu/sky/day.wesl": "@fragment fn main() { let sun: u32 = package::light::SUN; }",
    "main.js": 'import sky from "./gpu/sky/day.wesl?raw"; window.code = sky;',
  };
  await build(configured(files));
  const changed = { ...files, "node_modules/@art/noise-wgsl/dist/weslBundle.js": bundle("const GRAIN = 1.5;") };
  await assert.rejects(build(configured(changed)), /day\.wesl:1:/);
  await build(configured({ ...changed, "wesl.toml": 'root = "gpu"\nexclude = ["gpu/sky/**"]' }));
});

test("the overlay comes with a bad edit, and goes with its repair", inBrowser, async () => {
  const config = configured({});
  await withPage(await (await createServer(config)).listen(), async (page) => {
    await page.waitForFunction((title) => document.title === title, `shader of ${GOOD.length}`);
    const overlay = page.locator("vite-error-overlay");
    writeFileSync(join(config.root, "sky.wgsl"), BAD);
    await overlay.locator(".file", { hasText: "sky.wgsl:2:12" }).waitFor();
    writeFileSync(join(config.root, "sky.wgsl"), `${GOOD}\n`);
    await page.waitForFunction((title) => document.title === title, `shader of ${GOOD.length + 1}`);
    assert.equal(await overlay.count(), 0);
  });
});

test("a page that checks WGSL loads only that module", inBrowser, async () => {
  const main = `import { load } from "shaderval/wgsl";
    load().then((shaderval) => (document.title = shaderval.check("a.wgsl", ${JSON.stringify(BAD)}).status));`;
  const config = configured({ "main.js": main });
  await build(config);
  const modules = readdirSync(join(config.root, "dist/assets")).filter((name) => name.endsWith(".wasm"));
  assert.deepEqual(modules.map((name) => name.split("-")[0]), ["wgsl"]);
  await withPage(await preview(config), (page) => page.waitForFunction(() => document.title === "invalid"));
});
