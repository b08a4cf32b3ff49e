//! The drop-in against the real spirv-val, on status and on the shape of each stream.

use std::fs::File;

use crate::common::*;

/// What a script can rely on: for each error its place, its VUID, and whether an instruction follows.
fn shape(run: &Run) -> (i32, bool, Vec<String>) {
    let line = |line: &str| match line.strip_prefix("error: ") {
        Some(error) => {
            let (place, text) = error
                .split_once(": ")
                .filter(|(place, _)| place.ends_with(|c: char| c.is_ascii_digit()))
                .unwrap_or_default();
            Some(format!(
                "error {place} {}",
                text.split(' ').next().filter(|word| word.starts_with('[')).unwrap_or_default()
            ))
        }
        None => line.starts_with("  ").then(|| "instruction".to_owned()),
    };
    // spirv-val takes a folder's files in no fixed order.
    let mut lines: Vec<_> = run.stderr.lines().filter_map(line).collect();
    lines.sort();
    (run.status, run.stdout.is_empty(), lines)
}

#[test]
fn it_matches_spirv_val_case_by_case() {
    let (project, valid) = (Project::new(), assemble(VALID));
    let bare: String =
        VALID.lines().filter(|line| !line.starts_with("OpLine")).flat_map(|line| [line, "\n"]).collect();
    let wrong = assemble(&bare.replace("OpFMul", "OpIMul"));
    let hexadecimal: Vec<_> =
        valid.as_chunks().0.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word))).collect();
    project
        .write("valid.spv", &valid)
        .write("wrong.spv", &wrong)
        .write("odd.spv", &valid[..valid.len() - 1])
        .write("words.txt", hexadecimal.join(", "));
    project.write(
        "swapped.spv",
        valid.chunks(4).flat_map(|word| word.iter().rev().copied()).collect::<Vec<_>>(),
    );
    project.write("unplaced.spv", assemble(&bare.replace("OpDecorate %height Location 0", "")));
    project
        .write("tree/deep/a.spv", &wrong)
        .write("tree/b.spv", &valid)
        .write("tree/c.SPV", &wrong)
        .write("none/a.txt", "");
    let bytes: Vec<_> = valid.iter().map(|byte| format!("{byte:02x}")).collect();
    project
        .write("joined.txt", bytes.concat())
        .write("bytes.txt", format!("x{}", bytes.join(",X")))
        .write("mixed.txt", format!("{} {}", hexadecimal[0], hexadecimal[1..].join(" ").replace("0x", "")))
        .write("wide.txt", hexadecimal.join(" ").replace(" 0x", " 0x0"))
        .write("hidden/.git/a.spv", &wrong)
        .write("links/valid.spv", &valid);
    #[cfg(unix)]
    for (target, link) in
        [("../tree", "links/tree"), ("nowhere", "links/broken.spv"), ("../wrong.spv", "tree/link.spv")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    project.write("shaderval.toml", "no-such-key = 1");
    std::fs::copy(BINARY, project.path("spirv-val")).unwrap();
    for arguments in [
        "valid.spv",
        "wrong.spv",
        "swapped.spv",
        "words.txt",
        "joined.txt",
        "bytes.txt",
        "links",
        "hidden",
        "--target-env vulkan1.2spv1.5 valid.spv",
        "--target-env vulkan1.10 unplaced.spv",
        "--target-env Vulkan1.1 valid.spv",
        "--max-id-bound 1000x valid.spv",
        "--max-id-bound -1 valid.spv",
        "--max-id-bound x valid.spv",
        "",
        "-",
        "tree",
        "none",
        "missing.spv",
        "odd.spv",
        "valid.spv valid.spv",
        "unplaced.spv",
        "--target-env vulkan1.3 unplaced.spv",
        "--target-env vulkan9 valid.spv",
        "--target-env",
        "--max-id-bound 3 valid.spv",
        "--max-function-args 1 --scalar-block-layout --before-hlsl-legalization valid.spv",
        "--no-such-option valid.spv",
        "--help",
        "-h",
        "--version",
    ] {
        let run = |program: std::path::PathBuf, arguments: &str| {
            let mut command = project.command("timeout", "20");
            shape(&Run::of(
                command
                    .arg(program)
                    .args(arguments.split_whitespace())
                    .stdin(File::open(project.path("wrong.spv")).unwrap()),
            ))
        };
        let expected = run("spirv-val".into(), arguments);
        assert_eq!(run(BINARY.into(), &format!("spirv-val {arguments}")), expected, "{arguments}");
        assert_eq!(run(project.path("spirv-val"), arguments), expected, "{arguments}");
    }
    for malformed in ["mixed.txt", "wide.txt"] {
        let statuses = [
            Run::of(&mut project.command("spirv-val", malformed)),
            project.run(&format!("spirv-val {malformed}")),
        ];
        assert_eq!(statuses.map(|run| run.status), [1, 1], "{malformed}");
    }
}

#[test]
fn its_version_has_the_lines_that_scripts_read() {
    let project = Project::new();
    let theirs = Run::of(&mut project.command("spirv-val", "--version")).stdout;
    let ours = project.run("spirv-val --version").stdout;
    assert!(
        ours.starts_with("SPIRV-Tools v20") && ours.lines().next().unwrap().contains("shaderval"),
        "{ours}"
    );
    // It prints its last two targets on one line.
    for line in theirs.lines().skip(1).flat_map(|line| line.split_inclusive(')')) {
        assert!(ours.lines().any(|own| own.trim() == line.trim()), "{line}");
    }
}
