//! Finds the modules of a crate that import each other, directly or through others.
//!
//! A name that a module only passes on counts for the module that defines it. Tests and macros' bodies do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use syn::visit::{self, Visit};

use crate::paths::workspace;

/// The segments of a path. A module's starts from the crate's root.
type Segments = Vec<String>;

/// A re-export may lead to another, but not for ever.
const MOST_HOPS: usize = 8;

#[derive(Default)]
struct Module {
    /// Each path that a `use` names, by the name that it gives.
    imports: BTreeMap<String, Segments>,
    /// The paths in its code, and those of its glob imports.
    paths: BTreeSet<Segments>,
    children: Vec<syn::ItemMod>,
}

impl Module {
    fn import(&mut self, mut prefix: Segments, tree: &syn::UseTree, is_private: bool) {
        let (ident, name) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.import(prefix, &path.tree, is_private);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.import(prefix.clone(), item, is_private));
            }
            syn::UseTree::Glob(_) if is_private => {
                self.paths.insert(prefix);
                return;
            }
            syn::UseTree::Glob(_) => return,
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        if ident != "self" {
            prefix.push(ident.to_string());
        }
        let name = if name == "self" { prefix.last().cloned().unwrap_or_default() } else { name.to_string() };
        if is_private {
            self.paths.insert(prefix.clone());
        }
        self.imports.insert(name, prefix);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree, matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        // A module with a `path` belongs to another crate's tests.
        let is_borrowed = item.attrs.iter().any(|attribute| attribute.path().is_ident("path"));
        if item.ident != "tests" && !is_borrowed {
            self.children.push(item.clone());
        }
    }
}

struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn read(source: &Path) -> Result<Self> {
        let parse = |candidates: [_; 2]| -> Result<Vec<syn::Item>> {
            let text = candidates.iter().find_map(|path: &std::path::PathBuf| fs::read_to_string(path).ok());
            Ok(syn::parse_file(&text.with_context(|| format!("cannot read {candidates:?}"))?)?.items)
        };
        let mut modules = BTreeMap::new();
        let mut open = vec![(Segments::new(), parse([source.join("lib.rs"), source.join("main.rs")])?)];
        while let Some((name, items)) = open.pop() {
            let mut module = Module::default();
            items.iter().for_each(|item| module.visit_item(item));
            for child in std::mem::take(&mut module.children) {
                let child_name = [&name[..], &[child.ident.to_string()]].concat();
                let stem = source.join(child_name.join("/"));
                let items = match child.content {
                    Some((_, items)) => items,
                    None => parse([stem.with_extension("rs"), stem.join("mod.rs")])?,
                };
                open.push((child_name, items));
            }
            modules.insert(name, module);
        }
        Ok(Self(modules))
    }

    /// The module that defines what a path names, as seen from `from`. `None` for another crate's.
    fn definer(&self, from: &[String], path: &[String], hops: usize) -> Option<Segments> {
        let mut module = from.to_vec();
        for (position, segment) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => drop(module.pop()),
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    return match self.0[&module].imports.get(segment) {
                        Some(target) if hops < MOST_HOPS => {
                            self.definer(&module, &[target, &path[position + 1..]].concat(), hops + 1)
                        }
                        _ => (position > 0).then_some(module),
                    };
                }
            }
        }
        Some(module)
    }

    fn imported_by(&self, name: &[String]) -> BTreeSet<Segments> {
        // A lone word that is also a child's name is most likely a variable.
        let is_import = |path: &&Segments| {
            path.len() > 1 || self.0[name].imports.contains_key(&path[0]) || path[0] == "super"
        };
        let definers =
            self.0[name].paths.iter().filter(is_import).filter_map(|path| self.definer(name, path, 0));
        definers.filter(|definer| definer != name).collect()
    }

    /// The shortest circle through each module that is on one.
    fn circles(&self) -> BTreeSet<BTreeSet<String>> {
        let edges: BTreeMap<_, _> = self.0.keys().map(|name| (name, self.imported_by(name))).collect();
        let circle_through = |start: &Segments| {
            let mut seen = BTreeSet::new();
            let mut routes = std::collections::VecDeque::from([vec![start]]);
            while let Some(route) = routes.pop_front() {
                for next in &edges[route.last()?] {
                    if next == start {
                        return Some(
                            route.iter().map(|name| format!("crate::{}", name.join("::"))).collect(),
                        );
                    }
                    if seen.insert(next) {
                        routes.push_back([&route[..], &[next]].concat());
                    }
                }
            }
            None
        };
        self.0.keys().filter_map(circle_through).collect()
    }
}

pub fn run() -> Result<()> {
    let mut count = 0;
    let folders = fs::read_dir(workspace().join("crates"))?.flatten().map(|entry| entry.path());
    for folder in folders.chain([workspace().join("xtask")]) {
        for circle in Crate::read(&folder.join("src"))?.circles() {
            println!("{}: {circle:?}", folder.file_name().unwrap_or_default().display());
            count += 1;
        }
    }
    ensure!(count == 0, "{count} circles of imports");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circles_in(source: &str) -> usize {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("lib.rs"), source).unwrap();
        Crate::read(folder.path()).unwrap().circles().len()
    }

    #[test]
    fn a_circle_is_found_through_a_re_export_and_a_re_export_alone_is_none() {
        let common = "pub use a::A; pub use b::B; mod a { use crate::B; pub struct A(B); }";
        assert_eq!(circles_in(&format!("{common} mod b {{ pub struct B; }}")), 0);
        assert_eq!(circles_in(&format!("{common} mod b {{ pub struct B(Box<crate::A>); }}")), 1);
    }
}
