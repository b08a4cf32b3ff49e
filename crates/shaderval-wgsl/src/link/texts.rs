//! The inputs that hold the texts of files.

use std::path::Path;
use std::sync::Arc;

use shaderval_diagnostics::text;
use shaderval_engine::{Contents, Db, ImportedFile, SourceFile};

#[salsa::interned(revisions = usize::MAX)]
struct Text<'db> {
    bytes: Arc<Vec<u8>>,
}

#[salsa::tracked(returns(copy))]
fn input_of<'db>(db: &'db dyn Db, text: Text<'db>) -> ImportedFile {
    ImportedFile::new(db, Contents::Bytes(Arc::clone(text.bytes(db))))
}

/// An input for a text that no path leads to.
pub fn generated(db: &dyn Db, bytes: &[u8]) -> ImportedFile {
    input_of(db, Text::new(db, Arc::new(bytes.to_vec())))
}

/// An input that has these bytes. If it can be, it is the one that imports read at `path`, so that they share its work.
pub fn input_with(db: &dyn Db, path: &Path, bytes: &[u8]) -> ImportedFile {
    let at_path = ImportedFile::at(db, path);
    match at_path.contents(db) {
        Contents::Bytes(known) if **known == bytes => at_path,
        _ => generated(db, bytes),
    }
}

/// The input of a root, with the holes filled that `--placeholder` names. Its lines stay where they are.
pub fn root_input(db: &dyn Db, file: SourceFile) -> ImportedFile {
    let (bytes, options) = (file.bytes(db), &file.options(db).wesl);
    match text::decode(&bytes) {
        Ok(text) if options.placeholders.iter().any(|(hole, _)| text.contains(hole)) => {
            let fill = |text: String, (hole, value): &(String, String)| {
                let lines: Vec<_> = value.lines().filter_map(|line| line.split("//").next()).collect();
                text.replace(hole, &lines.join(" "))
            };
            generated(db, options.placeholders.iter().fold(text.into_owned(), fill).as_bytes())
        }
        _ => input_with(db, options.root_path(), &bytes),
    }
}

/// Whether there is such a file. The error says why it cannot be imported.
#[salsa::tracked]
pub fn presence(db: &dyn Db, input: ImportedFile) -> Result<bool, String> {
    match input.contents(db) {
        Contents::Absent => Ok(false),
        Contents::Unreadable(cause) => Err(cause.clone()),
        Contents::Bytes(bytes) => text::decode(bytes).map(|_| true),
    }
}

/// The text of a file. It is empty unless the file is present.
pub fn text_of(db: &dyn Db, input: ImportedFile) -> String {
    match input.contents(db) {
        Contents::Bytes(bytes) => text::decode(bytes).unwrap_or_default().into_owned(),
        _ => String::new(),
    }
}
