//! Narrows thousands of patterns to the few that may match a path, in time that does not grow with their number.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

/// Up to this many, trying every pattern is quicker than building an automaton.
const FEW_PATTERNS: usize = 8;

/// Knows each pattern by its position, and by the rarest piece of plain text that all its matches hold.
#[derive(Default)]
pub struct Sieve {
    pieces: Option<AhoCorasick>,
    /// The pattern of each of the automaton's pieces.
    owners: Vec<usize>,
    /// The patterns that every path is held against.
    unsifted: Vec<usize>,
}

impl Sieve {
    /// Each pattern is given as its pieces of plain text. Their letter case, in ASCII, does not count.
    pub fn new(patterns: &[Vec<&str>]) -> Self {
        let all = || Self { unsifted: (0..patterns.len()).collect(), ..Self::default() };
        if patterns.len() <= FEW_PATTERNS {
            return all();
        }
        let mut uses = FxHashMap::<&str, usize>::default();
        patterns.iter().flatten().for_each(|piece| *uses.entry(piece).or_default() += 1);
        let mut sieve = Self::default();
        let mut rarest = Vec::new();
        for (pattern, pieces) in patterns.iter().enumerate() {
            let pieces = pieces.iter().filter(|piece| !piece.is_empty());
            match pieces.min_by_key(|piece| (uses[*piece], std::cmp::Reverse(piece.len()))) {
                Some(piece) => {
                    rarest.push(piece);
                    sieve.owners.push(pattern);
                }
                None => sieve.unsifted.push(pattern),
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).prefilter(false).ascii_case_insensitive(true);
        builder.build(rarest).map_or_else(|_| all(), |pieces| Self { pieces: Some(pieces), ..sieve })
    }

    /// The positions of the patterns that may match, in order and each once.
    pub fn candidates(&self, path: &str) -> Vec<usize> {
        let found = self.pieces.iter().flat_map(|pieces| pieces.find_overlapping_iter(path));
        let mut candidates = self.unsifted.clone();
        candidates.extend(found.map(|piece| self.owners[piece.pattern()]));
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}
