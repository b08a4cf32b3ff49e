//! Which globals and functions the module's code names.

use shaderval_dxil_syntax::{Module, ValueId, ValueKind, index};

/// A global or a function, by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Global(usize),
    Function(usize),
}

pub struct Uses {
    /// For each function, what its instructions name, in order and once.
    pub by_function: Vec<Vec<Symbol>>,
    /// Whether an instruction names it, for each global and for each function.
    pub is_global_in_code: Vec<bool>,
    pub is_function_in_code: Vec<bool>,
    /// What the initializers of globals name, in order and once.
    pub in_initializers: Vec<Symbol>,
}

/// Finds the symbols in constants, which can share their parts.
struct Search<'a> {
    module: &'a Module,
    /// For each value, the last round that came to it.
    visited: Vec<u32>,
    round: u32,
}

impl Search<'_> {
    fn symbols(&mut self, roots: impl Iterator<Item = ValueId>) -> Vec<Symbol> {
        self.round += 1;
        let mut symbols = Vec::new();
        let mut open = Vec::new();
        let mut visit = |value: ValueId, open: &mut Vec<ValueId>| {
            if std::mem::replace(&mut self.visited[index(value)], self.round) != self.round {
                match &self.module.values[value].kind {
                    ValueKind::Global(position) => symbols.push(Symbol::Global(*position)),
                    ValueKind::Function(position) => symbols.push(Symbol::Function(*position)),
                    ValueKind::Aggregate(parts) | ValueKind::Expression(_, parts) => open.extend(parts),
                    _ => {}
                }
            }
        };
        roots.for_each(|root| visit(root, &mut open));
        while let Some(part) = open.pop() {
            visit(part, &mut open);
        }
        symbols.sort_unstable();
        symbols
    }
}

impl Uses {
    pub fn new(module: &Module) -> Self {
        let mut search = Search { module, visited: vec![0; module.values.len()], round: 0 };
        let named_by = |function| search.symbols(module.all_operands(function).iter().copied());
        let by_function: Vec<_> = module.functions.iter().map(named_by).collect();
        let mut is_global_in_code = vec![false; module.globals.len()];
        let mut is_function_in_code = vec![false; module.functions.len()];
        for &symbol in by_function.iter().flatten() {
            match symbol {
                Symbol::Global(position) => is_global_in_code[position] = true,
                Symbol::Function(position) => is_function_in_code[position] = true,
            }
        }
        let in_initializers = search.symbols(module.globals.iter().filter_map(|global| global.initializer));
        Self { by_function, is_global_in_code, is_function_in_code, in_initializers }
    }

    pub fn is_in_initializer(&self, symbol: Symbol) -> bool {
        self.in_initializers.binary_search(&symbol).is_ok()
    }

    /// The positions of the globals that a function names.
    pub fn globals(&self, function: usize) -> impl Iterator<Item = usize> {
        self.by_function[function]
            .iter()
            .filter_map(|&symbol| if let Symbol::Global(global) = symbol { Some(global) } else { None })
    }

    /// The positions of the functions that a function names.
    pub fn callees(&self, function: usize) -> impl Iterator<Item = usize> {
        self.by_function[function]
            .iter()
            .filter_map(|&symbol| if let Symbol::Function(callee) = symbol { Some(callee) } else { None })
    }
}
