//! The `[format]` table.

use std::ops::RangeInclusive;

use shaderval_options::{Indent, Style};

use super::keys;
use super::values::{Parsed, Value, check_keys, scalar, table};

const INDENTS: RangeInclusive<u8> = 1..=16;
const LINE_WIDTHS: RangeInclusive<u16> = 20..=10_000;

pub fn read(value: &Value<'_>) -> Parsed<Style> {
    let table = table(value, "[format]")?;
    check_keys(table, keys::names(keys::FORMAT))?;
    let mut style = Style::default();
    if let Some(value) = table.get("indent") {
        let text = scalar(value, "indent")?;
        let spaces = text.parse().ok().filter(|count| INDENTS.contains(count)).map(Indent::Spaces);
        let wanted =
            || format!(r#"`indent` takes "tab", or a number from {} to {}"#, INDENTS.start(), INDENTS.end());
        style.indent =
            spaces.or((text == "tab").then_some(Indent::Tab)).ok_or_else(|| (value.span(), wanted()))?;
    }
    if let Some(value) = table.get("line-width") {
        let width = scalar(value, "line-width")?.parse().ok().filter(|width| LINE_WIDTHS.contains(width));
        let wanted =
            || format!("`line-width` takes a number from {} to {}", LINE_WIDTHS.start(), LINE_WIDTHS.end());
        style.line_width = width.ok_or_else(|| (value.span(), wanted()))?;
    }
    Ok(style)
}
