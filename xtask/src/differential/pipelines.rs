//! Generated WGSL pipelines near WebGPU's limits, against Dawn's pipeline creation.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::judges::{Judges, LIMIT};
use super::tally::Tally;
use crate::process::measure;

/// A declaration with `#` for its name, a use, and how many a stage may have.
const RESOURCES: [(&str, &str, u32); 14] = [
    ("var<uniform> #: vec4f", "#", 12),
    ("var<uniform> #: mat4x4f", "#", 12),
    ("var<storage> #: array<f32>", "#[0]", 8),
    ("var<storage, read_write> #: array<u32>", "#[0]", 8),
    ("var #: sampler", "#", 16),
    ("var #: sampler_comparison", "#", 16),
    ("var #: texture_2d<f32>", "#", 16),
    ("var #: texture_2d<u32>", "#", 16),
    ("var #: texture_3d<f32>", "#", 16),
    ("var #: texture_depth_2d", "#", 16),
    ("var #: texture_external", "#", 4),
    ("var #: texture_storage_2d<r32float, read>", "#", 4),
    ("var #: texture_storage_2d<r32uint, read>", "#", 4),
    ("var #: texture_storage_2d<r32float, write>", "#", 4),
];
const TYPES: [&str; 8] = ["f32", "vec2f", "vec3f", "vec4f", "vec2h", "i32", "u32", "vec4i"];
const INTERPOLATIONS: [&str; 9] = [
    "flat",
    "flat, first",
    "flat, either",
    "",
    "perspective",
    "perspective, center",
    "perspective, centroid",
    "linear",
    "linear, sample",
];
const FRAGMENT_BUILT_INS: [(&str, &str); 3] =
    [("front_facing", "bool"), ("sample_index", "u32"), ("sample_mask", "u32")];

struct Generator {
    rng: Rng,
    code: String,
}

impl Generator {
    fn sometimes(&mut self) -> bool {
        self.rng.u8(..8) == 0
    }

    /// Mostly small, and sometimes on either side of a limit.
    fn near(&mut self, limit: u32) -> u32 {
        if self.sometimes() { limit - 1 + self.rng.u32(..3) } else { self.rng.u32(1..3) }
    }

    /// Declares a stage's resources, and returns the statements that use them.
    fn resources(&mut self, stage: &str) -> String {
        let mut uses = String::new();
        for run in 0..self.rng.u32(..3) {
            let (declaration, access, limit) = RESOURCES[self.rng.usize(..RESOURCES.len())];
            if stage == "vertex" && declaration.contains("write") {
                continue;
            }
            // The two stages sometimes share bindings.
            let stage_base = if stage == "fragment" && self.rng.u8(..3) > 0 { 100 } else { 0 };
            let group = if self.sometimes() { self.rng.u32(3..5) } else { 0 };
            let first = if self.rng.u8(..40) == 0 { 998 - 40 * run } else { stage_base + 20 * run };
            for binding in first..first + self.near(limit) {
                let name = format!("{stage}_{binding}");
                let _ = writeln!(
                    self.code,
                    "@group({group}) @binding({binding}) {};",
                    declaration.replace('#', &name)
                );
                uses.extend((self.rng.u8(..20) > 0).then(|| format!("_ = {}; ", access.replace('#', &name))));
            }
        }
        uses
    }

    fn port(&mut self, location: u32, ty: Option<usize>) -> (u32, usize, usize) {
        let ty = ty.unwrap_or_else(|| self.rng.usize(..TYPES.len()));
        (
            location,
            ty,
            self.rng.usize(..if TYPES[ty].contains(['i', 'u']) { 3 } else { INTERPOLATIONS.len() }),
        )
    }

    fn render(&mut self) -> Value {
        let first = if self.sometimes() { self.rng.u32(12..16) } else { 0 };
        let count = if self.sometimes() { self.rng.u32(13..18) } else { self.rng.u32(..4) };
        let outputs: Vec<_> = (first..first + count).map(|location| self.port(location, None)).collect();
        let mut inputs = outputs.clone();
        inputs.retain(|_| self.rng.u8(..10) > 0);
        if let Some(at) = self.rng.choice(0..inputs.len()) {
            match self.rng.u8(..10) {
                0 => inputs[at] = self.port(inputs[at].0, None),
                1 | 2 => inputs[at] = self.port(inputs[at].0, Some(inputs[at].1)),
                3 => inputs[at].0 = first + count,
                _ => {}
            }
        }
        let members = |ports: &[(u32, usize, usize)]| -> String {
            let member = |&(location, ty, how): &(u32, usize, usize)| {
                let how = format!("@interpolate({})", INTERPOLATIONS[how]).replace("@interpolate()", "");
                format!("@location({location}) {how} m{location}: {}, ", TYPES[ty])
            };
            ports.iter().map(member).collect()
        };
        let (mut written, mut read) = (members(&outputs), members(&inputs));
        if self.rng.u8(..4) == 0 {
            written += &format!("@builtin(clip_distances) clip: array<f32, {}>, ", self.rng.u32(1..9));
        }
        for (name, ty) in FRAGMENT_BUILT_INS {
            read.extend(self.rng.bool().then(|| format!("@builtin({name}) {name}: {ty}, ")));
        }
        let (attribute, target) = (self.near(15), self.near(7));
        let [vertex, fragment] = ["vertex", "fragment"].map(|stage| self.resources(stage));
        let _ = writeln!(
            self.code,
            "struct Out {{ {written}@builtin(position) position: vec4f }}
struct In {{ {read}@builtin(position) position: vec4f }}
@vertex fn place(@location({attribute}) x: f32) -> Out {{ {vertex}return Out(); }}
@fragment fn shade(input: In) -> @location({target}) vec4f {{ {fragment}return vec4f(); }}"
        );
        json!({ "code": self.code, "attribute": attribute, "target": target })
    }

    fn compute(&mut self) -> Value {
        let mut uses = self.resources("compute");
        let shared = [("f32", 4), ("vec3f", 16), ("f16", 2), ("mat2x2f", 16)];
        let variables = self.rng.u32(1..4);
        for n in 0..variables {
            let (element, stride) = shared[self.rng.usize(..shared.len())];
            let length = (16384 / variables + 8 - self.rng.u32(..48)) / stride;
            let _ = writeln!(
                self.code,
                "override N{n} = {length};\nvar<workgroup> tile{n}: array<{element}, N{n}>;"
            );
            uses.extend((!self.sometimes()).then(|| format!("_ = tile{n}[0]; ")));
        }
        let (y, z) = (self.near(128), self.near(64));
        let _ = writeln!(
            self.code,
            "override X = 1;\n@compute @workgroup_size(X, {y}, {z}) fn main() {{ {uses}}}"
        );
        json!({ "code": self.code, "constants": { "X": self.near((256 / (y * z)).max(2)) } })
    }
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>, dawn: &Path) -> Result<()> {
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    let folder = tempfile::tempdir_in(judges.scratch.path())?;
    let mut cases = Vec::new();
    let mut config = String::new();
    for n in 0..arguments.count {
        let mut generator = Generator { rng: rng.fork(), code: "enable f16, clip_distances;\n".into() };
        let case = cases.push_mut(if n % 4 == 0 { generator.compute() } else { generator.render() });
        fs::write(folder.path().join(format!("{n:06}.wgsl")), &generator.code)?;
        // Each file is a pipeline.
        if let Some(x) = case["constants"]["X"].as_u64() {
            writeln!(config, "[[overrides]]\nfiles = '{n:06}.wgsl'\noverride = {{ X = {x} }}")?;
        }
    }
    fs::write(folder.path().join("shaderval.toml"), config + "[[pipelines]]\nstages = ['{name}.wgsl']\n")?;
    let ours = judges.ours(folder.path(), &["--device".into(), "webgpu".into()])?;
    ensure!(ours.len() == cases.len(), "shaderval failed on a file in {}", folder.keep().display());

    let list = judges.scratch.path().join("cases.jsonl");
    fs::write(&list, cases.iter().map(|case| format!("{case}\n")).collect::<String>())?;
    let script = crate::workspace().join("xtask/src/differential/dawn.mjs");
    let run = measure(Command::new("node").arg(script).arg(dawn.canonicalize()?).arg(list), 10 * LIMIT)?;
    let theirs: Vec<Option<String>> = serde_json::from_str(run.stdout.lines().last().unwrap_or_default())
        .with_context(|| format!("Dawn failed: {}", run.stderr))?;
    for ((ours, error), case) in ours.iter().zip(theirs).zip(&cases) {
        let text = format!("// {}\n{}", case["constants"], case["code"].as_str().unwrap_or_default());
        tally.add(ours, &error.map_or(Ok(()), Err), text);
    }
    tally.conclude(&arguments.out, "wgsl")
}
