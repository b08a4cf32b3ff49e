//! The tokens of JavaScript and TypeScript, by Oxc.
//!
//! Only a parser can tell a regular expression from a division, or JSX's text from code, so the whole parser runs.

use memchr::memmem;
use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser, Token};
use oxc_span::SourceType;

use crate::cursor::{Cursor, is_in_word};

/// The parser recurses with no limit. This is more than it takes for one level, even unoptimised.
const STACK_PER_LEVEL: usize = 8 << 10;
const LEAST_STACK: usize = 1 << 20;
/// The deepest nesting that the parser's stack has room for. Only the pages that are touched take memory.
const MOST_LEVELS: usize = 100_000;

/// `None` if the script does not parse, or nests too deeply to parse safely.
pub fn tokens(script: &str) -> Option<Vec<Token>> {
    let stack = LEAST_STACK + STACK_PER_LEVEL * estimated_nesting(script.as_bytes())?;
    // TSX reads JavaScript too. Only plain TypeScript has casts such as `<T>x`.
    let dialects = [SourceType::tsx(), SourceType::ts()];
    stacker::maybe_grow(stack, stack, || dialects.into_iter().find_map(|dialect| parse(script, dialect)))
}

fn parse(script: &str, dialect: SourceType) -> Option<Vec<Token>> {
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parser = Parser::new(&allocator, script, dialect.with_unambiguous(true));
    let parsed = parser.with_options(options).with_config(TokensParserConfig).parse();
    // At a character that begins no token, the parser may stop as if the script ended there.
    let mut rest = Cursor::new(script.as_bytes(), parsed.tokens.last().map_or(0, Token::end) as usize);
    rest.skip_spaces_and_comments();
    (!parsed.panicked && rest.peek().is_none()).then(|| parsed.tokens.to_vec())
}

/// A generous count of levels: each word or sign may open one, until a comma, a semicolon or the end of its brackets.
/// Strings and comments count as code. `None` above [`MOST_LEVELS`].
fn estimated_nesting(script: &[u8]) -> Option<usize> {
    let mut at_open_brackets = Vec::new();
    let (mut levels, mut deepest) = (0, 0);
    // The levels of `<a>` and of `else` outlast a comma and a semicolon.
    let mut lasting = memmem::find_iter(script, "else").count();
    let mut previous = b' ';
    for &byte in script {
        match byte {
            b'(' | b'[' | b'{' => {
                levels += 1;
                at_open_brackets.push(levels);
            }
            b')' | b']' | b'}' => levels = at_open_brackets.pop().unwrap_or(levels + 1) - 1,
            b',' | b';' => levels = at_open_brackets.last().copied().unwrap_or(0),
            b'<' => lasting += 1,
            _ if byte.is_ascii_whitespace() || is_in_word(byte) && is_in_word(previous) => {}
            _ => levels += 1,
        }
        previous = byte;
        deepest = deepest.max(levels);
        if deepest + lasting > MOST_LEVELS {
            return None;
        }
    }
    Some(deepest + lasting)
}
