//! Patterns of file names. As in .gitignore, one without a slash matches at any depth, and one that matches a
//! folder covers all that is in it.

use std::path::Path;

use fast_glob::glob_match;

use super::sieve::Sieve;
use super::values::{List, Parsed};
use crate::disk::comparable;

/// One pattern of a configuration.
pub struct Glob {
    whole: String,
    /// The pattern for what is inside a folder that `whole` matches.
    inside: String,
}

impl Glob {
    pub fn new(written: &str) -> Result<Self, String> {
        let pattern = comparable(Path::new(&written.replace('\\', "/")));
        let pattern = pattern.trim_end_matches('/');
        fast_glob::validate(pattern).map_err(|error| format!("invalid glob: {error}"))?;
        let mut whole = match pattern.contains('/') {
            true => pattern.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{pattern}"),
        };
        // Here it negates nothing.
        if whole.starts_with('!') {
            whole.insert(0, '\\');
        }
        Ok(Self { inside: format!("{whole}/**"), whole })
    }

    /// Text that every match holds: what stands outside wildcards, and outside all brackets and braces.
    fn plain_pieces(&self) -> Vec<&str> {
        let before = self.whole.split(['[', '{']).next().unwrap_or_default();
        let after = self.whole.rsplit_once([']', '}']).map_or("", |(_, after)| after);
        [before, after].iter().flat_map(|text| text.split(['*', '?', '/', '\\'])).collect()
    }

    fn matches(&self, path: &str) -> bool {
        glob_match(&self.whole, path) || glob_match(&self.inside, path)
    }
}

/// Any number of globs. Paths start from the folder of the file that holds them.
#[derive(Default)]
pub struct Globs {
    globs: Vec<Glob>,
    sieve: Sieve,
}

impl Globs {
    pub fn new(globs: Vec<Glob>) -> Self {
        let sieve = Sieve::new(&globs.iter().map(Glob::plain_pieces).collect::<Vec<_>>());
        Self { globs, sieve }
    }

    pub fn read(list: &List<String>) -> Parsed<Self> {
        list.convert(|text| Glob::new(text)).map(Self::new)
    }

    /// The positions of the globs that match, in order.
    pub fn matching(&self, path: &Path) -> impl Iterator<Item = usize> {
        let path = if self.globs.is_empty() { String::new() } else { comparable(path) };
        self.sieve.candidates(&path).into_iter().filter(move |&glob| self.globs[glob].matches(&path))
    }

    pub fn is_match(&self, path: &Path) -> bool {
        self.matching(path).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_as_in_gitignore() {
        for (glob, matched, unmatched) in [
            ("*.spv", "a/b.spv", "a/b.spvasm"),
            ("a", "x/a/b.spv", "ab/c.spv"),
            ("a/*.spv", "a/b.spv", "x/a/b.spv"),
            ("./a/*.spv", "a/b.spv", "a/b/c.spv"),
            ("a/**/c", "a/c", "a/bc"),
            ("*.{spv,wgsl}", "a.wgsl", "a.wesl"),
            ("[!a]?.spv", "bc.spv", "ac.spv"),
            ("!a", "!a", "b"),
        ] {
            let glob = Glob::new(glob).unwrap();
            assert!(glob.matches(matched) && !glob.matches(unmatched), "{}", glob.whole);
        }
    }

    #[test]
    fn the_sieve_loses_no_match() {
        const NAMES: [&str; 8] = ["a", "b", "ab", "a.spv", "b.spv", "ab.c.wgsl", "!a", "é (1)"];
        const WILD: [&str; 11] = [
            "*",
            "**",
            "*.spv",
            "a*",
            "?",
            "?.spv",
            "[ab]*",
            "[!a].spv",
            "{a,b}",
            "*.{spv,wgsl}",
            "{a/b,ab}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut made_of = |parts: &[&str]| {
            let count = random.usize(1..=3);
            (0..count).map(|_| parts[random.usize(..parts.len())]).collect::<Vec<_>>().join("/")
        };
        let written: Vec<_> = (0..150).map(|_| made_of(&[&NAMES[..], &WILD].concat())).collect();
        let globs = Globs::new(written.iter().map(|text| Glob::new(text).unwrap()).collect());
        for path in (0..300).map(|_| made_of(&NAMES)) {
            let expected = (0..written.len()).filter(|&glob| globs.globs[glob].matches(&path));
            assert!(globs.matching(path.as_ref()).eq(expected), "{path}");
        }
    }
}
