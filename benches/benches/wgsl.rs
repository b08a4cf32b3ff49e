//! Each phase with the earlier ones already done, then a whole check, and a check after one edit.

use benches::generated::Recipe;
use benches::generated::wgsl::text;
use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_options::Format;

fn wgsl(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("wgsl");
    bench_phases(&mut group, |_, _| Some(&shaderval_wgsl::Wgsl), Format::Wgsl, &text(Recipe::large(0)));
    bench_edits(&mut group, "a.wgsl", text);
}

criterion_group!(benches, wgsl);
criterion_main!(benches);
