//! How the formatter lays text out. It changes no verdict, so it is not among the options that enter a key.

/// The formatter's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub indent: Indent,
    /// The greatest width of a line, in characters.
    pub line_width: u16,
}

/// One level of indentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indent {
    Spaces(u8),
    Tab,
}

impl Default for Style {
    fn default() -> Self {
        Self { indent: Indent::Spaces(4), line_width: 100 }
    }
}
