//! Makes Vulkan pipelines near the edge of what links, and of what a device allows.

use std::fmt::Write;

use fastrand::Rng;

const TYPES: &str = "%void = OpTypeVoid\n%void_fn = OpTypeFunction %void\n%f = OpTypeFloat 32\n%u = OpTypeInt 32 0\n\
    %i = OpTypeInt 32 1\n%f2 = OpTypeVector %f 2\n%f3 = OpTypeVector %f 3\n%f4 = OpTypeVector %f 4\n\
    %i2 = OpTypeVector %i 2\n%u4 = OpTypeVector %u 4\n%zero = OpConstant %u 0\n%two = OpConstant %u 2\n\
    %m2 = OpTypeMatrix %f2 2\n%a2 = OpTypeArray %f2 %two\n%a4 = OpTypeArray %f4 %two\n";
const PORT_TYPES: [&str; 10] = ["f", "u", "i", "f2", "f3", "f4", "u4", "m2", "a2", "a4"];
const FEATURES: [&str; 9] = [
    "maintenance4",
    "maintenance5",
    "shaderTessellationAndGeometryPointSize",
    "vulkanMemoryModelDeviceScope",
    "shaderSharedFloat32Atomics",
    "shaderSharedFloat32AtomicAdd",
    "shaderSharedInt64Atomics",
    "shaderZeroInitializeWorkgroupMemory",
    "geometryShader",
];

/// The parts of a module with one entry point.
#[derive(Default)]
struct Shader {
    capabilities: String,
    interface: String,
    modes: String,
    decorations: String,
    declarations: String,
    body: String,
}

/// A location and a type.
type Port = (u32, &'static str);

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Shader {
    fn mode(&mut self, mode: &str) {
        self.modes.extend((!mode.is_empty()).then(|| format!("OpExecutionMode %main {mode}\n")));
    }

    fn variable(&mut self, name: &str, storage: &str, ty: &str, initializer: &str) {
        let _ = write!(self.interface, " %{name}");
        let _ = writeln!(
            self.declarations,
            "%{name}_ptr = OpTypePointer {storage} %{ty}\n%{name} = OpVariable %{name}_ptr {storage} {initializer}"
        );
    }

    /// `vertices` is the length of the array that has an element for each vertex.
    fn ports(&mut self, storage: &str, ports: &[Port], vertices: Option<u32>, is_flat: bool) {
        for (position, &(location, ty)) in ports.iter().enumerate() {
            let name = format!("{storage}{position}");
            let whole = vertices.map_or(ty.to_owned(), |_| format!("{name}_all"));
            if let Some(vertices) = vertices {
                let _ = writeln!(
                    self.declarations,
                    "%{name}_count = OpConstant %u {vertices}\n%{whole} = OpTypeArray %{ty} %{name}_count"
                );
            }
            self.variable(&name, storage, &whole, "");
            let _ = writeln!(self.decorations, "OpDecorate %{name} Location {location}");
            self.decorations.extend(is_flat.then(|| format!("OpDecorate %{name} Flat\n")));
            if storage == "Input" {
                let _ = writeln!(self.body, "%{name}_value = OpLoad %{whole} %{name}");
            }
        }
    }

    fn text(&self, model: &str) -> String {
        let Self { capabilities, interface, modes, decorations, declarations, body } = self;
        format!(
            "OpCapability Shader\n{capabilities}OpMemoryModel Logical GLSL450\nOpEntryPoint {model} %main \"main\"{interface}\n\
            {modes}{decorations}{TYPES}{declarations}%main = OpFunction %void None %void_fn\n%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
        )
    }
}

fn graphics(random: &mut Rng) -> Vec<String> {
    let tessellation: &[_] =
        if random.u8(..3) == 0 { &["TessellationControl", "TessellationEvaluation"] } else { &[] };
    let geometry: &[_] = if random.u8(..3) == 0 { &["Geometry"] } else { &[] };
    let first_location = pick(random, &[0, 0, 0, 24, 26, 27]);
    let mut given = Vec::<Port>::new();
    let stage = |model: &str| {
        let mut shader = Shader::default();
        let (input_vertices, output_vertices) = match model {
            "TessellationControl" => {
                shader.mode(pick(random, &["OutputVertices 3", "OutputVertices 3", "OutputVertices 3", ""]));
                shader.mode(pick(random, &["", "", "", "Triangles", "Quads"]));
                (Some(32), Some(3))
            }
            "TessellationEvaluation" => {
                shader.mode(pick(random, &["Triangles", "Triangles", "Quads", "Isolines", ""]));
                shader.mode(pick(random, &["", "", "", "PointMode", "OutputVertices 3", "OutputVertices 4"]));
                (Some(32), None)
            }
            "Geometry" => {
                let (primitive, vertices) = pick(
                    random,
                    &[("Triangles", 3), ("Triangles", 3), ("InputLines", 2), ("InputPoints", 1)],
                );
                shader.mode(primitive);
                shader.mode(pick(random, &["OutputPoints", "OutputTriangleStrip"]));
                shader.mode(&format!("OutputVertices {}", pick(random, &[3, 3, 3, 3, 0, 1024, 1025])));
                shader.mode(&format!("Invocations {}", pick(random, &[1, 1, 1, 1, 32, 33])));
                shader.body += "OpEmitVertex\n";
                (Some(vertices), None)
            }
            _ => (None, None),
        };
        if input_vertices.is_some() {
            shader.capabilities = format!(
                "OpCapability {}\n",
                model.trim_end_matches("Control").trim_end_matches("Evaluation")
            );
        }
        for port in &mut given {
            match random.u8(..16) {
                0 => port.0 += 1,
                1 | 2 => port.1 = pick(random, &PORT_TYPES),
                _ => {}
            }
        }
        shader.ports("Input", &given, input_vertices, model == "Fragment");
        if model == "Fragment" {
            shader.mode("OriginUpperLeft");
        } else {
            given = (0..random.u32(..3))
                .map(|position| (first_location + 4 * position, pick(random, &PORT_TYPES)))
                .collect();
            shader.ports("Output", &given, output_vertices, false);
        }
        shader.text(model)
    };
    [&["Vertex"], tessellation, geometry, &["Fragment"]].concat().into_iter().map(stage).collect()
}

fn compute(random: &mut Rng) -> String {
    let mut shader = Shader::default();
    let [x, y, z] =
        [&[1, 8, 32, 1024, 1025][..], &[1, 1, 1, 32], &[1, 1, 1, 2]].map(|sizes| pick(random, sizes));
    shader.mode(&format!("LocalSize {x} {y} {z}"));
    match random.u8(..3) {
        0 => {
            let length = pick(random, &[64, 8192, 8193]);
            let _ = writeln!(
                shader.declarations,
                "%length = OpConstant %u {length}\n%tile = OpTypeArray %f %length\n%null = OpConstantNull %tile"
            );
            shader.variable("shared", "Workgroup", "tile", pick(random, &["", "%null"]));
            shader.body += "%all = OpLoad %tile %shared\n";
        }
        1 => {
            let (capabilities, ty, operation) = pick(
                random,
                &[
                    ("", "u", "OpAtomicIAdd"),
                    ("", "f", "OpAtomicExchange"),
                    (
                        "OpCapability AtomicFloat32AddEXT\nOpExtension \"SPV_EXT_shader_atomic_float_add\"\n",
                        "f",
                        "OpAtomicFAddEXT",
                    ),
                    ("OpCapability Int64\nOpCapability Int64Atomics\n", "long", "OpAtomicIAdd"),
                ],
            );
            shader.capabilities += capabilities;
            shader.declarations.extend((ty == "long").then_some("%long = OpTypeInt 64 0\n"));
            let _ = writeln!(
                shader.declarations,
                "%scope = OpConstant %u {}\n%value = OpConstant %{ty} 1",
                random.u32(1..=2)
            );
            shader.variable("shared", "Workgroup", ty, "");
            let _ = writeln!(shader.body, "%old = {operation} %{ty} %shared %scope %zero %value");
        }
        _ => {
            let offset = pick(random, &[-33, -32, 0, 31, 32]);
            let _ = writeln!(
                shader.declarations,
                "%step = OpConstant %i {offset}\n%offset = OpConstantComposite %i2 %step %step\n%image = OpTypeImage %f 2D 0 0 0 1 Unknown"
            );
            shader.variable("texture", "UniformConstant", "image", "");
            shader.decorations += "OpDecorate %texture DescriptorSet 0\nOpDecorate %texture Binding 0\n";
            shader.body += "%handle = OpLoad %image %texture\n%texel = OpImageFetch %f4 %handle %offset ConstOffset %offset\n";
        }
    }
    shader.text("GLCompute")
}

/// The assembly of each stage.
pub fn random_stages(random: &mut Rng) -> Vec<String> {
    if random.u8(..3) == 0 { vec![compute(random)] } else { graphics(random) }
}

/// The features that a device lacks.
pub fn features_off(random: &mut Rng) -> Vec<&'static str> {
    FEATURES.into_iter().filter(|_| random.u8(..4) == 0).collect()
}
