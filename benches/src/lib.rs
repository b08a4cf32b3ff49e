//! What the benchmarks share.

pub mod generated;

use std::sync::Arc;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Throughput};
use shaderval::Library;
use shaderval_engine::{Database, FrontEnd, Languages, Phase, SharedState, SourceFile, Transient};
use shaderval_options::{Format, Options};

use crate::generated::Recipe;

/// A database that holds one file, and has run the queries up to `done`.
fn prepared(
    languages: Languages,
    format: Format,
    bytes: &[u8],
    done: Option<Phase>,
) -> (Database, SourceFile) {
    let db = Database::new(languages, SharedState::default(), None);
    let mut options = Options::default();
    options.set("target-env", "vulkan1.3").expect("the environment exists");
    let file = SourceFile::new(&db, format, Transient::new(bytes.to_vec()), Arc::new(options));
    if done.is_some() {
        run(&db, file, done);
    }
    (db, file)
}

/// With no phase, it runs all.
fn run(db: &Database, file: SourceFile, until: Option<Phase>) {
    let language: &dyn FrontEnd = db.language_of(file).expect("the language is built");
    match until {
        Some(phase) => assert!(language.run_until(db, file, phase)),
        None => assert_eq!(db.report(file).diagnostics, []),
    }
}

/// Times each phase with the earlier ones already done, and then a whole check.
pub fn bench_phases(
    group: &mut BenchmarkGroup<'_, WallTime>,
    languages: Languages,
    format: Format,
    bytes: &[u8],
) {
    let steps = [
        ("parse", None, Some(Phase::Parse)),
        ("resolve", Some(Phase::Parse), Some(Phase::Resolve)),
        ("functions and propagation", Some(Phase::Resolve), Some(Phase::Functions)),
        ("module and report", Some(Phase::Functions), None),
        ("whole", None, None),
    ];
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    for (name, done, until) in steps {
        let prepare = || prepared(languages, format, bytes, done);
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(prepare, |(db, file)| run(db, *file, until), BatchSize::LargeInput)
        });
    }
}

/// Times a check of a shader of which one function has changed.
pub fn bench_edits(group: &mut BenchmarkGroup<'_, WallTime>, path: &str, shader: impl Fn(Recipe) -> Vec<u8>) {
    let mut library = Library::new(shaderval::Options::default());
    let mut edits = 0..;
    let mut edit = || shader(Recipe::large(edits.next().unwrap_or(0)));
    let mut check = |bytes| {
        library.set_file(path, bytes);
        assert_eq!(library.diagnostics(path), Some(vec![]));
    };
    group.bench_function("after one edit", |bencher| {
        bencher.iter_batched(&mut edit, &mut check, BatchSize::LargeInput)
    });
}
