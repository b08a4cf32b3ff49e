//! `fmt`, `check --fix`, and the fixes and lints in reports.

use std::fs;

use serde_json::{Value, json};

use crate::common::{BINARY, Project, Run, with_slashes};

const CROWDED: &str = "fn f(){return;}";
const FORMATTED: &str = "fn f() {\n    return;\n}\n";

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path(name)).unwrap()
}

#[test]
fn fmt_changes_what_parses_and_reports_the_rest() {
    let project = Project::new();
    project
        .write("a.wgsl", CROWDED)
        .write("b.wesl", FORMATTED)
        .write("c.wgsl", "fn f( {")
        .write("d.spvasm", "x");
    let run = project.run("fmt --check a.wgsl b.wesl");
    assert_eq!((run.status, &*run.stdout, &*read(&project, "a.wgsl")), (1, "a.wgsl\n", CROWDED));
    let run = project.run("fmt .");
    assert_eq!(
        (run.status, &*with_slashes(&run.stderr)),
        (1, "error: ./c.wgsl:1:7: expected a name, but found `{`\n")
    );
    assert_eq!([read(&project, "a.wgsl"), read(&project, "c.wgsl")], [FORMATTED, "fn f( {"]);
    assert_eq!(project.run("fmt --check a.wgsl").status, 0);
    assert_eq!(["fmt d.spvasm", "fmt absent.wgsl"].map(|arguments| project.run(arguments).status), [2, 2]);
}

#[test]
fn fmt_takes_standard_input_and_the_style_of_the_project() {
    let project = Project::new();
    project.write("in", CROWDED).write("shaderval.toml", "[format]\nindent = 2");
    let run = Run::of(project.command(BINARY, "fmt -").stdin(fs::File::open(project.path("in")).unwrap()));
    assert_eq!((run.status, run.stdout), (0, FORMATTED.replace("    ", "  ")));
    let run = project
        .write("shaderval.toml", "[format]\nline-width = 3")
        .write("a.wgsl", CROWDED)
        .run("fmt a.wgsl");
    assert!(run.status == 2 && run.stderr.contains("shaderval.toml:2:14: `line-width` takes"), "{run:?}");
}

#[test]
fn fmt_keeps_the_form_that_a_file_was_saved_in() {
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for saved in forms {
        let project = Project::new();
        assert_eq!(project.write("a.wesl", saved(&format!("// é\n{CROWDED}"))).run("fmt a.wesl").status, 0);
        assert_eq!(fs::read(project.path("a.wesl")).unwrap(), saved(&format!("// é\n{FORMATTED}")));
    }
}

#[test]
#[cfg(unix)]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    project.write("a.wgsl", CROWDED).write("locked.wgsl", CROWDED);
    symlink("a.wgsl", project.path("link.wgsl")).unwrap();
    for (name, mode) in [("a.wgsl", 0o640), ("locked.wgsl", 0o444)] {
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    assert_eq!(project.run("fmt link.wgsl locked.wgsl").status, 2);
    assert_eq!([read(&project, "a.wgsl"), read(&project, "locked.wgsl")], [FORMATTED, CROWDED]);
    assert!(project.path("link.wgsl").is_symlink());
    assert_eq!(fs::metadata(project.path("a.wgsl")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn fix_applies_the_safe_fixes_until_none_is_left() {
    let project = Project::new();
    project.write(
        "a.wgsl",
        "\u{FEFF}// Head.\r\n\r\nfn f(a: float3) {\r\n  let b = 1h + 2h\r\n  _ = frac(a)\r\n}\r\n",
    );
    let run = project.run("check --fix --format json a.wgsl");
    assert_eq!(
        read(&project, "a.wgsl"),
        "// Head.\r\n\r\nenable f16;\r\nfn f(a: vec3f) {\r\n  let b = 1h + 2h;\r\n  _ = frac(a);\r\n}\r\n"
    );
    assert_eq!((run.status, run.faults()), (1, vec!["a.wgsl error name".into()]));
}

#[test]
fn fix_changes_an_import_only_if_that_was_asked_for_too() {
    let project = Project::new();
    project
        .write("main.wesl", "@fragment fn main() { _ = package::light::ONE; }")
        .write("light.wesl", "const ONE = float(1);");
    assert_eq!(project.run("check --fix main.wesl").status, 1);
    assert_eq!(
        (project.run("check --fix .").status, &*read(&project, "light.wesl")),
        (0, "const ONE = f32(1);")
    );
}

#[test]
fn a_fix_that_could_change_a_meaning_is_not_applied() {
    for text in [
        "alias vec3f = u32; var<private> a: float3;",
        "var<private> a: float4x3;",
        "@if(HALF) enable f16; const a = 1h;",
        "@if(A) alias float3 = vec3u; var<private> a: float3;",
        "@if(B) const a = 1h;",
        "@if(A) import package::half::*; var<private> a: float3;",
        "@if(A) alias real = f32; @else alias real = f16; @fragment fn main() { _ = real(1); }",
        "fn half_of_a_library() { _ = 1h; } fn other_half() {}",
        "fn f(x: f32) { let a = sin(x)\n cos(x); }",
        "fn f(x: f32) { var a: f32\n x; }",
        "fn f(v: vec2f) -> f32 { return v.x\n v.y * 2; }",
    ] {
        let project = Project::new();
        project.write("a.wesl", text).write("shaderval.toml", "[[permutations]]\nfiles = '*'\nvary = ['B']");
        assert_eq!((project.run("check --fix a.wesl").status, &*read(&project, "a.wesl")), (1, text));
    }
}

#[test]
fn fix_adds_what_can_be_read_in_only_one_way() {
    for fixed in [
        "fn f() { var a = vec2(1)§\n a[0] += 1§\n a.y++§\n f2()§\n f2()§ } fn f2() {}",
        "@fragment fn main() { _ = 1§\n return§ }",
    ] {
        let project = Project::new();
        let run = project.write("a.wesl", fixed.replace('§', "")).run("check --fix a.wesl");
        assert_eq!((run.status, read(&project, "a.wesl")), (0, fixed.replace('§', ";")));
    }
    let project = Project::new();
    assert_eq!(project.write("a.wesl", "@fragment fn f() { _ = 1h; }").run("check --fix a.wesl").status, 0);
}

/// Applies a fix to a text that is one line of ASCII.
fn applied(text: &str, fix: &Value) -> String {
    let mut text = text.to_owned();
    for edit in fix["edits"].as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|side| edit[side]["column"].as_u64().unwrap() as usize - 1);
        text.replace_range(start..end, edit["text"].as_str().unwrap());
    }
    text
}

#[test]
fn each_offered_fix_makes_its_shader_valid() {
    let in_function = |statement| format!("fn f(v: vec3f, x: f32, n: u32, c: bool) {{ {statement} }}");
    let statements = [
        ("_ = lerp(v, v, x);", "_ = mix(v, v, x);"),
        ("_ = asuint(ddx(x));", "_ = bitcast<u32>(ddx(x));"),
        ("_ = atan(x, x);", "_ = atan2(x, x);"),
        ("_ = lenght(v);", "_ = length(v);"),
        ("var a: flaot;", "var a: f32;"),
        ("var a: vec3;", "var a: vec3f;"),
        ("var a: mat4;", "var a: mat4x4f;"),
        ("var<functoin> a: f32;", "var<function> a: f32;"),
        ("float3 a = v;", "var a: vec3f = v;"),
        ("_ = c && x > 0 ? x : -x;", "_ = select(-x, x, c && x > 0);"),
        ("_ = clamp(v, 0.0, x + 1);", "_ = clamp(v, vec3f(0.0), vec3f(x + 1));"),
        ("_ = x * n;", "_ = x * f32(n);"),
        ("let a: vec3f = 0.5;", "let a: vec3f = vec3f(0.5);"),
        ("_ = n & 1 | 2;", "_ = (n & 1) | 2;"),
        ("sin(x);", "_ = sin(x);"),
        ("_ = modf(x).hwole;", "_ = modf(x).whole;"),
    ];
    let modules = [
        ("let a = 1;", "const a = 1;"),
        ("float a = 1;", "var<private> a: f32 = 1;"),
        ("fn f(float a) {}", "fn f(a: f32) {}"),
        ("struct S { a: f32; }", "struct S { a: f32, }"),
        ("@fragmnet fn f() {}", "@fragment fn f() {}"),
        (
            "@fragment fn f(@location(0) a: u32) {}",
            "@fragment fn f(@location(0) @interpolate(flat) a: u32) {}",
        ),
        (
            "@group(0) @binding(0) var<storage> a: u32; fn f() { a = 1; }",
            "@group(0) @binding(0) var<storage, read_write> a: u32; fn f() { a = 1; }",
        ),
        (
            "@group(0) @binding(0) var<storage, read> a: u32; fn f() { a++; }",
            "@group(0) @binding(0) var<storage, read_write> a: u32; fn f() { a++; }",
        ),
    ];
    let statements = statements.map(|(text, mended)| (in_function(text), in_function(mended)));
    for (text, mended) in
        statements.into_iter().chain(modules.map(|(text, mended)| (text.into(), mended.into())))
    {
        let project = Project::new();
        let faults = |text: &str| {
            project.write("a.wgsl", text).run("check --no-cache --format json a.wgsl").json()[0]["diagnostics"].take()
        };
        assert_eq!(applied(&text, &faults(&text)[0]["fixes"][0]), mended);
        assert_eq!(faults(&mended.replace("ddx", "dpdx")), json!([]), "{mended}");
    }
}

#[test]
fn help_says_what_to_write_where_no_fix_can() {
    for (text, help) in [
        ("fn f(m: mat2x2f) { _ = mul(m, m); }", "multiply with `a * b`"),
        ("fn f() { _ = texture(1); }", "write `textureSample(texture, sampler, coordinates)`"),
        ("fn f() { _ = mod(1, 2); }", "write `a - b * floor(a / b)`"),
        (
            "fn f() { _ = sky.GetDimensions(); }",
            "WGSL has no methods: write `textureDimensions(texture)`, or `arrayLength(&buffer)`",
        ),
        ("fn f() { _ = gl_FragCoord; }", "take a parameter with `@builtin(position)`"),
        ("float4 main() {}", "write `fn main(…) -> vec4f`"),
        (
            "fn f(t: texture_multisampled_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2f()); }",
            "read its texels with `textureLoad`",
        ),
    ] {
        let report = Project::new().write("a.wgsl", text).run("check --format json a.wgsl").json().remove(0);
        assert_eq!(report["diagnostics"][0]["help"], help);
    }
}

#[test]
fn a_missing_semicolon_is_marked_where_it_is_missing_and_sarif_has_its_fix() {
    let project = Project::new();
    let log = project
        .write("a.wgsl", "const é = 1\nconst b = 2;")
        .run("check --format sarif a.wgsl")
        .json()
        .remove(0);
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"],
        json!({ "startLine": 1, "startColumn": 12, "endLine": 1, "endColumn": 12 })
    );
    let region = json!({ "startLine": 1, "startColumn": 12, "endLine": 1, "endColumn": 12 });
    let replacements = json!([{ "deletedRegion": region, "insertedContent": { "text": ";" } }]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], replacements);
}

#[test]
fn lints_are_off_until_they_are_named() {
    let project = Project::new();
    project.write("a.wgsl", "fn f(a: u32) { let b = 1; }");
    let faults = |flags: &str| project.run(&format!("check --format json a.wgsl {flags}")).faults();
    assert_eq!(faults(""), [""; 0]);
    assert_eq!(faults("--warn unused-variable"), ["a.wgsl warning unused-variable"]);
    project.write("shaderval.toml", "[rules]\nunused-parameter = 'deny'");
    assert_eq!(faults(""), ["a.wgsl error unused-parameter"]);
}

#[test]
#[cfg(unix)]
fn a_rewritten_file_keeps_its_other_names() {
    let project = Project::new();
    for text in [CROWDED, "fn    f(   )    {      return;       }"] {
        project.write("a.wgsl", text);
        let _ = fs::hard_link(project.path("a.wgsl"), project.path("other"));
        assert_eq!((project.run("fmt a.wgsl").status, &*read(&project, "other")), (0, FORMATTED));
    }
}

#[test]
#[cfg(unix)]
fn a_scan_rewrites_only_the_projects_own_files() {
    const LACKING: &str = "const  a = 1";
    for (command, text) in [("fmt .", CROWDED), ("check --fix .", LACKING)] {
        let (project, outside) = (Project::new(), Project::new());
        outside.write("folder/a.wgsl", text).write("b.wgsl", text);
        project.write("own.wgsl", text).write("node_modules/p/a.wgsl", text);
        project.write("vendor/c/a.wgsl", text).write("vendor/c/.cargo-checksum.json", "{}");
        for name in ["folder", "b.wgsl"] {
            std::os::unix::fs::symlink(outside.path(name), project.path(name)).unwrap();
        }
        project.run(command);
        assert_ne!(read(&project, "own.wgsl"), text);
        for name in ["folder/a.wgsl", "b.wgsl", "node_modules/p/a.wgsl", "vendor/c/a.wgsl"] {
            assert_eq!(read(&project, name), text, "{command}: {name}");
        }
    }
}
