//! Bytes or text to a decoded module, or to the errors that prevent it.

use std::ops::Range;
use std::sync::Arc;

use shaderval_diagnostics::text::{self, LineIndex};
use shaderval_diagnostics::{Code, Diagnostic, FILE_FORMAT, Place, UNSUPPORTED, nearest, rules};
use shaderval_options::Format;
use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::assembler::{self, SyntaxError};
use shaderval_spirv_syntax::{Binary, DecodeError, Kind, Problem, Version, decode, words_of};

rules! {
    language: Spirv, spec: "SPIR-V: Physical Layout of a SPIR-V Module and Instruction";

    /// Assembly text follows the syntax of spirv-as.
    ASSEMBLY_SYNTAX = "assembly-syntax";

    /// An instruction has the operands that the grammar gives it, and its word count agrees.
    INSTRUCTION_ENCODING = "instruction-encoding";

    /// Each id is the result of one instruction, and lies between 1 and the header's bound.
    RESULT_ID = "result-id";
}

pub struct Parsed {
    pub binary: Arc<Binary>,
    pub text: Option<Text>,
}

/// The assembly that a module came from.
pub struct Text {
    pub source: String,
    spans: Vec<(u32, Range<usize>)>,
    pub names: Vec<String>,
}

impl Text {
    /// The text of the instruction that holds a word.
    pub fn span_at(&self, offset: u32) -> Option<Range<usize>> {
        let after = self.spans.partition_point(|(start, _)| *start <= offset);
        Some(self.spans[after.checked_sub(1)?].1.clone())
    }
}

pub fn parse(bytes: &[u8], format: Format, options: &SpirvOptions) -> Result<Parsed, Vec<Diagnostic>> {
    let (words, text) = if format == Format::SpirvAssembly {
        let source = text::decode(bytes).map_err(|cause| vec![Diagnostic::of_file(&FILE_FORMAT, cause)])?;
        let version = Version(options.target_env.unwrap_or_default().spirv_minor);
        let assembly =
            assembler::assemble(&source, version).map_err(|errors| syntax_errors(errors, &source))?;
        (
            assembly.words,
            Some(Text { source: source.into_owned(), spans: assembly.spans, names: assembly.names }),
        )
    } else {
        (words_of(bytes).map_err(|problem| decode_errors(&[problem.into()], None))?, None)
    };
    match decode(words) {
        Ok(binary) => Ok(Parsed { binary: Arc::new(binary), text }),
        Err(errors) => Err(decode_errors(&errors, text.as_ref())),
    }
}

fn syntax_errors(errors: Vec<SyntaxError>, source: &str) -> Vec<Diagnostic> {
    let lines = LineIndex::new(source);
    let diagnose = |SyntaxError { span, mut message, instruction, candidates }| {
        if let Some(near) = nearest(&source[span.clone()], candidates) {
            message += &format!("; did you mean `{near}`?");
        }
        Diagnostic::new(
            &ASSEMBLY_SYNTAX,
            message,
            Place { instruction: Some(instruction), ..lines.place(span) },
        )
    };
    errors.into_iter().map(diagnose).collect()
}

fn decode_errors(errors: &[DecodeError], text: Option<&Text>) -> Vec<Diagnostic> {
    let lines = text.map(|text| LineIndex::new(&text.source));
    let diagnose = |error: &DecodeError| {
        let in_text = text.and_then(|text| Some(lines.as_ref()?.place(text.span_at(error.offset)?)));
        let (rule, message) = describe(error, text);
        let diagnostic = Diagnostic::new(
            rule,
            message,
            Place { instruction: error.at.number(), ..in_text.unwrap_or_default() },
        );
        match error.problem {
            Problem::Redefined { first, .. } => {
                let span = text.and_then(|text| text.spans.get(first.get() - 1));
                let in_text = span.zip(lines.as_ref()).map(|((_, span), lines)| lines.place(span.clone()));
                diagnostic.with_related(
                    "the first definition",
                    Place { instruction: first.number(), ..in_text.unwrap_or_default() },
                )
            }
            _ => diagnostic,
        }
    };
    errors.iter().map(diagnose).collect()
}

fn describe(error: &DecodeError, text: Option<&Text>) -> (&'static Code, String) {
    let op = error.op.name();
    let name = |id: u32| {
        text.and_then(|text| text.names.get(id as usize).cloned()).unwrap_or_else(|| format!("%{id}"))
    };
    let encoding = |cause: &str| (&INSTRUCTION_ENCODING, format!("{op}: {cause}"));
    match &error.problem {
        Problem::NoMagic => {
            (&FILE_FORMAT, "the file does not begin with SPIR-V's magic number, 0x07230203".into())
        }
        Problem::PartialWord => {
            (&FILE_FORMAT, "the file is truncated or damaged: its size is not a multiple of 4 bytes".into())
        }
        Problem::PartialHeader => {
            (&FILE_FORMAT, "the file is truncated: it ends inside the SPIR-V header".into())
        }
        Problem::Truncated => (&FILE_FORMAT, format!("the file is truncated: it ends inside an {op}")),
        Problem::UnknownVersion(word) => match word.to_be_bytes() {
            [0, major @ (1..), minor, 0] => {
                (&UNSUPPORTED, format!("shaderval knows SPIR-V 1.0 to 1.6, not {major}.{minor}"))
            }
            _ => (&FILE_FORMAT, format!("the header's version word, {word:#010x}, is no version")),
        },
        Problem::UnknownOpcode => {
            (&UNSUPPORTED, format!("shaderval does not know the opcode {}", error.op.0))
        }
        Problem::UnknownSet(set) => {
            (&UNSUPPORTED, format!("shaderval does not know the extended instruction set `{set}`"))
        }
        Problem::UnknownEnumerant(Kind::Capability, value) => {
            (&UNSUPPORTED, format!("shaderval does not know the capability {value}"))
        }
        Problem::UnknownEnumerant(kind, value) => {
            encoding(&format!("{value} is not a known {}", kind.name()))
        }
        Problem::UnknownExtendedInstruction(set, number) => {
            encoding(&format!("{} has no instruction {number}", set.prefix()))
        }
        Problem::ZeroWordCount => encoding("the word count is 0"),
        Problem::MissingOperand(kind) => {
            encoding(&format!("the instruction ends before its {} operand", kind.name()))
        }
        Problem::ExtraWords => encoding("the word count leaves words after the last operand"),
        Problem::EndlessString => encoding("a string has no terminating zero byte"),
        Problem::TypeNotNumeric => {
            encoding("the result type must be an integer or float type that is declared earlier")
        }
        Problem::SelectorNotInteger => encoding("the selector must be an integer that is defined earlier"),
        Problem::SetNotImported => encoding("the set must be an OpExtInstImport that comes earlier"),
        Problem::IdOutOfBounds { id, bound } => (
            &RESULT_ID,
            format!("{op}: the result id {id} must be above 0 and below the header's bound, {bound}"),
        ),
        Problem::Redefined { id, .. } => (&RESULT_ID, format!("{op}: {} is already defined", name(*id))),
    }
}
