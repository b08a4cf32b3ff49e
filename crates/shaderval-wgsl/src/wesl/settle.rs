//! Enters the imports of a root that has no finding into the [graph of settled declarations](super::settled).

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{ImportedFile, Key, content_key};
use shaderval_wgsl_syntax::{Features, ItemKind, TokenKind};

use super::files::FileId;
use super::names::Names;
use super::settled::{Facts, Graph, NodeId, Subject};
use super::visibility;
use crate::analysis::Analysis;
use crate::shader::{ItemId, Settled, Shader};

/// `None` for a declaration of the root, and for a constant that an option gives.
pub fn subject_of(names: &Names<'_>, shader: &Shader, id: ItemId) -> Option<Subject> {
    let input = names.files[file_of(shader, id)].input?;
    Some(Subject::Declaration(input, shader.declarations[id.get()].unit.as_ref()?.item))
}

fn file_of(shader: &Shader, id: ItemId) -> FileId {
    FileId(shader.part(id).file as usize)
}

/// Among imported files, the first that a link meets decides a filter. A shortened link meets them in another order.
fn imports_a_filter(shader: &Shader) -> bool {
    shader.parts.iter().skip(1).any(|part| {
        part.directives.iter().any(|&position| part.module.directives[position].kind == TokenKind::Diagnostic)
    })
}

struct Settler<'a, 'db> {
    graph: &'a mut Graph,
    names: &'a mut Names<'db>,
    analysis: &'a Analysis,
    features: Features<'a>,
}

/// `features` are those that the root was linked under.
pub fn settle<'a>(
    graph: &'a mut Graph,
    names: &'a mut Names<'_>,
    analysis: &'a Analysis,
    features: Features<'a>,
) {
    let shader = &*analysis.resolved;
    if names.files.has_twofold_file || imports_a_filter(shader) || !graph.agrees_with(&names.files) {
        return;
    }
    let mut settler = Settler { graph, names, analysis, features };
    settler.add_paths();
    let files = settler.add_files();
    let declarations = settler.add_declarations();

    let mut assertions = FxHashMap::<_, Vec<_>>::default();
    for id in shader.ids().filter(|&id| matches!(shader.item(id).kind, ItemKind::Assert(_))) {
        assertions.entry(file_of(shader, id).0).or_default().extend(settler.node_of(id));
    }
    for (file, node) in files {
        let needs = settler.needs_of_file(file, assertions.remove(&file.0).unwrap_or_default());
        settler.graph.set_needs(node, needs);
    }
    for (id, node) in declarations {
        let needs = settler.needs_of_declaration(id);
        settler.graph.set_needs(node, needs);
    }
}

impl Settler<'_, '_> {
    fn node_of(&self, id: ItemId) -> Option<NodeId> {
        self.graph.find(subject_of(self.names, &self.analysis.resolved, id)?)
    }

    fn add_paths(&mut self) {
        let files = &self.names.files;
        for (path, input) in &files.probes {
            if self.graph.find(Subject::Path(*input)).is_some() {
                continue;
            }
            let found = files.at_path(path);
            found.into_iter().for_each(|file| self.graph.note_whereabouts(files, file));
            let import = Arc::new((path.clone(), content_key(files.db, *input)));
            let source = found.map(|file| Arc::clone(&files[file].source));
            self.graph.add(Subject::Path(*input), Facts::Path { key: Key::of(&import), import, source });
        }
    }

    /// Returns those that are new.
    fn add_files(&mut self) -> Vec<(FileId, NodeId)> {
        let files = self.analysis.resolved.parts.iter().map(|part| FileId(part.file as usize));
        let add = |file| {
            let subject = Subject::File(self.names.files[file].input?);
            self.graph.find(subject).is_none().then(|| (file, self.graph.add(subject, Facts::File)))
        };
        files.filter_map(add).collect()
    }

    /// Returns those that are new.
    fn add_declarations(&mut self) -> Vec<(ItemId, NodeId)> {
        let Analysis { resolved, functions, checked } = self.analysis;
        let add = |id: ItemId| {
            let subject = subject_of(self.names, resolved, id)?;
            let settled = Settled {
                declared: resolved.declared(id).clone(),
                summary: functions.summary(id).cloned(),
                reached: functions.by_item[id.get()]
                    .map(|function| checked.propagation.reached(function))
                    .unwrap_or_default(),
                directives: resolved.directives_key(),
            };
            let facts = Facts::Declaration {
                settled: Arc::new(settled),
                must_be_shown: visibility::needs_host(&resolved.part(id).module, resolved.item(id))
                    && self.names.files.marks_public(file_of(resolved, id)),
                overrides: resolved.override_names(id).collect(),
            };
            Some((id, self.graph.add(subject, facts)))
        };
        resolved.ids().filter(|&id| resolved.settled(id).is_none()).filter_map(add).collect()
    }

    /// The paths that `resolve` asks for. It repeats a step of the link, so it finds nothing new.
    fn paths_asked_by(&mut self, resolve: impl FnOnce(&mut Names<'_>, Features<'_>)) -> Vec<NodeId> {
        self.names.files.asked.clear();
        resolve(self.names, self.features);
        self.names.files.asked.iter().map(|&input| self.known(Subject::Path(input))).collect()
    }

    fn known(&self, subject: Subject) -> NodeId {
        self.graph.find(subject).expect("all that the link has met is in the graph")
    }

    fn input_of(&self, file: FileId) -> ImportedFile {
        self.names.files[file].input.expect("only imported files are settled")
    }

    fn needs_of_file(&mut self, file: FileId, assertions: Vec<NodeId>) -> Vec<NodeId> {
        let mut needs = self.paths_asked_by(|names, features| {
            if names.files[file].source.has_visibility {
                visibility::check(names, file, features);
            }
        });
        needs.push(self.known(Subject::Path(self.input_of(file))));
        needs.extend(assertions);
        needs
    }

    fn needs_of_declaration(&mut self, id: ItemId) -> Vec<NodeId> {
        let shader = &*self.analysis.resolved;
        let file = file_of(shader, id);
        let mentions = shader.declarations[id.get()].unit.iter().flat_map(|unit| &unit.names);
        let mut needs = self.paths_asked_by(|names, features| {
            for &name in mentions {
                let segments = names.files[file].source.module.name_segments(name);
                names.bind(file, &segments, true, features);
            }
        });
        needs.push(self.known(Subject::File(self.input_of(file))));
        needs.extend(shader.mentioned(id).filter_map(|(_, mentioned)| self.node_of(mentioned)));
        needs
    }
}
