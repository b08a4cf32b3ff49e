//! What a project needs to know of a file before anything is linked.

use shaderval_diagnostics::text;
use shaderval_options::{Format, Header};
use shaderval_wgsl_syntax::preprocessor::Template;
use shaderval_wgsl_syntax::{Syntax, parse};

use crate::link::marks_public;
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
            packages: text.split("import ").skip(1).filter_map(first_name).collect(),
            marks_public: text.contains("public")
                && with_stack(|| marks_public(&parse(text.into_owned(), Syntax::Wesl))),
        };
    }
    let template = Template::new(text.into_owned());
    Header {
        import_path: template.import_path().map(str::to_owned),
        packages: template.imports().filter_map(first_name).collect(),
        marks_public: false,
    }
}
