//! What a name or a path means in a file: the import resolution of WESL's "Imports".

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use shaderval_diagnostics::nearest;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::{Features, Import, Visibility};

use super::files::{File, FileId, Files, ModuleId};
use super::source::CONSTANTS;
use crate::finding::Finding;
use crate::predeclared::Predeclared;
use crate::rules;

/// Bounds the recursion through `public import`s, which may form a circle.
const MOST_REEXPORTS: u32 = 64;

/// What a path leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// With the position of another item of that name, if one is on too.
    Item {
        file: FileId,
        position: u32,
        rival: Option<u32>,
    },
    Module(ModuleId),
    /// The package `constants`.
    Constants,
    Constant(Arc<str>),
}

/// Why a path leads nowhere.
#[derive(Clone, Debug)]
pub struct Dead {
    /// It has no place yet.
    pub finding: Box<Finding>,
    /// A name in the path, and what it is likely a misspelling of.
    pub misspelt: Option<Box<(String, String)>>,
    /// The file that lacks the item.
    pub file: Option<FileId>,
}

#[derive(Clone)]
pub enum Binding {
    Unknown,
    Predeclared(&'static Predeclared),
    /// With tokens in the file: of the import that gives the name, and of another thing of that name.
    Declared {
        target: Result<Target, Dead>,
        import: Option<u32>,
        rival: Option<u32>,
    },
}

/// Follows paths through the files around one root.
pub struct Names<'db> {
    pub files: Files<'db>,
    pub dialect: Dialect,
    /// For an editor: the files that a preprocessor would paste into one text.
    pub one_scope: Vec<FileId>,
    /// Those that are being followed.
    reexports: u32,
    /// For an editor: a name that the features switch off still means its first declaration.
    pub is_lenient: bool,
}

impl From<Box<Finding>> for Dead {
    fn from(finding: Box<Finding>) -> Self {
        Self { finding, misspelt: None, file: None }
    }
}

impl Dead {
    fn suggesting(finding: Box<Finding>, name: &str, near: &str) -> Self {
        Self {
            finding: finding.hint(format!("did you mean `{near}`?")),
            misspelt: Some(Box::new((name.into(), near.into()))),
            file: None,
        }
    }
}

impl<'db> Names<'db> {
    pub fn new(files: Files<'db>, dialect: Dialect) -> Self {
        Self { files, dialect, one_scope: Vec::new(), reexports: 0, is_lenient: false }
    }

    fn item(&self, file: FileId, name: &str, features: Features<'_>) -> Option<Target> {
        let source = &self.files[file].source;
        let is_on =
            |&&position: &&u32| source.module.is_on(source.module.items[position as usize].region, features);
        let all = source.items.get(name)?;
        let mut positions = all.iter().filter(is_on).copied();
        let position = positions.next().or(self.is_lenient.then(|| all[0]))?;
        Some(Target::Item { file, position, rival: positions.next() })
    }

    fn start(&mut self, file: FileId, name: &str) -> Result<Target, Dead> {
        if self.files.is_naga_oil() {
            return Ok(Target::Module(self.files.package_at(Path::new(name))));
        }
        let module = self.files[file].module;
        let folder = self.files.package_named(file, name);
        match (name, folder) {
            ("package", _) => Ok(Target::Module(self.files.top_of(module))),
            ("super", _) => self.parent(module),
            (_, Some(folder)) => Ok(Target::Module(self.files.package_at(folder))),
            (CONSTANTS, None) => Ok(Target::Constants),
            _ => {
                let known = self
                    .files
                    .packages_of(file)
                    .map(|(name, _)| &**name)
                    .chain(["package", "super", CONSTANTS]);
                let finding = fault!(rules::UNKNOWN_PACKAGE, "no package is named `{}`", name);
                Err(match nearest(name, known) {
                    Some(near) => Dead::suggesting(finding, name, near),
                    None => finding
                        .hint(format!(
                            "list it under `[dependencies]` in wesl.toml, or pass `--package {name}=DIR`"
                        ))
                        .into(),
                })
            }
        }
    }

    fn parent(&self, module: ModuleId) -> Result<Target, Dead> {
        let leaves = || {
            fault!(rules::SUPER_OUTSIDE_PACKAGE, "`super` leaves the package")
                .hint("say where that begins with `--package-root DIR`")
        };
        self.files.parent_of(module).map(Target::Module).ok_or_else(|| leaves().into())
    }

    /// Only the last name of a path in an expression is a declaration's, and `must_be_item` says that this is it. So a
    /// module and a declaration may have one name.
    fn step(
        &mut self,
        user: FileId,
        from: Target,
        name: &str,
        must_be_item: bool,
        features: Features<'_>,
    ) -> Result<Target, Dead> {
        let module = match from {
            Target::Module(module) => module,
            Target::Constants => return Ok(Target::Constant(name.into())),
            _ => {
                return Err(fault!(
                    rules::NOT_A_MODULE,
                    "what stands before `::{}` is a declaration, not a module",
                    name
                )
                .into());
            }
        };
        if matches!(name, "package" | "super" | "self" | "as" | "import" | "public")
            && !self.files.is_naga_oil()
        {
            return Err(fault!(rules::PATH_KEYWORD, "`{}` cannot stand in the middle of a path", name).into());
        }
        if !must_be_item {
            return Ok(Target::Module(self.files.child(module, name)));
        }
        let file = self.files.file_of(module, true)?;
        let offered = file.and_then(|file| self.offered(file, user, name, features));
        offered.unwrap_or_else(|| Err(self.missing(module, file, name)))
    }

    /// In a package that marks nothing `public`, what has no keyword is public.
    pub fn visibility_of(&self, file: FileId, position: u32) -> Visibility {
        match self.files[file].source.module.items[position as usize].visibility {
            Visibility::Package if !self.files.marks_public(file) => Visibility::Public,
            visibility => visibility,
        }
    }

    /// What `holder` declares or passes on under a name, if anything. The error says why `user` cannot have it.
    fn offered(
        &mut self,
        holder: FileId,
        user: FileId,
        name: &str,
        features: Features<'_>,
    ) -> Option<Result<Target, Dead>> {
        let Some(item @ Target::Item { position, .. }) = self.item(holder, name, features) else {
            let import = self.imports(holder, name, features).into_iter().find(|import| import.is_public)?;
            return Some(self.reexported(holder, &import, features));
        };
        Some(match self.visibility_of(holder, position) {
            _ if self.is_lenient => Ok(item),
            Visibility::Private if holder != user => {
                Err(fault!(rules::PRIVATE_DECLARATION, "`{}` is private to its module", name).into())
            }
            Visibility::Package if !self.files.share_package(holder, user) => {
                Err(fault!(rules::NOT_PUBLIC, "`{}` is not `public`, and is in another package", name).into())
            }
            _ => Ok(item),
        })
    }

    /// What a `public import` of a file passes on.
    pub fn reexported(
        &mut self,
        file: FileId,
        import: &Import,
        features: Features<'_>,
    ) -> Result<Target, Dead> {
        let module = Arc::clone(&self.files[file].source.module);
        let name = module.imported_name(import);
        if self.reexports == MOST_REEXPORTS {
            return Err(fault!(
                rules::IMPORT_CIRCLE,
                "`{}` is passed on in a circle, or more than {} times",
                name,
                MOST_REEXPORTS
            )
            .into());
        }
        self.reexports += 1;
        let target = self.follow(file, None, &module.import_segments(import), true, features);
        self.reexports -= 1;
        if let Ok(Target::Item { file: home, position, .. }) = target {
            let written = self.files[home].source.module.items[position as usize].visibility;
            // This very import shows that the file's own package uses `public`.
            let visibility = if self.files.share_package(file, home) {
                written
            } else {
                self.visibility_of(home, position)
            };
            if visibility != Visibility::Public && !self.is_lenient {
                let finding = fault!(
                    rules::WIDENING_IMPORT,
                    "`public import` passes `{}` on, but that is not `public`",
                    name
                );
                return Err(finding.hint("write `public` before its declaration").into());
            }
        }
        target
    }

    /// The file whose declarations a wildcard imports.
    pub fn wildcard_file(
        &mut self,
        file: FileId,
        wildcard: &Import,
        features: Features<'_>,
    ) -> Result<FileId, Dead> {
        let segments = self.files[file].source.module.import_segments(wildcard);
        let Target::Module(module) = self.follow(file, None, &segments, false, features)? else {
            return Err(fault!(rules::NOT_A_MODULE, "what stands before `::*` is not a module").into());
        };
        self.files.file_of(module, true)?.ok_or_else(|| self.missing_module(module, "*"))
    }

    /// The different declarations that a file's wildcards give for a name, each with the token of its `*`.
    pub fn offered_by_wildcards(
        &mut self,
        file: FileId,
        name: &str,
        features: Features<'_>,
    ) -> Vec<(Target, u32)> {
        let module = Arc::clone(&self.files[file].source.module);
        let mut found = Vec::new();
        for wildcard in &module.wildcards {
            if (self.is_lenient || module.is_on(wildcard.region, features))
                && let Ok(holder) = self.wildcard_file(file, wildcard, features)
                && let Some(Ok(target)) = self.offered(holder, file, name, features)
                && found.iter().all(|(known, _)| *known != target)
            {
                found.push((target, wildcard.token()));
            }
        }
        found
    }

    /// Of a name that the file neither declares nor imports by name.
    fn bind_undeclared(&mut self, file: FileId, name: &str, features: Features<'_>) -> Binding {
        let predeclared = Predeclared::named(name, self.dialect).map(Binding::Predeclared);
        if self.files[file].source.module.wildcards.is_empty() {
            let pasted = self.one_scope.iter().find_map(|&other| self.item(other, name, features));
            let pasted = pasted.map(|item| Binding::Declared { target: Ok(item), import: None, rival: None });
            return pasted.or(predeclared).unwrap_or(Binding::Unknown);
        }
        let (target, star) = match &self.offered_by_wildcards(file, name, features)[..] {
            [] => {
                return predeclared
                    .or_else(|| self.withheld(file, name, features))
                    .unwrap_or(Binding::Unknown);
            }
            [(target, star)] => (Ok(target.clone()), *star),
            [_, (_, star), ..] => {
                let finding = fault!(
                    rules::AMBIGUOUS_WILDCARD,
                    "two wildcards give different declarations of `{}`",
                    name
                );
                (Err(finding.hint("import the one that you mean by name").into()), *star)
            }
        };
        Binding::Declared { target, import: Some(star), rival: None }
    }

    /// Why no wildcard gives a name, if one leads nowhere or to a declaration that is not visible.
    #[cold]
    fn withheld(&mut self, file: FileId, name: &str, features: Features<'_>) -> Option<Binding> {
        let module = Arc::clone(&self.files[file].source.module);
        module.wildcards.iter().find_map(|wildcard| {
            let holder = module
                .is_on(wildcard.region, features)
                .then(|| self.wildcard_file(file, wildcard, features))?;
            let target = holder
                .map_or_else(|dead| Some(Err(dead)), |holder| self.offered(holder, file, name, features))?;
            Some(Binding::Declared { target, import: Some(wildcard.token()), rival: None })
        })
    }

    #[cold]
    fn missing_module(&self, module: ModuleId, name: &str) -> Dead {
        let stem = self.files.short_path(module, self.files.folder_of(module)).display();
        fault!(
            rules::MISSING_MODULE,
            "`{}` is not found: there is neither {}.wesl nor {}.wgsl",
            name,
            stem,
            stem
        )
        .into()
    }

    #[cold]
    fn missing(&mut self, module: ModuleId, file: Option<FileId>, name: &str) -> Dead {
        let child = self.files.child(module, name);
        if let Ok(Some(_)) = self.files.file_of(child, false) {
            let finding = fault!(rules::NOT_A_DECLARATION, "`{}` is a module", name);
            return finding.hint(format!("name one of its declarations, as `{name}::…`")).into();
        }
        let Some(File { source, path, .. }) = file.map(|file| &self.files[file]) else {
            return self.missing_module(module, name);
        };
        let holder = self.files.short_path(module, path).display();
        let finding = fault!(rules::MISSING_DECLARATION, "{} declares no `{}`", holder, name);
        let dead = if source.items.contains_key(name) {
            finding.hint("these features switch it off").into()
        } else if source.imports.contains_key(name) {
            finding.hint("it imports one, but only `public import` passes a name on").into()
        } else if let Some(near) = nearest(name, source.items.keys().map(|name| &**name)) {
            Dead::suggesting(finding, name, near)
        } else {
            finding.into()
        };
        Dead { file, ..dead }
    }

    /// Follows names, given by their bytes in `file`, from `from` or else from a package.
    pub fn follow(
        &mut self,
        file: FileId,
        mut from: Option<Target>,
        segments: &[Range<usize>],
        ends_in_item: bool,
        features: Features<'_>,
    ) -> Result<Target, Dead> {
        let text = Arc::clone(&self.files[file].source.module.text);
        let mut is_climbing = from.is_none();
        for (position, segment) in segments.iter().enumerate() {
            let name = &text[segment.clone()];
            is_climbing &= name == "super" && !self.files.is_naga_oil();
            from = Some(match from {
                None => self.start(file, name)?,
                Some(Target::Module(module)) if is_climbing => self.parent(module)?,
                Some(from) => {
                    self.step(file, from, name, ends_in_item && position + 1 == segments.len(), features)?
                }
            });
        }
        match from {
            Some(Target::Module(_) | Target::Constants) if ends_in_item => {
                Err(fault!(rules::NOT_A_DECLARATION, "this is a package")
                    .hint("name one of its declarations")
                    .into())
            }
            from => Ok(from.expect("a path has a name")),
        }
    }

    /// The imports that give a name, under these features.
    pub fn imports(&self, file: FileId, name: &str, features: Features<'_>) -> Vec<Import> {
        let source = &self.files[file].source;
        let imports = source
            .imports
            .get(name)
            .into_iter()
            .flatten()
            .map(|&position| source.module.imports[position as usize]);
        let on: Vec<_> =
            imports.clone().filter(|import| source.module.is_on(import.region, features)).collect();
        if on.is_empty() && self.is_lenient { imports.take(1).collect() } else { on }
    }

    /// What the segments of a token mean, where no local hides them.
    pub fn bind(
        &mut self,
        file: FileId,
        segments: &[Range<usize>],
        ends_in_item: bool,
        features: Features<'_>,
    ) -> Binding {
        let module = Arc::clone(&self.files[file].source.module);
        let first = &module.text[segments[0].clone()];
        let rest = &segments[1..];
        let is_name = rest.is_empty() && ends_in_item;
        let mut found = self.item(file, first, features).filter(|_| is_name).map(|named| (Ok(named), None));
        let mut rival = None;
        for import in self.imports(file, first, features) {
            let token = import.token();
            let start = self.follow(file, None, &module.import_segments(&import), is_name, features);
            let target = start.and_then(|start| self.follow(file, Some(start), rest, ends_in_item, features));
            match &found {
                // A module and a declaration may have one name, as only the first is followed by `::`.
                Some((Ok(earlier), _)) => {
                    rival = rival.or(target.is_ok_and(|named| named != *earlier).then_some(token))
                }
                _ => found = Some((target, Some(token))),
            }
        }
        let (target, import) = match found {
            Some(found) => found,
            None if is_name => return self.bind_undeclared(file, first, features),
            None => (self.follow(file, None, segments, ends_in_item, features), None),
        };
        Binding::Declared { target, import, rival }
    }
}
