//! Reads the defaults of a shader's constants, without the code that is under test.

use shaderval_spirv_syntax::{Binary, Decoration, Op, Version, assembler, decode, words_of};

use super::Shader;

/// The flags that give each constant its own default. A constant that the shader's options set is left alone.
pub fn defaults(shader: &Shader) -> Vec<String> {
    let (flag, values) = if shader.is_wgsl() {
        ("--override", overrides(&String::from_utf8_lossy(&shader.bytes)))
    } else {
        ("--spec-constant", module(shader).map(|module| spec_constants(&module)).unwrap_or_default())
    };
    let is_set = shader.arguments.iter().any(|argument| argument == flag);
    let values = values.into_iter().filter(|_| !is_set && !shader.has_invalid_defaults);
    values.flat_map(|value| [flag.to_owned(), value]).collect()
}

/// Finds each `override NAME = LITERAL;` that begins a line. Other defaults are expressions.
fn overrides(text: &str) -> Vec<String> {
    let of_line = |line: &str| {
        let (before, declaration) = line.split_once("override ")?;
        let (name, value) = declaration.split_once(';')?.0.split_once('=')?;
        let value = value.trim();
        let number = value.strip_suffix(['i', 'u', 'f', 'h']).unwrap_or(value);
        let is_number = number.ends_with(|c: char| c.is_ascii_digit()) && number.parse::<f64>().is_ok();
        let value = if matches!(value, "true" | "false") { value } else { is_number.then_some(number)? };
        let is_declaration = before.trim().is_empty() || before.trim().starts_with("@id");
        is_declaration.then(|| format!("{}={value}", name.split(':').next().unwrap_or(name).trim()))
    };
    text.lines().filter_map(of_line).collect()
}

fn module(shader: &Shader) -> Option<Binary> {
    let words = match shader.extension.as_str() {
        "spvasm" => assembler::assemble(str::from_utf8(&shader.bytes).ok()?, Version(0)).ok()?.words,
        _ => words_of(&shader.bytes).ok()?,
    };
    decode(words).ok()
}

fn spec_constants(module: &Binary) -> Vec<String> {
    let decorations = module.instructions.iter().filter(|instruction| instruction.op() == Op::Decorate);
    let values = decorations.filter_map(|decoration| match module.words[decoration.arguments()] {
        [target, kind, id] if kind == Decoration::SpecId.0 => {
            Some(format!("{id}={}", default_of(module, target)?))
        }
        _ => None,
    });
    values.collect()
}

/// `None` for a float that Rust cannot print.
fn default_of(module: &Binary, id: u32) -> Option<String> {
    let constant = &module.instructions[module.definition(id).get()];
    let ty = &module.instructions[constant.result_type.get()];
    let bits =
        module.words[constant.arguments()].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
    let finite = |value: f64| value.is_finite().then(|| format!("{value:e}"));
    match (constant.op(), ty.op(), &module.words[ty.arguments()]) {
        (Op::SpecConstantTrue, ..) => Some("true".into()),
        (Op::SpecConstantFalse, ..) => Some("false".into()),
        (_, Op::TypeInt, [_, 0]) => Some(bits.to_string()),
        (_, Op::TypeInt, [64, _]) => Some((bits as i64).to_string()),
        (_, Op::TypeInt, _) => Some((bits as i32).to_string()),
        (_, Op::TypeFloat, [32]) => finite(f32::from_bits(bits as u32).into()),
        (_, Op::TypeFloat, [64]) => finite(f64::from_bits(bits)),
        _ => None,
    }
}
