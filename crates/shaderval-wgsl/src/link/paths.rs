//! Follows the paths in a file to other files' declarations: the import resolution of WESL's "Imports".

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::Db;
use shaderval_wgsl_syntax::Visibility;

use super::binding::{Among, Binding, Dead, Lead, Source, Way};
use super::definitions::{Condition, Symbol};
use super::files::{CONSTANTS, File, Finder, Layout, ModulePath, short_path};
use super::forms::Form;
use super::items::{ImportOutline, items};
use crate::preprocessed::scan;
use crate::rules;

/// Bounds the steps through `public import`s for one name, as they may form a circle.
const MOST_REEXPORTS: u32 = 64;

/// What the first names of a path lead to.
#[derive(Clone)]
enum Prefix {
    Module(ModulePath),
    Constants,
}

type Followed<'db, T> = Result<T, Box<Dead<'db>>>;

/// Resolves the names of one file.
pub struct Paths<'db> {
    db: &'db dyn Db,
    form: Form<'db>,
    layout: &'db Layout,
    pub finder: Finder<'db>,
    /// The files that names have led to, each with its position in the order in which that happened.
    pub used: FxHashMap<File<'db>, u32>,
    /// How many `public import`s the present name has passed.
    reexports: u32,
}

fn dead<'db, T>(finding: Box<crate::finding::Finding>) -> Followed<'db, T> {
    Err(Box::new(Dead::new(finding)))
}

impl<'db> Paths<'db> {
    pub fn new(db: &'db dyn Db, form: Form<'db>) -> Self {
        let file = form.file(db);
        Self {
            db,
            form,
            layout: file.layout(db),
            finder: Finder::new(db, file),
            used: FxHashMap::default(),
            reexports: 0,
        }
    }

    fn parent(mut module: ModulePath) -> Followed<'db, Prefix> {
        if module.is_top() {
            let finding = fault!(rules::SUPER_OUTSIDE_PACKAGE, "`super` leaves the package");
            return dead(finding.hint("say where that begins with `--package-root DIR`"));
        }
        module.path.pop();
        Ok(Prefix::Module(module))
    }

    fn start(&self, user: File<'db>, name: &str) -> Followed<'db, Prefix> {
        let package = user.package(self.db);
        match (name, self.layout.package_named(package, name)) {
            _ if self.layout.is_naga_oil() => Ok(Prefix::Module(ModulePath::top(Path::new(name)))),
            ("package", _) => Ok(Prefix::Module(ModulePath::top(package))),
            ("super", _) => Self::parent(user.module_path(self.db)),
            (_, Some(folder)) => Ok(Prefix::Module(ModulePath::top(folder))),
            (CONSTANTS, None) => Ok(Prefix::Constants),
            _ => {
                let finding = fault!(rules::UNKNOWN_PACKAGE, "no package is named `{}`", name).hint(format!(
                    "list it under `[dependencies]` in wesl.toml, or pass `--package {name}=DIR`"
                ));
                Err(Box::new(Dead::lacking(finding, name, Among::Packages)))
            }
        }
    }

    fn refuse_keyword(&self, name: &str) -> Followed<'db, ()> {
        if matches!(name, "package" | "super" | "self" | "as" | "import" | "public")
            && !self.layout.is_naga_oil()
        {
            return dead(fault!(rules::PATH_KEYWORD, "`{}` cannot stand in the middle of a path", name));
        }
        Ok(())
    }

    /// Follows names that are all those of modules. There is at least one.
    fn prefix(&self, user: File<'db>, names: &[&str]) -> Followed<'db, Prefix> {
        let mut prefix = self.start(user, names[0])?;
        let mut is_climbing = names[0] == "super" && !self.layout.is_naga_oil();
        for &name in &names[1..] {
            is_climbing &= name == "super";
            prefix = match prefix {
                Prefix::Module(module) if is_climbing => Self::parent(module)?,
                Prefix::Module(mut module) => {
                    self.refuse_keyword(name)?;
                    module.path.push(name);
                    Prefix::Module(module)
                }
                Prefix::Constants => {
                    return dead(fault!(rules::NOT_A_MODULE, "`{}` is a declaration, not a module", name));
                }
            };
        }
        Ok(prefix)
    }

    /// Only the last name of a path in an expression is a declaration's, so a module and a declaration may have one name.
    fn follow(&mut self, user: File<'db>, names: &[&str], ends_in_item: bool) -> Followed<'db, Lead<'db>> {
        let (&name, outer) = names.split_last().expect("a path has a name");
        if !ends_in_item {
            return Ok(match self.prefix(user, names)? {
                Prefix::Module(module) => Lead::Module(Arc::new(module)),
                Prefix::Constants => Lead::Constants,
            });
        }
        if outer.is_empty() && self.layout.is_naga_oil() {
            return Ok(Lead::Absent);
        }
        if outer.is_empty() || names.iter().all(|&name| name == "super") {
            self.prefix(user, names)?;
            return dead(
                fault!(rules::NOT_A_DECLARATION, "this is a package").hint("name one of its declarations"),
            );
        }
        let Prefix::Module(module) = self.prefix(user, outer)? else {
            return Ok(Lead::Constant(Symbol::of(self.db, name)));
        };
        self.refuse_keyword(name)?;
        let Some(file) = self.file_of(&module)? else {
            return Err(Box::new(self.missing(&module, None, name)));
        };
        if self.layout.has_forms() {
            return Ok(Lead::Foreign(self.used[&file], name.into()));
        }
        let holder = Form::whole(self.db, file);
        let mut options = self.offered(holder, user, name);
        if options.iter().all(|(condition, _)| *condition != Condition::ALWAYS) {
            options.push((Condition::ALWAYS, self.missing(&module, Some(holder), name).into()));
        }
        Ok(Lead::either(options))
    }

    fn file_of(&mut self, module: &ModulePath) -> Followed<'db, Option<File<'db>>> {
        let file = self.finder.file_of(module).or_else(dead)?;
        if let Some(file) = file {
            let next = self.used.len() as u32;
            self.used.entry(file).or_insert(next);
        }
        Ok(file)
    }

    /// The file of a module, for an editor.
    pub fn module_file(&mut self, module: &ModulePath) -> Option<File<'db>> {
        self.file_of(module).ok()?
    }

    /// Where a whole path leads, from a file.
    pub fn lead(&mut self, user: File<'db>, names: &[&str], ends_in_item: bool) -> Lead<'db> {
        self.follow(user, names, ends_in_item).unwrap_or_else(|dead| Lead::from(*dead))
    }

    /// What `holder` declares or passes on under a name, as `user` sees it.
    fn offered(&mut self, holder: Form<'db>, user: File<'db>, name: &str) -> Vec<(Condition, Lead<'db>)> {
        let (db, file) = (self.db, holder.file(self.db));
        let items = items(db, holder);
        let mut options = Vec::new();
        for (_, item) in items.named(name) {
            let refusal = match items.visibility_of(item) {
                Visibility::Private if file != user => {
                    Some(fault!(rules::PRIVATE_DECLARATION, "`{}` is private to its module", name))
                }
                Visibility::Package if file.package(db) != user.package(db) => {
                    Some(fault!(rules::NOT_PUBLIC, "`{}` is not `public`, and is in another package", name))
                }
                _ => None,
            };
            let lead = match refusal {
                Some(finding) => Dead { nearly: Some(item.declaration), ..Dead::new(finding) }.into(),
                None => Lead::Item(item.declaration),
            };
            options.push((item.condition.clone(), lead));
        }
        for (_, import) in items.imports_named(name).filter(|(_, import)| import.is_public) {
            options.push((import.condition.clone(), self.passed_on(file, import)));
        }
        options
    }

    /// Where a `public import` of a file leads.
    fn passed_on(&mut self, file: File<'db>, import: &ImportOutline) -> Lead<'db> {
        if self.reexports == MOST_REEXPORTS {
            let message = fault!(
                rules::IMPORT_CIRCLE,
                "`{}` is passed on in a circle, or more than {} times",
                import.name,
                MOST_REEXPORTS
            );
            return Dead::new(message).into();
        }
        self.reexports += 1;
        let path: Vec<_> = import.path.iter().map(String::as_str).collect();
        let lead = self.lead(file, &path, true);
        self.only_public(lead, file, &import.name)
    }

    /// Refuses the declarations that `file` may not pass on.
    fn only_public(&self, lead: Lead<'db>, file: File<'db>, name: &str) -> Lead<'db> {
        let db = self.db;
        let declaration = match lead {
            Lead::Item(declaration) => declaration,
            Lead::Either(options) => {
                let checked = |(condition, lead)| (condition, self.only_public(lead, file, name));
                return Lead::Either(options.into_iter().map(checked).collect());
            }
            _ => return lead,
        };
        let home = items(db, declaration.form(db));
        let item = &home.all[declaration.position(db) as usize];
        // This very import shows that the file's own package uses `public`.
        let shares_package = declaration.form(db).file(db).package(db) == file.package(db);
        if (if shares_package { item.visibility } else { home.visibility_of(item) }) == Visibility::Public {
            return lead;
        }
        let finding =
            fault!(rules::WIDENING_IMPORT, "`public import` passes `{}` on, but that is not `public`", name);
        Dead { nearly: Some(declaration), ..Dead::new(finding.hint("write `public` before its declaration")) }
            .into()
    }

    /// Where one of this file's own `public import`s leads.
    pub fn reexported(&mut self, import: &ImportOutline) -> Lead<'db> {
        self.reexports = 0;
        self.passed_on(self.form.file(self.db), import)
    }

    #[cold]
    fn missing_module(&self, module: &ModulePath, name: &str) -> Dead<'db> {
        if !self.layout.is_naga_oil() {
            let stem = short_path(&module.package, &module.path).display();
            return Dead::new(fault!(
                rules::MISSING_MODULE,
                "`{}` is not found: there is neither {}.wesl nor {}.wgsl",
                name,
                stem,
                stem
            ));
        }
        let import_path = module.import_path();
        let finding = if import_path.starts_with('"') {
            fault!(rules::MISSING_MODULE, "there is no file {}", import_path)
        } else {
            fault!(rules::MISSING_MODULE, "no file has `#define_import_path {}`", import_path)
        };
        Dead::lacking(
            finding.hint("`--include-dir DIR` adds a folder to look in"),
            &import_path,
            Among::ImportPaths,
        )
    }

    #[cold]
    fn missing(&mut self, module: &ModulePath, holder: Option<Form<'db>>, name: &str) -> Dead<'db> {
        let is_declared = holder.is_some_and(|holder| items(self.db, holder).by_name.contains_key(name));
        let child = ModulePath { package: module.package.clone(), path: module.path.join(name) };
        if !is_declared && !self.layout.is_naga_oil() && matches!(self.finder.file_of(&child), Ok(Some(_))) {
            let finding = fault!(rules::NOT_A_DECLARATION, "`{}` is a module", name);
            return Dead::new(finding.hint(format!("name one of its declarations, as `{name}::…`")));
        }
        match holder {
            Some(holder) => undeclared(self.db, holder, name),
            None => self.missing_module(module, name),
        }
    }

    /// The file whose declarations a wildcard imports.
    pub fn wildcard_form(&mut self, wildcard: &ImportOutline) -> Followed<'db, Form<'db>> {
        let path: Vec<_> = wildcard.path.iter().map(String::as_str).collect();
        let Prefix::Module(module) = self.prefix(self.form.file(self.db), &path)? else {
            return dead(fault!(rules::NOT_A_MODULE, "what stands before `::*` is not a module"));
        };
        let file = self.file_of(&module)?.ok_or_else(|| self.missing_module(&module, "*"))?;
        Ok(Form::whole(self.db, file))
    }

    /// For an editor: the other files that a preprocessor would paste into one text with this one.
    pub fn pasted_forms(&mut self) -> Vec<Form<'db>> {
        let paths = self.layout.pasted.iter().flatten();
        let files = paths.filter_map(|path| self.finder.first_of([path.clone()], Path::new("")).ok()?);
        files.map(|file| Form::whole(self.db, file)).filter(|&form| form != self.form).collect()
    }

    /// The ways by which the file itself, its imports or a whole path give a name.
    pub fn bind(&mut self, names: &[&str], ends_in_item: bool) -> Binding<'db> {
        let (file, items) = (self.form.file(self.db), items(self.db, self.form));
        let is_name = names.len() == 1 && ends_in_item;
        let mut binding =
            if is_name { own_binding(self.db, self.form, names[0]) } else { Binding::default() };
        for (position, import) in items.imports_named(names[0]) {
            self.reexports = 0;
            let path: Vec<_> =
                import.path.iter().map(String::as_str).chain(names[1..].iter().copied()).collect();
            let lead = self.lead(file, &path, ends_in_item);
            binding.ways.push(Way {
                source: Source::Import(position),
                condition: import.condition.clone(),
                lead,
            });
        }
        if !is_name && binding.ways.iter().all(|way| way.condition != Condition::ALWAYS) {
            self.reexports = 0;
            let lead = self.lead(file, names, ends_in_item);
            binding.ways.push(Way { source: Source::Path, condition: Condition::ALWAYS, lead });
        }
        binding
    }

    /// Adds to each binding what the file's wildcards give for its name. Returns the wildcards that lead nowhere.
    pub fn add_wildcards(&mut self, bindings: &mut FxHashMap<String, Binding<'db>>) -> Binding<'db> {
        let (db, file) = (self.db, self.form.file(self.db));
        let mut open = Vec::new();
        let mut broken = Binding::default();
        for (position, wildcard) in (0..).zip(&items(db, self.form).wildcards) {
            let (source, condition) = (Source::Wildcard(position), wildcard.condition.clone());
            match self.wildcard_form(wildcard) {
                Ok(holder) => open.push((source, condition, holder)),
                Err(dead) => broken.ways.push(Way { source, condition, lead: Lead::from(*dead) }),
            }
        }
        open.extend(self.pasted_forms().into_iter().map(|holder| (Source::Path, Condition::ALWAYS, holder)));
        for (source, condition, holder) in open {
            let offering = items(db, holder);
            let is_offered = |name: &&String| {
                offering.by_name.contains_key(*name) || offering.imports_by_name.contains_key(*name)
            };
            // Going through the shorter list keeps both many wildcards and wide ones quick.
            let mut names: Vec<String> = if bindings.len() < offering.all.len() + offering.imports.len() {
                bindings.keys().filter(is_offered).cloned().collect()
            } else {
                let offered = offering.by_name.keys().chain(offering.imports_by_name.keys());
                offered.filter(|name| bindings.contains_key(*name)).cloned().collect()
            };
            names.sort_unstable();
            names.dedup();
            for name in names {
                self.reexports = 0;
                let lead = Lead::either(self.offered(holder, file, &name));
                bindings.entry(name).or_default().ways.push(Way {
                    source,
                    condition: condition.clone(),
                    lead,
                });
            }
        }
        broken
    }
}

/// The ways by which a file's own declarations give a name.
pub fn own_binding<'db>(db: &'db dyn Db, form: Form<'db>, name: &str) -> Binding<'db> {
    let ways = items(db, form).named(name).map(|(position, item)| Way {
        source: Source::Own(position),
        condition: item.condition.clone(),
        lead: Lead::Item(item.declaration),
    });
    Binding { ways: ways.collect() }
}

/// Says that a file has no declaration of a name that is on.
#[cold]
pub fn undeclared<'db>(db: &'db dyn Db, holder: Form<'db>, name: &str) -> Dead<'db> {
    let (file, items) = (holder.file(db), items(db, holder));
    let is_naga_oil = file.layout(db).is_naga_oil();
    let shown = match is_naga_oil.then(|| scan(db, file.input(db)).import_path()).flatten() {
        Some(import_path) => format!("`{import_path}`"),
        None => short_path(file.package(db), file.path(db)).display().to_string(),
    };
    let finding = fault!(rules::MISSING_DECLARATION, "{} declares no `{}`", shown, name);
    let nearly = items.named(name).next().map(|(_, item)| item.declaration);
    let finding = match items.imports_by_name.contains_key(name) {
        _ if nearly.is_some() => finding.hint("these features switch it off"),
        true if is_naga_oil => finding.hint("it imports one, but imports are not passed on"),
        true => finding.hint("it imports one, but only `public import` passes a name on"),
        false => finding,
    };
    Dead { nearly, ..Dead::lacking(finding, name, Among::Items(holder)) }
}
