//! What the benchmarks share.

use std::sync::Arc;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Throughput};
use shaderval::Library;
use shaderval_db::{Db, Format, Options, SourceFile, Transient, Work};

#[salsa::db]
#[derive(Clone, Default)]
struct Database {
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
fn fresh(format: Format, bytes: &[u8]) -> (Database, SourceFile) {
    let (db, mut options) = (Database::default(), Options::default());
    options.set("target-env", "vulkan1.3").expect("the environment exists");
    let file = SourceFile::new(&db, format, Transient::new(bytes.to_vec()), Arc::new(options));
    (db, file)
}

/// Runs a query, and says whether the module is valid so far.
pub type Phase = fn(&dyn Db, SourceFile) -> bool;

/// Each step is a name, what is done beforehand, and what is timed.
pub fn bench_phases(
    group: &mut BenchmarkGroup<'_, WallTime>,
    format: Format,
    bytes: &[u8],
    steps: &[(&str, Phase, Phase)],
) {
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    for &(name, earlier, phase) in steps {
        let prepare = || {
            Some(fresh(format, bytes)).filter(|(db, file)| earlier(db, *file)).expect("the module is valid")
        };
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(prepare, |(db, file)| assert!(phase(db, *file)), BatchSize::LargeInput)
        });
    }
}

/// `module` gives a module that differs in one function for each number.
pub fn bench_edits(group: &mut BenchmarkGroup<'_, WallTime>, path: &str, module: impl Fn(usize) -> Vec<u8>) {
    let (mut library, mut edits) = (Library::new(shaderval::Options::default()), 0..);
    let mut edit = || module(edits.next().unwrap_or(0));
    let mut check = |bytes| {
        library.set_file(path, bytes);
        assert_eq!(library.diagnostics(path), Some(vec![]));
    };
    group.bench_function("after one edit", |bencher| {
        bencher.iter_batched(&mut edit, &mut check, BatchSize::LargeInput)
    });
}
