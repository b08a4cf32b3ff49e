//! What the benchmarks share.

use std::sync::Arc;

use shaderval_db::{Db, Format, Options, SourceFile, Transient, Work};

#[salsa::db]
#[derive(Clone, Default)]
pub struct Database {
    storage: salsa::Storage<Self>,
    work: Arc<Work>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn work(&self) -> &Work {
        &self.work
    }
}

/// A database that holds one file and has run no query.
pub fn fresh(format: Format, bytes: &[u8]) -> (Database, SourceFile) {
    let (db, mut options) = (Database::default(), Options::default());
    options.set("target-env", "vulkan1.3").expect("the environment exists");
    let file = SourceFile::new(&db, format, Transient::new(bytes.to_vec()), Arc::new(options));
    (db, file)
}
