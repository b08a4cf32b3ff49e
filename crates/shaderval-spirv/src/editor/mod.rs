//! Answers an editor about assembly text. Only hover assembles it; the rest reads its tokens.

mod hover;
mod operands;
mod written;

use shaderval_engine::editor::{Document, Editor, Filter, Mention, Role, Subject, Symbol};
use written::Written;

pub const EDITOR: Editor = Editor {
    symbols,
    mentions,
    hover: hover::at,
    completions: operands::completions,
    signatures: operands::signatures,
    tree: None,
    spell_name,
    is_line_break: |c| matches!(c, '\n' | '\r'),
};

fn spell_name(name: &str) -> Result<String, String> {
    let bare = name.strip_prefix('%').unwrap_or(name);
    match !bare.is_empty() && bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        true => Ok(format!("%{bare}")),
        false => Err("an id is `%` and then letters, digits or underscores".into()),
    }
}

/// A function's children are its parameters, variables and blocks.
fn symbols(document: Document<'_>) -> Vec<Symbol> {
    let mut symbols = Vec::<Symbol>::new();
    let mut is_in_function = false;
    for instruction in Written::all(document.text) {
        let symbol = instruction.result.map(|name| Symbol {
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
                    symbol.filter(|_| matches!(opcode, "OpFunctionParameter" | "OpVariable" | "OpLabel")),
                );
                is_in_function = opcode != "OpFunctionEnd";
            }
            None => {
                is_in_function = opcode == "OpFunction" && symbol.is_some();
                symbols.extend(symbol);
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
