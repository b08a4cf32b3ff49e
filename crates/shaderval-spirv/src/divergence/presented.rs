//! Presents a module to the analysis: its functions, its entry points, and the names of things.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use shaderval_divergence::code::{Code, Part};
use shaderval_divergence::parts::Parts;
use shaderval_divergence::rules::UNMARKED_RESOURCE;
use shaderval_divergence::{Address, Context, Extent, Global, Setting, Summary, Variation};
use shaderval_engine::{Db, Key};
use shaderval_spirv_syntax::{BuiltIn, Decoration, ExecutionMode, Index, Op, StorageClass};
use shaderval_stages::{CallGraph, FunctionId};

use super::inputs::Leaf;
use super::outline::{Function, resources};
use super::pointers::{MOST_POINTER_STEPS, is_port_array, is_private, lineage};
use crate::describe::is_arrayed;
use crate::describe::sizes::Sizes;
use crate::module::{Body, Entry, InFile, Node};
use crate::resolved::Resolved;
use crate::wording::Wording;

/// glslang's name for the copy that it makes of each argument.
const ARGUMENT_COPY: &str = "param";

/// A [`Global`] is the index of a variable.
pub struct Presented<'m, 'w> {
    db: &'m dyn Db,
    resolved: &'m Resolved,
    wording: &'m Wording<'w>,
    follows_indices: bool,
    entries: Vec<Entry<'m>>,
    /// The constant that is decorated WorkgroupSize, which overrides the execution modes.
    size_constant: Option<Node<'m>>,
    parts: Parts,
    sizes: OnceCell<Sizes>,
    /// The keys of the summaries that were used.
    pub keys: RefCell<Vec<Key>>,
}

impl<'m, 'w> Presented<'m, 'w> {
    pub fn new(
        db: &'m dyn Db,
        resolved: &'m Resolved,
        wording: &'m Wording<'w>,
        follows_indices: bool,
    ) -> Self {
        let module = &resolved.module;
        let sized = module.all_decorations().find(|decorated| decorated.is_built_in(BuiltIn::WorkgroupSize));
        Self {
            db,
            resolved,
            wording,
            follows_indices,
            entries: module.entries(),
            size_constant: sized.map(|decorated| decorated.target()).filter(|target| target.is_constant()),
            parts: Parts::default(),
            sizes: OnceCell::new(),
            keys: RefCell::default(),
        }
    }

    fn body(&self, function: FunctionId) -> &'m Body {
        &self.resolved.module.layout.functions[CallGraph::index(function)]
    }

    fn instruction(&self, function: FunctionId, at: u32) -> Node<'m> {
        let module = &self.resolved.module;
        module.node(module.at_local_position(self.body(function), at))
    }

    fn leaf(&self, global: Global, part: Part) -> Leaf<'m> {
        Leaf::new(self.resolved.module.node(Index(global)), part, &self.parts)
    }

    /// The name that the source gives to a variable, a parameter, or else a variable's block.
    fn given_name(&self, node: Node<'m>) -> Option<String> {
        let given = |node| Some(self.wording.name_of(node)).filter(|name| !name.starts_with('%'));
        given(node).or_else(|| given(Some(node.data_type().without_arrays()).filter(|ty| ty.is_block())?))
    }
}

impl shaderval_divergence::Module for Presented<'_, '_> {
    fn reference(&self) -> Option<&'static str> {
        self.resolved.module.facts.is_vulkan.then_some(UNMARKED_RESOURCE)
    }

    fn globals(&self, function: FunctionId) -> Vec<Global> {
        let variables =
            self.resolved.module.each(self.resolved.views.variables_of(CallGraph::index(function)));
        variables
            .filter(|variable| is_private(variable.storage_class()))
            .map(|variable| variable.index().0)
            .collect()
    }

    fn code<'a>(&'a self, function: FunctionId, setting: &'a Setting) -> impl Code + 'a {
        Function::new(&self.resolved.module, self.body(function), setting, &self.parts, self.follows_indices)
    }

    fn summary(
        &self,
        function: FunctionId,
        setting: &Setting,
        analyse: impl Fn() -> Summary,
    ) -> Arc<Summary> {
        let view = self.resolved.view(CallGraph::index(function));
        if !view.is_whole() {
            return Arc::new(analyse());
        }
        let key = Key::of(&(view, setting, self.follows_indices));
        self.keys.borrow_mut().push(key);
        shaderval_engine::divergence::summary(self.db, key, analyse)
    }

    fn context(&self, entry: usize) -> Context {
        let entry = &self.entries[entry];
        let size = |axis: usize| match (self.size_constant, entry.mode(ExecutionMode::LocalSizeId)) {
            (Some(constant), _) => constant.arg(axis).u32(),
            (_, Some(mode)) => mode.arg(2 + axis).u32(),
            _ => entry.mode(ExecutionMode::LocalSize).map(|mode| mode.word(2 + axis)),
        };
        Context {
            stage: entry.stage,
            workgroup: [0, 1, 2].map(|axis| size(axis).map_or(Extent::Open, Extent::Fixed)),
            subgroup: entry.mode(ExecutionMode::SubgroupSize).map(|mode| mode.word(2)),
        }
    }

    fn initial(&self, context: &Context, global: Global, part: Part) -> Variation {
        self.leaf(global, part).variation(context)
    }

    fn address(&self, context: &Context, global: Global, part: Part) -> Option<Address> {
        let leaf = self.leaf(global, part);
        let variable = leaf.variable;
        let is_port = matches!(variable.storage_class(), StorageClass::Input | StorageClass::Output);
        // The elements of any other array have locations of their own, but share their parts.
        if !is_port
            || leaf.built_in().is_some()
            || is_port_array(variable) && !is_arrayed(context.stage, variable)
        {
            return None;
        }
        let sizes = self.sizes.get_or_init(|| Sizes::new(&self.resolved.module));
        let mut location = variable.decoration_value(Decoration::Location).map(u64::from);
        for &(ty, position) in leaf.path.iter().filter(|(ty, _)| ty.op() != Op::TypeVector) {
            for n in 0..=position {
                let member = if ty.op() == Op::TypeStruct { ty.arg(n) } else { ty.element() };
                let start = ty
                    .member_decoration(n, Decoration::Location)
                    .map(|given| given.value().into())
                    .or(location);
                location = start.map(|start| {
                    start.saturating_add(if n < position { sizes.of(member).locations } else { 0 })
                });
            }
        }
        let first = leaf.decorations().filter(|decorated| decorated.kind() == Decoration::Component).last();
        let component = first.map_or(0, |first| first.value()).saturating_add(leaf.component() as u32);
        Some(Address { semantic: String::new(), location: location?.try_into().ok()?, component })
    }

    fn position(&self, function: FunctionId, at: u32) -> u32 {
        self.instruction(function, at).index().0
    }

    fn global_name(&self, global: Global, part: Part) -> String {
        let leaf = self.leaf(global, part);
        let members = leaf
            .path
            .iter()
            .filter(|(ty, _)| ty.op() == Op::TypeStruct)
            .map(|&(ty, n)| self.wording.member_name(ty, n));
        match (self.given_name(leaf.variable), leaf.built_in()) {
            (None, Some(built_in)) => built_in.name().into(),
            (name, _) => {
                let name = name.unwrap_or_else(|| self.wording.name_of(leaf.variable));
                [name].into_iter().chain(members).collect::<Vec<_>>().join(".")
            }
        }
    }

    fn parameter_name(&self, function: FunctionId, position: u32) -> Option<String> {
        self.given_name(self.instruction(function, position + 1))
    }

    fn operation(&self, function: FunctionId, at: u32) -> String {
        self.resolved.module.binary.name_of(self.instruction(function, at).index()).into()
    }

    fn accessed(&self, function: FunctionId, at: u32) -> Option<String> {
        let inst = self.instruction(function, at);
        let mut operand = resources(inst).next().map_or(inst.arg(0), |(operand, _)| operand);
        for _ in 0..MOST_POINTER_STEPS {
            operand = lineage(operand).last()?;
            match operand.op() {
                Op::Load | Op::Image | Op::SampledImage | Op::ImageTexelPointer => operand = operand.arg(0),
                _ => break,
            }
        }
        let is_named = operand.is_variable() || operand.op() == Op::FunctionParameter;
        is_named.then(|| self.given_name(operand))?.filter(|name| name != ARGUMENT_COPY)
    }
}
