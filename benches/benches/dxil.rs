//! Reading, a whole check, and a check after one edit.

use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_dxil_syntax::container;
use shaderval_options::Format;

/// A library of functions that each compute. Only the first uses `edit`.
fn module(edit: usize) -> Vec<u8> {
    let mut text = "target triple = \"dxil-ms-dx\"\ndeclare float @dx.op.unary.f32(i32, float)\n\
        !dx.version = !{!{i32 1, i32 6}}\n!dx.shaderModel = !{!{!\"lib\", i32 6, i32 6}}\n\
        !dx.entryPoints = !{!{null, !\"\", null, null, null}}\n"
        .to_owned();
    for n in 0..200 {
        let factor = if n == 0 { 200 + edit } else { n };
        let step = |step| {
            format!(
                "  %s{step} = call float @dx.op.unary.f32(i32 13, float %x{step})\n  %x{} = fmul float %s{step}, {factor}.0\n",
                step + 1
            )
        };
        text += &format!(
            "define float @f{n}(float %x0) {{\n{}  ret float %x20\n}}\n",
            (0..20).map(step).collect::<String>()
        );
    }
    text.into_bytes()
}

fn container(edit: usize) -> Vec<u8> {
    let text = String::from_utf8(module(edit)).expect("the module is text");
    container::write(&shaderval_dxil::assemble(&text).expect("the module can be read"))
}

fn dxil(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("dxil");
    bench_phases(&mut group, |_, _| Some(&shaderval_dxil::Dxil), Format::LlvmText, &module(0));
    bench_edits(&mut group, "a.ll", module);
    drop(group);

    let mut group = criterion.benchmark_group("dxil container");
    bench_phases(&mut group, |_, _| Some(&shaderval_dxil::Dxil), Format::DxilContainer, &container(0));
    bench_edits(&mut group, "a.dxil", container);
}

criterion_group!(benches, dxil);
criterion_main!(benches);
