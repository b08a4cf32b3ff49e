//! The requests, and their answers.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use shaderval_core::{Library, Options, Report, Setup};
use shaderval_diagnostics::text::decode;
use shaderval_options::{Format, Indent, SettingKind, Style};
use shaderval_wgsl_ide::Syntax;
use shaderval_wgsl_ide::format::format;

/// The greatest number of the distinct shaders that are checked for one root.
const MOST_PERMUTATIONS: u32 = 4096;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// The flags that take no value, and the extensions of shaders.
    Describe,
    /// The options of the files that are set from now on.
    Options(Vec<(String, String)>),
    SetFile(String),
    RemoveFile(String),
    ReloadImport(String),
    Check(String),
    Pipeline(Vec<String>),
    Reflect(String),
    Requires(String),
    /// The spaces of an indent, or 0 for a tab, and the width of a line.
    Format(Option<u8>, Option<u16>),
    /// The names and texts of the modules in a WESL package's bundle.
    BundledModules,
    Stats,
}

/// A library that JavaScript holds, with its options.
pub struct Session {
    library: Library,
    options: Options,
}

fn options_of(settings: &[(String, String)]) -> Result<Options, shaderval_core::Error> {
    let mut options = Options::default();
    let mut varied = Vec::new();
    for (name, value) in settings {
        match name.as_str() {
            "vary" => varied.push(value.as_str()),
            "profile" => _ = options.add_profile(value, None)?,
            _ => _ = options.set(name, value)?,
        }
    }
    if !varied.is_empty() {
        options.vary(varied, MOST_PERMUTATIONS);
    }
    Ok(options)
}

fn described() -> Value {
    let switches = shaderval_options::Options::settings()
        .filter(|setting| matches!(setting.kind, SettingKind::Switch(_)));
    json!({
        "switches": switches.map(|setting| setting.name).collect::<Vec<_>>(),
        "extensions": Format::EXTENSIONS.map(|(extension, _)| extension),
    })
}

fn shown(report: &Report) -> Value {
    json!({ "json": report.to_json(), "text": report.to_string(), "imports": report.imports() })
}

fn formatted(contents: &[u8], indent: Option<u8>, line_width: Option<u16>) -> Result<String, String> {
    let usual = Style::default();
    let indent =
        indent.map_or(usual.indent, |spaces| if spaces == 0 { Indent::Tab } else { Indent::Spaces(spaces) });
    let style = Style { indent, line_width: line_width.unwrap_or(usual.line_width) };
    // WESL's grammar has all of WGSL's.
    format(&decode(contents)?, Syntax::Wesl, style).map_err(|fault| {
        let place = fault.place.position.map(|at| format!("{}:{}: ", at.line, at.column));
        format!("{}{}", place.unwrap_or_default(), fault.headline())
    })
}

impl Session {
    pub fn new(import: fn(&Path) -> Option<Vec<u8>>) -> Self {
        Self {
            library: Library::with_setup(Options::default(), Setup::default().imports(import)),
            options: Options::default(),
        }
    }

    /// `{"value": …}` or `{"error": "…"}`.
    pub fn answer(&mut self, request: &[u8], contents: Vec<u8>) -> String {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        match request.and_then(|request| self.serve(request, contents)) {
            Ok(value) => json!({ "value": value }).to_string(),
            Err(error) => json!({ "error": error }).to_string(),
        }
    }

    fn serve(&mut self, request: Request, contents: Vec<u8>) -> Result<Value, String> {
        let absent = |path: &str| format!("the library has no file {path}");
        let library = &mut self.library;
        Ok(match request {
            Request::Describe => described(),
            Request::Options(settings) => {
                self.options = options_of(&settings).map_err(|error| error.to_string())?;
                Value::Null
            }
            Request::SetFile(path) => {
                library.set_file_with_options(path, contents, &self.options);
                Value::Null
            }
            Request::RemoveFile(path) => library.remove_file(path).into(),
            Request::ReloadImport(path) => {
                library.reload_import(path);
                Value::Null
            }
            Request::Check(path) => shown(&library.report(&path).ok_or_else(|| absent(&path))?),
            Request::Pipeline(paths) => library
                .pipeline(&paths)
                .ok_or_else(|| absent(&paths.join(" or ")))?
                .iter()
                .map(shown)
                .collect(),
            Request::Reflect(path) => library.reflect(&path).ok_or_else(|| absent(&path))?.into(),
            Request::Requires(path) => json!(library.requires(&path).ok_or_else(|| absent(&path))?),
            Request::Format(indent, line_width) => formatted(&contents, indent, line_width)?.into(),
            Request::BundledModules => json!(shaderval_embedded::string_properties(&decode(&contents)?)),
            Request::Stats => json!(library.stats()),
        })
    }
}
