//! Reads Cargo.lock. Cargo writes it in one form, and it is large, so it is not read as TOML.

use rustc_hash::FxHashMap;

/// One version of one crate.
#[derive(Default)]
pub struct Locked {
    pub name: String,
    pub version: String,
    /// `None` for a crate of the workspace, or one that a path leads to.
    pub source: Option<String>,
    /// Positions in [`LockFile::crates`].
    dependencies: Vec<usize>,
}

impl Locked {
    /// The major and the minor number of its version.
    pub fn release(&self) -> Option<(u32, u32)> {
        let mut numbers = self.version.split('.').map(str::parse);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}

/// The crates that a Cargo.lock lists.
#[derive(Default)]
pub struct LockFile {
    /// The crates by name, and then from the oldest version to the newest.
    pub crates: Vec<Locked>,
}

impl LockFile {
    pub fn parse(text: &str) -> Self {
        let mut crates = Vec::<Locked>::new();
        // Each is a crate's position, with `NAME` or `NAME VERSION` of a dependency.
        let mut edges = Vec::new();
        let mut is_in_package = false;
        for line in text.lines().map(str::trim) {
            if line.starts_with('[') {
                is_in_package = line == "[[package]]";
                if is_in_package {
                    crates.push(Locked::default());
                }
            }
            let Some(last) = crates.last_mut().filter(|_| is_in_package) else { continue };
            let mut parts = line.split('"');
            match (parts.next(), parts.next()) {
                (Some("name = "), Some(name)) => last.name = name.into(),
                (Some("version = "), Some(version)) => last.version = version.into(),
                (Some("source = "), Some(source)) => last.source = Some(source.into()),
                (Some("" | "dependencies = ["), Some(first)) => {
                    let names = [first].into_iter().chain(parts.skip(1).step_by(2));
                    edges.extend(names.map(|name| (crates.len() - 1, name)));
                }
                _ => {}
            }
        }
        let mut positions = FxHashMap::default();
        for (position, locked) in crates.iter().enumerate() {
            positions.insert((&*locked.name, None), position);
            positions.insert((&*locked.name, Some(&*locked.version)), position);
        }
        let resolve = |(user, dependency): (usize, &str)| {
            let mut words = dependency.split(' ');
            Some((user, *positions.get(&(words.next()?, words.next()))?))
        };
        let edges: Vec<_> = edges.into_iter().filter_map(resolve).collect();
        for (user, dependency) in edges {
            crates[user].dependencies.push(dependency);
        }
        Self { crates }
    }

    /// Whether each crate is `start`, or one that it depends on, directly or not.
    pub fn needed_by(&self, start: usize) -> Vec<bool> {
        self.reached(start, |position| &self.crates[position].dependencies)
    }

    /// Whether each crate is `start`, or depends on it, directly or not.
    pub fn users_of(&self, start: usize) -> Vec<bool> {
        let mut users = vec![Vec::new(); self.crates.len()];
        for (user, locked) in self.crates.iter().enumerate() {
            locked.dependencies.iter().for_each(|&dependency| users[dependency].push(user));
        }
        self.reached(start, |position| &users[position])
    }

    fn reached<'a>(&self, start: usize, next: impl Fn(usize) -> &'a [usize]) -> Vec<bool> {
        let mut is_reached = vec![false; self.crates.len()];
        let mut waiting = vec![start];
        while let Some(position) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[position], true) {
                waiting.extend(next(position));
            }
        }
        is_reached
    }
}
