//! The state of one check, and how it records faults.

use shaderval_diagnostics::{Code, Sink};
use shaderval_engine::Key;
use shaderval_options::Dialect;
use shaderval_stages::{LimitId, Site};
use shaderval_wgsl_syntax::{ExpressionId, Module, Span, Word};

use crate::body::{Body, Note};
use crate::directives::{missing_enable, only_in_wgpu, parse_word};
use crate::extensions::Extension;
use crate::finding::{Checked, Detail, Finding, Reported, Terms, tolerate_in, with_detail};
use crate::global::{Phase, Port, Root};
use crate::interface::Usage;
use crate::naga::Trait;
use crate::rules;
use crate::types::Struct;
use crate::value::Evaluated;
use crate::view::View;
use crate::words::Words;

/// Past every real token. A check numbers the tokens of the structs that it points into from here.
pub const FIRST_FOREIGN_TOKEN: u32 = 1 << 30;

/// A struct that findings point into. The check cannot know where it stands.
#[derive(Clone, Copy, Debug)]
pub struct ForeignStruct {
    pub key: Key,
    /// The numbers that stand for its tokens.
    pub tokens: Span,
}

/// Checks the types and the statements of one declaration.
pub struct Checker<'a> {
    pub view: View<'a>,
    pub module: &'a Module,
    /// The key of the declaration's head.
    pub key: Key,
    pub findings: Vec<Finding>,
    pub foreign_structs: Vec<ForeignStruct>,
    /// Nothing of this phase or a later one is evaluated: `&&` or `||` has skipped it.
    pub skipped_from: Phase,
    pub is_in_function: bool,
    /// The present expression cannot wait until the shader runs.
    pub needs_constant: bool,
    /// The present statement uses a constant whose type, like its value, only the engine knows.
    pub has_unknown_type: bool,
    /// The workgroup size of an entry point, once its attributes are checked.
    pub workgroup: [Option<u64>; 3],
    /// A mesh shader's vertices and primitives.
    pub mesh_outputs: Vec<Port>,
    pub body: Body,
}

impl Sink for Checker<'_> {
    type Vocabulary = Terms;
    type Receipt = Reported;

    #[cold]
    fn accept(&mut self, finding: Box<Finding>) -> Reported {
        self.record(finding)
    }
}

impl<'a> Checker<'a> {
    pub fn new(view: &View<'a>, key: Key) -> Self {
        Self {
            view: view.clone(),
            module: view.text.module,
            key,
            findings: Vec::new(),
            foreign_structs: Vec::new(),
            skipped_from: Phase::Run,
            is_in_function: false,
            needs_constant: false,
            has_unknown_type: false,
            workgroup: [None; 3],
            mesh_outputs: Vec::new(),
            body: Body::default(),
        }
    }

    #[cold]
    pub fn record(&mut self, finding: Box<Finding>) -> Reported {
        let may_be_right = self.has_unknown_type
            && [&rules::TYPE_MISMATCH, &rules::OVERLOAD, &rules::ACCESS].contains(&finding.code.rule);
        if !may_be_right {
            self.findings.push(*finding);
        }
        Reported
    }

    /// Records a fault that naga lets pass. In wgpu's dialect the check goes on.
    #[cold]
    pub fn record_unless_wgpu(&mut self, finding: Box<Finding>) -> Checked {
        self.unless_wgpu(|checker| Err(checker.record(finding)))
    }

    /// Runs a check that naga does not make.
    #[inline]
    pub fn unless_wgpu(&mut self, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let first = self.findings.len();
        let checked = check(self);
        for finding in &mut self.findings[first..] {
            tolerate_in(self.view.settings.dialect, finding);
        }
        if self.is_wgpu() { Ok(()) } else { checked }
    }

    pub fn span(&self, id: ExpressionId) -> Span {
        self.module.expressions[id].span
    }

    pub fn text(&self, token: u32) -> &'a str {
        self.module.text_at(token)
    }

    /// `what` is the kind of word that is wanted, such as "attribute".
    pub fn word<T: Words>(&mut self, word: Word, code: &'static Code, what: &str) -> Checked<T> {
        parse_word(self.module, word, code, what).map_err(|finding| self.record(finding))
    }

    /// The number that stands for the first token of a struct's declaration.
    pub fn first_token_of(&mut self, whole: &Struct) -> u32 {
        if let Some(known) = self.foreign_structs.iter().find(|known| known.key == whole.key) {
            return known.tokens.start;
        }
        let start = self.foreign_structs.last().map_or(FIRST_FOREIGN_TOKEN, |last| last.tokens.end);
        let length = whole.members.last().map_or(0, |last| last.span.end);
        self.foreign_structs
            .push(ForeignStruct { key: whole.key, tokens: Span { start, end: start + length } });
        start
    }

    /// `None` outside a function's body.
    #[inline]
    pub fn note(&mut self, id: ExpressionId) -> Option<&mut Note> {
        self.body.notes.get_mut(id.into_raw().into_u32().wrapping_sub(self.body.first_expression) as usize)
    }

    pub fn limit(&mut self, limit: LimitId, at: u32) {
        self.body.sites.push(Site { limit, at });
    }

    pub fn is_wgpu(&self) -> bool {
        self.view.settings.dialect == Dialect::Wgpu
    }

    pub fn need_wgpu(&mut self, token: u32) -> Checked {
        if self.is_wgpu() {
            Ok(())
        } else {
            Err(self.record(only_in_wgpu(Span::of(token), self.text(token))))
        }
    }

    pub fn need(&mut self, extension: Extension, token: u32) -> Checked {
        if extension.is_native() {
            self.need_wgpu(token)?;
        }
        if self.view.settings.extensions.contains(extension) {
            return Ok(());
        }
        let name = self.text(token);
        if Trait::Enables(extension).is_lacking_in(self.view.settings.naga) {
            let (naga, what) =
                (self.view.settings.naga, format!("`enable {extension}`, which `{name}` needs"));
            return Err(self.record(Trait::Enables(extension).lack(naga, Span::of(token), &what)));
        }
        Err(self.record(missing_enable(extension, token, name)))
    }

    /// Records that memory is read or written.
    #[inline]
    pub fn access(&mut self, root: Root, usage: Usage, at: u32) {
        match root {
            Root::Local(local) => {
                if let Some(of_parameter) = self.body.usage.get_mut(local.get()) {
                    *of_parameter = of_parameter.union(usage);
                }
                if usage.writes {
                    self.body.writes.push((at, local));
                }
            }
            Root::Global(token) => self.body.accesses.push((token, usage)),
            Root::None => {}
        }
    }

    /// Reports a failed evaluation as its phase requires.
    #[inline]
    pub fn evaluated<T>(&mut self, phase: Phase, span: Span, result: Evaluated<T>) -> Checked<Option<T>> {
        result.map(Some).or_else(|finding| self.unevaluated(phase, finding.at(span)).map(|()| None))
    }

    #[cold]
    fn unevaluated(&mut self, phase: Phase, mut finding: Box<Finding>) -> Checked {
        if phase >= self.skipped_from {
            return Ok(());
        }
        if phase == Phase::Constant {
            return Err(self.record(finding));
        }
        finding.message.template.to_mut().insert_str(0, "with these overrides, ");
        self.record(with_detail(finding, Detail::Pipeline));
        Ok(())
    }

    /// A condition on values that are known in `phase`.
    #[inline]
    pub fn require(&mut self, phase: Phase, holds: bool, fault: impl FnOnce() -> Box<Finding>) -> Checked {
        if holds { Ok(()) } else { self.unevaluated(phase, fault()) }
    }
}
