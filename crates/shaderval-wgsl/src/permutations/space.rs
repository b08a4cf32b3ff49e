//! The permutations that a configuration allows.

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_options::{Permutations, WeslOptions};

use shaderval_pipeline::{OFF, ON, Values};

use super::bdd::Operation::{And, Or, Without};
use super::bdd::{Set, Sets};
use super::cube::{Cube, Literal, Variable};

/// So that their permutations can be counted in a double.
const MOST_VARIABLES: usize = 1000;
const DEFAULT_LIMIT: usize = 20_000;

/// All the permutations that a root's tables allow.
#[derive(Clone)]
pub struct Space {
    /// The name of each variable: a feature's, or a constant's with a value, as `NAME=VALUE`.
    pub(super) names: Vec<String>,
    pub(super) by_name: FxHashMap<String, Variable>,
    pub(super) constants: FxHashMap<String, Vec<Variable>>,
    pub(super) sets: Sets,
    pub(super) allowed: Set,
    pub(super) limit: usize,
}

fn value_name(name: &str, value: &str) -> String {
    format!("{name}={value}")
}

impl Space {
    /// The space that the options describe. With no table, it has one permutation.
    pub fn new(options: &WeslOptions) -> Result<Self, String> {
        let (mut names, mut by_name, mut constants) =
            (Vec::new(), FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for table in &options.permutations {
            // Variables that constrain each other stand together, which keeps the diagrams small.

            let values = table
                .constants
                .iter()
                .flat_map(|(name, values)| values.iter().map(|value| value_name(name, value)));
            for name in
                table.features().map(str::to_owned).chain(table.list.iter().flatten().cloned()).chain(values)
            {
                by_name.entry(name).or_insert_with_key(|name: &String| {
                    let variable = Variable(names.len() as u32);
                    name.split_once('=')
                        .into_iter()
                        .for_each(|(name, _)| constants.entry(name.to_owned()).or_default().push(variable));
                    names.push(name.clone());
                    variable
                });
            }
        }
        if names.len() > MOST_VARIABLES {
            return Err(format!("the permutations have more than {MOST_VARIABLES} features and values"));
        }
        let tables = &options.permutations;
        let listed = tables.iter().map(|table| table.list.len()).sum();
        let limit = tables
            .iter()
            .filter_map(|table| table.limit)
            .max()
            .map_or(DEFAULT_LIMIT.max(listed), |limit| limit as usize);
        let allowed = if tables.is_empty() { Set::ALL } else { Set::EMPTY };
        let mut space = Self { sets: Sets::new(names.len()), names, by_name, constants, allowed, limit };
        for table in tables {
            let of_table = space.allowed_by(table, options);
            if of_table == Set::EMPTY && !space.sets.is_full() {
                return Err("no permutation meets all the constraints of a `[[permutations]]` table".into());
            }
            space.allowed = space.sets.apply(Or, space.allowed, of_table);
        }
        if space.sets.is_full() {
            Err("the permutations' constraints are too entangled to follow".into())
        } else {
            Ok(space)
        }
    }

    pub(super) fn variables(&self) -> impl DoubleEndedIterator<Item = Variable> + use<> {
        (0..self.names.len() as u32).map(Variable)
    }

    fn literal(&mut self, variable: Variable) -> Set {
        self.sets.of([(variable, true)].into_iter())
    }

    /// Where at most one of the group is on, or with `needs_one`, exactly one.
    fn group(&mut self, mut group: Vec<Variable>, needs_one: bool) -> Set {
        group.sort_unstable();
        group.dedup();
        let mut none = Set::ALL;
        let mut one = if needs_one { Set::EMPTY } else { Set::ALL };
        for &variable in group.iter().rev() {
            (one, none) = (self.sets.node(variable, one, none), self.sets.node(variable, none, Set::EMPTY));
        }
        one
    }

    /// A variable is on if the table or the row says so, or if it is implied. Else it is off, unless it varies.
    fn allowed_by(&mut self, table: &Permutations, options: &WeslOptions) -> Set {
        let named = |names: &[String]| names.iter().map(|name| self.by_name[name]).collect::<Vec<_>>();
        let values = |(name, values): &(String, Vec<String>)| {
            values.iter().map(|value| self.by_name[&value_name(name, value)]).collect()
        };
        let mut groups: Vec<(Vec<_>, _)> =
            table.exclusive.iter().map(|group| (named(group), false)).collect();
        groups.extend(table.one_of.iter().map(|group| (named(group), true)));
        let constants: Vec<Vec<_>> = table.constants.iter().map(values).collect();
        let mut free = FxHashSet::from_iter(named(&table.vary));
        free.extend(groups.iter().map(|(group, _)| group).chain(&constants).flatten());
        // A row's own value takes the place of the table's.
        let is_varied = |name: &String| table.constants.iter().any(|(varied, _)| varied == name);
        groups.extend(self.constants.iter().map(|(name, values)| (values.clone(), is_varied(name))));
        let given = options
            .features
            .iter()
            .filter(|&(_, &is_on)| is_on)
            .filter_map(|(name, _)| self.by_name.get(name));
        let mut always = named(&table.on);
        always.extend(given.filter(|variable| !free.contains(variable)));
        let rows: Vec<_> = if table.list.is_empty() {
            vec![Vec::new()]
        } else {
            table.list.iter().map(|row| named(row)).collect()
        };

        let causes = self.causes(table);
        let mut allowed = Set::EMPTY;
        for row in rows {
            let of_row = self.allowed_by_row(row.iter().chain(&always), &free, &causes);
            allowed = self.sets.apply(Or, allowed, of_row);
        }
        for (group, needs_one) in groups {
            let group = self.group(group, needs_one);
            allowed = self.sets.apply(And, allowed, group);
        }
        allowed
    }

    /// For each variable, the set of permutations in which something implies it.
    fn causes(&mut self, table: &Permutations) -> Vec<Set> {
        let mut causes = vec![Set::EMPTY; self.names.len()];
        for (name, implied) in &table.implies {
            let cause = self.literal(self.by_name[name]);
            for variable in implied.iter().map(|name| self.by_name[name].get()) {
                causes[variable] = self.sets.apply(Or, causes[variable], cause);
            }
        }
        causes
    }

    fn allowed_by_row<'a>(
        &mut self,
        on: impl Iterator<Item = &'a Variable>,
        free: &FxHashSet<Variable>,
        causes: &[Set],
    ) -> Set {
        let is_implied = |variable: Variable| causes[variable.get()] != Set::EMPTY;
        let mut fixed = Cube::new(self.names.len());
        for variable in
            self.variables().filter(|&variable| !free.contains(&variable) && !is_implied(variable))
        {
            fixed.set(variable, Some(false));
        }
        for &variable in on {
            fixed.set(variable, Some(true));
        }
        let mut allowed = self.sets.of(fixed.literals());
        for variable in
            self.variables().filter(|&variable| fixed.get(variable).is_none() && is_implied(variable))
        {
            let is_on = self.literal(variable);
            let cause = causes[variable.get()];
            let unmet = self.sets.apply(Without, cause, is_on);
            allowed = self.sets.apply(Without, allowed, unmet);
            if !free.contains(&variable) {
                let uncaused = self.sets.apply(Without, is_on, cause);
                allowed = self.sets.apply(Without, allowed, uncaused);
            }
        }
        allowed
    }

    pub(super) fn allows(&self, cube: &Cube) -> bool {
        self.sets.meets(self.allowed, cube)
    }

    /// A few permutations that hold, between them, every pair of values that any permutation does.
    pub(super) fn pairwise(&self) -> Vec<Cube> {
        let slot = |(variable, is_on): Literal| 2 * variable.get() + usize::from(is_on);
        let literals: Vec<Literal> =
            self.variables().flat_map(|variable| [(variable, false), (variable, true)]).collect();
        let mut is_done = vec![vec![false; literals.len()]; literals.len()];
        let mut rows = Vec::new();
        for (position, &a) in literals.iter().enumerate() {
            for &b in literals[position..].iter().filter(|&&b| b.0 != a.0 || b == a) {
                if is_done[slot(a)][slot(b)] {
                    continue;
                }
                let mut row = Cube::new(self.names.len());
                [a, b].into_iter().for_each(|(variable, is_on)| row.set(variable, Some(is_on)));
                if !self.allows(&row) {
                    continue;
                }
                // Each further variable takes the value that makes the most new pairs, if it can.
                let mut chosen = vec![a, b];
                for variable in self.variables().filter(|&variable| variable != a.0 && variable != b.0) {
                    let gain = |is_on| {
                        chosen
                            .iter()
                            .filter(|&&earlier| !is_done[slot(earlier)][slot((variable, is_on))])
                            .count()
                    };
                    let is_better_on = gain(true) + (rows.len() + variable.get()) % 2 > gain(false);
                    row.set(variable, Some(is_better_on));
                    let is_on = is_better_on == self.allows(&row);
                    row.set(variable, Some(is_on));
                    chosen.push((variable, is_on));
                }
                chosen.iter().for_each(|&a| chosen.iter().for_each(|&b| is_done[slot(a)][slot(b)] = true));
                rows.push(row);
            }
        }
        rows
    }

    pub(super) fn values(&self, cube: &Cube) -> Values {
        let value = |(variable, is_on): Literal| match self.names[variable.get()].split_once('=') {
            Some((name, value)) => is_on.then(|| (name.to_owned(), value.to_owned())),
            None => Some((self.names[variable.get()].clone(), if is_on { ON } else { OFF }.to_owned())),
        };
        cube.literals().filter_map(value).collect()
    }

    /// The flags that select one permutation.
    pub(super) fn flags(&self, permutation: &Cube) -> Vec<String> {
        let flag = |name: &String| {
            if name.contains('=') {
                ["--constant".into(), name.clone()]
            } else {
                ["--feature".into(), format!("{name}=true")]
            }
        };
        let mut flags: Vec<_> = permutation
            .literals()
            .filter(|&(_, is_on)| is_on)
            .flat_map(|(variable, _)| flag(&self.names[variable.get()]))
            .collect();
        // It takes a feature to turn the other permutations off.
        if let Some(any) = self
            .names
            .iter()
            .find(|name| !name.contains('='))
            .filter(|_| !flags.iter().any(|flag| flag == "--feature"))
        {
            flags.extend(["--feature".into(), format!("{any}=false")]);
        }
        flags
    }

    /// The flags of each permutation, or the number of them if that is past the limit.
    pub fn list(mut self) -> Result<Vec<Vec<String>>, f64> {
        let count = self.sets.count(self.allowed);
        let mut rest = self.allowed;
        if count > self.limit as f64 {
            return Err(count);
        }
        let next = || {
            let permutation = self.sets.first(rest)?;
            let done = self.sets.of(permutation.literals());
            rest = self.sets.apply(Without, rest, done);
            Some(self.flags(&permutation))
        };
        Ok(std::iter::from_fn(next).collect())
    }
}
