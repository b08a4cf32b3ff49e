//! The rules about files as such.

crate::rules! {
    language: Any, spec: "";

    /// shaderval recognises the file, or something in it, but cannot judge it.
    ///
    /// Such a file is never called valid. `--allow unsupported` lets a mixed folder pass, and the summary
    /// then counts the file as skipped.
    pub UNSUPPORTED = "unsupported";

    /// A file is in one of the formats that shaderval reads, and is whole.
    ///
    /// The format comes from the first bytes, else from the extension. `--language` overrides both.
    pub FILE_FORMAT = "file-format";

    /// A file is no larger than 256 MiB.
    ///
    /// A larger one is refused unread. `--allow unsupported` does not let it pass.
    pub FILE_SIZE = "file-size";

    /// shaderval itself failed on this file, so its verdict is unknown.
    ///
    /// This is a bug in shaderval. Please report it, with the file.
    pub INTERNAL_ERROR = "internal-error";
}
