//! `shaderval lsp`, through the protocol.

#![cfg(all(feature = "spirv", feature = "wgsl"))]

mod assistance;
#[path = "../../../../xtask/src/keystrokes/client.rs"]
mod client;
#[path = "../common/mod.rs"]
mod common;
mod diagnostics;
mod dialects;
mod navigation;
mod presentation;
mod protocol;

use std::collections::BTreeMap;

use client::Client;
use common::{BINARY, Project, with_slashes};
use serde_json::{Value, json};

const LIGHT: &str = "\
struct Light {
    colour: vec3f,
    direction: vec3f,
    @if(SHADOWS) bias: f32,
}
const COUNT = 2 * 3u;
// How steep it is.
fn slope(height: f32) -> f32 { return dpdx(height); }
fn shade(light: Light, height: f32) -> vec3f { return light.colour * slope(height); }
";
const MAIN: &str = "\
import package::light::{Light, shade as lit};
@group(0) @binding(0) var<uniform> sun: Light;
@fragment fn main() -> @location(0) vec4f {
    let colour = lit(sun, f32(package::light::COUNT));
    @if(SHADOWS) { let dark = sun.colour * sun.bias; }
    @if(SHADOWS) return vec4f(dark, 1);
    @else return vec4f(colour, 1);
}
";

/// An editor on a folder. Its texts are ASCII, unless a test counts the units itself.
struct Editor {
    project: Project,
    client: Client,
    texts: BTreeMap<String, String>,
}

impl Editor {
    fn with(files: &[(&str, &str)], capabilities: Value) -> Self {
        let project = Project::new();
        files.iter().for_each(|(name, text)| _ = project.write(name, text));
        let client = Client::spawn(&mut project.command(BINARY, "lsp"));
        let mut editor = Self {
            project,
            client,
            texts: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
        };
        editor.client.initialize(
            json!({ "processId": null, "rootUri": editor.uri(""), "capabilities": capabilities }),
        );
        editor
    }

    /// [`MAIN`] is open, and [`LIGHT`] is only on disk.
    fn new() -> Self {
        let actions =
            json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } });
        let capabilities =
            json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] }, "codeAction": actions } });
        let mut editor = Self::with(&[("light.wesl", LIGHT), ("main.wesl", MAIN)], capabilities);
        editor.open("main.wesl", MAIN);
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = with_slashes(self.project.path(name).to_str().unwrap());
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        self.client.open(&self.uri(name), "", text);
    }

    /// The place of the `|` in `marked`, whose other characters are found in the file.
    fn position(&self, name: &str, marked: &str) -> (usize, usize) {
        let text = &self.texts[name];
        let offset = text.find(&marked.replacen('|', "", 1)).unwrap_or_else(|| panic!("no {marked}"))
            + marked.find('|').unwrap();
        (text[..offset].matches('\n').count(), text[..offset].rsplit('\n').next().unwrap().len())
    }

    fn replace(&mut self, name: &str, old: &str, new: &str) {
        let (line, column) = self.position(name, &format!("|{old}"));
        self.client.edit(&self.uri(name), 1, (line, column, column + old.len()), new);
        self.texts.insert(name.into(), self.texts[name].replacen(old, new, 1));
    }

    fn cursor(&self, name: &str, marked: &str) -> Value {
        let (line, character) = self.position(name, marked);
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } })
    }

    fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.client.ask(&format!("textDocument/{method}"), self.cursor(name, marked))
    }

    fn span(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let lines =
                self.texts[name].split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// `FILE:LINE TEXT`.
    fn spot(&self, uri: &Value, range: &Value) -> String {
        let name = uri.as_str().unwrap().strip_prefix(&self.uri("")).unwrap();
        format!(
            "{name}:{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &self.texts[name][self.span(name, range)]
        )
    }

    fn spots(&self, locations: &Value) -> Vec<String> {
        locations
            .as_array()
            .into_iter()
            .flatten()
            .map(|location| self.spot(&location["uri"], &location["range"]))
            .collect()
    }

    fn published(&mut self, name: &str) -> Vec<Value> {
        self.client.settle();
        self.client.published[&self.uri(name)]["diagnostics"].as_array().unwrap().clone()
    }

    /// Each error as `RULE FILE:LINE TEXT`.
    fn errors(&mut self, name: &str) -> Vec<String> {
        let errors = self.published(name).into_iter().filter(|fault| fault["severity"] == 1);
        errors
            .map(|fault| {
                format!(
                    "{} {}",
                    fault["code"].as_str().unwrap(),
                    self.spot(&self.uri(name).into(), &fault["range"])
                )
            })
            .collect()
    }

    /// Each file's new text.
    fn applied(&self, edit: &Value) -> BTreeMap<String, String> {
        let apply = |(uri, edits): (&String, &Value)| {
            let name = uri.strip_prefix(&self.uri("")).unwrap();
            let mut text = self.texts[name].clone();
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(self.span(name, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            (name.to_owned(), text)
        };
        edit["changes"].as_object().unwrap().iter().map(apply).collect()
    }
}

fn strings(items: &Value, field: &str) -> Vec<String> {
    items
        .as_array()
        .into_iter()
        .flatten()
        .map(|item| item.pointer(field).unwrap().as_str().unwrap().to_owned())
        .collect()
}
