//! How far a file was checked.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::general::{FILE_SIZE, INTERNAL_ERROR, UNSUPPORTED};
use crate::rule::Severity;

/// How far the verdict on a file can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileStatus {
    /// All of it was checked, and it has no error.
    Valid,
    Invalid,
    /// None of it was checked.
    Skipped,
    /// Only its syntax was checked. No file has this status at present.
    Parsed,
    /// Only some of its lines or permutations, or of the shaders in it, were checked.
    Partial,
}

/// How much of a file was checked. The default is all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The status that the file has unless it has an error. `None` if it is then valid.
    pub lacking: Option<FileStatus>,
    /// Each once.
    pub reasons: Vec<String>,
    pub tally: Tally,
}

/// How many of some things were checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub checked: u32,
    pub total: u32,
}

impl Share {
    pub fn count(&mut self, is_checked: bool) {
        self.checked += u32::from(is_checked);
        self.total += 1;
    }
}

/// How much of a source text was checked. It is empty for compiled shaders, which are checked whole or not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub functions: Share,
    /// The conditional branches that some choice of features turns on.
    pub branches: Share,
    pub unchecked_lines: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for (own, other) in [(&mut self.functions, other.functions), (&mut self.branches, other.branches)] {
            own.checked += other.checked;
            own.total += other.total;
        }
        self.unchecked_lines += other.unchecked_lines;
    }
}

impl Extent {
    /// Why the file was not fully checked. One that could not be read needs no reason while its error stands.
    pub fn reasons(&self, diagnostics: &[Diagnostic]) -> &[String] {
        static UNREADABLE: LazyLock<[String; 1]> =
            LazyLock::new(
                || ["an allowed or baselined fault keeps some or all of it from being read".into()],
            );
        match self.status(diagnostics) {
            FileStatus::Skipped | FileStatus::Partial if self.reasons.is_empty() => &*UNREADABLE,
            _ => &self.reasons,
        }
    }

    /// An error that only says why the file was not checked does not make it [`FileStatus::Invalid`].
    pub fn status(&self, diagnostics: &[Diagnostic]) -> FileStatus {
        let is_fault =
            |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error && !diagnostic.gives_up();
        if diagnostics.iter().any(is_fault) {
            FileStatus::Invalid
        } else {
            self.lacking.unwrap_or(FileStatus::Valid)
        }
    }
}

impl Diagnostic {
    /// Whether it says that shaderval has no verdict.
    pub fn gives_up(&self) -> bool {
        [&UNSUPPORTED, &FILE_SIZE, &INTERNAL_ERROR].contains(&self.code)
    }
}

/// Why a shader inside a file was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gap {
    /// A diagnostic says why.
    Unsupported,
    Interpolated,
    Directives,
    Incomplete,
    OtherBackEnd,
    UnknownWrapper,
    NotOnlyNumbers,
    PieceOfModule,
    NoLiteral,
    UnreadScript,
}

impl Gap {
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Unsupported => return None,
            Self::Interpolated => "a literal is put together with other text when the program runs",
            Self::Directives => "a literal has an engine's own directives",
            Self::Incomplete => "a literal is a piece of a shader, and needs the rest",
            Self::OtherBackEnd => "bgfx's wrapper holds code for another API",
            Self::UnknownWrapper => "bgfx's wrapper is of a version that shaderval does not know",
            Self::NotOnlyNumbers => "an array has macros, directives or expressions among its numbers",
            Self::PieceOfModule => "a list or a string begins as a module, and may be only a piece of one",
            Self::NoLiteral => "the mark of WGSL stands before something that is no literal",
            Self::UnreadScript => {
                "a script that may have marked literals does not parse, or nests too deeply"
            }
        })
    }
}

/// What became of the shaders inside a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holding {
    pub checked: u32,
    /// One for each shader that was not.
    pub skipped: Vec<Gap>,
}

impl Holding {
    pub fn is_empty(&self) -> bool {
        self.checked == 0 && self.skipped.is_empty()
    }
}
