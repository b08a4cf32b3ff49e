fn main() -> std::process::ExitCode {
    shaderval::cli::main()
}
