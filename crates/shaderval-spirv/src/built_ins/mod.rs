//! Vulkan's built-in variables, and the rules about them.

mod table;

use shaderval_diagnostics::rules;
use shaderval_spirv_syntax::BuiltIn;
use table::vuids_of;
pub use table::{Aspect, Direction, ROWS, Row, Type};

macro_rules! table_vuids {
    ($($aspect:ident),+; $($other:literal),*) => {{
        const COUNT: usize = vuids_of::<0>(&[$(Aspect::$aspect),+], &[$($other),*]).1;
        &vuids_of::<COUNT>(&[$(Aspect::$aspect),+], &[$($other),*]).0
    }};
}

rules! {
    language: Spirv, spec: "Vulkan: Built-In Variables";

    /// A built-in is used only from entry points of the stages that have it, and in the direction that each
    /// of them has it.
    pub BUILT_IN_STAGE = "built-in-stage", aliases: table_vuids!(Stage, NoInput, NoOutput; 4216, 4273, 4333, 4405);

    /// A built-in is a variable in Input or Output storage, as its specification says. WorkgroupSize is a
    /// constant.
    pub BUILT_IN_STORAGE = "built-in-storage", aliases: table_vuids!(Storage; 10635, 10880);

    /// A built-in has the type that its specification gives it.
    pub BUILT_IN_TYPE = "built-in-type", aliases: table_vuids!(Type; 10592, 10598, 10601);
}

/// A built-in's row, with its position in [`ROWS`].
pub fn row_of(built_in: BuiltIn) -> Option<(usize, &'static Row)> {
    let position = ROWS.binary_search_by_key(&built_in, |row| row.built_in).ok()?;
    Some((position, &ROWS[position]))
}
