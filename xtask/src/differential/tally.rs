//! Counts agreements, and keeps the smallest example of each kind of disagreement.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

/// `Err` holds the first error.
pub type Verdict = Result<(), String>;

/// A disagreement's kind is this many words of its message.
const WORDS_OF_KIND: usize = 10;

#[derive(Default)]
struct Score {
    count: u64,
    agreed: u64,
}

pub struct Disagreement<Example> {
    pub count: usize,
    pub example: Example,
    pub message: String,
    size: usize,
}

/// The scores are by the peer's verdict.
pub struct Tally<Example = String> {
    invalid: Score,
    valid: Score,
    pub kinds: BTreeMap<String, Disagreement<Example>>,
}

impl<Example> Default for Tally<Example> {
    fn default() -> Self {
        Self { invalid: Score::default(), valid: Score::default(), kinds: BTreeMap::new() }
    }
}

impl<Example> Tally<Example> {
    pub fn count(&self) -> u64 {
        self.invalid.count + self.valid.count
    }

    pub fn add_sized(&mut self, ours: &Verdict, theirs: &Verdict, size: usize, example: Example) {
        let score = if theirs.is_ok() { &mut self.valid } else { &mut self.invalid };
        score.count += 1;
        let Some((kind, message)) = disagreement(ours, theirs) else {
            score.agreed += 1;
            return;
        };
        let earlier = self.kinds.remove(&kind);
        let count = earlier.as_ref().map_or(1, |earlier| earlier.count + 1);
        let smallest = earlier.filter(|earlier| earlier.size <= size).unwrap_or(Disagreement {
            count,
            example,
            message,
            size,
        });
        self.kinds.insert(kind, Disagreement { count, ..smallest });
    }

    pub fn print_scores(&self) -> Result<()> {
        for (name, &Score { count, agreed }) in [("invalid", &self.invalid), ("valid", &self.valid)] {
            println!(
                "{name}: agreed on {agreed} of {count} ({:.3}%)",
                100.0 * agreed as f64 / count.max(1) as f64
            );
        }
        ensure!(
            !self.kinds.keys().any(|kind| kind.contains("internal-error")),
            "shaderval failed on some modules"
        );
        Ok(())
    }
}

/// For shaders in text.
impl Tally {
    pub fn add(&mut self, ours: &Verdict, theirs: &Verdict, text: String) {
        self.add_sized(ours, theirs, text.len(), text);
    }

    pub fn conclude(self, folder: &Path, extension: &str) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (n, Disagreement { count, example, message, .. }) in self.kinds.values().enumerate() {
            let path = folder.join(format!("{n}.{extension}"));
            fs::write(&path, example)?;
            println!("{count} × {message}\n    {}", path.display());
        }
        self.print_scores()
    }
}

/// The kind of a disagreement, which is its message without names and numbers, and the message.
pub fn disagreement(ours: &Verdict, theirs: &Verdict) -> Option<(String, String)> {
    let message = match (ours, theirs) {
        (Err(error), _) if error.starts_with("internal-error") => error.clone(),
        (Err(error), Ok(())) => format!("wrong reject: {error}"),
        (Ok(()), Err(error)) => format!("wrong accept: {error}"),
        _ => return None,
    };
    let unquoted: String = message.split('`').step_by(2).collect();
    let is_plain =
        |word: &&str| !word.contains(|c: char| c == '%' || c.is_ascii_digit()) && !word.starts_with("Op");
    Some((unquoted.split(' ').filter(is_plain).take(WORDS_OF_KIND).collect::<Vec<_>>().join(" "), message))
}
