//! Features and constants, the values that a permutation gives them, and the conditions that test them.

use std::sync::Arc;

use shaderval_engine::Db;
use shaderval_options::WeslOptions;
use shaderval_wgsl_syntax::preprocessor::{Flavour, Template};
use shaderval_wgsl_syntax::{ExpressionId, ExpressionKind, Literal, Module, RegionId, TokenKind};
use smallvec::SmallVec;

/// The name of a feature or a constant, or a constant's value. Its number holds in one database, and orders nothing
/// that a user sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    pub fn of(db: &dyn Db, text: &str) -> Self {
        Self(db.shared().symbols.number(text))
    }

    pub fn text(self, db: &dyn Db) -> Arc<str> {
        db.shared().symbols.text(self.0)
    }
}

/// A set that stays small however many symbols a project has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SymbolSet {
    /// The words of a bit set that are not zero, each after its position, in order.
    words: SmallVec<[(u32, u64); 2]>,
    has_all: bool,
}

impl SymbolSet {
    pub fn all() -> Self {
        Self { words: SmallVec::new(), has_all: true }
    }

    #[inline]
    fn word(&self, position: u32) -> u64 {
        let words = self.words.as_slice();
        match words.binary_search_by_key(&position, |&(position, _)| position) {
            _ if self.has_all => u64::MAX,
            Ok(found) => words[found].1,
            Err(_) => 0,
        }
    }

    #[inline]
    fn add_word(&mut self, position: u32, bits: u64) {
        match self.words.binary_search_by_key(&position, |&(position, _)| position) {
            Ok(found) => self.words[found].1 |= bits,
            Err(gap) => self.words.insert(gap, (position, bits)),
        }
    }

    #[inline]
    pub fn contains(&self, Symbol(number): Symbol) -> bool {
        self.word(number / u64::BITS) >> (number % u64::BITS) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, Symbol(number): Symbol) {
        self.add_word(number / u64::BITS, 1 << (number % u64::BITS));
    }

    pub fn set(&mut self, symbol: Symbol, is_member: bool) {
        if is_member {
            return self.insert(symbol);
        }
        if let Ok(found) = self.words.binary_search_by_key(&(symbol.0 / u64::BITS), |&(position, _)| position)
        {
            self.words[found].1 &= !(1 << (symbol.0 % u64::BITS));
            if self.words[found].1 == 0 {
                self.words.remove(found);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && !self.has_all
    }

    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        self.has_all |= other.has_all;
        for &(position, bits) in &other.words {
            self.add_word(position, bits);
        }
    }

    /// Its members that are also in `other`.
    #[inline]
    fn within(&self, other: &Self) -> Self {
        if other.has_all {
            return self.clone();
        }
        let mut common = Self::default();
        for &(position, bits) in &other.words {
            let bits = bits & self.word(position);
            if bits != 0 {
                common.words.push((position, bits));
            }
        }
        common
    }

    /// The members that were inserted one by one.
    pub fn iter(&self) -> impl Iterator<Item = Symbol> {
        self.words.iter().flat_map(|&(position, bits)| {
            let rests =
                std::iter::successors(Some(bits), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
            rests.map(move |rest| Symbol(position * u64::BITS + rest.trailing_zeros()))
        })
    }
}

impl FromIterator<Symbol> for SymbolSet {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let mut set = Self::default();
        symbols.into_iter().for_each(|symbol| set.insert(symbol));
        set
    }
}

/// One permutation: the features that are on, and the values of the constants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Definitions {
    pub on: SymbolSet,
    /// Each name with its value, in the order of the names.
    values: SmallVec<[(Symbol, Symbol); 2]>,
}

impl Definitions {
    /// What `--feature` and `--constant` give.
    pub fn given(db: &dyn Db, options: &WeslOptions) -> Self {
        let on = options.features.iter().filter(|&(_, &is_on)| is_on);
        let mut given = Self { on: on.map(|(name, _)| Symbol::of(db, name)).collect(), ..Self::default() };
        for (name, value) in &options.constants {
            given.set_value(Symbol::of(db, name), Symbol::of(db, value));
            if options.constants_are_features {
                given.on.insert(Symbol::of(db, name));
            }
        }
        given
    }

    /// The same values, with every feature off.
    pub fn constants(&self) -> Self {
        Self { on: SymbolSet::default(), values: self.values.clone() }
    }

    pub fn value(&self, name: Symbol) -> Option<Symbol> {
        self.values.binary_search_by_key(&name, |&(name, _)| name).ok().map(|found| self.values[found].1)
    }

    pub fn set_value(&mut self, name: Symbol, value: Symbol) {
        match self.values.binary_search_by_key(&name, |&(name, _)| name) {
            Ok(found) => self.values[found].1 = value,
            Err(gap) => self.values.insert(gap, (name, value)),
        }
    }

    /// Leaves out what is not among `names`.
    #[inline]
    pub fn within(&self, names: &SymbolSet) -> Self {
        let mut seen = Self { on: self.on.within(names), values: SmallVec::new() };
        if !names.is_empty() {
            for &(name, value) in self.values.iter().filter(|&&(name, _)| names.contains(name)) {
                seen.values.push((name, value));
            }
        }
        seen
    }
}

/// Reads definitions, and records which. A result holds for all permutations that agree on those.
pub struct Asker<'a> {
    definitions: &'a Definitions,
    pub asked: SymbolSet,
}

impl<'a> Asker<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, asked: SymbolSet::default() }
    }

    #[inline]
    pub fn feature(&mut self, name: Symbol) -> bool {
        self.asked.insert(name);
        self.definitions.on.contains(name)
    }

    pub fn value(&mut self, name: Symbol) -> Option<Symbol> {
        self.asked.insert(name);
        self.definitions.value(name)
    }

    /// Each constant that has a value, with that.
    pub fn all_values(&mut self) -> &'a [(Symbol, Symbol)] {
        self.definitions.values.iter().for_each(|&(name, _)| self.asked.insert(name));
        &self.definitions.values
    }

    /// What a preprocessor takes a name to be. A feature that is on is `true`.
    pub fn definition(&mut self, db: &dyn Db, name: &str) -> Option<String> {
        let name = Symbol::of(db, name);
        match self.value(name) {
            Some(value) => Some(value.text(db).to_string()),
            None => self.feature(name).then(|| true.to_string()),
        }
    }

    pub fn is_on(&mut self, db: &dyn Db, module: &Module, region: Option<RegionId>) -> bool {
        module.is_on(region, &mut |name| self.feature(Symbol::of(db, name)))
    }
}

/// When something is on. It has no position, so it stays equal while the text around it is edited.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub enum Condition {
    Constant(bool),
    Feature(Symbol),
    Not(Arc<Condition>),
    And(Arc<[Condition; 2]>),
    Or(Arc<[Condition; 2]>),
}

impl Condition {
    pub const ALWAYS: Self = Self::Constant(true);

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(true), rest) | (rest, Self::Constant(true)) => rest,
            (Self::Constant(false), _) | (_, Self::Constant(false)) => Self::Constant(false),
            both => Self::And(Arc::new(both.into())),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            _ => Self::Not(Arc::new(self)),
        }
    }

    pub fn literal(feature: Symbol, is_on: bool) -> Self {
        if is_on { Self::Feature(feature) } else { Self::Feature(feature).negated() }
    }

    /// It is `on` where the feature is on, and `off` elsewhere.
    pub fn choice(feature: Symbol, on: Self, off: Self) -> Self {
        if on == off {
            return on;
        }
        match [Self::literal(feature, true).and(on), Self::literal(feature, false).and(off)] {
            [Self::Constant(false), only] | [only, Self::Constant(false)] => only,
            both => Self::Or(Arc::new(both)),
        }
    }

    fn of_test(db: &dyn Db, module: &Module, test: ExpressionId) -> Self {
        let part = |id| Self::of_test(db, module, id);
        match module.expressions[test].kind {
            ExpressionKind::Literal(Literal::Bool(value)) => Self::Constant(value),
            ExpressionKind::Path(path) => Self::Feature(Symbol::of(db, module.text_at(path.token))),
            ExpressionKind::Unary(_, operand) => part(operand).negated(),
            ExpressionKind::Binary(TokenKind::AndAnd, a, b) => part(a).and(part(b)),
            ExpressionKind::Binary(_, a, b) => Self::Or(Arc::new([part(a), part(b)])),
            _ => Self::Constant(false),
        }
    }

    /// The condition of each of a module's regions, with those of the regions around it.
    pub fn of_regions(db: &dyn Db, module: &Module) -> Vec<Self> {
        Self::of_branches(module.regions.iter().map(|region| {
            let test = region.test.map_or(Self::ALWAYS, |test| Self::of_test(db, module, test));
            (test, region.previous.map(RegionId::get), region.parent.map(RegionId::get))
        }))
    }

    /// The condition of each of a template's branches, with those of the branches around it.
    pub fn of_template(
        db: &dyn Db,
        template: &Template,
        flavour: Flavour,
        constants: &Definitions,
    ) -> Vec<Self> {
        Self::of_branches(template.branches(flavour).iter().map(|branch| {
            let test = |definition: &mut dyn FnMut(&str) -> Option<String>| {
                template.holds(branch, flavour, definition)
            };
            (condition_of(db, constants, &test, &mut Vec::new()), branch.previous, branch.parent)
        }))
    }

    /// Each branch has its own test, the position of the one that it is the alternative to, and that of the one around it.
    fn of_branches(branches: impl Iterator<Item = (Self, Option<usize>, Option<usize>)>) -> Vec<Self> {
        let mut conditions = Vec::<Self>::new();
        // For each branch: when the next alternative gets its turn.
        let mut declined = Vec::<Self>::new();
        for (test, previous, parent) in branches {
            let turn = match (previous, parent) {
                (Some(previous), _) => declined[previous].clone(),
                (None, Some(parent)) => conditions[parent].clone(),
                (None, None) => Self::ALWAYS,
            };
            declined.push(turn.clone().and(test.clone().negated()));
            conditions.push(turn.and(test));
        }
        conditions
    }

    /// Asks only for the features that decide it.
    #[inline]
    pub fn holds(&self, asker: &mut Asker<'_>) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Feature(name) => asker.feature(*name),
            Self::Not(inner) => !inner.holds(asker),
            Self::And(both) => both.iter().all(|part| part.holds(asker)),
            Self::Or(both) => both.iter().any(|part| part.holds(asker)),
        }
    }

    pub fn add_features(&self, features: &mut SymbolSet) {
        match self {
            Self::Constant(_) => {}
            Self::Feature(name) => features.insert(*name),
            Self::Not(inner) => inner.add_features(features),
            Self::And(both) | Self::Or(both) => both.iter().for_each(|part| part.add_features(features)),
        }
    }
}

/// Gives the value that a preprocessor takes a name to have.
type Definition<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// The condition under which `test` gives true. It is run once for each way through the names that it asks for.
fn condition_of(
    db: &dyn Db,
    constants: &Definitions,
    test: &dyn Fn(Definition<'_>) -> bool,
    answers: &mut Vec<(Symbol, bool)>,
) -> Condition {
    /// A test that asks for more names is taken to fail beyond these.
    const MOST_NAMES: usize = 12;
    let mut open = None;
    let holds = test(&mut |name| {
        let name = Symbol::of(db, name);
        if let Some(value) = constants.value(name) {
            return Some(value.text(db).to_string());
        }
        let answer = answers.iter().find(|&&(known, _)| known == name);
        open = open.or(answer.is_none().then_some(name));
        answer.is_some_and(|&(_, is_on)| is_on).then(|| true.to_string())
    });
    let Some(name) = open.filter(|_| answers.len() < MOST_NAMES) else { return Condition::Constant(holds) };
    let [off, on] = [false, true].map(|is_on| {
        answers.push((name, is_on));
        let condition = condition_of(db, constants, test, answers);
        answers.pop();
        condition
    });
    Condition::choice(name, on, off)
}
