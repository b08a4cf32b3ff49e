//! Reuse never changes a verdict. Seeded tests make random edits to tokens, blank space, conditions and imports.

#![cfg(feature = "wgsl")]

use std::collections::BTreeSet;

use fastrand::Rng;
use shaderval::{Checker, Diagnostic, Library, Options};

const FEATURES: [&str; 2] = ["A", "B"];

/// Files by their paths. The first is the root.
type Files = Vec<(&'static str, String)>;

struct Project {
    files: &'static [(&'static str, &'static str)],
    options: &'static [(&'static str, &'static str)],
    /// What may be put before and after a line.
    conditions: &'static [(&'static str, &'static str)],
    imports: &'static [&'static str],
}

const PLAIN: Project = Project {
    files: &[(
        "a.wgsl",
        "const K = 1.5;
         fn less(x: u32, y: u32) -> u32 { return x - y; }
         fn half(x: f32) -> f32 { var h = x - K; h -= 1; return h; }
         @fragment fn main() { _ = less(2, 1); _ = dpdx(half(1)); }",
    )],
    options: &[],
    conditions: &[("/*", "*/")],
    imports: &["enable f16;"],
};

const WESL: Project = Project {
    files: &[
        (
            "main.wesl",
            "import package::light::shade;
             @group(0) @binding(0) var<uniform> gain: f32;
             @fragment fn main() {
             _ = shade(gain);
             _ = package::maths::less(2, 1);
             }",
        ),
        (
            "light.wesl",
            "import package::maths::K;
             @group(0) @binding(1) var<uniform> sun: f32;
             fn shade(x: f32) -> f32 {
             let y = dpdx(x - K);
             return y * sun;
             }",
        ),
        (
            "maths.wesl",
            "const K = 1.5;
             const_assert K > 1;
             fn less(x: u32, y: u32) -> u32 { return x - y; }",
        ),
    ],
    options: &[],
    conditions: &[("@if(A)", ""), ("@if(!B)", ""), ("@if(A && B)", "")],
    imports: &[
        "import package::maths::*;",
        "import package::main::gain;",
        "import package::light::sun as K;",
    ],
};

const NAGA_OIL: Project = Project {
    files: &[
        (
            "main.wgsl",
            "#import light\n@fragment fn main() {\n_ = light::shade(1);\n#ifdef B\n_ = maths::less(2, 1);\n#endif\n}",
        ),
        (
            "light.wgsl",
            "@id(0) override sun = 1.0;\nfn shade(x: f32) -> f32 {\nlet y = dpdx(x);\nreturn y - 1;\n}",
        ),
        ("maths.wgsl", "@id(1) override bias = 1.0;\nfn less(x: u32, y: u32) -> u32 { return x - y; }"),
    ],
    options: &[("preprocessor", "naga-oil")],
    conditions: &[("#ifdef A\n", "\n#endif"), ("#ifndef B\n", "\n#endif")],
    imports: &["#import maths", "#import maths::less", "#import light::sun"],
};

/// Words, runs of blank space, and single signs.
fn pieces(text: &str) -> Vec<&str> {
    let class = |c: char| (c.is_alphanumeric() || c == '_', c.is_whitespace());
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_sign = class(first) == (false, false);
        let length = if is_sign { 1 } else { rest.find(|c| class(c) != class(first)).unwrap_or(rest.len()) };
        pieces.push(&rest[..length]);
        rest = &rest[length..];
    }
    pieces
}

impl Project {
    fn files(&self) -> Files {
        self.files.iter().map(|&(path, text)| (path, text.to_owned())).collect()
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        self.options.iter().for_each(|(name, value)| _ = options.set(name, value).unwrap());
        options
    }

    fn edit(&self, files: &mut Files, random: &mut Rng) {
        let position = random.usize(..files.len());
        let text = &files[position].1;
        let is_of_lines = random.u8(..4) == 0;
        let parts = if is_of_lines { text.split_inclusive('\n').collect() } else { pieces(text) };
        let at = random.usize(..parts.len());
        let part = parts[at];
        let is_alike =
            |other: &&&str| other.starts_with(char::is_numeric) == part.starts_with(char::is_numeric);
        let new = match random.u8(..3) {
            0 if is_of_lines => format!("{}\n{part}", random.choice(self.imports).unwrap()),
            _ if is_of_lines => {
                let (before, after) = random.choice(self.conditions).unwrap();
                format!("{before}{}{after}\n", part.trim_end())
            }
            _ if part.trim().is_empty() => ["", " ", "\n"][random.usize(..3)].to_owned(),
            0 => String::new(),
            1 => part.repeat(2),
            _ => random.choice(parts.iter().filter(is_alike).collect::<Vec<_>>()).unwrap().to_string(),
        };
        files[position].1 = [parts[..at].concat(), new, parts[at + 1..].concat()].concat();
    }

    /// The files after each edit. Now and then they go back to how they were.
    fn histories(&self, seed: u64, rounds: usize) -> impl Iterator<Item = Files> {
        let (mut random, mut files) = (Rng::with_seed(seed), self.files());
        (0..rounds).map(move |_| {
            if random.bool() {
                files = self.files();
            }
            self.edit(&mut files, &mut random);
            files.clone()
        })
    }
}

fn diagnostics(library: &mut Library, files: &Files, options: &Options) -> Vec<Diagnostic> {
    for (path, text) in files {
        library.set_file_with_options(path, text.as_str(), options);
    }
    let diagnostics = library.diagnostics(files[0].0).unwrap();
    assert!(diagnostics.iter().all(|fault| fault.rule() != "internal-error"), "{files:#?} {diagnostics:#?}");
    diagnostics
}

fn fresh(files: &Files, options: &Options) -> Vec<Diagnostic> {
    diagnostics(&mut Library::new(Options::default()), files, options)
}

#[test]
fn a_file_after_its_near_twin_has_the_report_that_it_has_alone() {
    let (checker, options) = (Checker::default(), PLAIN.options());
    for files in PLAIN.histories(3, 1000) {
        let (path, text) = &files[0];
        let [after, alone] =
            [&checker, &Checker::default()].map(|checker| checker.check(path, text.as_str(), &options));
        assert_eq!(after.diagnostics(), alone.diagnostics(), "{text}");
    }
}

#[test]
fn a_sweep_finds_what_each_permutation_finds_alone() {
    let places = |diagnostics: Vec<Diagnostic>| -> BTreeSet<_> {
        let errors = diagnostics.into_iter().filter(|fault| fault.severity() == shaderval::Severity::Error);
        errors.map(|fault| (fault.code().to_owned(), fault.path().to_owned(), fault.position())).collect()
    };
    for project in [WESL, NAGA_OIL] {
        for files in project.histories(8, 150) {
            let mut swept = project.options();
            swept.vary(FEATURES, 100);
            let alone = (0..1 << FEATURES.len()).flat_map(|bits: u32| {
                let mut options = project.options();
                for (bit, name) in FEATURES.iter().enumerate() {
                    options.set("feature", &format!("{name}={}", bits >> bit & 1 == 1)).unwrap();
                }
                fresh(&files, &options)
            });
            assert_eq!(places(fresh(&files, &swept)), places(alone.collect()), "{files:#?}");
        }
    }
}

#[test]
fn a_live_database_gives_the_report_of_a_fresh_run() {
    for project in [PLAIN, WESL, NAGA_OIL] {
        let mut options = project.options();
        if project.files.len() > 1 {
            options.vary(FEATURES, 100);
        }
        let mut library = Library::instrumented(Options::default(), true);
        for files in project.histories(3, 300) {
            assert_eq!(diagnostics(&mut library, &files, &options), fresh(&files, &options), "{files:#?}");
        }
    }
}
