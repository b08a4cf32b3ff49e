//! The kinds of file that hold shaders.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::found::Embedded;
use crate::{arrays, bgfx, html, literal, magic, rust, script};

/// A kind of file that may hold shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    /// C, C++ or Objective-C.
    C,
    /// JavaScript or TypeScript.
    Script,
    Html,
    Rust,
    /// An engine's wrapper, or a module under a name that does not tell.
    Binary,
}

/// The shaders of a file.
#[derive(Debug, Default)]
pub struct Contents<'a> {
    /// What their spans count in. It is empty for a binary file.
    pub text: Cow<'a, str>,
    pub shaders: Vec<Embedded>,
}

impl Host {
    const EXTENSIONS: [(Self, &[&str]); 5] = [
        (Self::C, &["h", "hh", "hpp", "hxx", "c", "cc", "cpp", "cxx", "inc", "inl", "m", "mm"]),
        (Self::Script, &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"]),
        (Self::Html, &["html", "htm", "vue", "svelte"]),
        (Self::Rust, &["rs"]),
        (Self::Binary, &["bin"]),
    ];

    pub fn from_extension(extension: &str) -> Option<Self> {
        let has_it = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(extension));
        Self::EXTENSIONS.iter().find(|(_, known)| has_it(known)).map(|&(host, _)| host)
    }

    /// A quick look, which most source files fail. If it says no, [`Self::contents`] finds nothing.
    pub fn may_hold_shaders(self, bytes: &[u8]) -> bool {
        let may_hold = match self {
            Self::Binary => return magic::is_shader_binary(bytes),
            Self::C => arrays::may_hold_shaders,
            Self::Script | Self::Html | Self::Rust => literal::may_hold_shaders,
        };
        match bytes {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => may_hold(UTF_8.decode(bytes).0.as_bytes()),
            _ => may_hold(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)),
        }
    }

    pub fn contents(self, bytes: &[u8]) -> Contents<'_> {
        if bgfx::is_wrapper(bytes) {
            let shader = Embedded { name: None, span: None, content: bgfx::unwrap(bytes) };
            return Contents { text: Cow::default(), shaders: vec![shader] };
        }
        let find = match self {
            Self::C => arrays::find,
            Self::Script => script::find,
            Self::Html => html::find,
            Self::Rust => rust::find,
            Self::Binary => return Contents::default(),
        };
        if !self.may_hold_shaders(bytes) {
            return Contents::default();
        }
        // A comment in another encoding is the compiler's business, and harms no shader.
        let text = UTF_8.decode(bytes).0;
        Contents { shaders: find(&text), text }
    }
}
