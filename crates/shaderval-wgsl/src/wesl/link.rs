//! Gathers the declarations that a root uses, under one choice of features and constants.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_wgsl_syntax::{Name, Span, TokenKind};

use super::files::FileId;
use super::names::{Binding, Dead, Names, Target};
use super::settled::Graph;
use super::source::Source;
use super::units::Units;
use super::visibility;
use crate::finding::{Finding, change_to, renumbered};
use crate::rules;
use crate::shader::{Declaration, ItemId, Meaning, Part, Shader, Use};

/// Gives the values that a link asks for.
pub trait Choice {
    fn feature(&mut self, name: &str) -> bool;
    fn constant(&mut self, name: &str) -> Option<String>;
}

/// Which of the root's own declarations are checked, beside its assertions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seeds {
    EntryPoints,
    All,
    /// And no assertion: the file need only parse.
    None,
}

/// A value that holds for one link. Links are numbered from 1.
type Stamped<T> = (u32, T);

/// What is known of a file, by position in its module.
#[derive(Default)]
struct Known {
    path: Option<Arc<str>>,
    /// By name, where no feature decides it.
    bindings: Vec<Option<Binding>>,
    /// By name.
    meanings: Vec<Stamped<Meaning>>,
    /// By item.
    ids: Vec<Stamped<ItemId>>,
    part: Stamped<u32>,
}

/// Serves all the permutations of one root.
pub struct Linker<'db> {
    pub names: Names<'db>,
    pub units: Units<'db>,
    /// A link stops at the declarations that are in it.
    pub settled: Graph,
    seeds: Seeds,
    known: Vec<Known>,
    /// By their text.
    constants: FxHashMap<String, FileId>,
    link: u32,
    shader: Shader,
    /// By declaration.
    homes: Vec<FileId>,
    /// The declarations that the root passes on with `public import`.
    reexported: FxHashSet<ItemId>,
}

/// Whether the root declares one or passes one on, under any features.
fn has_entry_point(names: &mut Names<'_>) -> bool {
    let root = Arc::clone(&names.files[FileId::ROOT].source);
    let was_lenient = std::mem::replace(&mut names.is_lenient, true);
    let is_entry_point = |import| match names.reexported(FileId::ROOT, import, &mut |_| true) {
        Ok(Target::Item { file, position, .. }) => names.files[file].source.is_entry_point(position),
        _ => false,
    };
    let has_entry_point = (0..root.module.items.len() as u32).any(|position| root.is_entry_point(position))
        || root.module.imports.iter().filter(|import| import.is_public).any(is_entry_point);
    names.is_lenient = was_lenient;
    has_entry_point
}

impl<'db> Linker<'db> {
    pub fn new(mut names: Names<'db>, is_whole: bool, is_named: bool) -> Self {
        let has_entry_point = !is_whole && has_entry_point(&mut names);
        let seeds = match (is_whole, has_entry_point, is_named) {
            (false, true, _) => Seeds::EntryPoints,
            (false, false, false) => Seeds::None,
            _ => Seeds::All,
        };
        Self {
            units: Units::new(names.files.db),
            names,
            settled: Graph::default(),
            seeds,
            known: Vec::new(),
            constants: FxHashMap::default(),
            link: 0,
            shader: Shader::default(),
            homes: Vec::new(),
            reexported: FxHashSet::default(),
        }
    }

    pub fn only_parses(&self) -> bool {
        self.seeds == Seeds::None
    }

    /// The imported declarations that the last link showed to the host. `None` if the root need show none.
    pub fn shown_to_host(&self) -> Option<&FxHashSet<ItemId>> {
        (self.seeds == Seeds::EntryPoints).then_some(&self.reexported)
    }

    fn source(&self, file: FileId) -> Arc<Source> {
        Arc::clone(&self.names.files[file].source)
    }

    pub fn link(&mut self, choice: &mut dyn Choice) -> Shader {
        self.link_with(None, choice).0
    }

    /// Also includes an item of some file, whether or not the root uses it.
    pub fn link_with(
        &mut self,
        item: Option<(FileId, u32)>,
        choice: &mut dyn Choice,
    ) -> (Shader, Option<ItemId>) {
        self.link += 1;
        self.shader.declarations.reserve(self.homes.len());
        self.homes.clear();
        self.names.files.asked.clear();
        let root = self.source(FileId::ROOT);
        self.enter(FileId::ROOT, None, choice);
        for (item, position) in root.module.items.iter().zip(0..) {
            let is_seed = match self.seeds {
                Seeds::EntryPoints => {
                    root.is_entry_point(position) || self.is_also_imported(&root, item.name, choice)
                }
                seeds => seeds == Seeds::All,
            };
            if is_seed && root.module.is_on(item.region, &mut |name| choice.feature(name)) {
                let id = self.include(FileId::ROOT, position, None, choice);
                // Its name is bound only to find another declaration that has it.
                if let Some(name) = item.name {
                    self.meaning(id, root.module.name_at(name), self.shader.start(id), choice);
                }
            }
        }
        if root.marks_public && self.seeds != Seeds::None {
            self.include_reexported(&root, choice);
        }
        let added = item.map(|(file, position)| self.include(file, position, None, choice));
        self.follow_mentions(choice);
        if self.seeds == Seeds::EntryPoints
            && self.names.files.all.iter().any(|file| file.source.marks_public)
        {
            self.find_hidden_interface();
        }
        (std::mem::take(&mut self.shader), added)
    }

    /// Whether an import gives another declaration the name at this token of the root. That is a fault even if
    /// nothing uses the name.
    fn is_also_imported(&mut self, root: &Source, token: Option<u32>, choice: &mut dyn Choice) -> bool {
        token.filter(|&token| root.imports.contains_key(root.module.text_at(token))).is_some_and(|token| {
            matches!(
                self.bind(FileId::ROOT, root.module.name_at(token), choice),
                Binding::Declared { rival: Some(_), .. }
            )
        })
    }

    /// Gives the declarations their meanings, which includes further ones.
    fn follow_mentions(&mut self, choice: &mut dyn Choice) {
        let mut next = 0;
        while let Some(declaration) = self.shader.declarations.get_mut(next) {
            declaration.first_meaning = self.shader.meanings.len() as u32;
            let id = ItemId(next as u32);
            let unit = declaration.unit.clone().expect("a linked declaration has a unit");
            next += 1;
            if declaration.settled.is_some() {
                self.shader.meanings.extend(unit.names.iter().map(|_| Meaning::Reported));
                continue;
            }
            let start = self.shader.part(id).start;
            for (&name, &token) in unit.names.iter().zip(unit.module.mentions_of(unit.item())) {
                let meaning = self.meaning(id, name, start + token, choice);
                self.shader.meanings.push(meaning);
            }
        }
    }

    /// What the root passes on is part of the shader, as its own entry points are.
    fn include_reexported(&mut self, root: &Source, choice: &mut dyn Choice) {
        self.reexported.clear();
        for import in root.module.imports.iter().filter(|import| import.is_public) {
            let features = &mut |name: &str| choice.feature(name);
            match root
                .module
                .is_on(import.region, features)
                .then(|| self.names.reexported(FileId::ROOT, import, features))
            {
                Some(Ok(Target::Item { file, position, .. })) => {
                    let id = self.include(file, position, None, choice);
                    self.reexported.insert(id);
                }
                Some(Err(dead)) => self.shader.findings.push(*dead.finding.at(Span::of(import.token()))),
                _ => {}
            }
        }
    }

    fn find_hidden_interface(&mut self) {
        for (id, &file) in self.shader.ids().zip(&self.homes) {
            if file != FileId::ROOT
                && visibility::needs_host(&self.shader.part(id).module, self.shader.item(id))
                && self.names.files.marks_public(file)
                && !self.reexported.contains(&id)
            {
                let finding = fault!(
                    rules::HIDDEN_INTERFACE @ self.shader.name_span(id),
                    "the shader uses `{}`, but its root does not show that to the host",
                    self.shader.name(id)
                );
                self.shader.findings.push(*finding.hint("give the root a `public import` of it"));
            }
        }
    }

    /// Adds a file's directives and assertions, once. Returns its part.
    fn enter(&mut self, file: FileId, first_use: Option<Use>, choice: &mut dyn Choice) -> u32 {
        if let Some(&Known { part: (link, part), .. }) = self.known.get(file.0)
            && link == self.link
        {
            return part;
        }
        let source = self.source(file);
        let part = self.shader.parts.len() as u32;
        let module = &source.module;
        let entered = &self.names.files[file];
        self.known.resize_with(self.names.files.all.len(), Known::default);
        let known = &mut self.known[file.0];
        if known.part.0 == 0 {
            known.path = (file != FileId::ROOT).then(|| entered.path.to_string_lossy().into());
            known.bindings = vec![None; module.names.len()];
            known.meanings = vec![(0, Meaning::Unknown); module.names.len()];
            known.ids = vec![(0, ItemId(0)); module.items.len()];
        }
        known.part = (self.link, part);
        let is_on = |&position: &usize| {
            self.seeds != Seeds::None
                && module.is_on(module.directives[position].region, &mut |name| choice.feature(name))
        };
        self.shader.add_part(Part {
            file: file.0 as u32,
            is_file: true,
            module: Arc::clone(module),
            start: 0,
            path: known.path.clone(),
            salt: entered.salt,
            directives: (0..module.directives.len()).filter(is_on).collect(),
            first_use,
        });
        if source.has_visibility && self.seeds != Seeds::None {
            let start = self.shader.parts[part as usize].start;
            let findings = visibility::check(&mut self.names, file, &mut |name| choice.feature(name));
            self.shader
                .findings
                .extend(findings.into_iter().map(|finding| renumbered(finding, |token| start + token)));
        }
        for &position in &source.assertions {
            let region = module.items[position as usize].region;
            if self.seeds != Seeds::None && module.is_on(region, &mut |name| choice.feature(name)) {
                self.include(file, position, first_use, choice);
            }
        }
        part
    }

    fn include(
        &mut self,
        file: FileId,
        position: u32,
        first_use: Option<Use>,
        choice: &mut dyn Choice,
    ) -> ItemId {
        let mut part = self.enter(file, first_use, choice);
        let slot = &mut self.known[file.0].ids[position as usize];
        let id = ItemId(self.homes.len() as u32);
        if slot.0 == self.link {
            return slot.1;
        }
        *slot = (self.link, id);
        let source = &self.names.files[file].source;
        let unit = source.whole_unit(position).unwrap_or_else(|| {
            let regions = source.module.items[position as usize].inner_regions.clone();
            let switches = source.module.switches(regions, &mut |name| choice.feature(name));
            let unit = self.units.get(file.0 as u32, source, position, switches);
            let &Part { file, salt, ref path, .. } = &self.shader.parts[part as usize];
            let module = Arc::clone(&unit.module);
            let path = path.clone();
            part = self.shader.add_part(Part {
                file,
                is_file: false,
                module,
                start: 0,
                path,
                salt,
                directives: Vec::new(),
                first_use,
            });
            unit
        });
        self.shader.declarations.push(Declaration {
            part,
            position: unit.position,
            settled: self.settled.settled(self.names.files[file].input, position),
            first_meaning: 0,
            unit: Some(unit),
            first_use,
        });
        self.homes.push(file);
        id
    }

    /// What a name of its file means to `user`, which has it at `token`. Includes what it names.
    #[inline]
    fn meaning(&mut self, user: ItemId, name: Name, token: u32, choice: &mut dyn Choice) -> Meaning {
        let file = self.homes[user.get()];
        let known = &self.known[file.0];
        let binding = match (known.meanings[name.get()], &known.bindings[name.get()]) {
            ((link, meaning), _) if link == self.link => return meaning,
            (_, &Some(Binding::Predeclared(predeclared))) => return Meaning::Predeclared(predeclared),
            (_, Some(binding)) => binding.clone(),
            _ => self.bind(file, name, choice),
        };
        let meaning = match binding {
            Binding::Unknown => Meaning::Unknown,
            Binding::Predeclared(predeclared) => Meaning::Predeclared(predeclared),
            Binding::Declared { target, import, rival } => {
                let start = self.shader.parts[self.known[file.0].part.1 as usize].start;
                let how = Use { user, token, import: import.map(|import| start + import) };
                let meaning = self.reach(target, how, choice);
                if let (Some(rival), Meaning::Item(id)) = (rival, meaning) {
                    let first = how.import.or(self
                        .shader
                        .item(id)
                        .name
                        .map(|name| self.shader.part(id).start + name));
                    self.shader.add_redeclaration(start + rival, first.unwrap_or(token));
                }
                meaning
            }
        };
        self.known[file.0].meanings[name.get()] = (self.link, meaning);
        meaning
    }

    fn bind(&mut self, file: FileId, name: Name, choice: &mut dyn Choice) -> Binding {
        let segments = self.names.files[file].source.module.name_segments(name);
        let mut is_conditional = false;
        let binding = self.names.bind(file, &segments, true, &mut |feature| {
            is_conditional = true;
            choice.feature(feature)
        });
        self.known[file.0].bindings[name.get()] = (!is_conditional).then(|| binding.clone());
        binding
    }

    fn reach(&mut self, target: Result<Target, Dead>, how: Use, choice: &mut dyn Choice) -> Meaning {
        let dead = match target {
            Ok(Target::Item { file, position, rival }) => {
                let part = self.enter(file, Some(how), choice);
                let is_new = self.known[file.0].ids[position as usize].0 != self.link || file == FileId::ROOT;
                if let Some(rival) = rival.filter(|_| is_new) {
                    let part = &self.shader.parts[part as usize];
                    let [first, second] = [position, rival]
                        .map(|item| part.start + part.module.items[item as usize].name.unwrap_or(0));
                    self.shader.add_redeclaration(second, first);
                }
                return Meaning::Item(self.include(file, position, Some(how), choice));
            }
            Ok(Target::Constant(name)) => match choice.constant(&name) {
                Some(value) => {
                    let text = format!("const {name} = {value};");
                    let names = &mut self.names;
                    let file = *self
                        .constants
                        .entry(text)
                        .or_insert_with_key(|text| names.files.add_generated(text.clone(), "<constants>"));
                    return Meaning::Item(self.include(file, 0, Some(how), choice));
                }
                None => fault!(rules::MISSING_CONSTANT, "the constant `{}` has no value", name)
                    .hint(format!("pass `--constant {name}=…`"))
                    .into(),
            },
            Ok(Target::Module(_) | Target::Constants) => unreachable!("a name is bound to an item"),
            Err(dead) => dead,
        };
        // A syntax error may have hidden the declaration.
        match dead.file.filter(|&file| self.source(file).module.may_lack_items) {
            Some(file) => _ = self.enter(file, Some(how), choice),
            None => self.shader.findings.push(self.placed(dead, how)),
        }
        Meaning::Reported
    }

    /// At the path that leads nowhere, which may be in an import.
    #[cold]
    fn placed(&self, dead: Dead, how: Use) -> Finding {
        let part = self.shader.part_around(how.token);
        let is_path = part.module.kind_at(how.token - part.start) == TokenKind::Qualified;
        let token = how.import.filter(|_| !is_path).unwrap_or(how.token);
        let mut finding = dead.finding.at(Span::of(token));
        match how.import {
            Some(import) if is_path => finding.relate(Span::of(import), "its module is imported here"),
            Some(_) => finding.relate(Span::of(how.token), "used here"),
            None => {}
        }
        let written: Vec<_> = self.shader.text_at(token).split("::").map(str::trim).collect();
        if let Some((wrong, near)) =
            dead.misspelt.map(|pair| *pair).filter(|(wrong, _)| written.contains(&&**wrong))
        {
            let mended: Vec<_> =
                written.iter().map(|&name| if name == wrong { &near } else { name }).collect();
            finding = finding.fix(change_to(Span::of(token), &mended.join("::")));
        }
        *finding
    }
}
