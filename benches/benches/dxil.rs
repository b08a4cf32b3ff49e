//! Each phase with the earlier ones already done, then a whole check, and a check after one edit.

use benches::generated::Recipe;
use benches::generated::dxil::{container, text};
use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_dxil::Dxil;
use shaderval_options::Format;

fn dxil(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("dxil");
    bench_phases(&mut group, |_, _| Some(&Dxil), Format::LlvmText, text(Recipe::large(0)).as_bytes());
    bench_edits(&mut group, "a.ll", |recipe| text(recipe).into_bytes());
    drop(group);

    let mut group = criterion.benchmark_group("dxil container");
    bench_phases(&mut group, |_, _| Some(&Dxil), Format::DxilContainer, &container(Recipe::large(0)));
    bench_edits(&mut group, "a.dxil", container);
}

criterion_group!(benches, dxil);
criterion_main!(benches);
