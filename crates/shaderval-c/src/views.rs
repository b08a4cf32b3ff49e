//! The plain structs that C reads, and the memory that they point into.

use std::any::Any;
use std::ffi::c_char;

use shaderval_core::{Diagnostic, Edit, FileStatus, Fix, Location, Severity, Stats};

use crate::boundary::c_string;

#[repr(C)]
pub enum shaderval_severity {
    SHADERVAL_SEVERITY_ERROR,
    SHADERVAL_SEVERITY_WARNING,
    SHADERVAL_SEVERITY_INFO,
}

/// How far a verdict can be trusted.
#[repr(C)]
pub enum shaderval_status {
    /// None of it was checked.
    SHADERVAL_STATUS_SKIPPED,
    SHADERVAL_STATUS_VALID,
    SHADERVAL_STATUS_INVALID,
    /// Only its syntax was checked.
    SHADERVAL_STATUS_PARSED,
    /// Only some of its permutations, or of the shaders in it, were checked.
    SHADERVAL_STATUS_PARTIAL,
}

/// Lines and columns count from 1, and are 0 if they are unknown. Columns count Unicode scalar values.
#[repr(C)]
pub struct shaderval_location {
    pub path: *const c_char,
    pub line: u32,
    pub column: u32,
    /// Counted from 0, or -1 if it is unknown.
    pub instruction: i64,
    /// Or null.
    pub function: *const c_char,
    /// The original source that debug information names, or null.
    pub source_path: *const c_char,
    pub source_line: u32,
    pub source_column: u32,
}

/// Another place that matters, such as a call on the way from the entry point.
#[repr(C)]
pub struct shaderval_related {
    pub message: *const c_char,
    pub location: shaderval_location,
}

/// Replaces the text from the start up to the end.
#[repr(C)]
pub struct shaderval_edit {
    pub path: *const c_char,
    pub start_line: u32,
    pub start_column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub text: *const c_char,
}

#[repr(C)]
pub struct shaderval_fix {
    pub title: *const c_char,
    /// It cannot change what a valid shader means.
    pub is_safe: bool,
    pub edits: *const shaderval_edit,
    pub edit_count: usize,
}

/// One fault. It, and all that it points to, belongs to its report. Later releases may add fields at the end.
#[repr(C)]
pub struct shaderval_diagnostic {
    pub severity: shaderval_severity,
    /// The rule's stable name.
    pub rule: *const c_char,
    /// The VUID or DXC's name for the rule, and the finer code.
    pub aliases: *const *const c_char,
    pub alias_count: usize,
    pub message: *const c_char,
    /// What to change, or null.
    pub help: *const c_char,
    pub location: shaderval_location,
    pub related: *const shaderval_related,
    pub related_count: usize,
    pub fixes: *const shaderval_fix,
    pub fix_count: usize,
}

/// Counters of the work done since a handle was made.
#[repr(C)]
pub struct shaderval_stats {
    pub files: u64,
    /// The files that were answered whole from memory or the cache.
    pub files_reused: u64,
    /// The function bodies in the other files.
    pub functions: u64,
    /// The functions whose checks ran.
    pub functions_checked: u64,
}

impl From<Stats> for shaderval_stats {
    fn from(Stats { files, files_reused, functions, functions_checked, .. }: Stats) -> Self {
        Self { files, files_reused, functions, functions_checked }
    }
}

impl From<FileStatus> for shaderval_status {
    fn from(status: FileStatus) -> Self {
        match status {
            FileStatus::Valid => Self::SHADERVAL_STATUS_VALID,
            FileStatus::Invalid => Self::SHADERVAL_STATUS_INVALID,
            FileStatus::Skipped => Self::SHADERVAL_STATUS_SKIPPED,
            FileStatus::Parsed => Self::SHADERVAL_STATUS_PARSED,
            FileStatus::Partial => Self::SHADERVAL_STATUS_PARTIAL,
        }
    }
}

/// Owns the vectors that views point into. Moving a vector does not move its items.
#[derive(Default)]
pub struct Storage(Vec<Box<dyn Any>>);

impl Storage {
    pub fn array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        let view = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        view
    }

    pub fn one<T: 'static>(&mut self, item: T) -> *const T {
        self.array(vec![item]).0
    }

    /// An array of pointers to the items' views, so that a later release may add fields to those.
    pub fn list<T, V: 'static>(
        &mut self,
        items: &[T],
        view: fn(&mut Self, &T) -> V,
    ) -> (*const *const V, usize) {
        let views: Vec<_> = items.iter().map(|item| view(self, item)).collect();
        let (first, count) = self.array(views);
        self.array((0..count).map(|position| first.wrapping_add(position)).collect())
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text).into_bytes_with_nul()).0.cast()
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.text(text))
    }

    fn location(&mut self, location: Location<'_>) -> shaderval_location {
        let (line, column) = location.position.unwrap_or_default();
        shaderval_location {
            path: self.text(location.path),
            line,
            column,
            instruction: location.instruction.map_or(-1, i64::from),
            function: self.optional_text(location.function),
            source_path: self.optional_text(location.source.map(|(path, ..)| path)),
            source_line: location.source.map_or(0, |(_, line, _)| line),
            source_column: location.source.and_then(|(.., column)| column).unwrap_or(0),
        }
    }

    fn edit(&mut self, edit: &Edit<'_>) -> shaderval_edit {
        let [(start_line, start_column), (end_line, end_column)] = [edit.start, edit.end];
        shaderval_edit {
            path: self.text(edit.path),
            start_line,
            start_column,
            end_line,
            end_column,
            text: self.text(edit.text),
        }
    }

    fn fix(&mut self, fix: Fix<'_>) -> shaderval_fix {
        let edits = fix.edits.iter().map(|edit| self.edit(edit)).collect();
        let (edits, edit_count) = self.array(edits);
        shaderval_fix { title: self.text(fix.title), is_safe: fix.is_safe, edits, edit_count }
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) -> shaderval_diagnostic {
        let aliases = diagnostic.aliases().iter().map(|alias| self.text(alias)).collect();
        let (aliases, alias_count) = self.array(aliases);
        let related = diagnostic.related().map(|(message, place)| shaderval_related {
            message: self.text(&message),
            location: self.location(place),
        });
        let related = related.collect();
        let (related, related_count) = self.array(related);
        let fixes = diagnostic.fixes().map(|fix| self.fix(fix)).collect();
        let (fixes, fix_count) = self.array(fixes);
        shaderval_diagnostic {
            severity: match diagnostic.severity() {
                Severity::Error => shaderval_severity::SHADERVAL_SEVERITY_ERROR,
                Severity::Warning => shaderval_severity::SHADERVAL_SEVERITY_WARNING,
                Severity::Info => shaderval_severity::SHADERVAL_SEVERITY_INFO,
            },
            rule: self.text(diagnostic.rule()),
            aliases,
            alias_count,
            message: self.text(diagnostic.message()),
            help: self.optional_text(diagnostic.help()),
            location: self.location(diagnostic.location()),
            related,
            related_count,
            fixes,
            fix_count,
        }
    }
}
