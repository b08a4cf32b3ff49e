//! Types and evaluates one declaration, or one function's body.

mod access;
mod attributes;
mod builtin_calls;
mod builtin_values;
mod calls;
mod constructors;
mod declarations;
mod directives;
mod expressions;
mod interface;
mod native_calls;
mod native_stages;
mod operators;
mod probe;
mod statements;
mod type_expressions;
mod variables;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use attributes::stage_of;
pub use builtin_values::BuiltinValue;
pub use declarations::Signature;
pub use directives::Filters;
pub use interface::Io;
pub use probe::{Known, Probe, attribute_names, words_of};
use shaderval_diagnostics::Code;
use shaderval_options::Dialect;
use shaderval_stages::{LimitId, Site};
use shaderval_wgsl_syntax::{ExpressionId, Local, Module, Span};
pub use statements::Behaviours;
pub use variables::{Override, Variable};

use crate::extensions::Extension;
use crate::finding::FindingExt;
use crate::finding::{Checked, Finding, Kind, Reported};
use crate::resolve::Resolved;
use crate::rules;
use crate::shader::{ItemId, Meaning, Sight};
use crate::summary::{Interface, LentGlobal, Summary, Usage};
use crate::types::{Type, View};
use crate::uniformity;
use crate::value::{Evaluated, Value};

/// What a module-scope declaration turned out to be.
#[derive(Clone, Debug)]
pub enum Global {
    Type(Type),
    Constant(Operand),
    Override(Override),
    Variable(Variable),
    Function(Arc<Signature>),
    Assertion,
}

/// When a value is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Constant,
    Pipeline,
    Run,
}

/// The variable, or the pointer parameter, that a reference or a pointer is into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    None,
    Local(Local),
    /// By a token that names it.
    Global(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Addressable,
    Component,
    /// Of a vector in memory that is `width` wide, with two bits for each component's position in it.
    Swizzle {
        positions: u8,
        width: u8,
    },
}

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Operand {
    /// For a reference, the type of what it refers to.
    ty: Type,
    reference: Option<View>,
    phase: Phase,
    value: Option<Value>,
    root: Root,
    part: Part,
}

impl Operand {
    fn new(ty: Type, phase: Phase, value: Option<Value>) -> Self {
        Self { ty, reference: None, phase, value, root: Root::None, part: Part::Addressable }
    }

    fn at_run_time(ty: Type) -> Self {
        Self::new(ty, Phase::Run, None)
    }

    fn int(&self) -> Option<i64> {
        self.value.as_ref().map(Value::int)
    }
}

/// What the uniformity analysis needs to know of an expression.
#[derive(Clone, Copy, Default)]
pub struct Note {
    pub is_known_early: bool,
    /// It is a reference or a pointer.
    pub is_view: bool,
    pub is_loaded: bool,
    pub is_swizzle: bool,
    /// It is a swizzle that is assigned to, and has all of its vector's components.
    pub is_whole_vector: bool,
    pub is_read_write_texture: bool,
}

/// By item: the interfaces of the functions checked so far, callees first.
pub type Interfaces = [OnceLock<Arc<Interface>>];

/// What is gathered in a function's body.
#[derive(Default)]
pub struct Body {
    result: Option<Type>,
    /// `None` if its declaration is faulty.
    locals: Vec<Option<Operand>>,
    frames: Vec<statements::Frame>,
    /// The locals that a `continue` skips on its way to the `continuing` block being checked.
    bypassed: Vec<(Range<u32>, Span)>,
    has_untyped: bool,
    /// It, or something that it calls, has a subgroup operation.
    pub reaches_subgroups: bool,
    /// A constant has skipped an operand that is not constant, which the uniformity analysis must still see.
    has_skipped_code: bool,
    first_expression: u32,
    notes: Vec<Note>,
    /// Each local that may be changed, with the token where, in order.
    pub writes: Vec<(u32, Local)>,
    usage: Vec<Usage>,
    extents: Vec<u64>,
    sites: Vec<Site>,
    accesses: Vec<(u32, Usage)>,
    lent: Vec<LentGlobal>,
}

impl Body {
    pub fn note(&self, id: ExpressionId) -> Note {
        self.notes[(id.into_raw().into_u32() - self.first_expression) as usize]
    }
}

pub struct Checker<'a> {
    resolved: &'a Resolved,
    module: &'a Module,
    /// `None` in directives, which name nothing.
    own: Option<(ItemId, Sight<'a>)>,
    interfaces: &'a Interfaces,
    pub findings: Vec<Finding>,
    /// Nothing of this phase or a later one is evaluated: `&&` or `||` has skipped it.
    skipped_from: Phase,
    is_in_function: bool,
    /// Of an entry point, once its attributes are checked.
    workgroup: [Option<u64>; 3],
    /// A mesh shader's vertices and primitives.
    mesh_outputs: Vec<interface::Port>,
    body: Body,
}

/// The body must have parsed, and the signature must be sound.
pub fn function(resolved: &Resolved, id: ItemId, interfaces: &Interfaces) -> Summary {
    let (Some(function), Some(Global::Function(signature))) = (resolved.function(id), resolved.global(id))
    else {
        return Summary::default();
    };
    let mut checker = Checker { interfaces, is_in_function: true, ..Checker::new(resolved, id) };
    checker.body.first_expression = function.expressions.start;
    checker.body.notes = vec![Note::default(); function.expressions.len()];
    let is_sound = checker.function_body(id, function, signature).is_ok();
    let Checker { mut body, findings, .. } = checker;
    let mut summary = Summary { findings, ..Summary::default() };
    if is_sound
        && summary.findings.iter().all(|finding| {
            finding.detail == Kind::Pipeline || finding.severity < shaderval_diagnostics::Severity::Error
        })
    {
        body.writes.sort_unstable();
        uniformity::analyse(resolved, id, &body, interfaces, &mut summary);
    }
    let interface = Arc::make_mut(&mut summary.interface);
    (interface.usage, interface.extents) = (body.usage, body.extents);
    summary.interface_key = shaderval_engine::Key::of(interface);

    let start = resolved.item(id).span.start;
    let own = |token: u32| token - start;
    summary.findings = summary.findings.into_iter().map(|finding| finding.moved(own)).collect();
    summary.causes.iter_mut().for_each(|(_, _, cause)| cause.call -= start);
    summary.sites = body.sites.into_iter().map(|site| Site { at: own(site.at), ..site }).collect();
    summary.accesses = body.accesses.into_iter().map(|(token, usage)| (own(token), usage)).collect();
    let lent = |lent: LentGlobal| LentGlobal {
        callee: own(lent.callee),
        argument: own(lent.argument),
        variable: own(lent.variable),
        ..lent
    };
    summary.lent = body.lent.into_iter().map(lent).collect();
    summary
}

impl shaderval_diagnostics::Sink for Checker<'_> {
    type Vocabulary = crate::finding::Terms;
    type Receipt = Reported;

    #[cold]
    fn accept(&mut self, finding: Box<Finding>) -> Reported {
        self.findings.push(*finding);
        Reported
    }
}

impl<'a> Checker<'a> {
    pub fn new(resolved: &'a Resolved, id: ItemId) -> Self {
        let sight = resolved.sight(id);
        Self { own: Some((id, sight)), ..Self::outside_items(resolved, sight.module) }
    }

    pub fn outside_items(resolved: &'a Resolved, module: &'a Module) -> Self {
        Self {
            resolved,
            module,
            own: None,
            interfaces: &[],
            findings: Vec::new(),
            skipped_from: Phase::Run,
            is_in_function: false,
            workgroup: [None; 3],
            mesh_outputs: Vec::new(),
            body: Body::default(),
        }
    }

    #[cold]
    fn record(&mut self, rule: &'static Code, span: Span, message: String) -> Reported {
        self.findings.push(crate::finding::worded(rule, span, message));
        Reported
    }

    fn own(&self) -> (ItemId, Sight<'a>) {
        self.own.expect("a declaration is being checked")
    }

    #[inline]
    fn meaning(&self, token: u32) -> Meaning {
        self.own().1.meaning(token)
    }

    #[inline]
    fn item_named(&self, token: u32) -> Option<ItemId> {
        self.own().1.item_named(token)
    }

    fn last_finding(&mut self) -> &mut Finding {
        self.findings.last_mut().expect("a fault has just been recorded")
    }

    fn span(&self, id: ExpressionId) -> Span {
        self.module.expressions[id].span
    }

    fn text(&self, token: u32) -> &'a str {
        self.module.text_at(token)
    }

    #[inline]
    fn note(&mut self, id: ExpressionId) -> Option<&mut Note> {
        self.body.notes.get_mut(id.into_raw().into_u32().wrapping_sub(self.body.first_expression) as usize)
    }

    fn limit(&mut self, limit: LimitId, at: u32) {
        self.body.sites.push(Site { limit, at });
    }

    fn is_wgpu(&self) -> bool {
        self.resolved.options.dialect == Dialect::Wgpu
    }

    fn need_wgpu(&mut self, token: u32) -> Checked {
        ensure!(
            in self,
            self.is_wgpu(),
            rules::WGPU_DIALECT @ Span::of(token),
            "`{}` is not standard WGSL, but wgpu's; pass `--wgsl-dialect wgpu`",
            self.text(token)
        );
        Ok(())
    }

    /// Runs a check that naga does not make.
    #[inline]
    fn unless_wgpu(&mut self, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let (first, checked) = (self.findings.len(), check(self));
        self.findings[first..]
            .iter_mut()
            .for_each(|finding| finding.tolerate_in(self.resolved.options.dialect));
        if self.is_wgpu() { Ok(()) } else { checked }
    }

    fn need(&mut self, extension: Extension, token: u32) -> Checked {
        if extension.is_native() {
            self.need_wgpu(token)?;
        }
        ensure!(
            in self,
            self.resolved.extensions.contains(extension),
            rules::EXTENSION @ Span::of(token),
            "`{}` needs `enable {};`",
            self.text(token),
            extension
        );
        Ok(())
    }

    /// Records that memory is read or written.
    #[inline]
    fn access(&mut self, root: Root, usage: Usage, at: u32) {
        match root {
            Root::Local(local) => {
                if let Some(own) = self.body.usage.get_mut(local.get()) {
                    *own = own.union(usage);
                }
                self.body.writes.extend(usage.writes.then_some((at, local)));
            }
            Root::Global(token) => self.body.accesses.push((token, usage)),
            Root::None => {}
        }
    }

    /// Reports a failed evaluation as its phase requires.
    #[inline]
    fn evaluated<T>(&mut self, phase: Phase, span: Span, result: Evaluated<T>) -> Checked<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(_) if phase >= self.skipped_from => Ok(None),
            Err(cause) if phase == Phase::Constant => Err(self.record(&rules::EVALUATION, span, cause)),
            Err(cause) => {
                report!(self, rules::EVALUATION @ span, "with these overrides, {}", cause);
                self.last_finding().detail = Kind::Pipeline;
                Ok(None)
            }
        }
    }

    /// A condition on values that are known in `phase`.
    fn require(&mut self, phase: Phase, span: Span, holds: bool, cause: impl FnOnce() -> String) -> Checked {
        if holds { Ok(()) } else { self.evaluated::<()>(phase, span, Err(cause())).map(drop) }
    }
}
