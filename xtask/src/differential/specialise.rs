//! Generated modules whose validity hangs on folded constants, against spirv-opt followed by spirv-val.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Result, anyhow};
use fastrand::Rng;
use shaderval_spirv_syntax::{Op, Version, assembler, decode};

use super::arguments::Arguments;
use super::judges::{Judges, LIMIT, verdict};
use super::tally::Tally;
use crate::process::measure;

const ARITHMETIC: &str = "IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseOr BitwiseAnd BitwiseXor";
const SHIFTS: &str = "ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic";
const COMPARISONS: &str = "IEqual INotEqual ULessThan SLessThan UGreaterThan SGreaterThan ULessThanEqual \
    SLessThanEqual UGreaterThanEqual SGreaterThanEqual";
const LOGIC: &str = "LogicalOr LogicalAnd LogicalEqual LogicalNotEqual";
const TYPES: [&str; 4] = ["uint", "int", "bool", "pair"];
const UINT: usize = 0;
const BOOL: usize = 2;
const PAIR: usize = 3;
const ENVIRONMENT: [&str; 2] = ["--target-env", "vulkan1.3"];

struct Generator {
    rng: Rng,
    text: String,
    /// The ids of the constants of each type.
    ids: [Vec<String>; 4],
}

impl Generator {
    fn word(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
    }

    /// The later ones are likelier, so that chains are long.
    fn id(&mut self, ty: usize) -> String {
        let count = self.ids[ty].len();
        self.ids[ty][self.rng.usize(..count).max(self.rng.usize(..count))].clone()
    }

    fn define(&mut self, ty: usize, instruction: &str, operands: &str) -> String {
        let id = format!("%{}{}", TYPES[ty], self.ids[ty].len());
        let _ = writeln!(self.text, "{id} = {instruction} %{} {operands}", TYPES[ty]);
        self.ids[ty].push(id.clone());
        id
    }

    fn operation(&mut self) {
        let ty = self.rng.usize(..2);
        let lane = self.rng.u32(..2);
        let [a, b, flag, other_flag, pair, other_pair, word] =
            [ty, ty, BOOL, BOOL, PAIR, PAIR, UINT].map(|ty| self.id(ty));
        let (ty, operands) = match self.rng.u8(..14) {
            0 => (ty, format!("{} {a}", self.word("Not SNegate"))),
            1 => (ty, format!("{} {a} %c{}", self.word(SHIFTS), self.rng.u32(..8))),
            2 | 3 => (BOOL, format!("{} {a} {b}", self.word(COMPARISONS))),
            4 => (BOOL, format!("{} {flag} {other_flag}", self.word(LOGIC))),
            5 => (ty, format!("Select {flag} {a} {b}")),
            6 => (PAIR, format!("CompositeInsert {word} {pair} {lane}")),
            7 => (PAIR, format!("VectorShuffle {pair} {other_pair} {lane} {}", self.rng.u32(..4))),
            8 => (PAIR, format!("{} {pair} {other_pair}", self.word("IAdd ISub IMul BitwiseXor"))),
            9 => (UINT, format!("CompositeExtract {pair} {lane}")),
            10 => (UINT, format!("IAdd {a} %c0")),
            // Division by zero is undefined.
            _ => match self.word(ARITHMETIC) {
                op if op.ends_with("Div") || op.ends_with("Mod") || op.ends_with("Rem") => {
                    let ty = if op.starts_with('U') { UINT } else { ty };
                    let [a, b] = [ty, ty].map(|ty| self.id(ty));
                    let odd = self.define(ty, "OpSpecConstantOp", &format!("BitwiseOr {b} %c1"));
                    (ty, format!("{op} {a} {odd}"))
                }
                op => (ty, format!("{op} {a} {b}")),
            },
        };
        self.define(ty, "OpSpecConstantOp", &operands);
    }

    /// Its text, and a value for some of its ids.
    fn module(mut self) -> (String, Vec<(u32, String)>) {
        (0..8).for_each(|n| self.text += &format!("%c{n} = OpConstant %uint {n}\n"));
        let mut decorations = String::new();
        let mut values = Vec::new();
        for (id, ty) in (0..).zip([UINT, UINT, 1, 1, BOOL]) {
            let mut value = || match ty {
                UINT => self.rng.u32(..40).to_string(),
                BOOL => self.rng.bool().to_string(),
                _ => self.rng.i32(-20..20).to_string(),
            };
            let (default, given) = (value(), value());
            let name = match ty {
                BOOL => self.define(ty, "OpSpecConstantTrue", ""),
                _ => self.define(ty, "OpSpecConstant", &default),
            };
            decorations += &format!("OpDecorate {name} SpecId {id}\n");
            values.extend((id == 0 || self.rng.bool()).then_some((id, given)));
        }
        self.define(PAIR, "OpSpecConstantComposite", "%uint0 %uint1");
        (0..self.rng.u32(2..14)).for_each(|_| self.operation());
        let [length, width] = [7, 3].map(|mask| {
            let value = self.rng.usize(..2);
            let value = self.id(value);
            self.define(UINT, "OpSpecConstantOp", &format!("BitwiseAnd {value} %c{mask}"))
        });
        let (mode, group) = match self.rng.u8(..4) {
            0 => (format!("OpExecutionModeId %main LocalSizeId {width} %c1 %c1"), String::new()),
            1 => (
                "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %size BuiltIn WorkgroupSize".into(),
                format!(
                    "%triple = OpTypeVector %uint 3\n%size = OpSpecConstantComposite %triple %c1 {width} %c1"
                ),
            ),
            _ => ("OpExecutionMode %main LocalSize 1 1 1".into(), String::new()),
        };
        let offset = 4 * self.rng.u32(2..9);
        let constants = self.text;
        let text = format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\" %data\n{mode}
{decorations}OpDecorate %list ArrayStride 4\nOpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0
OpMemberDecorate %block 1 Offset {offset}\nOpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0
%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%int = OpTypeInt 32 1\n%bool = OpTypeBool
%pair = OpTypeVector %uint 2\n{constants}{group}\n%list = OpTypeArray %uint {length}\n%block = OpTypeStruct %list %uint
%ptr = OpTypePointer StorageBuffer %block\n%data = OpVariable %ptr StorageBuffer\n%word = OpTypePointer StorageBuffer %uint
%main = OpFunction %void None %fn\n%entry = OpLabel\n%at = OpAccessChain %word %data %c0 {width}
OpStore %at %c0\nOpReturn\nOpFunctionEnd\n"
        );
        (text, values)
    }
}

pub fn run(arguments: &Arguments, judges: &Judges<'_>) -> Result<()> {
    let mut rng = Rng::with_seed(arguments.seed);
    let mut tally = Tally::default();
    let mut unfolded = 0;
    let [original, frozen] = ["original.spv", "frozen.spv"].map(|name| judges.scratch.path().join(name));
    while tally.count() < arguments.count as u64 {
        let (text, values) =
            Generator { rng: rng.fork(), text: String::new(), ids: Default::default() }.module();
        let assembly =
            assembler::assemble(&text, Version(6)).map_err(|_| anyhow!("cannot assemble {text}"))?;
        fs::write(&original, assembly.words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
        let pairs: Vec<_> = values.iter().map(|(id, value)| format!("{id}:{value}")).collect();

        let mut optimiser = Command::new(judges.spirv_val.with_file_name("spirv-opt"));
        optimiser.args(["--skip-validation", "--set-spec-const-default-value", &pairs.join(" ")]);
        optimiser
            .args(["--freeze-spec-const", "--fold-spec-const-op-composite", "-o"])
            .arg(&frozen)
            .arg(&original);
        let has_run = measure(&mut optimiser, LIMIT)?.status == Some(0);
        let words = fs::read(&frozen)
            .unwrap_or_default()
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect();
        // spirv-val cannot judge what spirv-opt has left open.
        if !has_run
            || !decode(words).is_ok_and(|binary| {
                binary.instructions.iter().all(|instruction| instruction.op() != Op::SpecConstantOp)
            })
        {
            unfolded += 1;
            anyhow::ensure!(unfolded <= 100 + 4 * tally.count(), "spirv-opt folds too little");
            continue;
        }
        let run = measure(Command::new(judges.spirv_val).args(ENVIRONMENT).arg(&frozen), LIMIT)?;
        let error =
            run.stderr.lines().next().and_then(|line| line.splitn(3, ": ").last()).unwrap_or_default();
        let theirs = if run.status == Some(0) { Ok(()) } else { Err(error.to_owned()) };

        let flags = pairs.iter().flat_map(|pair| ["--spec-constant".into(), pair.replace(':', "=")]);
        let mut ours = Command::new(&judges.shaderval);
        ours.args(["check", "--no-cache", "--format", "json"]).args(ENVIRONMENT).args(flags).arg(&original);
        tally.add(
            &verdict(&measure(&mut ours, LIMIT)?.stdout)?,
            &theirs,
            format!("; {}\n{text}", pairs.join(" ")),
        );
    }
    println!("spirv-opt left {unfolded} more modules unfolded");
    tally.conclude(&arguments.out, "spvasm")
}
