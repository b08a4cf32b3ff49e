//! A root whose imports earlier roots have linked gets the report that it has alone.

#![cfg(feature = "wgsl")]

mod choices;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use choices::Choices;
use fastrand::Rng;
use shaderval_core::{Checker, Hint, Options, Setup, Worker};
use shaderval_engine::Report;

/// What a root reaches only through `MIDDLE`. The first choices make every root valid.
const DEEP: &str = "
«¦enable f16;¦diagnostic(off, derivative_uniformity);»
«¦import package::c::helper;¦import package::extra::*;»
const_assert «true¦package::extra::ONE == 1¦false»;
«¦public» struct Input { «@location(0)¦» x: f32 }
@group(0) @binding(«0¦1») var<uniform> gain: f32;
@id(«1¦2») override level: f32 «= 1¦»;
var<private> count: u32;
fn leaf(x: f32) -> f32 {
    @if(«FAST¦!FAST») { count += 1; }
    «¦_ = dpdx(x);¦workgroupBarrier();¦_ = 1h;¦_ = helper();¦_ = ONE;¦_ = constants::N;¦discard;»
    return x * gain * level;
}
";

const MIDDLE: &str = "
import package::deep::{leaf, count};
alias Input = package::deep::Input;
fn shade(x: f32) -> f32 { «return leaf(x);¦if x > 0 { return leaf(x); } return 0;¦return package::passed::leaf(x);» }
fn store(to: ptr<private, u32>) { *to = u32(leaf(1)); }
";

const ROOT: &str = "
«¦¦enable f16;¦diagnostic(off, derivative_uniformity);»
import package::middle::{shade, store, Input};
«¦¦public import package::deep::gain;»
@group(0) @binding(«2¦0») var<uniform> own: f32;
@id(«3¦1») override amount = 1.0;
var<private> total: u32;
fn helper() -> f32 { return 1; }
«@fragment fn main(input: Input)¦@fragment fn main()¦@compute @workgroup_size(1) fn main()¦fn main()» {
    _ = shade(own * amount);
    «¦store(&total);¦store(&package::deep::count);¦_ = package::deep::leaf(1);¦_ = package::extra::ONE;¦_ = nothing;»
}
";

const ROOTS: [&str; 5] = ["p/a.wesl", "p/b.wesl", "p/c.wesl", "p/d.wesl", "p/e.wesl"];

const ROUNDS: usize = 100;

type Texts = Arc<BTreeMap<PathBuf, String>>;

/// An audit also compares the closures of each root with its whole link.
fn batch(texts: &Texts) -> Worker {
    let texts = Arc::clone(texts);
    Checker::new(Setup::default().imports(move |path| Some(texts.get(path)?.clone().into())).audit(true))
        .worker()
}

fn check(db: &Worker, texts: &Texts, root: &str, flags: &[(&str, &str)]) -> Report {
    let path = Path::new(root);
    let mut options = Options::default();
    flags.iter().for_each(|(name, value)| _ = options.set(name, value).unwrap());
    db.check(path, Hint::of(path, None), texts[path].clone().into_bytes(), &options).engine().clone()
}

fn check_as_alone(db: &Worker, texts: &Texts, root: &str, flags: &[(&str, &str)]) -> Report {
    let shared = check(db, texts, root, flags);
    let alone = check(&batch(texts), texts, root, flags);
    let essence = |report: &Report| {
        let imports: BTreeSet<_> = report.all_imports().cloned().collect();
        (report.diagnostics.clone(), report.functions, report.settable.clone(), imports)
    };
    assert_eq!(essence(&shared), essence(&alone), "{root} in {texts:#?}");
    alone
}

fn texts_of<T: Into<String>>(files: impl IntoIterator<Item = (&'static str, T)>) -> Texts {
    Arc::new(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect())
}

#[test]
fn any_root_gets_the_report_that_it_has_alone() {
    let library = [
        ("p/deep.wesl", DEEP),
        ("p/middle.wesl", MIDDLE),
        ("p/extra.wgsl", "const ONE = 1;"),
        ("p/passed.wesl", "public import package::deep::leaf;"),
    ];
    let templates = library.into_iter().chain(ROOTS.map(|root| (root, ROOT)));
    let mut choices = Choices::new(templates.map(|(path, text)| (path, text.to_owned())).collect());
    let mut random = Rng::with_seed(5);
    let mut codes = BTreeSet::new();
    for _ in 0..ROUNDS {
        (0..random.usize(1..6)).for_each(|_| choices.change(&mut random));
        let texts = texts_of(choices.files());
        let db = batch(&texts);
        // The second pass meets all that the first has linked.
        for root in ROOTS.iter().chain(&ROOTS) {
            let feature = if random.u8(..8) == 0 { "FAST" } else { "SLOW" };
            let report = check_as_alone(&db, &texts, root, &[("feature", feature), ("constant", "N=1")]);
            codes.extend(report.diagnostics.iter().map(|diagnostic| diagnostic.code.name));
        }
    }
    assert!(codes.len() > 8 && !codes.contains("internal-error"), "{codes:?}");
}

/// A valid root links `middle` first. Returns the codes of the second root.
fn codes_of_late_root(deep: &str, early: &str, late: &str) -> Vec<&'static str> {
    let middle =
        "fn shade() { package::deep::leaf(); } fn store(to: ptr<private, u32>) { *to = 1; shade(); }";
    let texts =
        texts_of([("p/deep.wesl", deep), ("p/middle.wesl", middle), ("p/a.wesl", early), ("p/b.wesl", late)]);
    let db = batch(&texts);
    let flags = [("wgsl-dialect", "wgpu")];
    assert_eq!(check_as_alone(&db, &texts, "p/a.wesl", &flags).diagnostics, []);
    check_as_alone(&db, &texts, "p/b.wesl", &flags).diagnostics.iter().map(|fault| fault.code.name).collect()
}

#[test]
fn a_rule_of_the_whole_shader_sees_what_an_earlier_root_has_linked() {
    let fragment = |body: &str| format!("@fragment fn main() {{ package::middle::shade(); {body} }}");
    let task = |payload: &str| {
        let (head, result) =
            (format!("@task @payload(package::deep::{payload})"), "@builtin(mesh_task_size) vec3u");
        format!(
            "enable wgpu_mesh_shader; {head} @workgroup_size(1) fn main() -> {result} {{ package::middle::shade(); return vec3u(); }}"
        )
    };
    let uniform = "@group(0) @binding(0) var<uniform> u: f32;";
    let shown = "public import package::deep::u;";
    let cases = [
        (
            "fn leaf() { _ = dpdx(1f); }".into(),
            fragment(""),
            fragment("").replace("@fragment", "@compute @workgroup_size(1)"),
        ),
        (format!("{uniform} fn leaf() {{ _ = u; }}"), fragment(""), uniform.to_owned() + &fragment("_ = u;")),
        (
            "@id(1) override o = 1; fn leaf() { _ = o; }".into(),
            fragment(""),
            "@id(1) override o = 2;".to_owned() + &fragment("_ = o;"),
        ),
        (
            "var<private> v: u32; fn leaf() { v = 2; }".into(),
            "var<private> w: u32;".to_owned() + &fragment("package::middle::store(&w);"),
            fragment("package::middle::store(&package::deep::v);"),
        ),
        (
            format!("public {uniform} fn leaf() {{ _ = u; }}")
                .replace("public @group(0) @binding(0)", "@group(0) @binding(0) public"),
            shown.to_owned() + &fragment(""),
            fragment(""),
        ),
        ("fn leaf() { _ = 1h; }".into(), "enable f16;".to_owned() + &fragment(""), fragment("")),
        (
            "var<task_payload> p: u32; var<task_payload> q: u32; fn leaf() { p = 1; }".into(),
            "enable wgpu_mesh_shader; fn helper() { package::middle::shade(); }".into(),
            task("q"),
        ),
    ];
    for (deep, early, late) in cases {
        assert_eq!(codes_of_late_root(&deep, &early, &late).len(), 1, "{deep} {late}");
    }
}

#[test]
fn a_file_that_two_packages_hold_means_what_each_root_makes_of_it() {
    let texts = texts_of([
        ("p/inner/tool.wesl", "fn run() { _ = package::values::X; }"),
        ("p/values.wesl", "const X = 1;"),
        ("p/a.wesl", "@fragment fn main() { package::inner::tool::run(); }"),
        ("p/b.wesl", "@fragment fn main() { inner::tool::run(); }"),
    ]);
    let db = batch(&texts);
    let faults = ["p/a.wesl", "p/a.wesl", "p/a.wesl", "p/b.wesl"]
        .map(|root| check_as_alone(&db, &texts, root, &[("package", "inner=p/inner")]).diagnostics.len());
    assert_eq!(faults, [0, 0, 0, 1]);
}

#[test]
fn it_is_two_modules_to_a_root_that_reaches_it_through_both() {
    let texts = texts_of([
        ("p/inner/tool.wesl", "fn run() { _ = package::values::X; }"),
        ("p/values.wesl", "const X = 1;"),
        ("p/through.wesl", "fn run() { inner::tool::run(); }"),
        ("p/a.wesl", "@fragment fn main() { package::inner::tool::run(); package::through::run(); }"),
        ("p/b.wesl", "@fragment fn main() { package::through::run(); }"),
    ]);
    let db = batch(&texts);
    let faults = ["p/a.wesl", "p/a.wesl", "p/b.wesl"]
        .map(|root| check_as_alone(&db, &texts, root, &[("package", "inner=p/inner")]).diagnostics.len());
    assert_eq!(faults, [1, 1, 1]);
}
