//! `enable`, `requires`, and `diagnostic`.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::Code;
use shaderval_options::{Dialect, WgslOptions};
use shaderval_wgsl_syntax::{Directive, Module, Span, TokenKind, Word};

use crate::extensions::{Extension, Extensions, LanguageFeature};
use crate::filters::{Filterable, Level, has_dot, spelling};
use crate::finding::{Detail, Finding, with_choices, with_detail};
use crate::naga::Trait;
use crate::rules;
use crate::view::Settings;
use crate::words::Words;

/// What a shader's directives say.
pub struct Directives {
    pub settings: Settings,
}

/// `what` is the kind of word that is wanted, such as "attribute".
pub fn parse_word<T: Words>(
    module: &Module,
    word: Word,
    code: &'static Code,
    what: &str,
) -> Result<T, Box<Finding>> {
    let text = spelling(word, module);
    T::named(&text).ok_or_else(|| {
        with_choices(fault!((*code) @ word, "`{}` is no {}", text, what), &text, T::spellings())
    })
}

#[cold]
pub fn only_in_wgpu(span: Span, name: &str) -> Box<Finding> {
    fault!(rules::WGPU_DIALECT @ span, "`{}` is not standard WGSL, but wgpu's", name)
        .hint("pass `--wgsl-dialect wgpu`")
}

/// The extensions that are on without `enable`.
pub fn implicit_extensions(options: &WgslOptions) -> Extensions {
    let is_implicit = |&extension: &Extension| {
        options.dialect == Dialect::Wgpu && Trait::NeedsEnable(extension).is_lacking_in(options.naga())
    };
    Extension::ALL.iter().copied().filter(is_implicit).collect()
}

pub fn missing_enable(extension: Extension, token: u32, name: &str) -> Box<Finding> {
    let finding = fault!(rules::MISSING_ENABLE @ Span::of(token), "`{}` needs `enable {};`", name, extension);
    with_detail(finding, Detail::LacksExtension(extension))
}

impl Directives {
    pub fn new(options: &WgslOptions) -> Self {
        let (dialect, naga) = (options.dialect, options.naga());
        Self {
            settings: Settings {
                dialect,
                naga,
                extensions: implicit_extensions(options),
                ..Settings::default()
            },
        }
    }

    /// Adds those of one file that are at these positions, and returns their faults.
    pub fn add(&mut self, module: &Module, positions: &[usize]) -> Vec<Finding> {
        let all = positions.iter().map(|&position| &module.directives[position]);
        let of_kind = |kind| all.clone().filter(move |directive: &&Directive| directive.kind == kind);
        let words_of = |kind| of_kind(kind).flat_map(|directive| directive.words.iter().copied());
        let mut findings = Vec::new();
        for word in words_of(TokenKind::Enable) {
            findings.extend(self.enable(module, word).err().map(|finding| *finding));
        }
        for word in words_of(TokenKind::Requires) {
            let feature =
                parse_word::<LanguageFeature>(module, word, &rules::UNKNOWN_REQUIRES, "language extension");
            let checked = feature.and_then(|feature| {
                self.need_of_naga(Trait::Requires(feature), "requires", feature.word(), word)
            });
            findings.extend(checked.err().map(|finding| *finding));
        }
        let filters = of_kind(TokenKind::Diagnostic).map(|directive| (&directive.words[..], directive.span));
        self.settings.filters =
            filters.clone().fold(self.settings.filters, |filters, (words, _)| filters.with(words, module));
        check_filters(module, filters, Repeats::MustAgree, &mut findings);
        findings
    }

    fn enable(&mut self, module: &Module, word: Word) -> Result<(), Box<Finding>> {
        let extension = parse_word(module, word, &rules::UNKNOWN_ENABLE, "extension that `enable` takes")?;
        self.settings.extensions.insert(extension);
        if extension == Extension::SubgroupSizeControl {
            self.settings.extensions.insert(Extension::Subgroups);
        }
        if extension.is_native() && self.settings.dialect != Dialect::Wgpu {
            return Err(only_in_wgpu(word, extension.word()));
        }
        self.need_of_naga(Trait::Enables(extension), "enable", extension.word(), word)
    }

    fn need_of_naga(&self, needed: Trait, keyword: &str, name: &str, word: Word) -> Result<(), Box<Finding>> {
        let naga = self.settings.naga;
        if needed.is_lacking_in(naga) {
            Err(needed.lack(naga, word, &format!("`{keyword} {name}`")))
        } else {
            Ok(())
        }
    }
}

/// Whether one place may have two filters for a rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    MustAgree,
    Forbidden,
}

/// Checks the filters of one place, each given by its words and its span.
pub fn check_filters<'a>(
    module: &Module,
    filters: impl Iterator<Item = (&'a [Word], Span)>,
    repeats: Repeats,
    findings: &mut Vec<Finding>,
) {
    let mut seen = FxHashMap::default();
    for (words, span) in filters {
        let &[level, rule] = words else {
            findings
                .push(*fault!(rules::FILTER_ARGUMENTS @ span, "`diagnostic` takes a severity and a rule"));
            continue;
        };
        let level = parse_word::<Level>(module, level, &rules::FILTER_SEVERITY, "severity");
        let Ok(level) = level.map_err(|finding| findings.push(*finding)) else { continue };
        // A rule with a dot belongs to some other implementation.
        if !has_dot(rule) {
            let known = parse_word::<Filterable>(
                module,
                rule,
                &rules::UNKNOWN_DIAGNOSTIC,
                "rule that can be filtered",
            );
            findings.extend(known.err().map(|finding| *finding));
        }
        let name = spelling(rule, module);
        if let Some((earlier_level, earlier)) = seen.insert(name.clone(), (level, span))
            && (earlier_level != level || repeats == Repeats::Forbidden)
        {
            let finding = fault!(rules::FILTER_CONFLICT @ span, "`{}` already has a filter here", name);
            findings.push(*finding.related("the other filter", earlier));
        }
    }
}
