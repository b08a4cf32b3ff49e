//! Bytes or text to a decoded module, or to the errors that prevent it.

use std::ops::Range;
use std::sync::Arc;

use shaderval_diagnostics::text::{self, LineIndex};
use shaderval_diagnostics::{
    Code, Diagnostic, FILE_FORMAT, Fix, Place, TextEdit, UNSUPPORTED, nearest, rules,
};
use shaderval_options::Format;
use shaderval_options::SpirvOptions;
use shaderval_spirv_syntax::assembler::{self, Mistake, SyntaxError};
use shaderval_spirv_syntax::{DecodeError, Kind, Problem, Version, decode, words_of};

use crate::module::Module;

rules! {
    language: Spirv, spec: "SPIR-V: Physical Layout of a SPIR-V Module and Instruction";

    /// Assembly text follows the syntax of spirv-as.
    ASSEMBLY_SYNTAX = "assembly-syntax", codes: {
        /// An id is `%` and then letters, digits or underscores.
        MALFORMED_ID = "malformed-id";
        /// An instruction begins with its opcode, or with its result and `=`.
        EXPECTED_INSTRUCTION = "expected-instruction";
        /// An opcode or an enumerant is spelt as in the grammar.
        UNKNOWN_NAME = "unknown-name";
        /// An instruction is given a name exactly if it has a result.
        RESULT_NAME_MISMATCH = "result-name-mismatch";
        /// An instruction has no more operands than it takes.
        TOO_MANY_OPERANDS = "too-many-operands";
        /// An instruction has all the operands that it needs.
        TOO_FEW_OPERANDS = "too-few-operands";
        /// The type of a constant, the selector of a switch and the set of an extended instruction are defined before their literals.
        LITERAL_WITHOUT_CONTEXT = "literal-without-context";
        /// A number fits its type, and a string stands between double quotes.
        MALFORMED_LITERAL = "malformed-literal";
    };

    /// An instruction has the operands that the grammar gives it, and its word count agrees.
    INSTRUCTION_ENCODING = "instruction-encoding", codes: {
        /// An enumerant is one that the grammar has.
        UNKNOWN_ENUMERANT = "unknown-enumerant";
        /// An extended instruction is one that its set has.
        UNKNOWN_EXTENDED_INSTRUCTION = "unknown-extended-instruction";
        /// A word count is at least 1.
        ZERO_WORD_COUNT = "zero-word-count";
        /// An instruction has all the operands that it needs.
        MISSING_OPERAND = "missing-operand";
        /// An instruction ends with its last operand.
        EXTRA_WORDS = "extra-words";
        /// A string ends with a zero byte.
        ENDLESS_STRING = "endless-string";
        /// A literal's type is an integer or float type that is declared earlier.
        LITERAL_OF_NON_NUMBER = "literal-of-non-number";
        /// A switch with cases has an integer selector that is defined earlier.
        SELECTOR_NOT_INTEGER = "selector-not-integer";
        /// An extended instruction names an earlier OpExtInstImport.
        SET_NOT_IMPORTED = "set-not-imported";
    };

    /// Each id is the result of one instruction, and lies between 1 and the header's bound.
    RESULT_ID = "result-id", codes: {
        /// An id lies between 1 and the header's bound.
        ID_OUT_OF_BOUNDS = "id-out-of-bounds";
        /// An id is the result of one instruction.
        ID_DEFINED_TWICE = "id-defined-twice";
    };
}

/// A decoded module, with its assembly if it was read from text.
pub struct Parsed {
    pub module: Arc<Module>,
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
        Ok(binary) => Ok(Parsed { module: Arc::new(Module::new(binary, options)), text }),
        Err(errors) => Err(decode_errors(&errors, text.as_ref())),
    }
}

fn syntax_errors(errors: Vec<SyntaxError>, source: &str) -> Vec<Diagnostic> {
    let lines = LineIndex::new(source);
    let diagnose = |SyntaxError { mistake, span, message, instruction, candidates }| {
        let code = match mistake {
            Mistake::Id => &MALFORMED_ID,
            Mistake::NoInstruction => &EXPECTED_INSTRUCTION,
            Mistake::UnknownName => &UNKNOWN_NAME,
            Mistake::ResultName => &RESULT_NAME_MISMATCH,
            Mistake::TooManyOperands => &TOO_MANY_OPERANDS,
            Mistake::TooFewOperands => &TOO_FEW_OPERANDS,
            Mistake::NoContext => &LITERAL_WITHOUT_CONTEXT,
            Mistake::Literal => &MALFORMED_LITERAL,
        };
        let near = nearest(&source[span.clone()], candidates);
        let fixes = near.map(|near| {
            let (start, end) = (lines.position(span.start), lines.position(span.end));
            Fix::offered(
                format!("Change to `{near}`"),
                [TextEdit { path: None, start, end, text: near.into() }],
            )
        });
        let place = Place { instruction: Some(instruction), ..lines.place(span) };
        Diagnostic { fixes: fixes.into_iter().collect(), ..Diagnostic::new(code, message, place) }
            .with_help(near.map(|near| format!("did you mean `{near}`?")))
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
    let encoding = |code: &'static Code, cause: &str| (code, format!("{op}: {cause}"));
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
            encoding(&UNKNOWN_ENUMERANT, &format!("{value} is not a known {}", kind.name()))
        }
        Problem::UnknownExtendedInstruction(set, number) => {
            encoding(&UNKNOWN_EXTENDED_INSTRUCTION, &format!("{} has no instruction {number}", set.prefix()))
        }
        Problem::ZeroWordCount => encoding(&ZERO_WORD_COUNT, "the word count is 0"),
        Problem::MissingOperand(kind) => {
            encoding(&MISSING_OPERAND, &format!("the instruction ends before its {} operand", kind.name()))
        }
        Problem::ExtraWords => encoding(&EXTRA_WORDS, "the word count leaves words after the last operand"),
        Problem::EndlessString => encoding(&ENDLESS_STRING, "a string has no terminating zero byte"),
        Problem::TypeNotNumeric => encoding(
            &LITERAL_OF_NON_NUMBER,
            "the result type must be an integer or float type that is declared earlier",
        ),
        Problem::SelectorNotInteger => {
            encoding(&SELECTOR_NOT_INTEGER, "the selector must be an integer that is defined earlier")
        }
        Problem::SetNotImported => {
            encoding(&SET_NOT_IMPORTED, "the set must be an OpExtInstImport that comes earlier")
        }
        Problem::IdOutOfBounds { id, bound } => (
            &ID_OUT_OF_BOUNDS,
            format!("{op}: the result id {id} must be above 0 and below the header's bound, {bound}"),
        ),
        Problem::Redefined { id, .. } => {
            (&ID_DEFINED_TWICE, format!("{op}: {} is already defined", name(*id)))
        }
    }
}
