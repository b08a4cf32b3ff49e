//! A shared result is never wrong: after any change to what a function can see, the report is that of a fresh run.

#![cfg(feature = "wgsl")]

mod choices;

use choices::Choices;
use fastrand::Rng;
use shaderval::{Diagnostic, Library, Options};

/// Each `«a¦b»` is one thing that a function can see, with its choices. The first choices make a valid shader.
const SHARED: &str = "
const TABLE = array(«1¦1.5», 2, 3, «4¦0¦9»);
const LAST = TABLE[3];
alias Number = «f32¦i32¦f16¦flaot»;
struct Light { «@size(16)¦@size(4)¦@size(64)¦@sise(1)» colour: vec3f, «power¦range»: Number }
struct Input { «@location(0)¦@builtin(position)¦» at: vec4f, @builtin(«sample_index¦vertex_index») index: u32 }
override gain: f32 «= 1¦= 0¦»;
@group(0) @binding(«0¦1») var<storage, «read_write¦read»> light: Light;
@group(0) @binding(1) var image: «texture_2d<f32>¦texture_depth_2d¦texture_2d<u32>¦binding_array<sampler>»;
var<«private¦workgroup»> bytes: «array<u32, 8>¦array<u32, 2>¦buffer<16>»;
«¦@must_use¦@fragment» fn slope(x: «f32¦u32¦flaot») -> f32 { «return 1;¦return x;¦return dpdx(x);¦if x > 0 { discard; } return 1;» }
fn copy(to: ptr<private, u32>, source: ptr<private, u32>) { «_ = *source;¦*to = *source;¦bytes[1] = 1;» }
";

/// No choice is in these bodies, so only their keys can tell the changes.
const USERS: &str = "
fn divide(x: i32) -> i32 { return x / LAST + i32(bytes[LAST]); }
fn store(x: Number) { light.power = x * 0.5 / gain; _ = 1 / gain; }
fn read() -> vec4f { return textureLoad(image, vec2(0), 0); }
fn lend() { copy(&bytes[0], &bytes[1]); }
fn branch(x: f32) { if x > 0 { slope(x); } }
@fragment fn main(input: Input) { _ = divide(1); store(1); _ = read(); lend(); branch(input.at.x); _ = dpdx(1); }
";

const DIRECTIVES: &str = "«¦enable f16;¦enable wgpu_binding_array;¦diagnostic(off, derivative_uniformity);»";

const OPTIONS: [(&str, &str); 5] = [
    ("pipeline", "false"),
    ("pipeline", "true"),
    ("wgsl-dialect", "wgpu"),
    ("override", "gain=0"),
    ("override", "gain=2"),
];

/// The diagnostics of the first file.
fn report(library: &mut Library, files: &[(&str, String)], options: &Options) -> Vec<Diagnostic> {
    for (name, text) in files {
        library.set_file_with_options(name, text.as_str(), options);
    }
    library.diagnostics(files[0].0).unwrap()
}

/// Returns the library that saw every change.
fn assert_as_fresh(
    mut choices: Choices,
    rounds: usize,
    mut options: impl FnMut(&mut Rng) -> Options,
) -> Library {
    let mut random = Rng::with_seed(11);
    let mut library = Library::instrumented(Options::default(), true);
    let mut codes = std::collections::BTreeSet::new();
    for _ in 0..rounds {
        let files = choices.files();
        let options = options(&mut random);
        let fresh = report(&mut Library::new(Options::default()), &files, &options);
        assert_eq!(report(&mut library, &files, &options), fresh, "{files:#?}");
        codes.extend(fresh.iter().map(|diagnostic| diagnostic.code().to_owned()));
        choices.change(&mut random);
    }
    assert!(codes.len() > 7 && !codes.contains("internal-error"), "{codes:?}");
    library
}

fn any_option(random: &mut Rng) -> Options {
    let (name, value) = OPTIONS[random.usize(..2 * OPTIONS.len()).saturating_sub(OPTIONS.len())];
    Options::default().set(name, value).unwrap().clone()
}

#[test]
fn a_change_to_what_a_wgsl_function_sees_gives_the_report_of_a_fresh_run() {
    let choices = Choices::new(vec![("a.wgsl", [DIRECTIVES, SHARED, USERS].concat())]);
    assert_eq!(report(&mut Library::new(Options::default()), &choices.files(), &Options::default()), []);
    assert_as_fresh(choices, 600, any_option);
}

#[test]
fn so_does_a_change_in_a_file_that_wesl_imports() {
    let imports =
        "import package::common_code::{LAST, Number, Input, gain, light, image, bytes, copy, slope};";
    let files =
        vec![("main.wesl", [imports, USERS].concat()), ("common_code.wesl", [DIRECTIVES, SHARED].concat())];
    assert_as_fresh(Choices::new(files), 600, any_option);
}

const ROOT: &str = "
import package::light::{shade, blur, missing};
struct Input { @location(0) x: f32, @if(C && !A) id: u32 }
@fragment fn main(input: Input) {
    var sum = shade(input.x); «¦sum = 1i;¦// a comment\n¦let a = ;¦let sum = 1;»
    @if(A) if sum > 0 { sum = blur(sum); «¦_ = nothing;¦return;» }
    @if(B && C) { «¦let b = 1;¦sum +=» _ = missing; }
}
@if(B) @vertex fn place() -> @builtin(position) vec4f { «¦_ = 1;¦x» return vec4(shade(1)); }
";

const LIGHT: &str = "
fn leaf(x: f32) -> f32 { «return x;¦return 1;¦return dpdx(x);¦return x¦l\nreturn x;¦return true;¦return shade(x);» }
«¦// shaderval: allow(type-mismatch)¦\n\n»
fn shade(x: f32) -> f32 { @if(A) return leaf(x); @elif(C) return «x¦1u¦x ? 1 : 2»; @else return «1¦y¦2»; }
@if(!B) fn blur(x: f32) -> f32 { @if(C) { «_ = dpdy(x);¦¦if x > 0 { _ = dpdy(x); }¦let x = 1;» } return leaf(x); }
@else fn blur(x: f32) -> f32 { «¦{¦}¦workgroupBarrier();¦let leaf = 1;» return leaf(x); }
const_assert «true¦false»;
";

fn permutations(_: &mut Rng) -> Options {
    let mut options = Options::default();
    options.vary(["A", "B", "C"], 100);
    options
}

#[test]
fn edits_inside_bodies_give_the_report_of_a_fresh_run_under_every_permutation() {
    const ROUNDS: usize = 800;
    let choices = Choices::new(vec![("main.wesl", ROOT.into()), ("light.wesl", LIGHT.into())]);
    let links = assert_as_fresh(choices, ROUNDS, permutations).files_linked();
    assert!((10..ROUNDS as u64 / 2).contains(&links), "{links}");
}

#[test]
fn typing_inside_a_body_links_nothing() {
    let [root, light] = [ROOT, LIGHT].map(|text| Choices::new(vec![("", text.into())]).files().remove(0).1);
    let root = root.replace("@if(B) @vertex", "@if(false) @vertex");
    let options = permutations(&mut Rng::new());
    let mut library = Library::new(Options::default());
    let typed = "let typed = sqrt(x) * 2.0;";
    for length in 0..=typed.len() {
        let edit =
            |text: &str, before: &str| text.replacen(before, &format!("{}\n{before}", &typed[..length]), 1);
        for files in [[root.clone(), edit(&light, "return x;")], [edit(&root, "var sum"), light.clone()]] {
            let files: Vec<_> = ["main.wesl", "light.wesl"].into_iter().zip(files).collect();
            assert_eq!(
                report(&mut library, &files, &options),
                report(&mut Library::new(Options::default()), &files, &options)
            );
        }
    }
    assert_eq!(library.files_linked(), 2, "each file is linked once");
}
