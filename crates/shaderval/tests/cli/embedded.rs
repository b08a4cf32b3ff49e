//! Shaders inside other files, and how far each file was checked.

use serde_json::{Value, json};
use shaderval::{Library, Options};

use crate::common::{INVALID, Project, Run, VALID, assemble, with_slashes};

const GOOD: &str = "@fragment fn main() -> @location(0) f32 { return 1.0; }";
const BAD: &str = "@fragment fn main() -> @location(0) f32 { return 1u; }";

fn array(name: &str, assembly: &str) -> String {
    let numbers: String = assemble(assembly).iter().map(|byte| format!("{byte:#04x}, ")).collect();
    format!("const unsigned char {name}[] = {{\n  {numbers}\n}};\n")
}

fn wrapped(code: &[u8]) -> Vec<u8> {
    [&b"FSH\x0B\0\0\0\0\0\0\0\0\0\0"[..], &(code.len() as u32).to_le_bytes(), code].concat()
}

fn statuses(run: &Run) -> Vec<String> {
    let files = run.json().into_iter().filter(|line| line.get("path").is_some());
    files
        .map(|file| format!("{} {}", file["path"].as_str().unwrap(), file["status"].as_str().unwrap()))
        .collect()
}

fn first_fault(project: &Project, file: &str) -> Value {
    project.run(&format!("check --format json {file}")).json()[0]["diagnostics"][0].clone()
}

#[test]
fn a_scan_looks_into_files_only_when_asked_and_reports_those_with_shaders() {
    let project = Project::new();
    project.write("s/a.h", array("a", VALID)).write("s/b.bin", wrapped(&assemble(VALID)));
    project.write("s/c.bin", wrapped(b"void main() {}")).write("s/d.bin", assemble(VALID));
    project
        .write("s/e.ts", format!("wgsl`{GOOD}`; wgsl`${{rest}}`"))
        .write("s/f.js", "wgsl`fn f() { g(); }`");
    project.write("s/main.c", "int main() { return 0; }").write("s/mesh.bin", [1; 100]);
    assert_eq!(project.run("check s").status, 2);

    let expected = [
        "s/a.h valid",
        "s/b.bin valid",
        "s/c.bin skipped",
        "s/d.bin valid",
        "s/e.ts partial",
        "s/f.js skipped",
    ];
    let cold = project.run("check --format json --embedded s");
    assert_eq!((cold.status, statuses(&cold)), (0, expected.map(String::from).to_vec()));
    assert!(
        cold.stderr
            .ends_with("3 valid, 2 skipped, 1 partly checked; 3 embedded shaders checked, 3 skipped\n")
    );
    assert_eq!(cold.json()[4]["shaders"], json!({ "checked": 1, "skipped": 1 }));
    project.write("shaderval.toml", "embedded = true");
    assert_eq!(project.run("check --format json s"), cold);

    project.write("none/main.c", "int main() { return 0; }");
    assert_eq!(project.run("check none").status, 2);
    assert_eq!(first_fault(&project, "none/main.c")["rule"], "file-format");
}

#[test]
fn a_fault_in_an_array_has_its_name_its_line_and_its_instruction() {
    let project = Project::new();
    project
        .write("both.cpp", array("good", VALID) + &array("bad", INVALID))
        .write("bad.spv", assemble(INVALID));
    let fault = first_fault(&project, "both.cpp");
    let instruction = &first_fault(&project, "bad.spv")["location"]["instruction"];
    assert_eq!((&fault["embedded"], &fault["location"]["line"]), (&json!("bad"), &json!(5)));
    assert_eq!(&fault["location"]["instruction"], instruction);
}

#[test]
fn a_fault_in_a_literal_is_at_its_place_in_the_file_however_that_is_saved() {
    let script = format!("// é\nconst code = /* wgsl */ `\n/* \\`\\u00e9\\` */\\n{BAD}`;\n");
    let column = 1 + script.lines().nth(2).unwrap().find("1u").unwrap();
    let in_utf16 = |text: &str| {
        "\u{FEFF}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new();
    for (name, text) in [("a.ts", script), ("a.h", array("a", INVALID))] {
        let clean = first_fault(project.write(name, &text), name);
        if name == "a.ts" {
            assert_eq!(
                (&clean["location"]["line"], &clean["location"]["column"]),
                (&json!(3), &json!(column))
            );
        }
        let windows = text.replace('\n', "\r\n");
        for saved in [in_utf16(&windows), format!("\u{FEFF}{text}").into_bytes(), windows.into_bytes()] {
            assert_eq!(first_fault(project.write(name, saved), name), clean);
        }
    }
}

#[test]
fn a_literal_with_no_entry_point_is_reported_unless_it_needs_the_rest() {
    let project = Project::new();
    project
        .write("a.js", "wgsl`fn f() -> f32 { return 1u; }`")
        .write("b.js", "wgsl`fn f() -> f32 { return sun; }`");
    project.write("c.js", format!("wgsl`{}`", GOOD.replace("1.0", "sun")));
    let run = project.run("check --format json a.js b.js c.js");
    assert_eq!(statuses(&run), ["a.js invalid", "b.js skipped", "c.js invalid"]);
}

#[test]
fn a_library_looks_into_files_and_holds_their_shaders_against_a_device() {
    let mut options = Options::default();
    options.set("device", "webgpu").unwrap();
    let mut library = Library::new(options);
    library.set_file("a.js", "\nwgsl`@compute @workgroup_size(1, 1, 100) fn main() {}`");
    let diagnostics = library.diagnostics("a.js").unwrap();
    assert_eq!((diagnostics[0].rule(), diagnostics[0].position().unwrap().0), ("device-limit", 2));
}

#[test]
fn the_summary_counts_by_rule_and_folder_and_says_what_was_not_checked() {
    let project = Project::new();
    (0..20).for_each(|n| _ = project.write(&format!("s/old/{n}.wgsl"), BAD));
    project.write("s/a.wgsl", GOOD).write("s/b.bin", wrapped(b"void main() {}"));
    assert!(project.run("check s").stderr.contains("--write-baseline"));

    let run = project.run("check --embedded --summary --format json s");
    let tally = json!({ "errors": 20, "warnings": 0, "files": 20 });
    let unchecked = json!({ "bgfx's wrapper holds code for another API": ["s/b.bin"] });
    let all = |count| json!({ "checked": count, "total": count });
    let checked = json!({ "functions": all(21), "branches": all(0), "unchecked_lines": 0 });
    let (rules, folders) = (json!({ "type-mismatch": tally }), json!({ "s/old": tally }));
    let summary = json!({ "rules": rules, "folders": folders, "unchecked": unchecked, "checked": checked });
    assert_eq!((run.status, run.json()), (1, vec![json!({ "summary": summary })]));
    let text = project.run("check --embedded --summary s");
    assert!(["20  s/old\n", "    s/b.bin\n"].iter().all(|line| with_slashes(&text.stdout).contains(line)));
    assert!(!text.stderr.contains("--write-baseline"));
}

#[test]
fn a_file_that_is_not_ours_says_what_it_is() {
    let project = Project::new();
    for (name, bytes, kind) in [
        ("a.spv", &b"MTLB\x01\x80"[..], "Metal library"),
        ("a.cso", b"Microsoft C/C++ MSF 7.00\r\n", "PDB"),
        ("a.wgsl", b"\x1F\x8B\x08\x00", "gzip"),
        ("a.bin", b"UnityFS\0", "Unity"),
    ] {
        let fault = first_fault(project.write(name, bytes), name);
        assert!(fault["message"].as_str().unwrap().contains(kind), "{fault}");
    }
}
