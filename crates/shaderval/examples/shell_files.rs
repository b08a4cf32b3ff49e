//! Writes shell completions and man pages under the `share` folder that is given, for `cargo xtask dist`.

use std::fs::{self, File};
use std::path::PathBuf;

use clap_complete::Shell;

const COMPLETIONS: [(Shell, &str, &str); 4] = [
    (Shell::Bash, "bash-completion/completions", "shaderval"),
    (Shell::Zsh, "zsh/site-functions", "_shaderval"),
    (Shell::Fish, "fish/vendor_completions.d", "shaderval.fish"),
    (Shell::PowerShell, "shaderval", "shaderval.ps1"),
];

fn main() -> std::io::Result<()> {
    let share = PathBuf::from(std::env::args_os().nth(1).expect("a folder is given"));
    for (shell, folder, name) in COMPLETIONS {
        fs::create_dir_all(share.join(folder))?;
        clap_complete::generate(
            shell,
            &mut shaderval::cli::command(),
            "shaderval",
            &mut File::create(share.join(folder).join(name))?,
        );
    }
    fs::create_dir_all(share.join("man/man1"))?;
    clap_mangen::generate_to(shaderval::cli::command(), share.join("man/man1"))
}
