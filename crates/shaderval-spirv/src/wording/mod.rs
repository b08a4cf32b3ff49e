//! Words findings and places them in the file. Nothing here runs for a valid module.

mod declared;
mod inlined;
mod names;
mod source;

use std::cell::{OnceCell, RefCell};
use std::fmt::Write;

use declared::Declared;
use names::Names;
use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Excerpt, Place, Related, SourceLine};
use shaderval_spirv_syntax::{Decoration, Index, Op};
use shaderval_stages::{CallGraph, Describe, EntryPoint, FunctionId, Program, Site};
use source::{SourceTexts, Sources};

use crate::finding::{Finding, LayoutTable, Level, Part, Ref};
use crate::limitations;
use crate::module::{InFile, Module, Node};
use crate::parse::Text;

/// Definitions shown under a disassembled instruction.
const MOST_DEFINITIONS: usize = 4;
/// Rows of a layout table.
const MOST_MEMBERS: usize = 64;

/// Turns the findings of one module into diagnostics.
pub struct Wording<'m> {
    module: &'m Module,
    text: Option<&'m Text>,
    /// For a specialised module, as [`crate::specialise::Specialised::origins`].
    origins: &'m [(Index, u32)],
    lines: OnceCell<LineIndex<'m>>,
    names: OnceCell<Names<'m>>,
    sources: OnceCell<Sources<'m>>,
    declared: OnceCell<Declared<'m>>,
    /// A module's many members have few types.
    type_names: RefCell<FxHashMap<Index, String>>,
}

fn index_of(place: Ref) -> Index {
    if let Ref::InFile(index) = place { Index(index) } else { Index::UNDEFINED }
}

impl<'m> Wording<'m> {
    pub fn new(module: &'m Module, text: Option<&'m Text>) -> Self {
        Self {
            module,
            text,
            origins: &[],
            lines: OnceCell::new(),
            names: OnceCell::new(),
            sources: OnceCell::new(),
            declared: OnceCell::new(),
            type_names: RefCell::default(),
        }
    }

    /// Places are given as in the module that this one was made from.
    pub fn with_origins(self, origins: &'m [(Index, u32)]) -> Self {
        Self { origins, ..self }
    }

    /// The name of what an instruction defines, or else that of its opcode.
    pub fn name_of(&self, node: Node<'_>) -> String {
        node.id().map_or_else(|| node.op().name().to_owned(), |_| self.names().function(node))
    }

    pub fn member_name(&self, block: Node<'_>, member: usize) -> String {
        self.names().member(block, member)
    }

    pub fn type_name(&self, ty: Node<'_>) -> String {
        let spell = || self.names().reflected(ty);
        self.type_names.borrow_mut().entry(ty.index()).or_insert_with(spell).clone()
    }

    pub fn names(&self) -> &Names<'m> {
        self.names.get_or_init(|| Names::new(self.module, self.text))
    }

    fn sources(&self) -> &Sources<'m> {
        self.sources.get_or_init(|| Sources::new(self.module))
    }

    /// The findings and the violated limitations, in the order of the file.
    pub fn diagnostics<'f>(
        &self,
        findings: impl Iterator<Item = &'f Finding>,
        program: &Program<'_>,
    ) -> Vec<Diagnostic> {
        // An id with no definition is one fault, however often it is used.
        let mut missing = FxHashSet::default();
        let is_new = |finding: &&Finding| !matches!(finding.message.operands[..], [Part::Id(id)] if !missing.insert(id));
        let mut diagnostics: Vec<_> =
            findings.filter(is_new).map(|finding| self.diagnostic(finding)).collect();
        diagnostics.extend(program.violations());
        self.finish(diagnostics)
    }

    /// Sorts them, and gives them their lines of source.
    pub fn finish(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for diagnostic in &mut diagnostics {
            diagnostic.references.retain(|_| self.module.facts.is_vulkan);
            self.add_inlined_calls(diagnostic);
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.place.instruction);
        self.fill_excerpts(diagnostics.iter_mut().flat_map(Diagnostic::places_mut));
        diagnostics
    }

    /// An optimiser leaves no call to point at, but its debug information tells where each one was.
    pub fn add_inlined_calls(&self, diagnostic: &mut Diagnostic) {
        let Some(number) = diagnostic.place.instruction.filter(|_| diagnostic.place.source.is_some()) else {
            return;
        };
        let index = match self.origins.iter().position(|(origin, _)| origin.number() == Some(number)) {
            Some(position) => Index(position as u32),
            None => Index(number + 1),
        };
        let calls = self.sources().scope_of(index).map(inlined::calls).unwrap_or_default();
        let related = calls.into_iter().rev().map(|(message, line)| Related {
            message,
            place: Place { source: Some(Box::new(line)), ..diagnostic.place.clone() },
        });
        diagnostic.related.splice(..0, related);
    }

    /// Gives each place that has a line of source the text of that line, if the module holds it.
    pub fn fill_excerpts<'p>(&self, places: impl Iterator<Item = &'p mut Place>) {
        let mut lines = places.filter_map(|place| place.source.as_deref_mut()).peekable();
        if lines.peek().is_some() {
            SourceTexts::new(self.module).fill_excerpts(lines);
        }
    }

    fn declared(&self) -> &Declared<'m> {
        self.declared.get_or_init(|| Declared::new(self.module))
    }

    /// As [`Self::locate`] places a variable, but with the line of source of one member, if that is known.
    pub fn locate_member(&self, variable: Index, block: Node<'_>, member: usize) -> Place {
        let place = self.locate(variable);
        Place {
            source: self.declared().member_line(block, member, self.names()).map(Box::new).or(place.source),
            ..place
        }
    }

    /// Names the member at fault, and moves the line of source to it.
    fn point_at_member(&self, table: &LayoutTable, diagnostic: &mut Diagnostic) {
        let mut steps = Vec::new();
        for level in &table.levels {
            let Some(member) = level.at_fault else { return };
            let block = self.module.node(index_of(level.block));
            let brackets =
                if block.arg(member).is_array() && steps.len() + 1 < table.levels.len() { "[]" } else { "" };
            steps.push(format!("{}{brackets}", self.member_name(block, member)));
            if let Some(line) = self.declared().member_line(block, member, self.names()) {
                diagnostic.place.source = Some(Box::new(line));
            }
        }
        if steps.len() > 1 || steps.first().is_some_and(|name| name.parse::<u32>().is_err()) {
            diagnostic.message += &format!(" (`{}`)", steps.join("."));
        }
    }

    pub fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let node = self.module.node(index_of(finding.at));
        let mut diagnostic = finding.word(|part| self.spell(part, node), |at| self.locate(index_of(at)));
        if node.exists() {
            diagnostic.message =
                format!("{}: {}", self.module.binary.name_of(node.index()), diagnostic.message);
        }
        diagnostic.related.retain(|related| related.place != Place::default());
        let tolerance =
            finding.is_tolerated().then(|| "the specification forbids this, but spirv-val accepts it".into());
        finding.detail.iter().for_each(|table| self.point_at_member(table, &mut diagnostic));
        let has_source = self.text.is_some() || diagnostic.place.source.is_some();
        let definitions = if has_source { None } else { self.definitions(node) };
        diagnostic.notes.splice(..0, tolerance.into_iter().chain(definitions));
        diagnostic.notes.extend(finding.detail.as_deref().map(|table| {
            table.levels.iter().map(|level| self.layout_table(level)).collect::<String>() + &table.advice
        }));
        diagnostic
    }

    fn spell(&self, part: &Part, at: Node<'_>) -> String {
        match part {
            Part::Node(place) => self.names().spell(self.module.node(index_of(*place))),
            Part::Operand(word) => self.operand(at, usize::from(*word)),
            Part::Id(id) => self.names().id(*id),
            Part::Shape(shape) => shape.describe(),
            Part::Number(number) => number.to_string(),
            Part::Text(text) => text.to_string(),
        }
    }

    /// The grammar's name for the operand at a word, and the id that stands there.
    fn operand(&self, node: Node<'_>, word: usize) -> String {
        let binary = &self.module.binary;
        let instruction = &binary.instructions[node.index().get()];
        let (entry, skipped) = match binary.extended_entry(node.index()) {
            Some(entry) => (Some(entry), 2),
            None if node.op() == Op::SpecConstantOp => (Op(node.word(0) as u16).entry(), 1),
            None => (node.op().entry(), 0),
        };
        let position = word.saturating_sub(instruction.head() + skipped);
        let name =
            entry.and_then(|entry| entry.arguments().get(position)).map_or("", |operand| operand.name());
        let name = if name.is_empty() { "the operand" } else { name };
        let at = instruction.offset() as usize + word;
        if instruction.words().contains(&at) && binary.is_id[at] {
            format!("{name} ({})", self.names().id(binary.words[at]))
        } else {
            name.to_owned()
        }
    }

    fn disassemble(&self, index: Index) -> String {
        self.module.binary.disassemble(index, &|id| self.names().id(id))
    }

    fn definitions(&self, node: Node<'_>) -> Option<String> {
        let mut used: Vec<_> = node.id_args().map(|(_, used)| used.index()).take(MOST_DEFINITIONS).collect();
        used.retain(|&index| index != Index::UNDEFINED);
        used.dedup();
        let line = |&index| format!("\n    {}", Excerpt::whole(&self.disassemble(index)).text);
        (!used.is_empty()).then(|| format!("it uses:{}", used.iter().map(line).collect::<String>()))
    }

    fn layout_table(&self, Level { block, members, at_fault, start }: &Level) -> String {
        let block = self.module.node(index_of(*block));
        let from = if *start > 0 { format!(", which starts at offset {start}") } else { String::new() };
        let number = |value: Option<u64>| value.map_or("?".to_owned(), |value| value.to_string());
        let mut table = format!(
            "{:>8} {:>6} {:>9}  member of {}{from}\n",
            "offset",
            "size",
            "alignment",
            self.names().spell(block)
        );
        // The rows that are shown include the one at fault.
        let first = at_fault.map_or(0, |n| (n + 1).saturating_sub(MOST_MEMBERS));
        for (n, (member, ty)) in
            members.iter().zip(block.args_from(0)).enumerate().skip(first).take(MOST_MEMBERS)
        {
            let mark = if *at_fault == Some(n) { "  <-" } else { "" };
            let name = self.names().member(block, n);
            let ty = self.names().spell(ty);
            let _ = writeln!(
                table,
                "{:>8} {:>6} {:>9}  {name}: {ty}{mark}",
                number(member.offset),
                number(member.size),
                number(member.alignment)
            );
        }
        if members.len() > MOST_MEMBERS {
            let _ = writeln!(table, "… and {} more members", members.len() - MOST_MEMBERS);
        }
        table
    }

    pub fn locate(&self, index: Index) -> Place {
        self.locate_with(index, || self.disassemble(index))
    }

    /// The place of an OpEntryPoint, whose long list of variables is left out of a disassembly.
    pub fn locate_entry_point(&self, index: Index) -> Place {
        const BEFORE_INTERFACE: usize = 3;
        let name = |id| self.names().id(id);
        self.locate_with(index, || self.module.binary.disassemble_start(index, BEFORE_INTERFACE, &name))
    }

    fn locate_with(&self, index: Index, disassembly: impl FnOnce() -> String) -> Place {
        if index == Index::UNDEFINED {
            return Place::default();
        }
        let (origin, offset) = self
            .origins
            .get(index.get())
            .copied()
            .unwrap_or((index, self.module.binary.instructions[index.get()].offset()));
        let span = self.text.and_then(|text| Some((text, text.span_at(offset)?)));
        let place = match span {
            Some((text, span)) => self.lines.get_or_init(|| LineIndex::new(&text.source)).place(span),
            None => Place { excerpt: Some(Excerpt::whole(&disassembly())), ..Place::default() },
        };
        let function =
            self.module.layout.function_at(index).map(|function| self.function_name(CallGraph::id(function)));
        Place {
            instruction: origin.number(),
            function,
            source: self.source_line(index).map(Box::new),
            ..place
        }
    }

    pub fn source_line(&self, index: Index) -> Option<SourceLine> {
        let is_described = index < self.module.layout.code_start && !self.module.binary.debug.is_empty();
        let declared = is_described.then(|| self.declared().line_of(self.module.node(index), self.names()));
        declared.flatten().or_else(|| self.sources().line_of(index))
    }

    fn start_of(&self, function: FunctionId) -> Index {
        self.module.layout.functions[CallGraph::index(function)].start
    }
}

impl Describe for Wording<'_> {
    fn function_name(&self, function: FunctionId) -> String {
        self.names().function(self.module.node(self.start_of(function)))
    }

    fn function_place(&self, function: FunctionId) -> Place {
        self.locate(self.start_of(function))
    }

    fn entry_place(&self, entry: &EntryPoint) -> Place {
        self.locate(Index(entry.at))
    }

    fn place(&self, _: FunctionId, at: u32) -> Place {
        self.locate(Index(at))
    }

    fn subject(&self, _: FunctionId, site: Site) -> String {
        let name = self.module.binary.name_of(Index(site.at));
        let decorated = [Decoration::NoContraction, Decoration::FPFastMathMode];
        let decoration =
            decorated.into_iter().find(|&kind| self.module.node(Index(site.at)).is_decorated(kind));
        match (limitations::subject(site.limit), decoration) {
            (Some(subject), _) => subject,
            (None, Some(kind)) if site.limit == limitations::NO_FAST_MATH_DEFAULT => {
                format!("{name} with {}", kind.name())
            }
            (None, _) => name.to_owned(),
        }
    }
}
