//! Links the entry points of some files, and words what does not match.

use std::path::Path;

use shaderval_diagnostics::{Diagnostic, Place, Severity, UNSUPPORTED, nearest};
use shaderval_engine::{Db, Key, Report};
use shaderval_options::Api as Environment;
use shaderval_options::Options;
use shaderval_pipeline::device::Device;
use shaderval_pipeline::link::{End, Mismatch, is_graphics};
use shaderval_pipeline::rules::{LINK_STAGES, LINK_VECTOR_SIZE};
use shaderval_pipeline::{Api, Description, Entry, Need, Values, shown_values};
use shaderval_stages::Stage;

/// Of the ways to pick one form of each file.
const MOST_COMBINATIONS: usize = 1 << 20;
/// A search for values that all stages share gives up after this many steps, and takes it that there are some.
const MOST_STEPS: usize = 1 << 22;

/// A file of a pipeline.
pub struct Member<'a> {
    pub path: &'a Path,
    pub report: &'a Report,
    pub options: &'a Options,
    pub devices: &'a [std::sync::Arc<Device>],
    /// The only one to link, if one is named.
    pub entry: Option<&'a str>,
    /// Its own report is shown. Otherwise its faults go to that of another member.
    pub is_reported: bool,
}

/// Each with the position of its file.
fn select<'a>(
    members: &[Member<'_>],
    forms: &[&'a Description],
    names: &[String],
) -> Result<Vec<(usize, &'a Entry)>, (usize, String)> {
    let mut all = Vec::new();
    let missing = |position, name: &str, entries: &mut dyn Iterator<Item = &'a Entry>| {
        let near = nearest(name, entries.map(|entry| entry.name.as_str()))
            .map(|near| format!("; did you mean `{near}`?"));
        (position, format!("there is no entry point `{name}` to link{}", near.unwrap_or_default()))
    };
    for (position, (member, form)) in members.iter().zip(forms).enumerate() {
        if form.api != forms[0].api {
            return Err((
                position,
                format!(
                    "it is in another language than {}, so the two cannot be linked",
                    members[0].path.display()
                ),
            ));
        }
        let before = all.len();
        all.extend(
            form.entries
                .iter()
                .filter(|entry| member.entry.is_none_or(|name| entry.name == name))
                .map(|entry| (position, entry)),
        );
        if let Some(name) = member.entry.filter(|_| all.len() == before) {
            return Err(missing(position, name, &mut form.entries.iter()));
        }
    }
    if let Some(name) = names.iter().find(|&name| all.iter().all(|(_, entry)| entry.name != *name)) {
        return Err(missing(0, name, &mut all.iter().map(|&(_, entry)| entry)));
    }
    // Within a stage, those that are named take the place of the others.
    let is_named =
        |position: usize, entry: &Entry| members[position].entry.is_some() || names.contains(&entry.name);
    let named = all.iter().filter(|&&(position, entry)| is_named(position, entry));
    let named_stages: Vec<_> = named.map(|(_, entry)| entry.interface.stage).collect();
    let has_graphics = all.iter().any(|(_, entry)| is_graphics(entry.interface.stage));
    all.retain(|&(position, entry)| {
        let stage = entry.interface.stage;
        stage != Stage::Compute
            && is_graphics(stage) == has_graphics
            && (is_named(position, entry) || !named_stages.contains(&stage))
    });
    Ok(all)
}

/// One case of each form, such that none gives a name another value than the others do.
fn shared_values(forms: &[&Description], mut chosen: Values, steps: &mut usize) -> Option<Values> {
    let Some((form, rest)) = forms.split_first() else { return Some(chosen) };
    for case in &form.cases {
        *steps += 1;
        let agrees = case.iter().all(|(name, value)| {
            chosen.iter().all(|(known, known_value)| known != name || known_value == value)
        });
        if agrees && let Some(values) = shared_values(rest, [&chosen[..], case].concat(), steps) {
            return Some(values);
        }
        if *steps > MOST_STEPS {
            return Some(std::mem::take(&mut chosen));
        }
    }
    None
}

impl Member<'_> {
    /// What is known to lack the feature `maintenance4`.
    fn lacks_maintenance4(&self) -> Option<String> {
        let mut devices = self.devices.iter().filter(|device| device.api == Api::Vulkan).peekable();
        if devices.peek().is_some() {
            let lacking: Vec<_> = devices
                .filter(|device| !device.meets(&Need::Feature("maintenance4".into())))
                .map(|device| &*device.name)
                .collect();
            return (!lacking.is_empty()).then(|| lacking.join(", "));
        }
        let env = self
            .options
            .spirv
            .target_env
            .filter(|env| env.api == Environment::Vulkan && env.api_version < (1, 3));
        env.filter(|_| !self.options.spirv.allow_localsizeid).map(|env| env.name.to_owned())
    }
}

struct Faults<'a> {
    members: &'a [Member<'a>],
    found: Vec<(usize, Diagnostic)>,
    seen: rustc_hash::FxHashSet<Key>,
}

impl Faults<'_> {
    /// The member whose report takes the faults of this one.
    fn holder(&self, member: usize) -> usize {
        if self.members[member].is_reported {
            member
        } else {
            self.members.iter().position(|member| member.is_reported).unwrap_or(member)
        }
    }

    /// A place of `member`, as the report of `holder` shows it.
    fn place(&self, member: usize, holder: usize, place: &Place) -> Place {
        let other_file = (self.members[member].path != self.members[holder].path)
            .then(|| self.members[member].path.to_string_lossy().into_owned());
        Place { path: place.path.clone().or(other_file), ..place.clone() }
    }

    fn refuse(&mut self, member: usize, message: String) {
        let holder = self.holder(member);
        if self.seen.insert(Key::of(&message)) {
            self.found.push((
                holder,
                Diagnostic::new(&LINK_STAGES, message, self.place(member, holder, &Place::default())),
            ));
        }
    }

    fn add(&mut self, mismatch: &Mismatch, entries: &[(usize, &Entry)], forms: &[&Description]) {
        let end = |(stage, anchor): End| (entries[stage].0, entries[stage].1.at(anchor));
        let (member, (name, place)) = end(mismatch.at);
        let mut message = format!("`{name}` {}", mismatch.message);
        if mismatch.rule == &LINK_VECTOR_SIZE {
            let Some(lacking) = self.members[member].lacks_maintenance4() else { return };
            message += &format!("; that needs the feature maintenance4, which is not in {lacking}");
        }
        let key = Key::of(&(&message, member));
        let Some(values) =
            (!self.seen.contains(&key)).then(|| shared_values(forms, Vec::new(), &mut 0)).flatten()
        else {
            return;
        };
        self.seen.insert(key);
        let holder = self.holder(member);
        let mut diagnostic = Diagnostic::new(mismatch.rule, message, self.place(member, holder, place));
        diagnostic.condition.values = shown_values(&values);
        diagnostic.references.extend(mismatch.vuid.clone());
        if let Some((other, role)) = &mismatch.other {
            let (member, (name, place)) = end(*other);
            diagnostic =
                diagnostic.with_related(format!("{role}, `{name}`"), self.place(member, holder, place));
        }
        self.found.push((holder, diagnostic));
    }
}

/// The faults of a pipeline, each with the member whose report it belongs in. `names` are those of `--entry`.
pub fn link(db: &dyn Db, members: &[Member<'_>], names: &[String]) -> Vec<(usize, Diagnostic)> {
    let mut faults = Faults { members, found: Vec::new(), seen: Default::default() };
    let counts = || members.iter().map(|member| member.report.descriptions.len());
    for (position, member) in
        members.iter().enumerate().filter(|(_, member)| member.report.descriptions.is_empty())
    {
        if !member.is_reported
            || member.report.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
        {
            faults.refuse(
                position,
                format!(
                    "{} has no entry point that can be read, so the pipeline was not linked",
                    member.path.display()
                ),
            );
        }
    }
    let combinations =
        counts().try_fold(1usize, usize::checked_mul).filter(|&count| count <= MOST_COMBINATIONS);
    if combinations.is_none() {
        faults.refuse(0, format!("the stages have more than {MOST_COMBINATIONS} combinations of interfaces, so they were not linked"));
    }
    for mut combination in 0..combinations.unwrap_or(0) {
        // The combination's number has a digit for each member, which picks its form.
        let mut forms = Vec::with_capacity(members.len());
        for descriptions in members.iter().map(|member| &member.report.descriptions) {
            forms.push(&descriptions[combination % descriptions.len()]);
            combination /= descriptions.len();
        }
        match select(members, &forms, names) {
            Err((member, message)) => faults.refuse(member, message),
            Ok(entries) => {
                let interfaces: Vec<_> = entries.iter().map(|(_, entry)| entry.interface.clone()).collect();
                let mismatches = shaderval_engine::pipeline::mismatches(db, forms[0].api, &interfaces);
                mismatches.iter().for_each(|mismatch| faults.add(mismatch, &entries, &forms));
            }
        }
    }
    faults.found
}

/// For a file in a library: `link` matches its own entry points, and a device is one that needs no profile.
pub fn check_alone(db: &dyn Db, path: &Path, report: &Report, options: &Options) -> Vec<Diagnostic> {
    let mut devices = Vec::new();
    let mut diagnostics = Vec::new();
    for (name, _) in &options.pipeline.devices {
        match Device::named(name) {
            Some(device) => devices.push(device.into()),
            None => diagnostics.push(Diagnostic::of_file(
                &UNSUPPORTED,
                format!("a library reads no file, so not the profile {name}"),
            )),
        }
    }
    diagnostics.extend(shaderval_pipeline::device::check(&report.descriptions, &devices));
    if options.pipeline.link {
        let member = Member { path, report, options, devices: &devices, entry: None, is_reported: true };
        diagnostics.extend(
            link(db, &[member], &options.pipeline.entries).into_iter().map(|(_, diagnostic)| diagnostic),
        );
    }
    diagnostics
}
