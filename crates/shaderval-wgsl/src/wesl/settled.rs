//! The imported declarations that earlier roots have linked without a finding, and all that each of them needs.
//!
//! They form a graph, whose nodes are never changed. A walk over it takes the place of a link and a check.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::{Import, ImportedFile, Key, Settable, SharedImports};

use super::files::{FileId, Files};
use super::source::Source;
use crate::global::{Claim, Global};
use crate::shader::Settled;

/// Of nodes, and of the files that walks have listed. Past it the graph starts afresh, at some tens of MB.
const MOST_ENTRIES: usize = 1 << 20;
/// A node takes about the memory of this many listed files.
const NODE_ENTRIES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A path that an import looks for, found or not.
    Path(ImportedFile),
    /// What a file brings to any shader that uses it: its assertions, and its rules of visibility.
    File(ImportedFile),
    /// By its position in the file.
    Declaration(ImportedFile, u32),
}

pub enum Facts {
    Path {
        import: Arc<Import>,
        /// Of `import`.
        key: Key,
        source: Option<Arc<Source>>,
    },
    File,
    Declaration {
        settled: Arc<Settled>,
        /// The root must pass it on to the host.
        must_be_shown: bool,
        /// The names and ids by which a flag can set it.
        overrides: Vec<(Settable, String)>,
    },
}

pub struct Node {
    pub facts: Facts,
    pub needs: Vec<NodeId>,
}

/// All that some declarations need, themselves included.
#[derive(Default)]
pub struct Closure {
    /// By node.
    is_reached: Vec<bool>,
    pub functions: u32,
    pub imports: SharedImports,
    pub settable: BTreeSet<(Settable, String)>,
    pub claims: FxHashSet<Claim>,
    /// Two of the declarations make one claim.
    pub has_rivals: bool,
    pub must_be_shown: Vec<NodeId>,
}

/// Where a root has found a file. Nested packages can give one file two such places.
#[derive(PartialEq)]
struct Whereabouts {
    package: PathBuf,
    module: PathBuf,
    salt: Key,
}

#[derive(Default)]
pub struct Graph {
    /// Stands for the options and the directives of the present root. Nodes of different contexts never meet.
    context: Key,
    nodes: Vec<Node>,
    by_subject: FxHashMap<(Key, Subject), NodeId>,
    whereabouts: FxHashMap<PathBuf, Whereabouts>,
    salts: FxHashSet<Key>,
    /// By the nodes that a walk began at.
    closures: FxHashMap<Vec<NodeId>, Arc<Closure>>,
    listed_files: usize,
    /// The contexts that some root has had.
    contexts: FxHashSet<Key>,
}

impl Closure {
    pub fn has(&self, NodeId(node): NodeId) -> bool {
        self.is_reached.get(node as usize) == Some(&true)
    }
}

impl Graph {
    /// Returns whether an earlier root had this context.
    pub fn enter(&mut self, context: Key) -> bool {
        if self.nodes.len() * NODE_ENTRIES + self.listed_files + self.contexts.len() > MOST_ENTRIES {
            *self = Self::default();
        }
        self.context = context;
        !self.contexts.insert(context)
    }

    pub fn find(&self, subject: Subject) -> Option<NodeId> {
        self.by_subject.get(&(self.context, subject)).copied()
    }

    /// Of the declaration at a position in a file.
    #[inline]
    pub fn settled(&self, file: Option<ImportedFile>, position: u32) -> Option<Arc<Settled>> {
        if self.nodes.is_empty() {
            return None;
        }
        let NodeId(node) = self.find(Subject::Declaration(file?, position))?;
        match &self.nodes[node as usize].facts {
            Facts::Declaration { settled, .. } => Some(Arc::clone(settled)),
            Facts::Path { .. } | Facts::File => None,
        }
    }

    /// It needs nothing yet, as nodes may need each other.
    pub fn add(&mut self, subject: Subject, facts: Facts) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node { facts, needs: Vec::new() });
        self.by_subject.insert((self.context, subject), id);
        id
    }

    pub fn set_needs(&mut self, NodeId(node): NodeId, mut needs: Vec<NodeId>) {
        needs.sort_unstable();
        needs.dedup();
        self.nodes[node as usize].needs = needs;
    }

    fn whereabouts_of(files: &Files<'_>, file: FileId) -> Whereabouts {
        let module = files[file].module;
        Whereabouts {
            package: files.folder_of(files.top_of(module)).to_owned(),
            module: files.folder_of(module).to_owned(),
            salt: files[file].salt,
        }
    }

    /// Whether a root has its files where the earlier ones had them, so that each name means the same to all.
    pub fn agrees_with(&self, files: &Files<'_>) -> bool {
        (0..files.all.len()).map(FileId).all(|file| match self.whereabouts.get(&files[file].path) {
            Some(known) => *known == Self::whereabouts_of(files, file),
            None => !self.salts.contains(&files[file].salt),
        })
    }

    pub fn note_whereabouts(&mut self, files: &Files<'_>, file: FileId) {
        self.salts.insert(files[file].salt);
        self.whereabouts.insert(files[file].path.clone(), Self::whereabouts_of(files, file));
    }

    pub fn closure(&mut self, mut starts: Vec<NodeId>) -> Arc<Closure> {
        starts.sort_unstable();
        if let Some(known) = self.closures.get(&starts) {
            return Arc::clone(known);
        }
        let closure = Arc::new(self.walk(starts.clone()));
        self.listed_files += closure.imports.files.len() + closure.is_reached.len() / size_of::<usize>();
        self.closures.insert(starts, Arc::clone(&closure));
        closure
    }

    fn walk(&self, mut pending: Vec<NodeId>) -> Closure {
        let mut closure = Closure { is_reached: vec![false; self.nodes.len()], ..Closure::default() };
        let mut files = Vec::new();
        let mut keys = Vec::new();
        while let Some(id @ NodeId(position)) = pending.pop() {
            if std::mem::replace(&mut closure.is_reached[position as usize], true) {
                continue;
            }
            let node = &self.nodes[position as usize];
            pending.extend(&node.needs);
            match &node.facts {
                Facts::Path { import, key, source } => {
                    files.push(Arc::clone(import));
                    keys.push(key.0);
                    closure.settable.extend(source.iter().flat_map(|source| source.settable()).cloned());
                }
                Facts::File => {}
                Facts::Declaration { settled, must_be_shown, overrides } => {
                    closure.functions += u32::from(settled.summary.is_some());
                    closure.settable.extend(overrides.iter().cloned());
                    closure.must_be_shown.extend(must_be_shown.then_some(id));
                    let claim = settled.declared.global.as_ref().and_then(Global::claim);
                    closure.has_rivals |= claim.is_some_and(|claim| !closure.claims.insert(claim));
                }
            }
        }
        Closure { imports: SharedImports { key: Key::of(&keys), files: files.into() }, ..closure }
    }
}
