//! The program `shaderval`.

fn main() -> std::process::ExitCode {
    shaderval::cli::main()
}
