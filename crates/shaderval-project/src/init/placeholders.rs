//! Gives a value to each constant that an engine supplies when it runs.

use std::collections::BTreeSet;

use shaderval_diagnostics::counted;

use super::draft::{Certainty, Draft};
use super::inventory::Text;
use super::preprocessors::directives;

/// The last of the four bind groups that every device has.
const GROUP: usize = 3;
/// Above the bindings that a shader numbers itself.
const FIRST_BINDING: usize = 100;
/// Large enough for an array, and small enough for a workgroup's side.
const AMOUNT: usize = 8;

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The word after each `sign`.
fn words_after<'a>(text: &'a str, sign: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(sign).skip(1).map(first_word)
}

pub fn guess_values(wgsl: &[Text<'_>], wesl: &[Text<'_>], draft: &mut Draft) {
    let mut wanted = BTreeSet::new();
    // A shader defines these, or asks whether the engine did.
    let mut optional = BTreeSet::new();
    for file in wgsl {
        let code = file.text.lines().filter_map(|line| line.split("//").next());
        wanted.extend(code.flat_map(|line| words_after(line, "#{").chain(words_after(line, "#"))));
        for (word, rest) in directives(&file.text) {
            let (word, rest) =
                if word == "else" { rest.split_once(' ').unwrap_or_default() } else { (word, rest) };
            match word {
                "if" if rest.contains(['=', '<', '>']) => _ = wanted.insert(first_word(rest)),
                "define" | "ifdef" | "ifndef" => _ = optional.insert(first_word(rest)),
                _ => {}
            }
        }
    }
    wanted.retain(|name| !optional.contains(name));
    for file in wesl {
        wanted.extend(words_after(&file.text, "constants::"));
        let lists = file.text.split("constants::{").skip(1).filter_map(|list| list.split('}').next());
        wanted.extend(lists.flat_map(|list| list.split(',')).map(|item| first_word(item.trim_start())));
    }
    wanted.retain(|name| name.starts_with(|c: char| c.is_ascii_uppercase()));
    if wanted.is_empty() {
        return;
    }
    let line = |(position, name): (usize, &&str)| {
        let value = if name.ends_with("GROUP") {
            GROUP
        } else if name.ends_with("INDEX") || name.ends_with("BINDING") {
            FIRST_BINDING + position
        } else {
            AMOUNT
        };
        format!("{name} = {value}\n")
    };
    let lines: String = wanted.iter().enumerate().map(line).collect();
    let remark = format!(
        "values for {} that the engine supplies; put in the real ones",
        counted(wanted.len() as u64, "constant")
    );
    draft.add(Certainty::Guessed, remark, &format!("[constant]\n{lines}"));
}
