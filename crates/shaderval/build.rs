//! Links the command so that it starts sooner, since many builds start it once for each shader.
//!
//! With glibc, a release build is static where the system has the archives for that. It is still position-independent.
//! Cargo has no setting for one binary of a workspace: `crt-static` would also reach the libraries and the macros.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const FLAG_SEPARATOR: char = '\x1f';
/// The linker script that keeps the code of a small check together.
const HOT_CODE: &str = "hot-code.ld";

/// The shared libraries that rustc asks for, each with the archives that take its place.
const ARCHIVES: [(&str, &[&str]); 7] = [
    ("c", &["libc.a", "libgcc_eh.a", "libgcc.a"]),
    ("dl", &["libdl.a"]),
    ("gcc_s", &["libgcc_eh.a", "libgcc.a"]),
    ("m", &["libm.a"]),
    ("pthread", &["libpthread.a"]),
    ("rt", &["librt.a"]),
    ("util", &["libutil.a"]),
];

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn pass_to_linker(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={HOT_CODE}");
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    // Whoever chooses flags or a linker, as a distribution does, also decides how to link.
    let has_own_choice = flags.split_terminator(FLAG_SEPARATOR).any(|flag| !flag.starts_with("-Cprofile-"))
        || env::var_os("RUSTC_LINKER").is_some();
    let is_native_glibc = setting("TARGET") == setting("HOST") && setting("TARGET").ends_with("-linux-gnu");
    if is_native_glibc && !has_own_choice && setting("PROFILE") == "release" {
        link_statically(Path::new(&setting("OUT_DIR")));
    }
}

/// Puts a linker script in the place of each shared library. A trial program shows how much of that the system allows.
fn link_statically(folder: &Path) {
    for (library, archives) in ARCHIVES {
        let script = format!("GROUP(-l:{})", archives.join(" -l:"));
        fs::write(folder.join(format!("lib{library}.so")), script).expect("OUT_DIR can be written");
    }
    let search = format!("-L{}", folder.display());
    let order = format!("-T{}/{HOT_CODE}", setting("CARGO_MANIFEST_DIR"));
    let choices: [&[&str]; _] = [
        // Only glibc 2.36 and later apply packed relocations, which are a thirtieth of the size.
        &["-static-pie", &order, &search, "-Wl,-z,pack-relative-relocs"],
        &["-static-pie", &order, &search],
        // With its own unwinder, it has at least one library less to load.
        &["-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state"],
    ];
    if let Some(arguments) = choices.into_iter().find(|arguments| trial_runs(folder, arguments)) {
        arguments.iter().for_each(|argument| pass_to_linker(argument));
    }
}

fn trial_runs(folder: &Path, arguments: &[&str]) -> bool {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    let text = "fn main() { std::thread::spawn(|| std::panic::catch_unwind(|| panic!()).is_err()).join().unwrap(); }";
    fs::write(&source, text).expect("OUT_DIR can be written");
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    let mut rustc = Command::new(setting("RUSTC"));
    rustc
        .arg(source)
        .arg("-o")
        .arg(&program)
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    succeeds(&mut rustc) && succeeds(&mut Command::new(program))
}
