//! Runs the test of options that must not matter on the valid cases of the suites.

#[path = "../../crates/shaderval/tests/suite/neutral/mod.rs"]
mod test;

use anyhow::{Result, ensure};

use crate::corpus;
use crate::process::Subject;

const SUITES: [&str; 7] =
    ["spirv-suite", "spirv-real", "spirv-wild", "wgsl-cts", "wgsl-pipeline", "wgsl-tint", "wgsl-real"];

/// The ends of the names of cases that spirv-val refuses too, once `spirv-opt --freeze-spec-const` has fixed their defaults.
const INVALID_DEFAULTS: [&str; 15] = [
    "ValidateComposites.CompositeConstructSpecConstantSizedArray",
    "ValidateComposites.ExtractFromSpecConstantOpSizedArray",
    "ValidateExplicitLayout.ArrayStrideIdEXTSamplerHeapTooSmallSpecConstant",
    "ValidateExplicitLayout.ImageArraySpecConstant",
    "ValidateExplicitLayout.StructOffsetIdEXTResourceHeapOverlapSpecId",
    "ValidateIntegerDotProductSimple.SDotLongVectorSpec",
    "ValidateMeshShading.SetMeshOutputsSpecConstants",
    "ValidateSpvEXTDescriptorHeap.ArrayStrideSpecConstantZero",
    "/gpu_av_descriptor_heap.cpp#31",
    "/gpu_av_descriptor_heap.cpp#32",
    "/shader_spirv.cpp#86",
    "/shader_spirv_positive.cpp#73",
    "spv.longVectorBuiltinsSpecConst.comp",
    "spv.longVectorBuiltinsSpecConstint32.comp",
    "spv.qcom.coopmatConversion.2.comp",
];

pub fn run(subject: &Subject) -> Result<()> {
    let binary = subject.path()?;
    let mut changes = 0;
    for suite in SUITES {
        let mut shaders = Vec::new();
        for case in corpus::load(suite)?.into_iter().filter(|case| case.valid) {
            let extension = case.file.rsplit('.').next().unwrap_or_default().to_owned();
            shaders.push(test::Shader {
                bytes: case.bytes()?,
                has_invalid_defaults: INVALID_DEFAULTS
                    .iter()
                    .any(|name| case.id.trim_end_matches(" -gVS").ends_with(name)),
                name: case.id,
                extension,
                arguments: case.args,
            });
        }
        let outcome = test::compare(&binary, &shaders)?;
        outcome.changes.iter().for_each(|change| println!("{change}"));
        let runs: usize = outcome.tried.iter().sum();
        println!("{suite}: {} of {runs} verdicts change, on {} cases", outcome.changes.len(), shaders.len());
        changes += outcome.changes.len();
    }
    ensure!(changes == 0, "options that must not matter change {changes} verdicts");
    Ok(())
}
