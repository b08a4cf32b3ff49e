//! Answers an editor about assembly text. Only hover assembles it; the rest reads its tokens.

mod hover;
mod operands;

use std::ops::Range;

use shaderval_engine::editor::{Document, Editor, Filter, Kind, Mention, Role, Subject, Symbol};
use shaderval_spirv_syntax::assembler::lexer::{self, Token};

pub const EDITOR: Editor = Editor {
    symbols,
    mentions,
    hover: hover::at,
    completions: operands::completions,
    signatures: operands::signatures,
    switched_off: |_| Vec::new(),
    directive_place: |_| 0,
    spell_name,
    is_line_break: |c| matches!(c, '\n' | '\r'),
};

/// An instruction as it is written, whether or not it assembles.
struct Written<'a> {
    result: Option<Token<'a>>,
    /// The opcode, then the operands.
    words: Vec<Token<'a>>,
    span: Range<usize>,
}

impl<'a> Written<'a> {
    fn all(text: &'a str) -> Vec<Self> {
        let (tokens, mut all, mut at) = (lexer::tokens(text), Vec::<Self>::new(), 0);
        while let Some(&token) = tokens.get(at) {
            let (begins, is_named) = (
                lexer::begins_instruction(&tokens[at..]),
                tokens.get(at + 1).is_some_and(|next| next.text == "="),
            );
            match all.last_mut() {
                Some(last) if !begins || last.words.is_empty() && !is_named => {
                    last.words.push(token);
                    last.span.end = token.span().end;
                }
                _ if begins && is_named => {
                    at += 1;
                    all.push(Self {
                        result: Some(token),
                        words: Vec::new(),
                        span: token.start..tokens[at].span().end,
                    });
                }
                _ => all.push(Self { result: None, words: vec![token], span: token.span() }),
            }
            at += 1;
        }
        all
    }

    fn opcode(&self) -> &'a str {
        self.words.first().map_or("", |opcode| opcode.text)
    }

    fn kind(&self) -> Kind {
        match self.opcode() {
            "OpFunction" => Kind::Function,
            "OpTypeStruct" => Kind::Struct,
            "OpExtInstImport" => Kind::Module,
            "OpLabel" => Kind::Enumerant,
            opcode if opcode.starts_with("OpType") => Kind::Type,
            opcode if opcode.contains("Constant") => Kind::Constant,
            _ => Kind::Variable,
        }
    }
}

/// On one line, and not much longer.
fn spelled(instruction: &Written<'_>) -> String {
    const MOST_WORDS: usize = 40;
    let result = instruction.result.into_iter().flat_map(|result| [result.text, "="]);
    let words: Vec<_> =
        result.chain(instruction.words.iter().map(|word| word.text).take(MOST_WORDS)).collect();
    shaderval_diagnostics::Excerpt::whole(&words.join(" ")).text
}

fn spell_name(name: &str) -> Result<String, String> {
    let bare = name.strip_prefix('%').unwrap_or(name);
    match !bare.is_empty() && bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        true => Ok(format!("%{bare}")),
        false => Err("an id is `%` and then letters, digits or underscores".into()),
    }
}

/// A function's children are its parameters, variables and blocks.
fn symbols(document: Document<'_>) -> Vec<Symbol> {
    let (mut symbols, mut is_in_function) = (Vec::<Symbol>::new(), false);
    for instruction in Written::all(document.text) {
        let own = instruction.result.map(|name| Symbol {
            kind: instruction.kind(),
            name: name.span(),
            whole: instruction.span.clone(),
            children: Vec::new(),
        });
        let opcode = instruction.opcode();
        match symbols.last_mut().filter(|_| is_in_function && opcode != "OpFunction") {
            Some(function) => {
                function.whole.end = instruction.span.end;
                function.children.extend(
                    own.filter(|_| matches!(opcode, "OpFunctionParameter" | "OpVariable" | "OpLabel")),
                );
                is_in_function = opcode != "OpFunctionEnd";
            }
            None => {
                is_in_function = opcode == "OpFunction" && own.is_some();
                symbols.extend(own);
            }
        }
    }
    symbols
}

fn mentions(document: Document<'_>, is_wanted: Filter<'_>) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for instruction in Written::all(document.text) {
        let role = |position| {
            if position == 2 && instruction.opcode() == "OpFunctionCall" { Role::Call } else { Role::Use }
        };
        let uses = instruction.words.iter().enumerate().map(|(position, &word)| (word, role(position)));
        let ids = instruction.result.map(|result| (result, Role::Declaration)).into_iter().chain(uses);
        mentions.extend(
            ids.filter(|(id, _)| id.text.starts_with('%') && is_wanted(id.text, &id.span())).map(
                |(id, role)| Mention {
                    span: id.span(),
                    subject: Subject::Global { file: document.path.into(), name: id.text.into() },
                    role,
                },
            ),
        );
    }
    mentions
}
