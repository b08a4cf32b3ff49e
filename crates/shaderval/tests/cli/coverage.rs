//! Every line of a library is checked, with no table.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use shaderval::{Library, Options, Severity};

use crate::common::*;

const FEATURES: [&str; 4] = ["A", "B", "C", "D"];
const MODULES: usize = 3;

/// All of these must hold: each is a feature's position, and whether it is on.
type Condition = Vec<(usize, bool)>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    Wesl,
    NagaOil,
}

/// A file, with the condition of each line that has code.
struct Module {
    dialect: Dialect,
    lines: Vec<String>,
    conditions: BTreeMap<u32, Condition>,
}

impl Module {
    fn add(&mut self, outer: &Condition, own: &Condition, code: &str) {
        if self.dialect == Dialect::Wesl {
            let test = |&(feature, is_on): &(usize, bool)| {
                format!("{}{}", if is_on { "" } else { "!" }, FEATURES[feature])
            };
            let tests: Vec<_> = own.iter().map(test).collect();
            let attribute =
                if own.is_empty() { String::new() } else { format!("@if({}) ", tests.join(" && ")) };
            self.lines.push(attribute + code);
        } else {
            for &(feature, is_on) in own {
                self.lines.push(format!("#{} {}", if is_on { "ifdef" } else { "ifndef" }, FEATURES[feature]));
            }
            self.lines.push(code.into());
        }
        self.conditions.insert(self.lines.len() as u32, [&outer[..], own].concat());
        if !code.ends_with('{') {
            self.close(own);
        }
    }

    fn close(&mut self, own: &Condition) {
        if self.dialect == Dialect::NagaOil {
            self.lines.extend(own.iter().map(|_| "#endif".to_owned()));
        }
    }
}

/// A module may use itself and those after it. No fault in it hides another.
fn generated_module(random: &mut fastrand::Rng, dialect: Dialect, own: usize) -> Module {
    let condition = |random: &mut fastrand::Rng| -> Condition {
        (0..random.usize(..3)).map(|_| (random.usize(..FEATURES.len()), random.u8(..3) > 0)).collect()
    };
    let mut module = Module { dialect, lines: Vec::new(), conditions: BTreeMap::new() };
    let always = Condition::new();
    if dialect == Dialect::NagaOil {
        module.lines.push(format!("#define_import_path package::m{own}"));
    }
    module.add(&always, &always, "struct Light {");
    module.add(&always, &always, "colour: f32,");
    module.add(&always, &condition(random), "range: f32,");
    module.lines.push("}".into());
    module.add(&always, &condition(random), "const COUNT: u32 = 4u;");
    let feature = random.usize(..FEATURES.len());
    module.add(&always, &vec![(feature, true)], "const GAIN: u32 = 1u;");
    module.add(&always, &vec![(feature, false)], "const GAIN: f32 = 1.0;");
    for name in ["first", "second"] {
        let outer = condition(random);
        module.add(&always, &outer, &format!("fn {name}() {{"));
        module.add(&outer, &condition(random), "var near = 1.0;");
        for line in 0..random.usize(1..5) {
            let other = random.usize(own..MODULES);
            let path = if other == own { String::new() } else { format!("package::m{other}::") };
            let statements = [
                format!("_ = {path}COUNT;"),
                format!("_ = {path}Light().range;"),
                format!("let gain{line}: u32 = {path}GAIN;"),
                format!("let gain{line}: f32 = {path}GAIN;"),
                "near += 1.0;".into(),
                "_ = nowhere;".into(),
            ];
            module.add(&outer, &condition(random), &statements[random.usize(..statements.len())]);
        }
        module.lines.push("}".into());
        module.close(&outer);
    }
    module
}

/// The lines of each module's own errors. `bits` gives every feature a value.
fn failing_lines(modules: &[Module], bits: Option<u32>) -> BTreeSet<(usize, u32)> {
    let project = Project::new();
    let extension = if modules[0].dialect == Dialect::Wesl { "wesl" } else { "wgsl" };
    for (own, module) in modules.iter().enumerate() {
        project.write(&format!("m{own}.{extension}"), module.lines.join("\n"));
    }
    let mut arguments = String::from("check --format json --no-cache .");
    if modules[0].dialect == Dialect::NagaOil {
        arguments += " --preprocessor naga-oil";
    }
    for (bit, name) in FEATURES.iter().enumerate() {
        arguments.extend(bits.map(|bits| format!(" --feature {name}={}", bits >> bit & 1 == 1)));
    }
    let mut lines = BTreeSet::new();
    for (own, report) in project.run(&arguments).json().iter().enumerate() {
        let is_own_error = |fault: &&Value| {
            let path = fault["location"]["path"].as_str();
            fault["severity"] == "error"
                && path.is_none_or(|path| path.ends_with(&format!("m{own}.{extension}")))
        };
        let errors = report["diagnostics"].as_array().unwrap().iter().filter(is_own_error);
        lines.extend(errors.map(|fault| (own, fault["location"]["line"].as_u64().unwrap() as u32)));
    }
    lines
}

#[test]
fn the_errors_are_the_lines_that_fail_in_every_permutation_that_has_them_on() {
    let mut random = fastrand::Rng::with_seed(26);
    let (mut certain_count, mut possible_count) = (0, 0);
    for round in 0..24 {
        let dialect = [Dialect::Wesl, Dialect::NagaOil][round % 2];
        let modules: Vec<_> = (0..MODULES).map(|own| generated_module(&mut random, dialect, own)).collect();
        let alone: Vec<_> =
            (0..1 << FEATURES.len()).map(|bits| failing_lines(&modules, Some(bits))).collect();
        let ever_failing: BTreeSet<_> = alone.iter().flatten().copied().collect();
        let is_certain = |line: &&(usize, u32)| {
            let Some(condition) = modules[line.0].conditions.get(&line.1) else { return false };
            let is_on = |bits: usize| condition.iter().all(|&(bit, is_on)| (bits >> bit & 1 == 1) == is_on);
            alone.iter().enumerate().all(|(bits, failing)| !is_on(bits) || failing.contains(line))
        };
        let certain: BTreeSet<_> = ever_failing.iter().filter(is_certain).copied().collect();
        let texts: Vec<_> = modules.iter().map(|module| module.lines.join("\n")).collect();
        assert_eq!(failing_lines(&modules, None), certain, "round {round}:\n{}", texts.join("\n\n"));
        certain_count += certain.len();
        possible_count += ever_failing.len() - certain.len();
    }
    assert!(certain_count > 50 && possible_count > 50, "{certain_count} certain, {possible_count} possible");
}

#[test]
fn a_derivative_that_a_vertex_shader_reaches_in_one_branch_of_another_file_is_an_error() {
    let mut library = Library::new(Options::default());
    library
        .set_file("edge.wesl", "fn width(x: f32) -> f32 { @if(SMOOTH) return fwidth(x); @else return x; }");
    let main = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(package::edge::width(1)); }";
    library.set_file("main.wesl", main);
    let faults = library.diagnostics("main.wesl").unwrap();
    let brief: Vec<_> = faults.iter().map(|fault| (fault.rule(), fault.severity())).collect();
    assert_eq!(brief, [("stage", Severity::Error)]);
}

#[test]
fn a_file_with_a_hole_is_partial_until_a_placeholder_fills_it() {
    let project = Project::new();
    project.write("a.wgsl", "fn gain() -> f32 {\n  return {{GAIN}};\n}\nfn other() {}");
    let report = |flags: &str| project.run(&format!("check --format json a.wgsl {flags}")).json().remove(0);
    assert_eq!((&report("")["status"], &report("")["unchecked_lines"]), (&"partial".into(), &3.into()));
    assert_eq!(report("--placeholder {{GAIN}}=0.5")["status"], "valid");
    assert_eq!(report("--placeholder {{GAIN}}=true")["status"], "invalid");
}

#[test]
fn a_fault_in_a_branch_that_no_table_ships_is_a_warning() {
    let project = Project::new();
    project.write("a.wesl", "@fragment fn main() { @if(OLD) _ = gone; }");
    assert_eq!(project.run("check --format json a.wesl").faults(), ["a.wesl error name"]);
    project.write("shaderval.toml", "[[permutations]]\nfiles = 'a.wesl'\non = ['NEW']");
    assert_eq!(project.run("check --format json a.wesl").faults(), ["a.wesl warning name"]);
}
