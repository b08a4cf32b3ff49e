//! Presents a module to the analysis: its functions, its entry points, and the names of things.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_divergence::code::{Code, Part};
use shaderval_divergence::{Address, Context, Extent, Global, Setting, Summary, Variation};
use shaderval_dxil_syntax::{Opcode, ValueId, ValueKind};
use shaderval_engine::{Db, Key};
use shaderval_stages::{CallGraph, FunctionId, Program};

use super::outline::{Function, Tables, is_static};
use super::sources::{Source, operation};
use crate::model::{MOST_POINTER_STEPS, Resource, global_of};
use crate::resolved::Resolved;
use crate::tables::{Class, Launch, Op};
use crate::wording::undecorated;

pub struct Presented<'a> {
    db: &'a dyn Db,
    resolved: &'a Resolved,
    program: &'a Program<'a>,
    /// The key of each function's view.
    views: &'a [Key],
    tables: Tables,
    /// A [`Global`] is a position here.
    sources: Vec<Source>,
    /// For each function, the sources that it names.
    named: Vec<Vec<Global>>,
    /// The keys of the summaries that were used.
    pub keys: RefCell<Vec<Key>>,
}

impl<'a> Presented<'a> {
    pub fn new(
        db: &'a dyn Db,
        resolved: &'a Resolved,
        program: &'a Program<'a>,
        views: &'a [Key],
        marked: FxHashSet<usize>,
    ) -> Self {
        let shader = &resolved.shader;
        let module = &*shader.module;
        let (mut sources, mut numbers) = (Vec::new(), FxHashMap::default());
        let has_statics = (0..module.globals.len()).any(|position| is_static(shader, position));
        let of_function = |&function: &usize| {
            let mut named = Vec::new();
            let mut add = |source| {
                named.push(*numbers.entry(source).or_insert_with(|| {
                    sources.push(source);
                    sources.len() as Global - 1
                }))
            };
            for instruction in &module.instructions[module.functions[function].body.clone()] {
                let source = operation(module, instruction)
                    .and_then(|(op, operands)| Source::of(shader, function, op, operands));
                source.into_iter().for_each(|(source, _)| add(source));
            }
            if has_statics {
                let is_constant = |&&id: &&ValueId| {
                    matches!(module.values[id].kind, ValueKind::Global(_) | ValueKind::Expression(..))
                };
                let globals = module.all_operands(&module.functions[function]).iter().filter(is_constant);
                let statics = globals
                    .filter_map(|&id| global_of(module, id))
                    .filter(|&position| is_static(shader, position));
                statics.for_each(|position| add(Source::Variable(position)));
            }
            named
        };
        let named = resolved.defined.iter().map(of_function).collect();
        let tables = Tables { parts: Default::default(), numbers, marked };
        Self { db, resolved, program, views, tables, sources, named, keys: RefCell::default() }
    }

    /// The resource or the heap that an operation creates a handle of.
    fn resource_name(&self, op: Op, operands: &[ValueId]) -> Option<String> {
        let shader = &self.resolved.shader;
        let module = &*shader.module;
        let number = |id: ValueId| module.int(id).map(|number| number as u32);
        let position = match (op, operands) {
            (Op::CreateHandleFromHeap, &[_, is_sampler, _]) => {
                return Some(
                    if number(is_sampler) == Some(0) {
                        "ResourceDescriptorHeap"
                    } else {
                        "SamplerDescriptorHeap"
                    }
                    .into(),
                );
            }
            (Op::CreateHandle, &[class, id, ..]) => {
                shader.resources.with_id(Class::of(number(class)?)?, number(id)?)?
            }
            (Op::CreateHandleForLib, &[loaded]) => {
                *shader.resource_of_global.get(&global_of(module, loaded)?)?
            }
            (Op::CreateHandleFromBinding, &[binding, ..]) => match &module.values[binding].kind {
                ValueKind::Aggregate(words) if let &[first, _, space, class] = &words[..] => shader
                    .resources
                    .at_register(Class::of(number(class)?)?, number(space)?, number(first)?)?,
                _ => shader.resources.at_register(Class::Srv, 0, 0)?,
            },
            _ => return None,
        };
        let Resource { name, properties, first, space, .. } = &shader.resources.all[position];
        Some(if name.is_empty() {
            format!("register({}{first}, space{space})", properties.class.letter())
        } else {
            undecorated(name).into()
        })
    }
}

impl shaderval_divergence::Module for Presented<'_> {
    fn reference(&self) -> Option<&'static str> {
        None
    }

    fn globals(&self, function: FunctionId) -> Vec<Global> {
        self.named[CallGraph::index(function)].clone()
    }

    fn code<'a>(&'a self, function: FunctionId, setting: &'a Setting) -> impl Code + 'a {
        Function::new(self.resolved, self.resolved.defined[CallGraph::index(function)], setting, &self.tables)
    }

    fn summary(
        &self,
        function: FunctionId,
        setting: &Setting,
        analyse: impl Fn() -> Summary,
    ) -> Arc<Summary> {
        let number = CallGraph::index(function);
        let body = self.resolved.shader.module.functions[self.resolved.defined[number]].body.clone();
        // A view has no attachments.
        let marked = &self.tables.marked;
        let marks: Vec<_> = body
            .enumerate()
            .take_while(|_| !marked.is_empty())
            .filter(|(_, at)| marked.contains(at))
            .map(|(n, _)| n)
            .collect();
        let key = Key::of(&(self.views[number], setting, marks));
        self.keys.borrow_mut().push(key);
        shaderval_engine::divergence::summary(self.db, key, analyse)
    }

    fn context(&self, entry: usize) -> Context {
        let point = &self.program.entries[entry];
        let entry = self.resolved.shader.entry_of(self.resolved.defined[CallGraph::index(point.function)]);
        // The threads of a node that launches them one by one still share waves.
        let threads = entry
            .filter(|entry| entry.interface.launch != Launch::Thread)
            .map_or([0; 3], |entry| entry.state.threads);
        Context {
            stage: point.stage,
            workgroup: threads.map(|size| if size == 0 { Extent::Open } else { Extent::Fixed(size) }),
            subgroup: entry
                .and_then(|entry| entry.state.wave_sizes.first())
                .map(|size| size.least)
                .filter(|&least| least > 0),
        }
    }

    fn initial(&self, context: &Context, global: Global, part: Part) -> Variation {
        self.sources[global as usize].variation(&self.resolved.shader, context, part)
    }

    fn address(&self, _: &Context, global: Global, part: Part) -> Option<Address> {
        self.sources[global as usize].address(&self.resolved.shader, part)
    }

    fn position(&self, function: FunctionId, at: u32) -> u32 {
        self.resolved.start(CallGraph::index(function)) as u32 + at
    }

    fn global_name(&self, global: Global, part: Part) -> String {
        self.sources[global as usize].name(&self.resolved.shader, part)
    }

    fn parameter_name(&self, _: FunctionId, _: u32) -> Option<String> {
        None
    }

    fn operation(&self, function: FunctionId, at: u32) -> String {
        let module = &self.resolved.shader.module;
        let instruction = &module.instructions[self.position(function, at) as usize];
        match (operation(module, instruction), instruction.opcode) {
            (Some((op, _)), _) => op.to_string(),
            (_, Opcode::AtomicUpdate(_) | Opcode::CompareExchange { .. }) => "an atomic operation".into(),
            (_, Opcode::Load(_)) => "a load".into(),
            _ => "an instruction".into(),
        }
    }

    fn accessed(&self, function: FunctionId, at: u32) -> Option<String> {
        let shader = &self.resolved.shader;
        let module = &*shader.module;
        let mut instruction = &module.instructions[self.position(function, at) as usize];
        for _ in 0..MOST_POINTER_STEPS {
            let Some((op, operands)) = operation(module, instruction) else {
                let global = global_of(module, *module.operands(instruction).first()?)?;
                return Some(undecorated(&module.globals[global].name).into());
            };
            let position = self.resolved.defined[CallGraph::index(function)];
            if let Some((source, part)) = Source::of(shader, position, op, operands) {
                return Some(source.name(shader, part.unwrap_or(0)));
            } else if let Some(name) = self.resource_name(op, operands) {
                return Some(name);
            }
            let handle =
                *operands.first().filter(|&&first| shader.type_of(first).dxil_name() == Some("Handle"))?;
            let ValueKind::Result(position) = module.values[handle].kind else { return None };
            instruction = &module.instructions[position];
        }
        None
    }
}
