//! Links each permutation with the wesl crate, and validates it with naga, all in one process.
//!
//! `wesl-naga LIBRARY LIST` takes each folder of LIBRARY as a package. A line of LIST is a root's path,
//! then the features that are on and the constants as `NAME=VALUE`, between spaces. It answers with a line:
//! `valid`, or `invalid` and the reason.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use wesl::syntax::PathOrigin;
use wesl::{CompileOptions, EscapeMangler, Feature, ModulePath, ResolveError, Resolver};

/// Texts by their paths in the library, without the extension. They are read once.
struct Library(HashMap<String, String>);

impl Library {
    fn read(&mut self, top: &Path, folder: &Path) -> std::io::Result<()> {
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.is_dir() {
                self.read(top, &path)?;
            } else if path.extension().is_some_and(|extension| extension == "wesl") {
                let name = path.strip_prefix(top).unwrap_or(&path).with_extension("");
                self.0.insert(name.to_string_lossy().into_owned(), std::fs::read_to_string(&path)?);
            }
        }
        Ok(())
    }
}

/// wesl names a package that another one imports `importer/imported`.
fn package(path: &ModulePath) -> &str {
    match &path.origin {
        PathOrigin::Package(name) => name.rsplit('/').next().unwrap_or(name),
        _ => "",
    }
}

impl Resolver for Library {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let parts: Vec<_> =
            [package(path)].into_iter().chain(path.components.iter().map(String::as_str)).collect();
        let text = self.0.get(&parts.join("/")).map(|text| Cow::Borrowed(text.as_str()));
        text.ok_or_else(|| ResolveError::ModuleNotFound(path.clone(), "no such file".into()))
    }

    fn canonical_path(&self, path: &ModulePath) -> ModulePath {
        ModulePath::new(PathOrigin::Package(package(path).into()), path.components.clone())
    }
}

fn judge(library: &mut Library, line: &str) -> Result<(), String> {
    let mut words = line.split(' ');
    let mut parts = words.next().unwrap_or_default().trim_end_matches(".wesl").split('/').map(String::from);
    let root = ModulePath::new(PathOrigin::Package(parts.next().unwrap_or_default()), parts.collect());
    let (mut options, mut constants) = (CompileOptions::default(), String::new());
    options.features.default = Feature::Disable;
    for word in words.filter(|word| !word.is_empty()) {
        match word.split_once('=') {
            Some((name, value)) => constants += &format!("const {name} = {value};\n"),
            None => drop(options.features.flags.insert(word.into(), Feature::Enable)),
        }
    }
    library.0.insert("constants".into(), constants);
    let linked =
        wesl::compile(&root, library, &EscapeMangler, &options).map_err(|error| format!("wesl: {error}"))?;
    let text = linked.to_string();
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| format!("naga: {error}"))?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    validated.map(drop).map_err(|error| format!("naga: {:?}", error.as_inner()))
}

fn main() -> std::io::Result<()> {
    let (top, mut library) = (std::env::args().nth(1).unwrap_or_default(), Library(HashMap::new()));
    library.read(top.as_ref(), top.as_ref())?;
    for line in std::fs::read_to_string(std::env::args().nth(2).unwrap_or_default())?.lines() {
        match judge(&mut library, line) {
            Ok(()) => println!("valid"),
            Err(reason) => println!("invalid {}", reason.replace('\n', " ")),
        }
    }
    Ok(())
}
