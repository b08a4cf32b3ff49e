//! What a project needs to know of a file before anything is linked.

use std::collections::BTreeSet;

use shaderval_diagnostics::text;
use shaderval_options::{Dialect, Format, Header, Outline};
use shaderval_wgsl_syntax::preprocessor::Template;
use shaderval_wgsl_syntax::{Item, Syntax, TokenKind, parse};

use crate::link::{CONSTANTS, marks_public};
use crate::predeclared::Predeclared;
use crate::stack::with_stack;

fn first_name(path: &str) -> Option<String> {
    let name = path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

/// A file of WGSL is read as naga_oil's. Few files of WESL are parsed, since a whole package is read on each run.
pub fn header(format: Format, bytes: &[u8]) -> Header {
    let Ok(text) = text::decode(bytes) else { return Header::default() };
    if format == Format::Wesl {
        return Header {
            import_path: None,
            inclusions: Vec::new(),
            packages: text.split("import ").skip(1).filter_map(first_name).collect(),
            marks_public: text.contains("public")
                && with_stack(|| marks_public(&parse(text.into_owned(), Syntax::Wesl))),
        };
    }
    let template = Template::new(text.into_owned());
    Header {
        import_path: template.import_path().map(str::to_owned),
        packages: template.imports().filter_map(first_name).collect(),
        inclusions: template.imports().map(str::to_owned).collect(),
        marks_public: false,
    }
}

/// `None` if the text has a syntax error, as one for a preprocessor does.
pub fn outline(text: &str) -> Option<Outline> {
    let module = with_stack(|| parse(text.to_owned(), Syntax::Wgsl));
    let declared: BTreeSet<_> =
        module.items.iter().filter_map(|item| Some(module.text_at(item.name?).to_owned())).collect();
    let is_lacking =
        |name: &&str| !declared.contains(*name) && Predeclared::named(name, Dialect::Wgpu).is_none();
    let lacking = module
        .mentions
        .iter()
        .map(|&token| module.text_at(token))
        .filter(is_lacking)
        .map(str::to_owned)
        .collect();
    let is_entry_point = |item: &Item| {
        let mut attributes = item.attributes.iter().map(|attribute| module.text_at(attribute.name));
        attributes.any(|name| matches!(name, "vertex" | "fragment" | "compute"))
    };
    let has_entry_point = module.items.iter().any(is_entry_point);
    module.errors.is_empty().then_some(Outline { declared, lacking, has_entry_point })
}

/// Whether a text has an import, a condition or a path of WESL.
pub fn uses_wesl(bytes: &[u8]) -> bool {
    let Ok(text) = text::decode(bytes) else { return false };
    if !text.contains("::") && !text.contains("@if") {
        return false;
    }
    let module = with_stack(|| parse(text.into_owned(), Syntax::Wesl));
    // Any other `a::b` is more likely a habit from Rust or C++.
    let is_path = |&token: &u32| {
        module.kind_at(token) == TokenKind::Qualified
            && matches!(first_name(module.text_at(token)).as_deref(), Some("package" | "super" | CONSTANTS))
    };
    let has_wesl = !module.import_statements.is_empty()
        || !module.regions.is_empty()
        || module.mentions.iter().any(is_path);
    has_wesl && module.errors.iter().all(|error| !error.problem.needs_preprocessor())
}
