//! Preprocesses each permutation as its engine does, and validates the result with naga, all in one process.
//!
//! `preprocessors-naga naga-oil|vello FOLDER LIST`. A line of LIST is a root's path in FOLDER, then the features that
//! are on and the constants as `NAME=VALUE`, between spaces. It answers with a line: `valid`, or `invalid` and why.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue, get_preprocessor_data,
};
use vello_shaders::compile::preprocess::{get_imports, preprocess};

/// One composer serves all permutations, as in Bevy, so it builds each module once for the definitions that it reads.
struct Oil {
    composer: Composer,
    /// Texts by their import paths.
    modules: HashMap<String, String>,
}

impl Oil {
    fn read(&mut self, folder: &Path) -> io::Result<()> {
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.is_dir() {
                self.read(&path)?;
            } else if path.extension().is_some_and(|extension| extension == "wgsl") {
                let text = fs::read_to_string(&path)?;
                self.modules.extend(get_preprocessor_data(&text).0.map(|name| (name, text)));
            }
        }
        Ok(())
    }

    /// The composer wants a module's imports before the module.
    fn add_imports(&mut self, text: &str) -> Result<(), String> {
        for import in get_preprocessor_data(text).1 {
            let name = import.import;
            if self.composer.contains_module(&name) {
                continue;
            }
            // Taken out, so that a circle of imports ends.
            let Some(source) = self.modules.remove(&name) else { continue };
            let added = self.add_imports(&source).and_then(|()| {
                let module = ComposableModuleDescriptor { source: &source, file_path: &name, ..Default::default() };
                self.composer.add_composable_module(module).map(drop).map_err(|error| format!("{name}: {error}"))
            });
            self.modules.insert(name, source);
            added?;
        }
        Ok(())
    }

    fn judge(&mut self, source: &str, definitions: &[&str]) -> Result<(), String> {
        self.add_imports(source)?;
        let shader_defs = definitions.iter().map(|text| definition(text)).collect();
        let root = NagaModuleDescriptor { source, file_path: "root", shader_defs, ..Default::default() };
        self.composer.make_naga_module(root).map(drop).map_err(|error| format!("{:?}", error.inner))
    }
}

fn definition(text: &str) -> (String, ShaderDefValue) {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    let value = match (value.trim_end_matches('u').parse(), value.parse()) {
        (Ok(number), _) => ShaderDefValue::UInt(number),
        (_, Ok(number)) => ShaderDefValue::Int(number),
        _ => ShaderDefValue::Bool(value == "true"),
    };
    (name.to_owned(), value)
}

fn judge_vello(source: &str, features: &[&str], imports: &HashMap<String, String>) -> Result<(), String> {
    let text = preprocess(source, "root", &features.iter().map(|&name| name.to_owned()).collect(), imports);
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| error.to_string())?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    validated.map(drop).map_err(|error| format!("{:?}", error.as_inner()))
}

fn main() -> io::Result<()> {
    let [kind, folder, list] = [1, 2, 3].map(|position| std::env::args().nth(position).unwrap_or_default());
    let folder = Path::new(&folder);
    let composer = Composer::default().with_capabilities(Capabilities::all());
    let mut oil = Oil { composer, modules: HashMap::new() };
    let vello_imports = (kind == "vello").then(|| get_imports(folder));
    if vello_imports.is_none() {
        oil.read(folder)?;
    }
    for line in fs::read_to_string(list)?.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let Some((root, definitions)) = words.split_first() else { continue };
        let source = fs::read_to_string(folder.join(root))?;
        let verdict = match &vello_imports {
            Some(imports) => judge_vello(&source, definitions, imports),
            None => oil.judge(&source, definitions),
        };
        match verdict {
            Ok(()) => println!("valid"),
            Err(reason) => println!("invalid {}", reason.replace('\n', " ")),
        }
    }
    Ok(())
}
