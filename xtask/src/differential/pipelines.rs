//! Generated WGSL pipelines near WebGPU's limits, against Dawn's pipeline creation.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::judges::{Judges, LIMIT, wgsl_name};
use super::tally::Tally;
use crate::process::measure;

/// A declaration with `#` for its name, a use, and how many a stage may have.
const RESOURCES: [(&str, &str, u32); 16] = [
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
    ("var #: texture_storage_2d<rg32float, read>", "#", 4),
    ("var #: texture_cube_array<f32>", "#", 16),
];
/// A texture's type and its sampler's, with a call that takes `t` and `s`.
const TEXTURE_CALLS: [(&str, &str, &str); 8] = [
    ("texture_2d<f32>", "sampler", "textureSampleLevel(t, s, vec2f(), 0)"),
    ("texture_2d<f32>", "sampler", "textureGather(0, t, s, vec2f())"),
    ("texture_2d<f32>", "sampler", "textureLoad(t, vec2u(), 0)"),
    ("texture_external", "sampler", "textureSampleBaseClampToEdge(t, s, vec2f())"),
    ("texture_depth_2d", "sampler_comparison", "textureSampleCompareLevel(t, s, vec2f(), 0)"),
    ("texture_depth_2d", "sampler", "textureSampleLevel(t, s, vec2f(), 0)"),
    ("texture_depth_2d", "sampler", "textureLoad(t, vec2u(), 0)"),
    ("texture_depth_2d", "sampler", "textureDimensions(t)"),
];
const DERIVATIVES: [&str; 5] = ["dpdx", "dpdyCoarse", "dpdxFine", "dpdyFine", "fwidthFine"];
const TYPES: [&str; 8] = ["f32", "vec2f", "vec3f", "vec4f", "vec2h", "i32", "u32", "vec4i"];
/// Integers take the first three. The compatibility mode lacks the first two and the last two.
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

/// The devices that both Dawn and shaderval have.
#[derive(Clone, Copy, PartialEq)]
enum Device {
    WithFeatures,
    Core,
    Compatibility,
}

const DEVICES: [(Device, &str); 3] = [
    (Device::WithFeatures, "webgpu"),
    (Device::Core, "webgpu-core"),
    (Device::Compatibility, "webgpu-compat"),
];

struct Generator {
    rng: Rng,
    device: Device,
    /// The shader enables `f16` and `clip_distances`.
    has_features: bool,
    binds_cube_array: bool,
    code: String,
}

impl Generator {
    fn new(mut rng: Rng, device: Device) -> Self {
        let has_features = device == Device::WithFeatures || rng.u8(..20) == 0;
        let code = if has_features { "enable f16, clip_distances;\n" } else { "" };
        Self { rng, device, has_features, binds_cube_array: false, code: code.into() }
    }

    fn for_device<T>(&self, core: T, compatibility: T) -> T {
        if self.device == Device::Compatibility { compatibility } else { core }
    }

    /// Whether to write something that the compatibility mode may lack. Most of its pipelines would fail otherwise.
    fn dares(&mut self) -> bool {
        self.device != Device::Compatibility || self.sometimes()
    }

    /// Declares textures and samplers, and returns statements that use pairs of them, some through a function.
    fn texture_calls(&mut self, stage: &str, group: usize) -> String {
        let (texture, sampler, call) = TEXTURE_CALLS[self.rng.usize(..TEXTURE_CALLS.len())];
        let (textures, samplers) = (self.rng.u32(1..6), self.rng.u32(1..6));
        for binding in 0..textures + samplers {
            let ty = if binding < textures { texture } else { sampler };
            self.code += &format!("@group({group}) @binding({binding}) var {stage}_handle{binding}: {ty};\n");
        }
        self.code += &format!("fn {stage}_read(t: {texture}, s: {sampler}) {{ _ = {call}; }}\n");
        let mut uses = String::new();
        for pair in 0..textures * samplers {
            let [t, s] = [pair % textures, textures + pair / textures].map(|n| format!("{stage}_handle{n}"));
            uses += &match self.rng.u8(..9) {
                0 => continue,
                1..5 => format!("{stage}_read({t}, {s}); "),
                _ => format!(
                    "_ = {}; ",
                    call.replace("(t", &format!("({t}"))
                        .replace(" t,", &format!(" {t},"))
                        .replace(" s,", &format!(" {s},"))
                ),
            };
        }
        uses
    }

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
        if self.rng.u8(..5) == 0 {
            uses = self.texture_calls(stage, 1 + usize::from(stage == "fragment"));
        }
        if stage == "fragment" && self.sometimes() {
            uses += &format!("_ = {}(1.0); ", DERIVATIVES[self.rng.usize(..DERIVATIVES.len())]);
        }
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
                if self.rng.u8(..20) > 0 {
                    uses += &format!("_ = {}; ", access.replace('#', &name));
                    self.binds_cube_array |= declaration.contains("cube_array");
                }
            }
        }
        uses
    }

    fn port(&mut self, location: u32, ty: Option<usize>) -> (u32, usize, usize) {
        let ty = ty.unwrap_or_else(|| self.rng.usize(..TYPES.len()));
        let ty = if TYPES[ty] == "vec2h" && !self.has_features { 0 } else { ty };
        let is_integer = TYPES[ty].contains(['i', 'u']);
        let choices = match (self.dares(), is_integer) {
            (true, true) => 0..3,
            (true, false) => 0..INTERPOLATIONS.len(),
            (false, true) => 2..3,
            (false, false) => 2..7,
        };
        (location, ty, self.rng.usize(choices))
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
        if self.has_features && self.rng.u8(..4) == 0 {
            written += &format!("@builtin(clip_distances) clip: array<f32, {}>, ", self.rng.u32(1..9));
        }
        for (name, ty) in FRAGMENT_BUILT_INS {
            if self.rng.bool() && self.dares() {
                read += &format!("@builtin({name}) {name}: {ty}, ");
            }
        }
        let (attribute, target) = (self.near(15), self.near(self.for_device(7, 3)));
        // The attributes are at the locations that end with `attribute`.
        let first_attribute = if self.rng.bool() { attribute } else { self.rng.u32(..2) };
        let mut parameters: String =
            (first_attribute..=attribute).map(|n| format!("@location({n}) x{n}: f32, ")).collect();
        for index in ["vertex_index", "instance_index"] {
            if self.rng.bool() {
                parameters += &format!("@builtin({index}) {index}: u32, ");
            }
        }
        let [vertex, fragment] = ["vertex", "fragment"].map(|stage| self.resources(stage));
        let _ = writeln!(
            self.code,
            "struct Out {{ {written}@builtin(position) position: vec4f }}
struct In {{ {read}@builtin(position) position: vec4f }}
@vertex fn place({parameters}) -> Out {{ {vertex}return Out(); }}
@fragment fn shade(input: In) -> @location({target}) vec4f {{ {fragment}return vec4f(); }}"
        );
        json!({ "code": self.code, "locations": Vec::from_iter(first_attribute..=attribute), "target": target })
    }

    fn compute(&mut self) -> Value {
        let mut uses = self.resources("compute");
        let shared = [("f32", 4), ("vec3f", 16), ("mat2x2f", 16), ("f16", 2)];
        let variables = self.rng.u32(1..4);
        for n in 0..variables {
            let (element, stride) = shared[self.rng.usize(..shared.len() - usize::from(!self.has_features))];
            let length = (16384 / variables + 8 - self.rng.u32(..48)) / stride;
            let _ = writeln!(
                self.code,
                "override N{n} = {length};\nvar<workgroup> tile{n}: array<{element}, N{n}>;"
            );
            uses.extend((!self.sometimes()).then(|| format!("_ = tile{n}[0]; ")));
        }
        let invocations = self.for_device(256, 128);
        let (y, z) = (self.near(invocations / 2), self.near(64));
        let _ = writeln!(
            self.code,
            "override X = 1;\n@compute @workgroup_size(X, {y}, {z}) fn main() {{ {uses}}}"
        );
        json!({ "code": self.code, "constants": { "X": self.near((invocations / (y * z)).max(2)) } })
    }
}

fn compare(
    arguments: &Arguments,
    judges: &Judges<'_>,
    dawn: &Path,
    device: Device,
    name: &str,
) -> Result<()> {
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    let (mut cases, mut shaders) = (Vec::new(), Vec::new());
    let mut config = String::new();
    for n in 0..arguments.count {
        let mut generator = Generator::new(rng.fork(), device);
        let case = cases.push_mut(if n % 4 == 0 { generator.compute() } else { generator.render() });
        case["bindsCubeArray"] = generator.binds_cube_array.into();
        shaders.push(generator.code);
        // Each file is a pipeline.
        if let Some(x) = case["constants"]["X"].as_u64() {
            writeln!(config, "[[overrides]]\nfiles = '{}'\noverride = {{ X = {x} }}", wgsl_name(n))?;
        }
    }
    let folder = judges.folder_of(&shaders)?;
    fs::write(folder.path().join("shaderval.toml"), config + "[[pipelines]]\nstages = ['{name}.wgsl']\n")?;
    let ours = judges.ours_of(cases.len(), folder.path(), &["--device".into(), name.into()])?;

    let list = judges.scratch.path().join("cases.jsonl");
    fs::write(&list, cases.iter().map(|case| format!("{case}\n")).collect::<String>())?;
    let script = crate::workspace().join("xtask/src/differential/dawn.mjs");
    let run =
        measure(Command::new("node").arg(script).arg(dawn.canonicalize()?).arg(list).arg(name), 10 * LIMIT)?;
    let theirs: Vec<Option<String>> = serde_json::from_str(run.stdout.lines().last().unwrap_or_default())
        .with_context(|| format!("Dawn failed: {}", run.stderr))?;
    for ((ours, error), case) in ours.iter().zip(theirs).zip(&cases) {
        let text = format!("// {}\n{}", case["constants"], case["code"].as_str().unwrap_or_default());
        tally.add(ours, &error.map_or(Ok(()), Err), text);
    }
    println!("\n{name}");
    tally.conclude(&arguments.out.join(name), "wgsl")
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>, dawn: &Path) -> Result<()> {
    DEVICES.into_iter().try_for_each(|(device, name)| compare(arguments, judges, dawn, device, name))
}
