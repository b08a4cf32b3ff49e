//! The errors of the readers.

/// Why something cannot be read.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub cause: String,
    /// A byte offset, in text.
    pub at: Option<usize>,
    /// It may be well formed, but is of a kind that is not read.
    pub is_unsupported: bool,
}

pub type Read<T> = Result<T, Unreadable>;

impl<T: Into<String>> From<T> for Unreadable {
    #[cold]
    fn from(cause: T) -> Self {
        Self { cause: cause.into(), at: None, is_unsupported: false }
    }
}
