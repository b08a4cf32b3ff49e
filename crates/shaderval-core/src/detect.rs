//! Decides a file's format, or says what the file is instead.

use std::path::Path;

use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, FILE_SIZE, one_of};
use shaderval_embedded::{Host, is_shader_binary, is_wrapper};
pub use shaderval_engine::LARGEST_FILE;
use shaderval_options::Format;

use crate::foreign;

/// What is known of a file's format without its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hint {
    /// The format that the extension names.
    pub by_extension: Option<Format>,
    /// The format that the user has named, as with `--language`.
    pub forced: Option<Format>,
    /// The extension is that of a file in which shaders are kept.
    pub host: Option<Host>,
    /// A scan only takes it in case it holds a shader, so it is no fault if it has none.
    pub may_be_empty: bool,
}

pub fn too_large() -> Diagnostic {
    Diagnostic::of_file(
        &FILE_SIZE,
        format!("the file is larger than shaderval's limit of {} MiB", LARGEST_FILE >> 20),
    )
}

impl Hint {
    /// What a file's name says. `forced` prevails over the name and the first bytes.
    pub fn of(path: &Path, forced: Option<Format>) -> Self {
        let extension = path.extension().and_then(|extension| extension.to_str());
        let by_extension = extension.and_then(Format::from_extension);
        let host = extension.filter(|_| by_extension.is_none()).and_then(Host::from_extension);
        Self { by_extension, forced, host, may_be_empty: false }
    }

    /// The format, as far as it is known without reading the file.
    pub fn named_format(self) -> Option<Format> {
        self.forced.filter(|_| !self.may_be_empty).or(self.by_extension)
    }

    /// The reader that looks into the file, unless the file is a shader itself.
    pub(crate) fn host_of(self, bytes: &[u8]) -> Option<Host> {
        if bytes.len() as u64 > LARGEST_FILE {
            None
        } else if is_wrapper(bytes) {
            Some(Host::Binary)
        } else if self.may_be_empty {
            self.host.filter(|_| !is_shader_binary(bytes))
        } else {
            // A list of numbers is unmistakable, whatever the file is named.
            self.format(bytes)
                .is_none()
                .then(|| self.host.filter(|&host| host != Host::Binary).unwrap_or(Host::C))
        }
    }

    /// Whether a scan took the file in vain.
    pub fn finds_nothing_in(self, bytes: &[u8]) -> bool {
        self.may_be_empty && self.host_of(bytes).is_some_and(|host| host.contents(bytes).shaders.is_empty())
    }

    pub(crate) fn format(self, bytes: &[u8]) -> Option<Format> {
        let found = Format::from_magic(bytes).or(self.by_extension);
        // `--language spirv` covers assembly too, and `dxil` all three of its forms.
        match self.forced {
            Some(forced @ (Format::SpirvBinary | Format::DxilContainer)) => {
                found.filter(|found| found.language() == forced.language()).or(Some(forced))
            }
            forced => forced.or(found),
        }
    }

    /// The format, if the bytes can be of it.
    pub(crate) fn admit(self, bytes: &[u8]) -> Result<Format, Box<Diagnostic>> {
        let refuse = |code, message: String| Err(Box::new(Diagnostic::of_file(code, message)));
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(too_large().into());
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return refuse(
                &FILE_FORMAT,
                "the file is a Git LFS pointer, not the shader; run `git lfs pull`".into(),
            );
        }
        let format = self.format(bytes);
        let is_ours = |format: &Format| {
            Format::from_magic(bytes).is_some() || format.is_text() && foreign::by_magic(bytes).is_none()
        };
        if let Some(format) = format.filter(is_ours) {
            return Ok(format);
        }
        let by_text =
            || foreign::by_text(bytes).filter(|_| self.host.is_none_or(|host| host == Host::Binary));
        let extensions = one_of(Format::EXTENSIONS.iter().map(|(extension, _)| format!(".{extension}")));
        let message = match (foreign::by_magic(bytes).or_else(by_text), format) {
            (Some(kind), _) => format!("the file is {kind}"),
            (None, Some(Format::SpirvBinary)) => {
                "the file does not begin with SPIR-V's magic number, 0x07230203".into()
            }
            (None, Some(_)) => {
                "the file begins with neither a DXIL container's magic number nor LLVM bitcode's".into()
            }
            (None, None)
                if self.host_of(bytes).is_some_and(|host| !host.contents(bytes).shaders.is_empty()) =>
            {
                "the shaders are inside another file, and this command does not look into one".into()
            }
            (None, None) if self.host == Some(Host::C) => {
                "the file has no array that begins with the magic number of a shader".into()
            }
            (None, None) if self.host.is_some_and(|host| host != Host::Binary) => {
                "the file has no literal that is marked `/* wgsl */` or tagged `wgsl`".into()
            }
            (None, None) => {
                format!("the file is in no known format: name it {extensions}, or pass --language")
            }
        };
        refuse(&FILE_FORMAT, message)
    }
}
