//! Writes small projects in naga_oil's dialect. Now and then, one has something that naga_oil may stumble over.

use fastrand::Rng;

pub const ROOT: &str = "main.wgsl";

/// The same definitions, as the peer and shaderval take them.
pub const DEFINITIONS: &str = "ON COUNT=4";
pub const FLAGS: [&str; 6] = ["--feature", "ON", "--feature", "OFF=false", "--constant", "COUNT=4"];

const MEMBERS: [&str; 6] = ["depth", "uv_b", "type_", "uv1_", "min", "_hidden"];
const ODD_MEMBERS: [&str; 9] =
    ["uv1", "tail_", "a__b", "größe", "array_", "bool", "min_", "filter_", "sampler"];
const SUFFIXES: [&str; 3] = ["", "2", "_"];
const CONSTANTS: [&str; 4] = [": f32 = 1.5", " = 2u", " = 0.5f", ": i32 = #{COUNT}"];
const ODD_CONSTANTS: [&str; 5] = [" = 1.5", " = -2", " = sqrt(2.0)", " = 0xff", " = 1 << 3u"];
const TESTS: [&str; 6] =
    ["ifdef ON", "ifndef OFF", "ifdef OFF", "if COUNT == 4", "if COUNT > 7", "if ON == true"];
const ODD_TESTS: [&str; 4] = ["if ON == 1", "if COUNT == true", "if COUNT == 4u", "if COUNT < 0x10"];
const DIRECTIVES: [&str; 3] =
    ["enable f16;", "diagnostic(off, derivative_uniformity);", "requires pointer_composite_access;"];
const ODD_STATEMENTS: [&str; 6] = [
    "sum += missing;",
    "sum += 1u;",
    "let whole: u32 = sum;",
    "sum = 1u;",
    "sum += f32(1.0h);",
    "sum.x = 1.0;",
];

#[derive(Clone)]
enum Kind {
    /// It holds the path to a number in the struct, such as `.inner.depth`.
    Struct(String),
    /// A constant, an override or a variable, with such a path.
    Value(String),
    /// It holds the position of the struct that the function takes.
    Function(Option<usize>),
}

#[derive(Clone)]
struct Declaration {
    module: String,
    name: String,
    kind: Kind,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    declared: Vec<Declaration>,
    /// The import path of the file that is being written, and its imports so far.
    module: String,
    imports: Vec<String>,
}

impl Writer<'_> {
    fn rarely(&mut self) -> bool {
        self.rng.u8(..50) == 0
    }

    fn pick(&mut self, usual: &[&'static str], odd: &[&'static str]) -> &'static str {
        let choices = if self.rarely() { odd } else { usual };
        choices[self.rng.usize(..choices.len())]
    }

    /// How the present file names a declaration. It imports what that takes.
    fn reference(&mut self, position: usize) -> String {
        let Declaration { module, name, .. } = self.declared[position].clone();
        if module == self.module {
            return name;
        }
        let last = module.rsplit("::").next().unwrap_or_default();
        let (import, reference) = match (position + self.module.len()) % 5 {
            0 => return format!("{module}::{name}"),
            1 => (module.clone(), format!("{last}::{name}")),
            2 => (format!("{module}::{name} as other_{name}"), format!("other_{name}")),
            3 => (format!("{module}::{{{name}}}"), name),
            _ => (format!("{module}::{name}"), name),
        };
        if !self.imports.contains(&import) {
            self.imports.push(import);
        }
        reference
    }

    fn some_struct(&mut self) -> Option<(usize, String)> {
        let structs =
            self.declared.iter().enumerate().filter_map(|(position, declared)| match &declared.kind {
                Kind::Struct(path) => Some((position, path.clone())),
                _ => None,
            });
        self.rng.choice(structs.collect::<Vec<_>>())
    }

    /// An expression of `f32` that uses some declaration.
    fn number(&mut self) -> String {
        let Some(position) = self.rng.choice(0..self.declared.len()) else { return "1.0".into() };
        let name = self.reference(position);
        match self.declared[position].kind.clone() {
            Kind::Struct(path) => format!("f32({name}(){path})"),
            Kind::Value(path) => format!("f32({name}{path})"),
            Kind::Function(None) => format!("{name}()"),
            Kind::Function(Some(taken)) => format!("{name}({}())", self.reference(taken)),
        }
    }

    /// It leaves its result in `sum`.
    fn body(&mut self) -> String {
        let mut body = "    var sum = 0.0;\n".to_owned();
        for _ in 0..self.rng.u8(1..4) {
            let statement = format!("    sum += {};\n", self.number());
            body += &match self.rng.u8(..4) {
                0 => {
                    format!("#{}\n{statement}#else\n    sum += 1.0;\n#endif\n", self.pick(&TESTS, &ODD_TESTS))
                }
                _ => statement,
            };
        }
        body + self.pick(&[""], &ODD_STATEMENTS)
    }

    fn structure(&mut self, name: &str, has_halves: bool) -> (String, Kind) {
        let member = self.pick(&MEMBERS, &ODD_MEMBERS);
        let inner = self.some_struct().filter(|_| self.rng.u8(..3) == 0);
        let first = inner.map_or("vec4f".into(), |(position, _)| self.reference(position));
        let attribute = ["", "", "", "@align(16) ", "@align(32) ", "@size(32) "][self.rng.usize(..6)];
        let ty = if has_halves && self.rng.bool() { "f16" } else { "f32" };
        let text = format!("struct {name} {{ first: {first}, {attribute}{member}: {ty} }}");
        (text, Kind::Struct(format!(".{member}")))
    }

    fn declaration(&mut self, has_halves: bool) -> String {
        let position = self.declared.len();
        let name = format!("item{position}x{}", self.pick(&SUFFIXES, &["__y"]));
        let plain = Kind::Value(String::new());
        let (text, kind) = match (self.rng.u8(..8), self.some_struct()) {
            _ if self.rarely() => (format!("override {name}: f32 = 1.0;"), plain),
            (_, Some((target, path))) if self.rarely() => {
                (format!("alias {name} = {};", self.reference(target)), Kind::Struct(path))
            }
            _ if self.rarely() => (format!("alias {name} = vec3f;"), Kind::Struct(".x".into())),
            (0 | 1, _) => self.structure(&name, has_halves),
            (2, _) => (format!("const {name}{};", self.pick(&CONSTANTS, &ODD_CONSTANTS)), plain),
            (3 | 4, Some((ty, path))) => {
                let slot = format!("@group(0) @binding({position})");
                let spaces =
                    ["var<private>".into(), format!("{slot} var<uniform>"), format!("{slot} var<storage>")];
                let head = &spaces[self.rng.usize(..spaces.len())];
                (format!("{head} {name}: {};", self.reference(ty)), Kind::Value(path))
            }
            (5, Some((ty, path))) => {
                let (parameter, body) = (self.reference(ty), self.body());
                let text = format!(
                    "fn {name}(given: {parameter}) -> f32 {{\n{body} return sum + f32(given{path});\n}}"
                );
                (text, Kind::Function(Some(ty)))
            }
            _ => (format!("fn {name}() -> f32 {{\n{} return sum;\n}}", self.body()), Kind::Function(None)),
        };
        self.declared.push(Declaration { module: self.module.clone(), name, kind });
        text + "\n"
    }

    /// The root has no import path.
    fn file(&mut self, module: Option<String>) -> String {
        let mut lines = Vec::from_iter(module.iter().map(|path| format!("#define_import_path {path}\n")));
        self.module = module.clone().unwrap_or_default();
        let directive = DIRECTIVES.get(self.rng.usize(..5 * DIRECTIVES.len()));
        let has_halves = directive == DIRECTIVES.first();
        let mut code: String = (0..self.rng.u8(1..4)).map(|_| self.declaration(has_halves)).collect();
        if module.is_none() {
            code += &format!("@compute @workgroup_size(1) fn main() {{\n{}}}\n", self.body());
        }
        for import in std::mem::take(&mut self.imports) {
            lines.push(match self.pick(&["", "", "", "ifdef ON"], &["ifdef OFF"]) {
                "" => format!("#import {import}\n"),
                test => format!("#{test}\n#import {import}\n#endif\n"),
            });
        }
        if let Some(directive) = directive {
            let position = if self.rng.u8(..6) == 0 { lines.len() } else { 0 };
            lines.insert(position, format!("{directive}\n"));
        }
        lines.concat() + &code
    }
}

/// Each file's name and text. The import paths begin with the project's name.
pub fn generate(project: &str, rng: &mut Rng) -> Vec<(String, String)> {
    let count = rng.usize(1..4);
    let mut writer = Writer { rng, declared: Vec::new(), module: String::new(), imports: Vec::new() };
    let mut files = Vec::new();
    for name in &["sky", "sand", "water"][..count] {
        files.push((format!("{name}.wgsl"), writer.file(Some(format!("{project}::{name}")))));
    }
    files.push((ROOT.into(), writer.file(None)));
    files
}
