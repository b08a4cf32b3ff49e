//! Links the binary so that it starts sooner, since many builds start it once for each shader.

const FLAG_SEPARATOR: char = '\x1f';

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, value| std::env::var(format!("CARGO_CFG_TARGET_{name}")).is_ok_and(|own| own == value);
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let has_own_flags = flags.split_terminator(FLAG_SEPARATOR).any(|flag| !flag.starts_with("-Cprofile-"));
    if is("OS", "linux") && is("ENV", "gnu") && !has_own_flags {
        // With its own unwinder, it has one library less to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state");
    }
}
