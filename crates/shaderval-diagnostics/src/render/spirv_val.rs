//! A fault in the shape that spirv-val and its library give one.

use crate::Diagnostic;
use crate::text::printable;

impl Diagnostic {
    /// It is 0 for the module as a whole.
    pub fn instruction_from_one(&self) -> u32 {
        self.place.instruction.map_or(0, |instruction| instruction + 1)
    }

    /// The VUID in brackets, the message, and the instruction on a line of its own.
    pub fn as_spirv_val_words_it(&self) -> String {
        let vuid = self.references.first().map(|vuid| format!("[{vuid}] ")).unwrap_or_default();
        let excerpt = self.place.excerpt.as_ref();
        let instruction =
            excerpt.map(|excerpt| format!("\n  {}\n", printable(&excerpt.text))).unwrap_or_default();
        format!("{vuid}{}{instruction}", printable(&self.headline()))
    }
}
