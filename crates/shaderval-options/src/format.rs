//! The languages and formats that a file can have.

use serde::{Deserialize, Serialize};
use shaderval_diagnostics::Language;

/// A language, in one of the forms that it is stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    SpirvBinary,
    SpirvAssembly,
    Wgsl,
    Wesl,
    DxilContainer,
    LlvmBitcode,
    LlvmText,
}

impl Format {
    pub const EXTENSIONS: [(&str, Self); 9] = [
        ("spv", Self::SpirvBinary),
        ("spirv", Self::SpirvBinary),
        ("spvasm", Self::SpirvAssembly),
        ("wgsl", Self::Wgsl),
        ("wesl", Self::Wesl),
        ("dxil", Self::DxilContainer),
        ("cso", Self::DxilContainer),
        ("bc", Self::LlvmBitcode),
        ("ll", Self::LlvmText),
    ];

    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::EXTENSIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(extension))
            .map(|&(_, format)| format)
    }

    pub fn extension(self) -> &'static str {
        Self::EXTENSIONS.iter().find(|&&(_, format)| format == self).map_or("", |&(extension, _)| extension)
    }

    pub fn from_magic(bytes: &[u8]) -> Option<Self> {
        match bytes.first_chunk()? {
            [0x03, 0x02, 0x23, 0x07] | [0x07, 0x23, 0x02, 0x03] => Some(Self::SpirvBinary),
            b"DXBC" => Some(Self::DxilContainer),
            b"BC\xC0\xDE" | b"\xDE\xC0\x17\x0B" => Some(Self::LlvmBitcode),
            _ => None,
        }
    }

    pub fn language(self) -> Language {
        match self {
            Self::SpirvBinary | Self::SpirvAssembly => Language::Spirv,
            Self::Wgsl | Self::Wesl => Language::Wgsl,
            Self::DxilContainer | Self::LlvmBitcode | Self::LlvmText => Language::Dxil,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::SpirvAssembly | Self::Wgsl | Self::Wesl | Self::LlvmText)
    }
}
