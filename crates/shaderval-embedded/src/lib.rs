//! Finds shaders inside other files: arrays in C, bgfx's wrapper, and marked WGSL literals.
//!
//! It takes them out, and says where each came from. It judges none, and knows no salsa.

mod arrays;
mod bgfx;
mod cursor;
mod found;
mod host;
mod html;
mod literal;
mod magic;
mod numbers;
mod rust;
mod script;
mod script_tokens;

pub use bgfx::is_wrapper;
pub use found::{Content, Embedded, MOST_SHADERS, SourceMap};
pub use host::{Contents, Host};
pub use magic::{MAGIC_BYTES, is_shader_binary};
pub use rust::concatenated_files;
pub use script::string_properties;
