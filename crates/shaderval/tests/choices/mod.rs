//! Texts in which each `«a¦b»` is a choice, for property tests.

use fastrand::Rng;

/// Files whose texts have choices, and the one that is taken of each.
pub struct Choices {
    templates: Vec<(&'static str, String)>,
    /// The branches that are taken, in the order of the texts.
    taken: Vec<usize>,
}

impl Choices {
    pub fn new(templates: Vec<(&'static str, String)>) -> Self {
        let count = templates.iter().map(|(_, text)| text.matches('«').count()).sum();
        Self { templates, taken: vec![0; count] }
    }

    /// Changes one, or now and then goes back to the first choices.
    pub fn change(&mut self, random: &mut Rng) {
        if random.u8(..4) == 0 {
            self.taken.fill(0);
        }
        let position = random.usize(..self.taken.len());
        self.taken[position] = random.usize(..1000);
    }

    pub fn files(&self) -> Vec<(&'static str, String)> {
        let mut taken = self.taken.iter();
        let mut choose = |piece: &str| {
            let Some((choices, after)) = piece.split_once('»') else { return piece.to_owned() };
            let choices: Vec<_> = choices.split('¦').collect();
            [choices[taken.next().unwrap() % choices.len()], after].concat()
        };
        self.templates
            .iter()
            .map(|(name, text)| (*name, text.split('«').map(&mut choose).collect()))
            .collect()
    }
}
