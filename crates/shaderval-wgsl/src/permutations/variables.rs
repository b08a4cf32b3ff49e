//! Translates between the variables of a [`Space`] and the linker's definitions.

use shaderval_engine::Db;
use shaderval_options::WeslOptions;

use super::cube::{Cube, Variable};
use super::space::Space;
use crate::link::definitions::{Definitions, Symbol, SymbolSet};

/// Translates between the variables of a space and the definitions that a link takes.
#[derive(Clone)]
pub struct Variables {
    /// What the options give, apart from the features that the tables decide.
    given: Definitions,
    /// For each variable, the name of its feature or constant, and a constant's value.
    symbols: Vec<(Symbol, Option<Symbol>)>,
}

impl Variables {
    pub fn new(db: &dyn Db, space: &Space, options: &WeslOptions) -> Self {
        let mut given = Definitions::given(db, options);
        given.on = given.on.iter().filter(|name| !space.by_name.contains_key(&*name.text(db))).collect();
        let symbols = space.names.iter().map(|name| match name.split_once('=') {
            Some((name, value)) => (Symbol::of(db, name), Some(Symbol::of(db, value))),
            None => (Symbol::of(db, name), None),
        });
        Self { given, symbols: symbols.collect() }
    }

    pub fn definitions(&self, permutation: &Cube) -> Definitions {
        let mut definitions = self.given.clone();
        for (variable, &(name, value)) in (0..).map(Variable).zip(&self.symbols) {
            match value {
                _ if permutation.get(variable) != Some(true) => {}
                Some(value) => definitions.set_value(name, value),
                None => definitions.on.insert(name),
            }
        }
        definitions
    }

    /// The part of a permutation that was asked for.
    pub fn asked(&self, permutation: &Cube, asked: &SymbolSet) -> Cube {
        let mut cube = Cube::new(self.symbols.len());
        for (variable, &(name, _)) in (0..).map(Variable).zip(&self.symbols) {
            if asked.contains(name) {
                cube.set(variable, permutation.get(variable));
            }
        }
        cube
    }
}
