//! Tests of the reports' formats.

use std::io::Write;
use std::process::Stdio;

use crate::common::*;

#[test]
fn the_status_tells_valid_from_invalid_from_trouble() {
    let project = Project::new();
    project
        .write("a/good.spv", assemble(VALID))
        .write("b/bad.spv", assemble(INVALID))
        .write("c/notes.txt", "");
    assert_eq!(
        ["a", "b", "c", "a --no-such-flag"].map(|paths| project.run(&format!("check {paths}")).status),
        [0, 1, 2, 2]
    );
    let run = project.run("check --format json missing.spv b");
    assert_eq!((run.status, run.faults()), (2, vec!["b/bad.spv error stage-limitation".to_owned()]));
}

#[test]
fn a_violation_shows_the_source_line_and_the_calls_once_for_all_permutations() {
    let project = Project::new();
    for n in 0..3 {
        project.write(&format!("{n}.spv"), assemble(&INVALID.replace("%float 0.5", &format!("%float {n}"))));
    }
    let report = project.run("check .").stdout;
    assert_eq!(report.matches("error[stage-limitation]").count(), 1, "{report}");
    for part in ["terrain.glsl:2", "return dFdx(height);", "main → shade", "→ slope", "2 more files"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    let file = &project.run("check --format json 0.spv").json()[0];
    assert_eq!(file["diagnostics"][0]["source"]["line"], 2);
    assert_eq!(file["diagnostics"][0]["related"].as_array().unwrap().len(), 4);
}

#[test]
fn damaged_and_foreign_files_get_one_error_each_and_the_rest_go_on() {
    let (project, binary) = (Project::new(), assemble(VALID));
    project
        .write("1.spv", "")
        .write("2.spv", &binary[..binary.len() - 2])
        .write("3.spv", "#version 450")
        .write("4.spv", &binary);
    let run = project.run("check --format json 1.spv 2.spv 3.spv 4.spv");
    assert_eq!(
        run.faults(),
        ["1.spv error file-format", "2.spv error file-format", "3.spv error file-format"]
    );
    assert_eq!(run.json()[3]["valid"], true);
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let project = Project::new();
    let utf16: Vec<u8> = format!("\u{feff}{INVALID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> =
        assemble(INVALID).chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    project
        .write("s/crlf.spvasm", INVALID.replace('\n', "\r\n"))
        .write("s/bom.spvasm", format!("\u{feff}{INVALID}"));
    project.write("s/wide.spvasm", utf16).write("s/été 1.SPV", big_endian);
    let faults = project.run("check --format json s").faults();
    assert!(
        faults.len() == 4 && faults.iter().all(|fault| fault.ends_with("error stage-limitation")),
        "{faults:?}"
    );
}

#[test]
fn reports_come_in_path_order_on_any_number_of_threads() {
    let project = Project::new();
    for n in 0..40 {
        project.write(&format!("s/{n}.spv"), if n % 3 == 0 { assemble(INVALID) } else { permutation(n) });
    }
    assert_eq!(
        project.run("check --no-cache --format json --jobs 1 s"),
        project.run("check --no-cache --format json --jobs 8 s")
    );
}

#[test]
fn a_name_from_the_module_cannot_control_a_terminal_or_a_workflow() {
    let project = Project::new();
    project.write("a.spv", assemble(&INVALID.replace("\"main\"", "\"\u{1b}[2J\n::error::x\"")));
    for format in ["human", "short", "github", "json", "sarif"] {
        let report = project.run(&format!("check --format {format} a.spv")).stdout;
        assert!(
            report.contains("[2J") && !report.contains('\u{1b}') && !report.contains("\n::error::x"),
            "{report}"
        );
    }
}

#[test]
fn a_closed_pipe_keeps_the_status() {
    let project = Project::new();
    let mut child = project
        .command(BINARY, "check -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(&assemble(INVALID)).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error:"));
}

#[test]
fn sarif_has_the_call_chain_as_a_code_flow() {
    let project = Project::new();
    let log: serde_json::Value = serde_json::from_str(
        &project.write("a.spv", assemble(INVALID)).run("check --format sarif a.spv").stdout,
    )
    .unwrap();
    assert_eq!(log["version"], "2.1.0");
    assert!(
        log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap().len()
            >= 3
    );
}

#[test]
fn stages_names_what_narrows_a_function() {
    let project = Project::new();
    let report = project.write("a.spv", assemble(VALID)).run("stages a.spv").stdout;
    assert!(report.contains("slope") && report.contains("OpDPdx"), "{report}");
}

#[test]
fn explain_finds_every_vuid_that_spirv_val_has() {
    let rules = Project::new().run("rules --format json").stdout;
    let missing: Vec<_> =
        shaderval_spirv_syntax::vulkan::VUIDS.iter().filter(|(_, name)| !rules.contains(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    let text = Project::new().run("explain vuid-standalonespirv-none-04634").stdout;
    assert!(text.contains("recursion") && text.contains("Fails") && text.contains("Passes"), "{text}");
}

#[test]
#[cfg(feature = "wgsl")]
fn sarif_gives_help_and_whole_regions() {
    let project = Project::new();
    project.write("a.wgsl", "\nconst é = naïve;").write("b.spv", [0; 8]);
    let run = &project.run("check --format sarif .").json()[0]["runs"][0];
    let corners = |result: usize| {
        let region = &run["results"][result]["locations"][0]["physicalLocation"]["region"];
        ["startLine", "startColumn", "endLine", "endColumn"].map(|key| region[key].as_u64().unwrap())
    };
    assert_eq!([corners(0), corners(1)], [[2, 11, 2, 16], [1, 1, 1, 1]]);
    assert!(
        run["tool"]["driver"]["rules"][1]["help"]["text"].as_str().unwrap().contains("explain file-format")
    );
}

#[test]
fn a_fault_that_files_share_is_one_annotation_and_one_result() {
    let project = Project::new();
    project.write("a.spvasm", INVALID);
    let count = |format: &str, mark: &str| {
        let report = project.run(&format!("check --format {format} .")).stdout;
        (report.matches(mark).count(), report.contains("is in 2 more files"))
    };
    let (alone, _) = count("github", "::error");
    project.write("b.spvasm", INVALID).write("c.spvasm", INVALID);
    assert_eq!([count("github", "::error"), count("sarif", "ruleId")], [(alone, true); 2]);
}
