//! Each phase with the earlier ones already done, then a whole check, and a check after one edit.

use benches::generated::Recipe;
use benches::generated::spirv::{assemble, assembly, binary};
use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_options::Format;

fn spirv(criterion: &mut Criterion) {
    let text = assembly(Recipe::large(0));
    let mut group = criterion.benchmark_group("spirv");
    group.bench_function("assemble", |bencher| bencher.iter(|| assemble(&text)));
    bench_phases(&mut group, |_, _| Some(&shaderval_spirv::Spirv), Format::SpirvBinary, &assemble(&text));
    bench_edits(&mut group, "a.spv", binary);
}

criterion_group!(benches, spirv);
criterion_main!(benches);
