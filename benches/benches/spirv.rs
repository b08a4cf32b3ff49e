//! Each phase with the earlier ones already done, then a whole check, and a check after one edit.

use benches::{bench_edits, bench_phases};
use criterion::{Criterion, criterion_group, criterion_main};
use shaderval_options::Format;
use shaderval_spirv_syntax::{Version, assembler};

const FUNCTIONS: usize = 200;

/// A chain of functions that each branch, compute and call the next. Only the first uses `edit`.
fn module(edit: usize) -> String {
    let mut text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %f0 \"main\"\nOpExecutionMode %f0 OriginUpperLeft\n\
        %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%float = OpTypeFloat 32\n%vec = OpTypeVector %float 4\n\
        %ptr = OpTypePointer Function %vec\n"
        .to_owned();
    text.extend(
        (0..FUNCTIONS)
            .map(|n| format!("%c{n} = OpConstant %float {}\n", if n == 0 { FUNCTIONS + edit } else { n })),
    );
    for n in 0..FUNCTIONS {
        text += &format!(
            "%f{n} = OpFunction %void None %fn\n%l{n} = OpLabel\n%v{n} = OpVariable %ptr Function\n"
        );
        for step in 0..5 {
            let step = "%a# = OpLoad %vec %v@\n%b# = OpVectorTimesScalar %vec %a# %c@\n%d# = OpDot %float %a# %b#\n%e# = OpFOrdLessThan %bool %d# %c@\n\
                OpSelectionMerge %m# None\nOpBranchConditional %e# %t# %m#\n%t# = OpLabel\nOpStore %v@ %b#\nOpBranch %m#\n%m# = OpLabel\n"
                .replace('#', &format!("{n}_{step}"));
            text += &step.replace('@', &n.to_string());
        }
        text.extend((n + 1 < FUNCTIONS).then(|| format!("%r{n} = OpFunctionCall %void %f{}\n", n + 1)));
        text += "OpReturn\nOpFunctionEnd\n";
    }
    text
}

fn binary(text: &str) -> Vec<u8> {
    let words = assembler::assemble(text, Version(3)).map(|assembly| assembly.words).unwrap_or_default();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn spirv(criterion: &mut Criterion) {
    let text = module(0);
    let bytes = binary(&text);
    let mut group = criterion.benchmark_group("spirv");
    group.bench_function("assemble", |bencher| bencher.iter(|| binary(&text)));
    bench_phases(&mut group, |_, _| Some(&shaderval_spirv::Spirv), Format::SpirvBinary, &bytes);
    bench_edits(&mut group, "a.spv", |edit| binary(&module(edit)));
}

criterion_group!(benches, spirv);
criterion_main!(benches);
