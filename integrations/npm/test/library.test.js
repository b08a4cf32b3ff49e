import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { load } from "shaderval";
import { load as loadWgsl } from "shaderval/wgsl";

import { BAD, GOOD, project } from "./project.js";

const [shaderval, wgsl] = await Promise.all([load(), loadWgsl()]);
const SPIRV = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%odd = OpTypeInt 7 0";
const rules = (report) => report.diagnostics.map(({ rule }) => rule);

test("a report has the place, the text and the fixes", () => {
  const report = wgsl.check("é.wgsl", "// é\nvar<private> a: float3;");
  const [{ location, fixes }] = report.diagnostics;
  assert.deepEqual([report.status, location], ["invalid", { path: "é.wgsl", line: 2, column: 17 }]);
  assert.equal(fixes[0].edits[0].text, "vec3f");
  assert.match(report.text, /é\.wgsl:2:17/);
});

test("the small module says that it cannot judge SPIR-V", () => {
  assert.deepEqual(rules(shaderval.check("a.spvasm", SPIRV, { "target-env": "spv1.6" })), ["scalar-type"]);
  assert.deepEqual(rules(wgsl.check("a.spvasm", SPIRV)), ["unsupported"]);
});

test("an edit checks one function, and imports come from the callback", () => {
  let light = "fn shade() {}";
  const library = wgsl.library({}, (path) => (path === "light.wesl" ? light : undefined));
  const set = (value) => library.setFile("a.wesl", `fn f() { _ = ${value}; } @fragment fn main() { package::light::shade(); f(); }`);
  const checked = [1, 2].map((value) => (set(value), library.check("a.wesl"), library.stats().functions_checked));
  assert.deepEqual(checked, [3, 4]);
  light = "";
  library.reloadImport("light.wesl");
  assert.equal(library.check("a.wesl").valid, false);
});

test("a wrong call throws, and the library goes on", () => {
  assert.throws(() => wgsl.library({ "target-evn": "vulkan1.3" }), /target-env/);
  let fails = true;
  const library = wgsl.library({}, () => (fails ? assert.fail("no disk") : "fn shade() {}"));
  library.setFile("a.wesl", "@fragment fn main() { package::light::shade(); }");
  assert.throws(() => library.check("b.wesl"), /no file b\.wesl/);
  assert.throws(() => library.check("a.wesl"), /no disk/);
  fails = false;
  assert.equal(library.check("a.wesl").valid, true);
});

test("pipelines, permutations, reflection and formatting", () => {
  const library = wgsl.library();
  library.setFile("v.wgsl", "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }");
  library.setFile("f.wgsl", "@fragment fn f(@location(3) a: f32) {}");
  assert.deepEqual(library.checkPipeline(["v.wgsl", "f.wgsl"]).map(rules), [[], ["link-interface"]]);
  assert.equal(library.reflect("f.wgsl").entry_points[0].inputs[0].location, 3);
  assert.equal(library.requires("f.wgsl")[0].requires.find((need) => need.kind === "limit").value, 4);
  const varied = wgsl.check("a.wesl", "@fragment fn f() { @if(A) _ = b; }", { vary: ["A"] });
  assert.deepEqual(varied.permutations, { total: 2, checked: 2, invalid: 1, complete: true });
  assert.equal(wgsl.format("fn f(){_=1;}", { indent: "tab" }), "fn f() {\n\t_ = 1;\n}\n");
  assert.throws(() => wgsl.format("fn f( {"), /1:7/);
});

test("the command checks and formats a folder", () => {
  const cwd = project({ "s/good.wgsl": GOOD.replaceAll("\n", ""), "s/deep/BAD.WGSL": BAD, "s/notes.txt": "" });
  const run = (...words) => spawnSync(resolve("node_modules/.bin/shaderval"), words, { cwd, encoding: "utf8" });
  const reports = run("check", "--format", "json", "s").stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(reports.map(({ path, valid }) => [path, valid]), [["s/deep/BAD.WGSL", false], ["s/good.wgsl", true]]);
  const calls = [["check", "s/good.wgsl"], ["check", "s"], ["check", "gone.wgsl"], ["fmt", "--check", "s"], ["fmt", "s"]];
  assert.deepEqual(calls.map((words) => run(...words).status), [0, 1, 2, 1, 0]);
  assert.equal(readFileSync(`${cwd}/s/good.wgsl`, "utf8"), GOOD.replace("@fragment ", "@fragment\n"));
});
