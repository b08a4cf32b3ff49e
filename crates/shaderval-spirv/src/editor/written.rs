//! Assembly text, split into instructions without assembling it.

use std::ops::Range;

use shaderval_engine::editor::Kind;
use shaderval_spirv_syntax::assembler::lexer::{self, Token};

/// An instruction as it is written, whether or not it assembles.
pub struct Written<'a> {
    pub result: Option<Token<'a>>,
    /// The opcode, then the operands.
    pub words: Vec<Token<'a>>,
    pub span: Range<usize>,
}

impl<'a> Written<'a> {
    pub fn all(text: &'a str) -> Vec<Self> {
        let tokens = lexer::tokens(text);
        let mut all = Vec::<Self>::new();
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let begins = lexer::begins_instruction(&tokens[at..]);
            let is_named = tokens.get(at + 1).is_some_and(|next| next.text == "=");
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

    pub fn opcode(&self) -> &'a str {
        self.words.first().map_or("", |opcode| opcode.text)
    }

    pub fn kind(&self) -> Kind {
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
pub fn spelled(instruction: &Written<'_>) -> String {
    const MOST_WORDS: usize = 40;
    let result = instruction.result.into_iter().flat_map(|result| [result.text, "="]);
    let words: Vec<_> =
        result.chain(instruction.words.iter().map(|word| word.text).take(MOST_WORDS)).collect();
    shaderval_diagnostics::Excerpt::whole(&words.join(" ")).text
}
