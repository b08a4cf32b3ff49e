//! Evaluates what follows `#if`.
//!
//! naga_oil's is one comparison. Textual inclusion also takes `defined`, `!`, `&&`, `||` and parentheses.

use std::cmp::Ordering;

use super::template::{Branch, Directive, Flavour, Template, Test, after_blanks, is_word_part};
use crate::directive_error::DirectiveProblem;
use crate::limits::MOST_CONDITION_DEPTH;

type Evaluated<T> = Result<T, DirectiveProblem>;

/// Says which orders meet it.
type Comparison = fn(Ordering) -> bool;

/// The comparisons. Those of two characters come first.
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
    needs_values: bool,
    depth: u32,
    /// An operand of the present comparison was a name with no value.
    is_unknown: bool,
}

/// `text` is that of the whole template.
///
/// Unless `needs_values`, a comparison of a name that has no value is a feature of its own, whose name is the
/// comparison. That feature is off where the name would be 0.
pub(super) fn test(
    text: &str,
    test: &Test,
    flavour: Flavour,
    needs_values: bool,
    definition: &mut dyn FnMut(&str) -> Option<String>,
) -> Evaluated<bool> {
    let expression = match test {
        Test::Defined(name) | Test::Undefined(name) if name.is_empty() => {
            return Err(DirectiveProblem::Expected("a name"));
        }
        // No engine defines a number. `#ifdef 0` is a way to switch code off.
        Test::Defined(name) if text[name.clone()].starts_with(|first: char| first.is_ascii_digit()) => {
            return Ok(false);
        }
        Test::Defined(name) => return Ok(definition(&text[name.clone()]).is_some()),
        Test::Undefined(name) => return Ok(definition(&text[name.clone()]).is_none()),
        Test::Expression(bytes) => &text[bytes.clone()],
    };
    let mut condition = Condition { rest: expression, definition, needs_values, depth: 0, is_unknown: false };
    if flavour == Flavour::NagaOil {
        return condition.of_naga_oil();
    }
    let holds = condition.any()?;
    if condition.rest.trim().is_empty() { Ok(holds) } else { Err(DirectiveProblem::Foreign) }
}

impl Template {
    /// Whether a branch's own test is met. One that cannot be evaluated is not.
    pub fn holds(
        &self,
        branch: &Branch,
        flavour: Flavour,
        definition: &mut dyn FnMut(&str) -> Option<String>,
    ) -> bool {
        match &self.marks[branch.mark].directive {
            Directive::If(test) | Directive::Else(Some(test)) => {
                self::test(&self.text, test, flavour, false, definition) == Ok(true)
            }
            _ => true,
        }
    }
}

fn is_truth_value(text: &str) -> bool {
    matches!(text, "true" | "false")
}

/// The name and the literal of a comparison.
pub(super) fn operands_in_naga_oil<'a>(text: &'a str, test: &Test) -> Option<(&'a str, &'a str)> {
    let Test::Expression(bytes) = test else { return None };
    let (name, rest) = split_word(&text[bytes.clone()]);
    Some((name, split_word(after_blanks(rest).trim_start_matches(['=', '!', '<', '>'])).0))
        .filter(|(_, literal)| !literal.is_empty())
}

/// Whether naga_oil can read a literal as it reads this value.
pub(super) fn is_of_kind(literal: &str, value: &str) -> bool {
    if is_truth_value(value) { is_truth_value(literal) } else { literal.parse::<i64>().is_ok() }
}

/// A name, or a number with its sign, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = after_blanks(text);
    let rest = text.strip_prefix('-').unwrap_or(text).trim_start_matches(is_word_part);
    text.split_at(text.len() - rest.len())
}

fn compared(left: &str, meets: Comparison, right: &str) -> Evaluated<bool> {
    let order = number(left).zip(number(right)).map(|(left, right)| left.cmp(&right));
    order.map(meets).ok_or_else(|| DirectiveProblem::Incomparable(left.to_owned(), right.to_owned()))
}

impl<'a> Condition<'a> {
    fn eat(&mut self, sign: &str) -> bool {
        after_blanks(self.rest).strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Evaluated<&'a str> {
        let word;
        (word, self.rest) = split_word(self.rest);
        if word.is_empty() { Err(DirectiveProblem::Expected("a name or a number")) } else { Ok(word) }
    }

    fn operator(&mut self) -> Option<Comparison> {
        COMPARISONS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, meets)| meets)
    }

    /// The other side of the comparison that began at `start`, if the feature that stands for it is on.
    fn guess(&mut self, start: &str, by_default: bool) -> bool {
        let words: Vec<_> = start[..start.len() - self.rest.len()].split_whitespace().collect();
        let feature = if by_default { format!("!({})", words.join(" ")) } else { words.join(" ") };
        by_default != (self.definition)(&feature).is_some()
    }

    /// As in naga_oil, what follows the comparison does not count.
    fn of_naga_oil(&mut self) -> Evaluated<bool> {
        let start = self.rest;
        let name = self.word()?;
        let meets = self.operator().ok_or(DirectiveProblem::Expected("a comparison, such as `== 1`"))?;
        let literal = self.word()?;
        match (self.definition)(name) {
            // A feature that is off has no definition.
            value if is_truth_value(literal) => compared(value.as_deref().unwrap_or("false"), meets, literal),
            Some(value) if !is_truth_value(&value) => compared(&value, meets, literal),
            _ if self.needs_values => Err(DirectiveProblem::Undefined(name.to_owned())),
            value => Ok(self.guess(start, compared(value.as_deref().unwrap_or("0"), meets, literal)?)),
        }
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
        let start = self.rest;
        self.is_unknown = false;
        let left = self.operand()?;
        let Some(meets) = self.operator() else {
            self.is_unknown = false;
            return compared(&left, Ordering::is_ne, "0");
        };
        let right = self.operand()?;
        let holds = compared(&left, meets, &right)?;
        let is_unknown =
            std::mem::take(&mut self.is_unknown) && !self.needs_values && !is_truth_value(&right);
        Ok(if is_unknown { self.guess(start, holds) } else { holds })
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
                name => {
                    let value = (self.definition)(name);
                    self.is_unknown |= value.is_none();
                    value.unwrap_or_else(|| "0".into())
                }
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
