//! The hash of a SPIR-V function, or of a declaration, covers all that its rules can see.

#![cfg(feature = "spirv")]

use std::fs;
use std::path::Path;

use shaderval::{Diagnostic, Library, Options};

/// Each `<a|b>` is one thing that a function or a declaration can see, with its alternatives. The first of each is valid.
const TEMPLATE: &str = r#"
OpCapability Shader
OpCapability PhysicalStorageBufferAddresses
<OpCapability Int64Atomics|OpCapability Int64>
<OpCapability StorageImageReadWithoutFormat|>
OpMemoryModel PhysicalStorageBuffer64 GLSL450
OpEntryPoint GLCompute %main "main" %buffer %image %counter
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block <Block|BufferBlock>
OpMemberDecorate %block 0 Offset <0|2>
OpMemberDecorate %block 1 Offset <16|4|8>
<OpDecorate %row ArrayStride 16|OpDecorate %row ArrayStride 8|>
<|OpDecorate %local Invariant|OpDecorate %local RelaxedPrecision>
OpMemberDecorate %node 0 Offset 0
OpMemberDecorate %node 1 Offset 8
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
OpDecorate %image DescriptorSet 0
OpDecorate %image Binding 1
OpDecorateId %given UniformId %scope
<|OpDecorateId %pair_a ArrayStrideIdEXT %later>
<|OpDecorateId %long UniformId %later>
<|OpDecorateId %sum UniformId %missing>
%void = OpTypeVoid
%action = OpTypeFunction %void
%uint = OpTypeInt 32 0
%long = OpTypeInt 64 0
%float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint <2|3>
%vec4 = OpTypeVector %float 4
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%scope = OpConstant %uint <2|1|9>
%wide = OpConstant %long <0|0x100000000>
%origin = OpConstantComposite %uvec2 %zero <%zero|%one>
%pair_a = OpTypeArray %uint %one
%pair_b = OpTypeArray %uint %one
OpTypeForwardPointer %link PhysicalStorageBuffer
%node = OpTypeStruct %link <%uint|%float>
%link = OpTypePointer PhysicalStorageBuffer %node
%row = OpTypeArray %vec4 <%one|%zero|%later>
%block = OpTypeStruct <%uint|%float> %row
<|%again = OpTypeInt 32 0>
%local_ptr = OpTypePointer <Function|Private> <%uint|%float>
%block_ptr = OpTypePointer <StorageBuffer|Uniform> %block
%uint_ptr = OpTypePointer StorageBuffer %uint
%buffer = OpVariable %block_ptr StorageBuffer
%texels = OpTypeImage %float <2D|3D> 0 0 0 <2|1> <Unknown|Rgba8>
%image_ptr = OpTypePointer UniformConstant %texels
%image = OpVariable %image_ptr UniformConstant
%counter_ptr = OpTypePointer Workgroup %long
%counter = OpVariable %counter_ptr Workgroup
%takes = OpTypeFunction %void <%pair_a|%pair_b>
%later = OpConstant %uint <4|8>
%callee = OpFunction %void None %takes
%given = OpFunctionParameter %pair_a
%callee_entry = OpLabel
%head = OpUndef %link
%next = OpLoad %node %head Aligned 8
%value = OpCompositeExtract %uint %next 1
OpReturn
OpFunctionEnd
%main = OpFunction %void None %action
%entry = OpLabel
%local = OpVariable %local_ptr Function
%first = OpLoad %uint %local
OpStore %local <%first|%second|%value|%wide>
%second = OpLoad <%uint|%long> %local
%field = OpAccessChain %uint_ptr %buffer %wide
OpStore %field %one
%handle = OpLoad %texels %image
%texel = OpImageRead %vec4 %handle %origin
%sum = OpAtomicIAdd %long %counter %scope %zero %wide
%bits = <OpBitCount %uint %one|OpBitCount %uint %wide>
OpControlBarrier %scope %scope %zero
%argument = OpUndef %pair_a
%call = OpFunctionCall %void %callee %argument
OpReturn
OpFunctionEnd
"#;

/// The last choice is among these.
const OPTIONS: [&[(&str, &str)]; 4] = [
    &[("target-env", "vulkan1.3")],
    &[("target-env", "vulkan1.3"), ("allow-vulkan-32-bit-bitwise", "true")],
    &[("target-env", "vulkan1.3"), ("scalar-block-layout", "true")],
    &[("target-env", "spv1.6")],
];

/// Fixed text and choices take turns.
fn pieces() -> impl Iterator<Item = Vec<&'static str>> {
    TEMPLATE.split(['<', '>']).map(|piece| piece.split('|').collect())
}

fn check(library: &mut Library, picks: &[usize]) -> Vec<Diagnostic> {
    let text: String = pieces().zip(picks).map(|(alternatives, &pick)| alternatives[pick]).collect();
    let mut options = Options::default();
    for (name, value) in OPTIONS[picks[picks.len() - 1]] {
        options.set(name, value).unwrap();
    }
    library.set_file_with_options("a.spvasm", text, &options);
    library.diagnostics("a.spvasm").unwrap()
}

#[test]
fn after_a_change_to_one_visible_thing_the_report_is_that_of_a_fresh_run() {
    const ROUNDS: usize = 400;
    let counts: Vec<_> = pieces().map(|alternatives| alternatives.len()).chain([OPTIONS.len()]).collect();
    let choices: Vec<_> = (0..counts.len()).filter(|&position| counts[position] > 1).collect();
    let fresh = |picks: &[usize]| check(&mut Library::new(Options::default()), picks);
    assert_eq!(fresh(&vec![0; counts.len()]), []);

    let mut random = fastrand::Rng::with_seed(14);
    let mut changed_reports = 0;
    for _ in 0..ROUNDS {
        let mut picks = vec![0; counts.len()];
        let mut change_one = |picks: &mut [usize]| {
            let choice = choices[random.usize(..choices.len())];
            picks[choice] = (picks[choice] + random.usize(1..counts[choice])) % counts[choice];
        };
        change_one(&mut picks);
        let mut library = Library::new(Options::default());
        check(&mut library, &vec![0; counts.len()]);
        let before = check(&mut library, &picks);
        assert_eq!(before, fresh(&picks), "{picks:?}");
        change_one(&mut picks);
        let after = check(&mut library, &picks);
        assert_eq!(after, fresh(&picks), "{picks:?}");
        changed_reports += usize::from(after != before);
    }
    assert!(changed_reports > ROUNDS / 3, "only {changed_reports} changes mattered");
}

#[test]
fn a_decoration_s_operand_is_seen_though_it_is_declared_later() {
    let module = |scope: u32| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\
             OpDecorateId %first UniformId %later\n%uint = OpTypeInt 32 0\n%gives = OpTypeFunction %uint\n\
             %first = OpConstant %uint 7\n%later = OpConstant %uint {scope}\n\
             %f = OpFunction %uint None %gives\n%entry = OpLabel\nOpReturnValue %first\nOpFunctionEnd"
        )
    };
    let mut library = Library::instrumented(Options::default(), true);
    let checks = [2, 3, 2].map(|scope| {
        library.set_file("a.spvasm", module(scope));
        library.diagnostics("a.spvasm");
        library.take_executed_queries().iter().filter(|query| *query == "check_function").count()
    });
    assert_eq!(checks, [1, 1, 0]);
}

#[test]
fn an_audit_finds_no_difference_after_any_one_change() {
    let counts: Vec<_> = pieces().map(|alternatives| alternatives.len()).chain([OPTIONS.len()]).collect();
    let mut library = Library::instrumented(Options::default(), true);
    for (choice, &count) in counts.iter().enumerate() {
        for pick in 0..count {
            let mut picks = vec![0; counts.len()];
            picks[choice] = pick;
            assert_eq!(check(&mut library, &picks), check(&mut Library::new(Options::default()), &picks));
        }
    }
}

/// These are the only ways from a node to what no hash covers.
#[test]
fn the_rules_of_functions_import_nothing_of_the_file() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shaderval-spirv/src");
    let mut pending = ["rules", "function", "summary.rs"].map(|name| source.join(name)).to_vec();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        for import in text.split(';').filter_map(|statement| statement.split_once("use crate::")) {
            let is_forbidden = ["InFile", "Annotated", "Module", "module::*", "module_rules", "Resolved"]
                .iter()
                .any(|name| import.1.contains(name));
            assert!(!is_forbidden, "{} imports {}", path.display(), import.1);
        }
    }
}
