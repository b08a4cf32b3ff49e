//! The editor's settings: the flags of `check`, by their names, as in shaderval.toml.

use serde_json::Value;
use shaderval_options::Options;

use crate::cli::Outcome;
use crate::cli::arguments::{LEVELS, Lsp};
use crate::cli::config::Finder;

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The settings come after the flags, and so prevail. Editors put keys of their own among them.
pub fn applied(mut flags: Lsp, settings: &Value) -> Outcome<Lsp> {
    for (name, value) in settings.get("shaderval").unwrap_or(settings).as_object().into_iter().flatten() {
        let values: Vec<_> = match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(table) => {
                table.iter().map(|(name, value)| format!("{name}={}", plain(value))).collect()
            }
            _ => vec![plain(value)],
        };
        if let Some(&(_, severity, _)) = LEVELS.iter().find(|(level, ..)| level == name) {
            flags.severities.0.extend(values.into_iter().map(|rule| (rule, severity)));
        } else if let Some(setting) =
            Options::settings().find(|own| own.name == name || Some(own.name) == name.strip_suffix('s'))
        {
            flags.options.0.extend(values.into_iter().map(|value| (setting.name, value)));
        }
    }
    Finder::new(&flags.config, &flags.options, &flags.severities)?;
    Ok(flags)
}
