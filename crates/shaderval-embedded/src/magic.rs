//! Tells a shader by its first bytes.

use shaderval_options::Format;

use crate::bgfx;

/// The bytes at the start of a file that [`is_shader_binary`] needs.
pub const MAGIC_BYTES: usize = 4;

/// Whether they begin as bgfx's wrapper, or as a module that only a shader can be. Bitcode may be any program's.
pub fn is_shader_binary(bytes: &[u8]) -> bool {
    bgfx::is_wrapper(bytes)
        || matches!(Format::from_magic(bytes), Some(Format::SpirvBinary | Format::DxilContainer))
}
