//! Builds the C and C++ samples against the unpacked archive, outside the checkout, and runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::dist;
use crate::process::{Run, measure};

#[derive(clap::Args)]
pub struct Arguments {
    /// Cargo's profile
    #[arg(long, default_value = "release")]
    profile: String,
    /// Where SPIRV-Tools and shaderc are installed, with their headers and libraries
    #[arg(long, value_name = "PREFIX")]
    spirv_tools: PathBuf,
    /// Also time both libraries of the validator
    #[arg(long)]
    time: bool,
}

const LIMIT: Duration = Duration::from_secs(300);
/// It finds leaks in the library too, since Rust allocates with `malloc`.
const SANITIZER: &str = "-fsanitize=address";

const HOT_RELOAD_PRINTS: &str = "\
reloading; functions checked: 3
sky.wesl:2: type-mismatch
keeping the old shader; functions checked: 1
reloading; functions checked: 1
cooked 80 shaders; functions checked: 82
";

/// A folder that holds the unpacked archive as `prefix`, and copies of the samples.
struct Scratch {
    folder: tempfile::TempDir,
    spirv_tools: PathBuf,
}

impl Scratch {
    fn shell(&self, script: &str) -> Result<Run> {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.folder.path());
        command.env("CHECKOUT", crate::workspace()).env("TOOLS", &self.spirv_tools);
        // Cargo sets it to the checkout's own build, whose libraries would be loaded in place of the archive's.
        command.env_remove("LD_LIBRARY_PATH");
        let run =
            measure(command.env("PKG_CONFIG_PATH", self.folder.path().join("prefix/lib/pkgconfig")), LIMIT)?;
        ensure!(run.status == Some(0), "this failed: {script}\n{}{}", run.stdout, run.stderr);
        Ok(run)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.folder.path().join(name), bytes)?)
    }

    fn hot_reload(&self) -> Result<()> {
        self.shell(&format!(
            r#"cp -r "$CHECKOUT/samples/hot-reload" "$CHECKOUT/crates/shaderval-c/tests/calls.c" .
            cp "$CHECKOUT/test-suite/compiled/pixel.dxil" .
            cmake -S hot-reload -B build -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_CXX_FLAGS={SANITIZER}
            cmake --build build
            flags="-Wall -Wextra -Werror {SANITIZER} $(pkg-config --cflags --libs shaderval) -Wl,-rpath,$PWD/prefix/lib"
            c++ hot-reload/main.cpp -o by_pkg_config -pthread $flags
            cc -std=c99 -pedantic calls.c -o calls $flags
            ./calls"#
        ))?;
        for program in ["build/hot_reload", "build/hot_reload_static", "./by_pkg_config"] {
            let printed = self.shell(program)?.stdout;
            ensure!(printed == HOT_RELOAD_PRINTS, "{program} printed:\n{printed}");
        }
        Ok(())
    }

    /// One source file, built for each library.
    fn link_validators(&self) -> Result<()> {
        self.shell(
            r#"build() { cc -O2 -Wall -Werror -I"$TOOLS/include" "$CHECKOUT/samples/spirv-tools/validate.c" "$@"; }
            build -o theirs -L"$TOOLS/lib" -lSPIRV-Tools-shared -Wl,-rpath,"$TOOLS/lib"
            build -o ours -include prefix/include/shaderval_spirv_tools.h \
                -Lprefix/lib -lshaderval_spirv_tools -Wl,-rpath,"$PWD/prefix/lib"
            exported() { nm -D --defined-only --format=just-symbols "$1" | sort; }
            exported "$TOOLS/lib/libSPIRV-Tools-shared.so" |
                grep -E '^spv(Validat|Context|Diagnostic|Parse|TargetEnv|Software)' | sed 's/^/shaderval_/' > wanted
            exported prefix/lib/libshaderval_spirv_tools.so | diff - wanted
            grep -o 'shaderval_spv\w*' prefix/include/shaderval_spirv_tools.h | sort | diff - wanted"#,
        )?;
        Ok(())
    }

    /// libshaderc calls the real SPIRV-Tools when it optimises, though our library comes first.
    fn cook_beside_shaderc(&self) -> Result<()> {
        let run = self.shell(
            r#"cc -Wall -Werror -Iprefix/include -I"$TOOLS/include" "$CHECKOUT/samples/spirv-tools/cook.c" -o cook \
                -Lprefix/lib -lshaderval_spirv_tools -L"$TOOLS/lib" -lshaderc -Wl,-rpath,"$PWD/prefix/lib:$TOOLS/lib"
            ./cook"#,
        )?;
        ensure!(run.stdout.starts_with("valid") && run.stdout.contains("shaderval"), "{}", run.stdout);
        Ok(())
    }

    /// Returns the cases on which the two libraries differ. `cases` have their names, and their lines of input.
    fn differences(&self, cases: &[(String, String)]) -> Result<Vec<String>> {
        self.write("cases", cases.iter().map(|(_, line)| format!("{line}\n")).collect::<String>())?;
        let [ours, theirs] =
            ["ours", "theirs"].map(|program| self.shell(&format!("./{program} < cases 2> errors")));
        let (ours, theirs) = (ours?.stdout, theirs?.stdout);
        ensure!(
            [&ours, &theirs].iter().all(|verdicts| verdicts.lines().count() == cases.len()),
            "a verdict is missing"
        );
        let all = cases.iter().zip(ours.lines().zip(theirs.lines()));
        Ok(all
            .filter(|(_, (ours, theirs))| ours != theirs)
            .map(|((name, _), (ours, _))| format!("{name}: ours says {ours}"))
            .collect())
    }

    fn compare_on_samples(&self) -> Result<()> {
        let mut cases = Vec::new();
        for name in ["terrain-day.frag", "terrain.vert"] {
            self.shell(&format!(
                r#""$TOOLS/bin/spirv-as" "$CHECKOUT/samples/library/{name}.spvasm" -o {name}.spv"#
            ))?;
            for flags in ["", "--target-env vulkan1.3", "--target-env vulkan1.0", "--max-function-args 0"] {
                cases.push((name.to_owned(), format!("{name}.spv {flags}")));
            }
        }
        let differences = self.differences(&cases)?;
        ensure!(differences.is_empty(), "{differences:#?}");
        Ok(())
    }

    fn compare_on_suite(&self, suite: &str) -> Result<()> {
        let mut cases = Vec::new();
        for (n, case) in crate::corpus::load(suite)?.into_iter().enumerate() {
            self.write(&format!("{n}.spv"), case.bytes()?)?;
            cases.push((case.id, format!("{n}.spv {}", case.args.join(" "))));
        }
        let differences = self.differences(&cases)?;
        println!("{suite}: the two libraries differ on {} of {} cases", differences.len(), cases.len());
        ensure!(differences.is_empty(), "{differences:#?}");
        Ok(())
    }

    fn time(&self) -> Result<()> {
        const ROUNDS: usize = 3;
        crate::corpus::unpack("spirv-engine", self.folder.path())?;
        self.shell("ls library/* | sed 's/$/ --target-env vulkan1.3/' > cases")?;
        for _ in 0..ROUNDS {
            let [ours, theirs] = [self.shell("./ours < cases")?.cpu, self.shell("./theirs < cases")?.cpu];
            println!("library/: {ours:.0?} against {theirs:.0?}, or {:.1}×", theirs.div_duration_f64(ours));
        }
        Ok(())
    }
}

fn unpacked(archive: &Path, spirv_tools: &Path) -> Result<Scratch> {
    let scratch = Scratch { folder: tempfile::tempdir()?, spirv_tools: spirv_tools.canonicalize()? };
    let prefix = scratch.folder.path().join("prefix");
    fs::create_dir(&prefix)?;
    crate::run(
        Command::new("tar").arg("xf").arg(archive).args(["--strip-components", "1", "-C"]).arg(prefix),
    )?;
    Ok(scratch)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let archive = dist::pack(&dist::Arguments { profile: arguments.profile.clone(), ..Default::default() })?;
    let scratch = unpacked(&archive, &arguments.spirv_tools)?;
    scratch.hot_reload()?;
    scratch.link_validators()?;
    scratch.cook_beside_shaderc()?;
    scratch.compare_on_samples()?;
    if crate::shared().is_dir() {
        ["spirv-real", "spirv-suite"].into_iter().try_for_each(|suite| scratch.compare_on_suite(suite))?;
    }
    if arguments.time { scratch.time() } else { Ok(()) }
}
