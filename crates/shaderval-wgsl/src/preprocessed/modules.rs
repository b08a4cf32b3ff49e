//! The modules that a root of naga_oil uses, under one choice of definitions.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::nearest;
use shaderval_engine::Key;
use shaderval_wgsl_syntax::preprocessor::{Defined, Expansion, Host, Template};

use super::form::Form;
use super::forms::Forms;
use super::reader::{Definitions, Reader};
use super::scanned::Scanned;
use crate::finding::Finding;
use crate::rules;

/// A position in [`Modules::nodes`]. The root's is 0.
pub type NodeId = usize;

/// One file, as this permutation has it.
pub struct Node {
    pub form: Arc<Form>,
    /// `None` for the root.
    pub path: Option<Arc<str>>,
    pub salt: Key,
    /// For each module that the form uses. The error says why there is none.
    pub uses: Vec<Result<NodeId, Box<Finding>>>,
    /// Stands for its form, and those of all that it imports. `None` until they are known, and in a circle.
    pub instance: Option<Key>,
    is_open: bool,
}

struct ModuleFile {
    path: Arc<str>,
    salt: Key,
    scanned: Arc<Scanned>,
    /// The form that it last had, with the definitions that led to that.
    last: Option<(Vec<Asked>, Arc<Form>)>,
    node: Option<NodeId>,
}

/// A name, and its definition.
type Asked = (String, Option<String>);

/// Serves all the permutations of one root.
#[derive(Default)]
pub struct Modules {
    files: Vec<ModuleFile>,
    /// Positions in `files`. Several import paths may lead to one file.
    by_import_path: FxHashMap<String, Result<usize, Box<Finding>>>,
    by_path: FxHashMap<Arc<str>, usize>,
    /// What the root last defined.
    defined: Defined,
    pub nodes: Vec<Node>,
    /// A node, and the token there of an import that closes a circle.
    pub circle: Option<(NodeId, u32)>,
}

/// Notes each name that is asked for, once.
struct Recorder<'a> {
    host: &'a mut dyn Host,
    asked: Vec<Asked>,
    positions: FxHashMap<String, usize>,
}

impl Host for Recorder<'_> {
    fn definition(&mut self, name: &str) -> Option<String> {
        if let Some(&position) = self.positions.get(name) {
            return self.asked[position].1.clone();
        }
        self.positions.insert(name.to_owned(), self.asked.len());
        self.asked.push_mut((name.to_owned(), self.host.definition(name))).1.clone()
    }

    fn include(&mut self, name: &str, from: Option<&str>) -> Result<(Arc<str>, Arc<Template>), String> {
        self.host.include(name, from)
    }
}

impl ModuleFile {
    /// Most permutations differ from the one before in nothing that a module asks for.
    fn form(&mut self, defined: &Defined, host: &mut dyn Host, forms: &mut Forms<'_>) -> Arc<Form> {
        if let Some((asked, form)) = &self.last
            && asked.iter().all(|(name, value)| host.definition(name) == *value)
        {
            return Arc::clone(form);
        }
        let mut recorder = Recorder { host, asked: Vec::new(), positions: FxHashMap::default() };
        let mut expansion = Expansion::of_module(defined.clone());
        expansion.add(&self.scanned.template, &mut recorder);
        let form = forms.get(&self.scanned, &expansion);
        self.last = Some((recorder.asked, Arc::clone(&form)));
        form
    }
}

#[cold]
fn missing(reader: &Reader<'_>, import_path: &str) -> Box<Finding> {
    let finding = if import_path.starts_with('"') {
        fault!(rules::MISSING_MODULE, "there is no file {}", import_path)
    } else {
        fault!(rules::MISSING_MODULE, "no file has `#define_import_path {}`", import_path)
    };
    let known = reader.options.modules.iter().flat_map(|index| index.import_paths()).map(|(known, _)| known);
    match nearest(import_path, known) {
        Some(near) => finding.hint(format!("did you mean `{near}`?")),
        None => finding.hint("`--include-dir DIR` adds a folder to look in"),
    }
}

impl Node {
    fn new(form: Arc<Form>, path: Option<Arc<str>>, salt: Key) -> Self {
        Self { uses: Vec::with_capacity(form.used.len()), form, path, salt, instance: None, is_open: true }
    }
}

impl Modules {
    /// Finds the forms of all modules, depth first and without recursion.
    pub fn gather(
        &mut self,
        root: Arc<Form>,
        defined: Defined,
        host: &mut Definitions<'_, '_>,
        forms: &mut Forms<'_>,
    ) {
        let has_new_definitions = defined != self.defined;
        for file in &mut self.files {
            file.node = None;
            file.last.take_if(|_| has_new_definitions);
        }
        self.defined = defined;
        self.circle = None;
        self.nodes.clear();
        self.nodes.push(Node::new(root, None, Key::default()));
        let mut open = vec![0];
        while let Some(&user) = open.last() {
            let form = Arc::clone(&self.nodes[user].form);
            let Some(used) = form.used.get(self.nodes[user].uses.len()) else {
                self.close(user);
                open.pop();
                continue;
            };
            let node = self.file(user, &used.import_path, host.reader).map(|file| {
                let file = &mut self.files[file];
                if let Some(known) = file.node {
                    self.circle = self.circle.or(self.nodes[known].is_open.then_some((user, used.token)));
                    return known;
                }
                let form = file.form(&self.defined, host, forms);
                open.push(self.nodes.len());
                self.nodes.push(Node::new(form, Some(Arc::clone(&file.path)), file.salt));
                *file.node.insert(self.nodes.len() - 1)
            });
            self.nodes[user].uses.push(node);
        }
    }

    fn close(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        let of_use = |used: &Result<NodeId, _>| self.nodes[*used.as_ref().ok()?].instance;
        let uses: Option<Vec<_>> = node.uses.iter().map(of_use).collect();
        self.nodes[id].instance = uses.map(|uses| Key::of(&(node.form.key, node.salt, uses)));
        self.nodes[id].is_open = false;
    }

    fn file(
        &mut self,
        importer: NodeId,
        import_path: &str,
        reader: &mut Reader<'_>,
    ) -> Result<usize, Box<Finding>> {
        if let Some(known) = self.by_import_path.get(import_path) {
            return known.clone();
        }
        let found = match reader.module(import_path, self.nodes[importer].path.as_deref().map(Path::new)) {
            None => Err(missing(reader, import_path)),
            Some(Err(cause)) => Err(fault!(rules::UNREADABLE_MODULE, "{}", cause)),
            Some(Ok((path, scanned))) => Ok(*self.by_path.entry(path).or_insert_with_key(|path| {
                let salt = Key::of(import_path);
                self.files.push(ModuleFile { path: Arc::clone(path), salt, scanned, last: None, node: None });
                self.files.len() - 1
            })),
        };
        self.by_import_path.insert(import_path.to_owned(), found.clone());
        found
    }
}
