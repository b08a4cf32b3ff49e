//! Attributes, and the words around them that mean nothing to DXIL.

use super::lexer::Lexer;
use super::parser::{Parser, unquoted};
use super::types::scalar;
use crate::attributes::{Attribute, AttributeSet, Attributes, Slot};
use crate::error::Read;
use crate::ir::Linkage;
use crate::limits::{MOST_ALIGNMENT_POWER, MOST_ATTRIBUTE_SETS};
use crate::opcode::{Binary, Cast};

/// A word that begins no type and no value.
fn is_flag(token: &str) -> bool {
    const OF_TYPES_AND_VALUES: [&str; 13] = [
        "ptr",
        "target",
        "undef",
        "poison",
        "null",
        "true",
        "false",
        "zeroinitializer",
        "getelementptr",
        "splat",
        "select",
        "icmp",
        "fcmp",
    ];
    token.starts_with(|first: char| first.is_ascii_lowercase())
        && scalar(token).is_none()
        && !token.contains('"')
        && !OF_TYPES_AND_VALUES.contains(&token)
        && Cast::named(token).is_none()
        && Binary::named(token).is_none()
}

/// Checks the words that begin a function or a variable. Nothing else depends on its visibility, so that is not kept.
pub fn check_visibility(mut words: Lexer<'_>, is_defined: bool) -> Read<()> {
    words.eat("=");
    let linkage = Linkage::named(words.token);
    if linkage.is_some() {
        words.bump();
    }
    if linkage.is_some_and(Linkage::is_local) && matches!(words.token, "hidden" | "protected") {
        return Err(words.error("what is internal or private has the default visibility".into()));
    }
    if words.token == "dllimport" && is_defined && linkage != Some(Linkage::AvailableExternally) {
        return Err(words.error("what the module defines cannot be `dllimport`".into()));
    }
    Ok(())
}

impl Parser<'_> {
    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Read<()> {
        let before = self.lexer;
        let bytes: u64 = self.lexer.number()?;
        if bytes.is_power_of_two() && bytes.ilog2() <= MOST_ALIGNMENT_POWER {
            return Ok(());
        }
        Err(before.expected(&format!("a power of two up to 2^{MOST_ALIGNMENT_POWER}")))
    }

    /// One word, with its argument if it has one.
    fn flag(&mut self, set: &mut AttributeSet) -> Read<()> {
        let word = self.lexer.bump();
        match Attribute::named(word) {
            // That of a function is not an attribute.
            Some(Attribute::Align) if set.slot == Slot::Function => {}
            Some(attribute) => set.insert(attribute),
            None => {}
        }
        if word == "align" {
            self.lexer.eat("=");
            self.alignment()?;
        } else if matches!(word, "cc" | "section" | "gc") || self.lexer.eat("=") {
            self.lexer.bump();
        } else if self.lexer.eat("(") {
            while !matches!(self.lexer.bump(), ")" | "") {}
        }
        Ok(())
    }

    fn add_set(&mut self, set: AttributeSet, attributes: &mut Attributes) {
        if !set.is_empty() && attributes.len() < MOST_ATTRIBUTE_SETS {
            attributes.push(self.module.attribute_sets.alloc(set));
        }
    }

    /// The words up to a type, a value or a sign. Returns the linkage, if that is among them.
    pub(super) fn flags(&mut self, slot: Slot, attributes: &mut Attributes) -> Read<Option<Linkage>> {
        let mut set = AttributeSet::new(slot);
        let mut linkage = None;
        while is_flag(self.lexer.token) && !self.lexer.begins_line {
            linkage = linkage.or(Linkage::named(self.lexer.token));
            self.flag(&mut set)?;
        }
        self.add_set(set, attributes);
        Ok(linkage)
    }

    /// Passes words such as `fast` and `inbounds`.
    pub(super) fn skip_flags(&mut self) -> Read<()> {
        self.flags(Slot::Result, &mut Vec::new()).map(drop)
    }

    fn attribute_group(&mut self) -> la_arena::Idx<AttributeSet> {
        let empty = || self.module.attribute_sets.alloc(AttributeSet::new(Slot::Function));
        *self.attribute_groups.entry(self.lexer.bump()).or_insert_with(empty)
    }

    /// What follows the parameters of a function or a call, or stands in a group. Groups go to `attributes`.
    fn function_set(&mut self, attributes: &mut Attributes) -> Read<AttributeSet> {
        let mut set = AttributeSet::new(Slot::Function);
        while !self.lexer.begins_line && !matches!(self.lexer.token, "{" | "}" | ",") {
            if self.lexer.token.starts_with('#') {
                let group = self.attribute_group();
                if attributes.len() < MOST_ATTRIBUTE_SETS {
                    attributes.push(group);
                }
            } else if self.lexer.token.starts_with('"') {
                let key = unquoted(self.lexer.bump());
                set.strings.push((
                    key,
                    if self.lexer.eat("=") { unquoted(self.lexer.bump()) } else { String::new() },
                ));
            } else {
                self.flag(&mut set)?;
            }
        }
        Ok(set)
    }

    pub(super) fn function_attributes(&mut self, attributes: &mut Attributes) -> Read<()> {
        let set = self.function_set(attributes)?;
        self.add_set(set, attributes);
        Ok(())
    }

    /// `attributes #0 = { … }`
    pub(super) fn attribute_group_declaration(&mut self) -> Read<()> {
        self.lexer.bump();
        let group = self.attribute_group();
        self.lexer.expect("=")?;
        self.lexer.expect("{")?;
        self.module.attribute_sets[group] = self.function_set(&mut Vec::new())?;
        self.lexer.expect("}")
    }
}
