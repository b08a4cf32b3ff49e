//! `shaderval diff`.

mod needs;
mod render;
mod version;

use std::path::Path;

use rustc_hash::FxHashMap;
use shaderval_core::reflection::EntryPoint;
use shaderval_pipeline::diff::{Area, Change, changes};
use shaderval_pipeline::{Api, Requirement, requires};

use self::render::Shared;
use self::version::{Entry, File, Version};
use super::arguments::Diff;
use super::terminal::{Outcome, Status, print};

fn of_interface(breaking: bool, message: impl Into<String>) -> Change {
    Change { area: Area::Interface, breaking, message: message.into() }
}

/// Permutations have no names here. They are paired in order if their number is the same, and else each with the nearest.
fn of_forms(old: &[EntryPoint], new: &[EntryPoint], api: Option<Api>) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    if old.len() == new.len() {
        return old.iter().zip(new).flat_map(|(old, new)| changes(old, new, api)).collect();
    }
    let gained = new.iter().filter(|form| !old.contains(form));
    let lost = old.iter().filter(|form| !new.contains(form));
    let to_gained = gained.map(|new| old.iter().map(|old| changes(old, new, api)).min_by_key(Vec::len));
    let from_lost = lost.map(|old| new.iter().map(|new| changes(old, new, api)).min_by_key(Vec::len));
    to_gained.chain(from_lost).flatten().flatten().collect()
}

/// The least device of each API that runs all of a version.
fn all_needs(version: &Version) -> FxHashMap<Api, Vec<Requirement>> {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    let entries = version.files.values().flat_map(|file| file.entries.values());
    for (api, requirements) in entries.filter_map(|entry| entry.needs.as_ref()) {
        let known = all.entry(*api).or_default();
        requirements.iter().for_each(|requirement| requires::merge(known, requirement));
    }
    all
}

struct Comparison {
    /// What a device that served all of the old version has.
    served: FxHashMap<Api, Vec<Requirement>>,
}

impl Comparison {
    fn added(&self, entry: &Entry) -> Vec<Change> {
        let Some((api, needs)) = &entry.needs else { return Vec::new() };
        self.served.get(api).map(|served| needs::gained(served, needs, *api)).unwrap_or_default()
    }

    fn file(&self, old: &File, new: &File) -> Vec<Change> {
        let mut found = Vec::new();
        for (stage, name) in old.entries.keys().filter(|name| !new.entries.contains_key(*name)) {
            found.push(of_interface(true, format!("the {stage} entry point `{name}` was removed")));
        }
        for (key @ (stage, name), entry) in &new.entries {
            let Some(before) = old.entries.get(key) else {
                found.push(of_interface(false, format!("the {stage} entry point `{name}` was added")));
                found.extend(self.added(entry));
                continue;
            };
            let api = entry.needs.as_ref().or(before.needs.as_ref()).map(|&(api, _)| api);
            found.extend(of_forms(&before.forms, &entry.forms, api));
            if let (Some((_, old)), Some((api, new))) = (&before.needs, &entry.needs) {
                found.extend(needs::gained(old, new, *api));
                found.extend(needs::lost(old, new, *api));
            }
        }
        found
    }
}

fn shown_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// One change for all the files whose size differs.
fn of_sizes(old: &Version, new: &Version) -> Option<Shared> {
    let (mut before, mut after, mut files) = (0, 0, Vec::new());
    for (path, file) in &new.files {
        let sizes = old.files.get(path).and_then(|earlier| earlier.bytes.zip(file.bytes));
        if let Some((old, new)) = sizes.filter(|(old, new)| old != new) {
            before += old;
            after += new;
            files.push(shown_path(path));
        }
    }
    let message = format!("the size went from {before} to {after} bytes");
    (!files.is_empty())
        .then_some(Shared { change: Change { area: Area::Size, breaking: false, message }, files })
}

/// Each change once, with those that break first.
fn compare(old: &Version, new: &Version) -> Vec<Shared> {
    let comparison = Comparison { served: all_needs(old) };
    let mut all = Vec::<Shared>::new();
    let mut positions = FxHashMap::default();
    let mut record = |path: &Path, change: Change| {
        let position = *positions.entry(change.clone()).or_insert(all.len());
        if position == all.len() {
            all.push(Shared { change, files: Vec::new() });
        }
        let (files, path) = (&mut all[position].files, shown_path(path));
        if files.last() != Some(&path) {
            files.push(path);
        }
    };
    for (path, file) in old.files.iter().filter(|(path, _)| !new.files.contains_key(*path)) {
        // No host loads a library of functions.
        record(path, of_interface(!file.entries.is_empty(), "the file was removed"));
    }
    for (path, file) in &new.files {
        let found = match old.files.get(path) {
            Some(before) => comparison.file(before, file),
            None => {
                record(path, of_interface(false, "the file was added"));
                file.entries.values().flat_map(|entry| comparison.added(entry)).collect()
            }
        };
        found.into_iter().for_each(|change| record(path, change));
    }
    all.extend(of_sizes(old, new));
    all.sort_by_key(|shared| (!shared.change.breaking, shared.change.area));
    all
}

pub fn run(arguments: &Diff) -> Outcome {
    let mut old = Version::read(&arguments.old, &arguments.flags)?;
    let mut new = Version::read(&arguments.new, &arguments.flags)?;
    let status = old.status.max(new.status);
    if status == Status::Trouble {
        // A file that could not be read would seem to have been added or removed.
        return Ok(status);
    }
    version::align(&mut old, &mut new);
    let all = compare(&old, &new);
    // Freeing every member would take longer than ending the process.
    std::mem::forget((old, new));
    print(&render::render(&all, arguments.format))?;
    Ok(if all.iter().any(|shared| shared.change.breaking) { Status::Invalid } else { status })
}
