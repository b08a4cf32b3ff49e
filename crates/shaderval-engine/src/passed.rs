//! Checks that are too small to be queries, such as that of one type, and that many files repeat.
//!
//! Only a pass is remembered, so there is no finding to carry from one file to another. Nothing goes to disk,
//! where a look-up would cost more than the check.

use rustc_hash::FxHashSet;
use shaderval_key::Key;

/// With this many keys, a set takes 140 KB. It then starts afresh, and a few files teach it the common ones again.
const MOST_KEYS: usize = 7_000;

/// The keys of checks that found nothing. A key must cover all that its check reads; `None` is never known.
#[derive(Default)]
pub struct PassedChecks {
    keys: FxHashSet<Key>,
    is_audited: bool,
}

impl PassedChecks {
    pub(crate) fn new(is_audited: bool) -> Self {
        Self { is_audited, ..Self::default() }
    }

    /// Whether the check can be skipped. In an audit, none can.
    #[inline]
    pub fn has(&self, key: Option<Key>) -> bool {
        !self.is_audited && key.is_some_and(|key| self.keys.contains(&key))
    }

    /// Records the outcome of a check that ran. Panics if one that passed before has failed.
    pub fn note(&mut self, key: Option<Key>, has_passed: bool) {
        let Some(key) = key else { return };
        if !has_passed {
            return assert!(!self.keys.contains(&key), "audit: a check fails that passed with the same key");
        }
        if self.keys.len() == MOST_KEYS {
            self.keys.clear();
        }
        self.keys.insert(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: Option<Key> = Some(Key(7));

    #[test]
    fn only_a_pass_is_remembered() {
        let mut passes = PassedChecks::new(false);
        for has_passed in [false, true] {
            passes.note(KEY, has_passed);
            assert_eq!(passes.has(KEY), has_passed);
        }
    }

    #[test]
    #[should_panic(expected = "audit")]
    fn an_audit_skips_nothing_and_notices_a_difference() {
        let mut passes = PassedChecks::new(true);
        passes.note(KEY, true);
        if !passes.has(KEY) {
            passes.note(KEY, false);
        }
    }
}
