//! Decides a file's format, or says what the file is instead.

use std::path::Path;

use shaderval_diagnostics::{Diagnostic, FILE_FORMAT, FILE_SIZE, one_of};
use shaderval_options::Format;

/// Far above any real shader, and small enough that every offset fits 32 bits.
pub const LARGEST_FILE: u64 = 256 << 20;

/// How much of a file is searched for signs of what it is instead.
const HEAD: usize = 4096;

/// What is known of a file's format without its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hint {
    pub by_extension: Option<Format>,
    /// From `--language`.
    pub forced: Option<Format>,
}

impl Hint {
    pub fn of(path: &Path, forced: Option<Format>) -> Self {
        Self {
            by_extension: path.extension().and_then(|extension| Format::from_extension(extension.to_str()?)),
            forced,
        }
    }

    pub fn format(self, bytes: &[u8]) -> Option<Format> {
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
    pub fn admit(self, bytes: &[u8]) -> Result<Format, Box<Diagnostic>> {
        let refuse = |code, message: String| Err(Box::new(Diagnostic::of_file(code, message)));
        if bytes.len() as u64 > LARGEST_FILE {
            return refuse(
                &FILE_SIZE,
                format!("the file is larger than shaderval's limit of {} MiB", LARGEST_FILE >> 20),
            );
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return refuse(
                &FILE_FORMAT,
                "the file is a Git LFS pointer, not the shader; run `git lfs pull`".into(),
            );
        }
        let format = self.format(bytes);
        if let Some(format) = format.filter(|format| format.is_text() || Format::from_magic(bytes).is_some())
        {
            return Ok(format);
        }
        let extensions = one_of(Format::EXTENSIONS.iter().map(|(extension, _)| format!(".{extension}")));
        let message = match (foreign_kind(bytes), format) {
            (Some(kind), _) => format!("the file is {kind}"),
            (None, Some(Format::SpirvBinary)) => {
                "the file does not begin with SPIR-V's magic number, 0x07230203".into()
            }
            (None, Some(_)) => {
                "the file begins with neither a DXIL container's magic number nor LLVM bitcode's".into()
            }
            (None, None) => {
                format!("the file is in no known format: name it {extensions}, or pass --language")
            }
        };
        refuse(&FILE_FORMAT, message)
    }
}

/// What a file that should be a binary is instead.
fn foreign_kind(bytes: &[u8]) -> Option<&'static str> {
    const SIGNS: [(&[&str], &str); 5] = [
        (&["OpCapability"], "SPIR-V assembly text; name it .spvasm"),
        (&["0x07230203"], "SPIR-V written as hexadecimal text, not a binary"),
        (&["target triple", "!dx."], "LLVM assembly text; name it .ll"),
        (&["#version", "gl_", "layout("], "GLSL source; compile it to SPIR-V first"),
        (&["SV_", "cbuffer", "[numthreads", "float4"], "HLSL source; compile it to DXIL or SPIR-V first"),
    ];
    let head = &bytes[..bytes.len().min(HEAD)];
    if head.starts_with(b"\xFF\xFE\x03\x00\x02\x00#\x00") {
        return Some(
            "a SPIR-V binary that a shell's `>` rewrote as UTF-16 text; write it with the compiler's -o",
        );
    }
    let text: String = head.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    let by_sign = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)));
    by_sign.map(|&(_, kind)| kind).or(bytes.is_empty().then_some("empty"))
}
