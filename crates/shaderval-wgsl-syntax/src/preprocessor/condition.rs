//! Evaluates what follows `#if`.
//!
//! naga_oil's is one comparison. Textual inclusion also takes `defined`, `!`, `&&`, `||` and parentheses.

use std::cmp::Ordering;

use super::template::{Flavour, is_word_part};
use crate::directive_error::DirectiveProblem;
use crate::limits::MOST_CONDITION_DEPTH;

type Evaluated<T> = Result<T, DirectiveProblem>;

/// Says which orders meet it.
type Comparison = fn(Ordering) -> bool;

/// Those of two characters come first.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
];

/// A truth value counts as 0 or 1.
fn number(text: &str) -> Option<i64> {
    match text {
        "true" => Some(1),
        "false" => Some(0),
        _ => match text.trim_end_matches(['u', 'i']) {
            digits if let Some(hexadecimal) = digits.strip_prefix("0x") => {
                i64::from_str_radix(hexadecimal, 16).ok()
            }
            digits => digits.parse().ok(),
        },
    }
}

struct Condition<'a> {
    rest: &'a str,
    definition: &'a mut dyn FnMut(&str) -> Option<String>,
    depth: u32,
}

pub(super) fn holds(
    text: &str,
    flavour: Flavour,
    definition: &mut dyn FnMut(&str) -> Option<String>,
) -> Evaluated<bool> {
    let mut condition = Condition { rest: text, definition, depth: 0 };
    if flavour == Flavour::NagaOil {
        return condition.of_naga_oil();
    }
    let holds = condition.any()?;
    if condition.rest.trim().is_empty() { Ok(holds) } else { Err(DirectiveProblem::Foreign) }
}

fn compared(left: &str, meets: Comparison, right: &str) -> Evaluated<bool> {
    let order = number(left).zip(number(right)).map(|(left, right)| left.cmp(&right));
    order.map(meets).ok_or_else(|| DirectiveProblem::Incomparable(left.to_owned(), right.to_owned()))
}

impl<'a> Condition<'a> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// A name, or a number with its sign.
    fn word(&mut self) -> Evaluated<&'a str> {
        let text = self.rest.trim_start();
        self.rest = text.strip_prefix('-').unwrap_or(text).trim_start_matches(is_word_part);
        let word = &text[..text.len() - self.rest.len()];
        if word.is_empty() { Err(DirectiveProblem::Expected("a name or a number")) } else { Ok(word) }
    }

    fn operator(&mut self) -> Option<Comparison> {
        COMPARISONS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, meets)| meets)
    }

    /// As in naga_oil, what follows the comparison does not count.
    fn of_naga_oil(&mut self) -> Evaluated<bool> {
        let name = self.word()?;
        let meets = self.operator().ok_or(DirectiveProblem::Expected("a comparison, such as `== 1`"))?;
        let literal = self.word()?;
        // A feature that is off has no definition.
        let as_feature = matches!(literal, "true" | "false").then(|| "false".to_owned());
        let value = (self.definition)(name).or(as_feature);
        compared(&value.ok_or_else(|| DirectiveProblem::Undefined(name.to_owned()))?, meets, literal)
    }

    fn any(&mut self) -> Evaluated<bool> {
        let mut holds = self.all()?;
        while self.eat("||") {
            holds |= self.all()?;
        }
        Ok(holds)
    }

    fn all(&mut self) -> Evaluated<bool> {
        let mut holds = self.comparison()?;
        while self.eat("&&") {
            holds &= self.comparison()?;
        }
        Ok(holds)
    }

    fn comparison(&mut self) -> Evaluated<bool> {
        let left = self.operand()?;
        match self.operator() {
            Some(meets) => compared(&left, meets, &self.operand()?),
            None => compared(&left, Ordering::is_ne, "0"),
        }
    }

    /// As in C, a name that has no definition is 0.
    fn operand(&mut self) -> Evaluated<String> {
        if self.depth == MOST_CONDITION_DEPTH {
            return Err(DirectiveProblem::DeepCondition);
        }
        self.depth += 1;
        let value = if self.eat("!") {
            compared(&self.operand()?, Ordering::is_eq, "0")?.to_string()
        } else if self.eat("(") {
            let holds = self.any()?;
            self.closer()?;
            holds.to_string()
        } else {
            match self.word()? {
                "defined" => self.is_defined()?.to_string(),
                literal if number(literal).is_some() => literal.to_owned(),
                name => (self.definition)(name).unwrap_or_else(|| "0".into()),
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn is_defined(&mut self) -> Evaluated<bool> {
        let has_parentheses = self.eat("(");
        let name = self.word()?;
        if has_parentheses {
            self.closer()?;
        }
        Ok((self.definition)(name).is_some())
    }

    fn closer(&mut self) -> Evaluated<()> {
        if self.eat(")") { Ok(()) } else { Err(DirectiveProblem::Foreign) }
    }
}
