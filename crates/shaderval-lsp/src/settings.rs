//! The editor's settings: the flags of `check`, by their names, as in shaderval.toml.

use serde_json::Value;
use shaderval_diagnostics::LEVELS;
use shaderval_options::Options;
use shaderval_project::{Finder, Flags, Outcome};

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The settings come after the flags, and so prevail. Editors put keys of their own among them.
pub fn applied(mut flags: Flags, settings: &Value) -> Outcome<Flags> {
    for (name, value) in settings.get("shaderval").unwrap_or(settings).as_object().into_iter().flatten() {
        let values: Vec<_> = match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(plain).collect(),
            Value::Object(table) => {
                table.iter().map(|(name, value)| format!("{name}={}", plain(value))).collect()
            }
            _ => vec![plain(value)],
        };
        if let Some(level) = LEVELS.iter().find(|level| level.name == name) {
            flags.severities.extend(values.into_iter().map(|rule| (rule, level.severity)));
        } else if let Some(setting) = Options::settings()
            .find(|setting| setting.name == name || Some(setting.name) == name.strip_suffix('s'))
        {
            flags.options.0.extend(values.into_iter().map(|value| (setting.name, value)));
        }
    }
    Finder::new(&flags)?;
    Ok(flags)
}
