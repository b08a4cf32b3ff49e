//! A project's configuration, for a program that checks shaders in its own process.

use std::path::Path;

use shaderval_core::{Error, ErrorKind, Hint, Options, Setup};

use crate::discover::{Input, Origin};
use crate::disk;
use crate::finder::Finder;
use crate::flags::Flags;

/// Gives files the options that `shaderval check` would, from the `shaderval.toml` and `wesl.toml` above them.
///
/// It reads each of those once. Make a new one when they change.
///
/// ```no_run
/// use shaderval_core::Checker;
/// use shaderval_project::Project;
///
/// let mut project = Project::new("game");
/// let checker = Checker::new(project.setup());
/// let report = checker.check_file("game/sky.wesl", &project.options_for("game/sky.wesl")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Project(Finder);

impl Project {
    /// Imports may read any file in `folder`. Outside it and the working folder's project, they read only shaders.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let flags = Flags::default();
        flags.gate.add_folder(folder.as_ref());
        Self(Finder::new(&flags).expect("the default flags name no file and no rule"))
    }

    /// A setup whose imports read the disk.
    pub fn setup(&self) -> Setup {
        disk::setup(&self.0.flags.gate)
    }

    /// The options of one file, with its devices, layout, severities, packages and permutations. The file need not exist.
    pub fn options_for(&mut self, file: impl AsRef<Path>) -> Result<Options, Error> {
        let path = file.as_ref().to_owned();
        let input = Input { hint: Hint::of(&path, None), path, origin: Origin::Argument, is_link: false };
        let settings =
            self.0.settings(&input).map_err(|cause| Error::new(ErrorKind::Configuration, cause))?;
        // Only a scan leaves files out.
        Ok(settings.map(|settings| settings.options).unwrap_or_default())
    }
}
