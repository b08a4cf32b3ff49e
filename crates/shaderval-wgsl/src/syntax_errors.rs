//! The parser's errors, as findings.

use shaderval_diagnostics::{Fix, Side, UNSUPPORTED};
use shaderval_wgsl_syntax::limits::{
    LONGEST_PATH, MOST_EXPRESSION_DEPTH, MOST_IMPORT_DEPTH, MOST_STATEMENT_DEPTH, MOST_TOKENS,
};
use shaderval_wgsl_syntax::{Declared, Module, NumberProblem, Problem, Span, SyntaxError, TokenKind};

use crate::finding::{Detail, Finding, change_to, edit, with_detail};
use crate::{foreign, rules};

/// The most characters of a token that a message shows.
const LONGEST_SHOWN: usize = 40;

fn shown(module: &Module, span: Span) -> String {
    module.text_of(span).chars().take(LONGEST_SHOWN).collect()
}

pub fn finding(module: &Module, &SyntaxError { span, problem }: &SyntaxError) -> Finding {
    let found = || shown(module, span);
    let finding = match problem {
        Problem::StrayCharacter => {
            let c = found().chars().next().unwrap_or_default();
            let shown = format!("{c:?} (U+{:04X})", u32::from(c));
            fault!(rules::STRAY_CHARACTER, "the character {} cannot stand here", shown)
        }
        Problem::DoubleUnderscore => {
            fault!(rules::DOUBLE_UNDERSCORE, "a name cannot begin with two underscores")
        }
        Problem::UnendedComment => fault!(rules::UNENDED_COMMENT, "this comment never ends")
            .hint("comments nest, so each `/*` needs its `*/`"),
        Problem::Number(NumberProblem::LeadingZero) => {
            fault!(rules::LEADING_ZERO, "a whole number cannot begin with 0")
        }
        Problem::Number(NumberProblem::NoDigits) => {
            fault!(rules::MISSING_DIGITS, "the number, or its exponent, has no digits")
        }
        Problem::Number(NumberProblem::TooLarge) => {
            fault!(rules::NUMBER_TOO_LARGE, "the number is too large for its type")
        }
        Problem::Expected(what) => unexpected(module, span, what),
        Problem::ExpectedToken(kind) => unexpected_in_place_of(module, span, kind),
        Problem::ReservedWord => {
            let mut finding = fault!(rules::RESERVED_WORD, "`{}` is a reserved word", found());
            finding.hint = foreign::advice_for_keyword(&found()).map(Into::into);
            finding
        }
        Problem::MissingSemicolon => missing_semicolon(module, span),
        Problem::MissingBraces => {
            fault!(rules::MISSING_BRACES, "a body needs braces, even around one statement")
        }
        Problem::Ternary { condition, accepted, rejected } => {
            ternary(module, [rejected, accepted, condition])
        }
        Problem::TypeFirst(declared) => type_first(module, span, declared),
        Problem::LateDirective => {
            fault!(rules::LATE_DIRECTIVE, "a directive must come before all declarations")
        }
        Problem::GlobalLet => fault!(rules::GLOBAL_LET, "`let` is only for functions")
            .hint("use `const`")
            .fix(change_to(span, "const")),
        Problem::Redeclaration => {
            fault!(rules::REPEATED_LOCAL, "`{}` is already declared in this scope", found())
        }

        Problem::LateImport => {
            fault!(rules::LATE_IMPORT, "imports come first in a file, before directives and declarations")
        }
        Problem::TwoConditions => {
            fault!(rules::TWO_CONDITIONS, "one thing takes one condition").hint("join them with `&&`")
        }
        Problem::LoneAlternative => {
            fault!(rules::LONE_ALTERNATIVE, "`@{}` must follow something that has `@if` or `@elif`", found())
        }
        Problem::MalformedCondition => {
            fault!(rules::MALFORMED_CONDITION, "this cannot be part of a condition").hint(
                "use features, `true`, `false`, `!`, and `&&` or `||`, with parentheses between those two",
            )
        }
        Problem::MisplacedCondition => fault!(
            rules::MISPLACED_CONDITION,
            "a condition cannot stand here: what is left without it would not parse"
        ),
        Problem::MisplacedAttribute => fault!(rules::CONDITION_ONLY, "only a condition can stand here"),

        Problem::DeepBlocks => {
            fault!(rules::DEEP_BLOCKS, "blocks are nested more than {} deep", MOST_STATEMENT_DEPTH)
        }
        Problem::DeepExpression => fault!(
            rules::DEEP_EXPRESSION,
            "the expression is more than {} levels deep",
            MOST_EXPRESSION_DEPTH
        ),
        Problem::DeepImport => {
            fault!(rules::DEEP_IMPORT, "an import's braces are nested more than {} deep", MOST_IMPORT_DEPTH)
        }
        Problem::TooManyTokens => {
            fault!(rules::TOO_MANY_TOKENS, "the text has more than {} tokens", MOST_TOKENS)
        }
        Problem::LongPath => fault!(rules::LONG_PATH, "the path is longer than {} bytes", LONGEST_PATH),

        Problem::PreprocessorDirective => preprocessor_directive(module.text_at(span.end)),
        Problem::Hole | Problem::TemplateStatement => {
            fault!(rules::UNCHECKED, "`{}` is a hole, which the engine fills", found())
        }
        Problem::ImportInWgsl => fault!(UNSUPPORTED, "`import` is WESL, not WGSL")
            .hint("name the file .wesl, or pass --package-root"),
    };
    Finding { at: span, ..*finding }
}

fn preprocessor_directive(name: &str) -> Box<Finding> {
    let hint = match name {
        "define_import_path" => "pass `--preprocessor naga-oil`",
        "include" => "pass `--preprocessor include`",
        _ => "pass `--preprocessor naga-oil` for Bevy's dialect, or `--preprocessor include` to paste files",
    };
    fault!(UNSUPPORTED, "`#{}` needs a preprocessor", name).hint(hint)
}

fn unexpected(module: &Module, span: Span, wanted: &str) -> Box<Finding> {
    match module.kind_at(span.start) {
        TokenKind::End => fault!(rules::UNEXPECTED_END, "expected {}, but the file ends", wanted),
        _ => fault!(rules::UNEXPECTED_TOKEN, "expected {}, but found `{}`", wanted, shown(module, span)),
    }
}

fn unexpected_in_place_of(module: &Module, span: Span, wanted: TokenKind) -> Box<Finding> {
    let finding = unexpected(module, span, &format!("`{}`", wanted.text()));
    let follows_type =
        matches!(module.kind_at(span.start.wrapping_sub(1)), TokenKind::Identifier | TokenKind::TemplateEnd);
    match (wanted, module.kind_at(span.start)) {
        (TokenKind::BraceRight, TokenKind::Semicolon) if follows_type => {
            finding.hint("commas separate a struct's members").fix(change_to(span, ","))
        }
        (TokenKind::BraceLeft, TokenKind::Colon) => finding.hint("`->` comes before a function's result"),
        (_, TokenKind::ParenLeft) if module.kind_at(span.start.wrapping_sub(2)) == TokenKind::Period => {
            let advice = foreign::advice_for_method(module.text_at(span.start - 1));
            finding.hint(format!(
                "WGSL has no methods{}",
                advice.map(|advice| format!(": {advice}")).unwrap_or_default()
            ))
        }
        _ => finding,
    }
}

/// `last` is the token that the semicolon should follow.
fn missing_semicolon(module: &Module, last: Span) -> Box<Finding> {
    let may_lack_operator = may_take_operand(module, last.start) && may_be_operand(module, last.end);
    let fix = Fix::offered("Add `;`", [edit(Side::After, last, ";")]);
    let finding = fault!(rules::MISSING_SEMICOLON, "a `;` is missing here")
        .related("it is needed before this", Span::of(last.end))
        .fix(Fix { is_safe: !may_lack_operator, ..fix });
    with_detail(finding, Detail::Gap)
}

fn ends_statement(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Semicolon | TokenKind::BraceLeft | TokenKind::BraceRight | TokenKind::End)
}

fn is_assignment(kind: TokenKind) -> bool {
    use TokenKind::*;
    kind.text().ends_with('=') && !matches!(kind, EqualEqual | BangEqual | LessEqual | GreaterEqual)
}

/// Whether the statement that ends with the token `last` could go on. A call or an increment cannot.
fn may_take_operand(module: &Module, last: u32) -> bool {
    let kinds = (0..=last).rev().map(|token| module.kind_at(token));
    kinds
        .take_while(|&kind| !ends_statement(kind))
        .any(|kind| is_assignment(kind) || TokenKind::KEYWORDS.contains(&kind.text()))
}

/// Whether what begins with the token `first` could be an operand. A keyword or an assignment cannot.
fn may_be_operand(module: &Module, first: u32) -> bool {
    if !matches!(module.kind_at(first), TokenKind::Identifier | TokenKind::Qualified) {
        return false;
    }
    let mut open_brackets = 0;
    for token in first + 1.. {
        match module.kind_at(token) {
            kind if ends_statement(kind) => break,
            TokenKind::BracketLeft => open_brackets += 1,
            TokenKind::BracketRight => open_brackets -= 1,
            _ if open_brackets > 0 => {}
            TokenKind::Period => {}
            _ if module.kind_at(token - 1) == TokenKind::Period => {}
            TokenKind::PlusPlus | TokenKind::MinusMinus => return false,
            kind => return !is_assignment(kind),
        }
    }
    true
}

/// The operands are in the order in which `select` takes them.
fn ternary(module: &Module, operands: [Span; 3]) -> Box<Finding> {
    let [rejected, _, condition] = operands;
    let call = format!("select({})", operands.map(|span| module.text_of(span)).join(", "));
    let is_short = call.len() <= 2 * LONGEST_SHOWN && !call.contains('\n');
    let hint = if is_short { &call } else { "select(if_false, if_true, condition)" };
    let whole = Span { start: condition.start, end: rejected.end };
    fault!(rules::TERNARY, "WGSL has no `?` operator")
        .hint(format!("write `{hint}`"))
        .note("`select` evaluates both values, whatever the condition is")
        .fix(Fix::offered("Change to `select`", [edit(Side::Instead, whole, &*call)]))
}

fn type_first(module: &Module, ty: Span, declared: Declared) -> Box<Finding> {
    let finding = fault!(rules::TYPE_FIRST, "in WGSL, a type comes after the name");
    let name = module.text_at(ty.end);
    let written = module.text_of(ty);
    let translated = foreign::type_named(written).map_or(written.to_owned(), |translation| translation.name);
    let declaration = match declared {
        Declared::Function if written == "void" => return finding.hint(format!("write `fn {name}(…)`")),
        Declared::Function => return finding.hint(format!("write `fn {name}(…) -> {translated}`")),
        Declared::Local => format!("var {name}: {translated}"),
        Declared::Global => format!("var<private> {name}: {translated}"),
        Declared::Name => format!("{name}: {translated}"),
    };
    finding
        .hint(format!("write `{declaration}`"))
        .fix(change_to(Span { end: ty.end + 1, ..ty }, &declaration))
}
