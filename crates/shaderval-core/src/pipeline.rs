//! Links the entry points of some files, and words what does not match.

use std::path::Path;
use std::sync::Arc;

use shaderval_diagnostics::{Diagnostic, Place, Severity, nearest};
use shaderval_engine::{Db, Key};
use shaderval_options::Api as Environment;
use shaderval_options::{Options, SpirvOptions};
use shaderval_pipeline::device::{Device, NEWEST_VULKAN};
use shaderval_pipeline::link::{End, Mismatch, check_blocks, is_graphics, moved_output, turn};
use shaderval_pipeline::rules::{LINK_RESOURCE, LINK_VECTOR_SIZE, SELECTION};
use shaderval_pipeline::{Api, Description, Entry, Need, Values, shown_values};
use shaderval_stages::Stage;

/// At most this many ways to pick one form of each file are linked.
const MOST_COMBINATIONS: usize = 1 << 20;
/// A search for values that all stages share gives up after this many steps, and takes it that there are some.
const MOST_STEPS: usize = 1 << 22;

/// A file of a pipeline.
pub struct Member<'a> {
    pub path: &'a Path,
    pub descriptions: &'a [Description],
    pub has_error: bool,
    pub options: &'a Options,
    pub devices: &'a [Arc<Device>],
    /// The only one to link, if one is named.
    pub entry: Option<&'a str>,
    /// Its own report is shown. Otherwise its faults go to that of another member.
    pub is_reported: bool,
}

/// Why the members make no pipeline.
struct Refusal {
    member: usize,
    message: String,
    help: Option<String>,
}

impl Refusal {
    fn new(member: usize, message: String) -> Self {
        Self { member, message, help: None }
    }
}

/// The entry points to link, each with the position of its file.
fn select<'a>(
    members: &[Member<'_>],
    forms: &[&'a Description],
    names: &[String],
) -> Result<Vec<(usize, &'a Entry)>, Refusal> {
    let mut all = Vec::new();
    let missing = |position, name: &str, entries: &mut dyn Iterator<Item = &'a Entry>| {
        let near = nearest(name, entries.map(|entry| entry.name.as_str()));
        let help = near.map(|near| format!("did you mean `{near}`?"));
        Refusal { member: position, message: format!("there is no entry point `{name}` to link"), help }
    };
    for (position, (member, form)) in members.iter().zip(forms).enumerate() {
        if form.api != forms[0].api {
            return Err(Refusal::new(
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
    fn vulkan_devices(&self) -> impl Iterator<Item = &Device> {
        self.devices.iter().map(Arc::as_ref).filter(|device| device.api == Api::Vulkan)
    }

    /// The names of what is known to lack what a mismatch needs. With no device, the target environment tells only
    /// of `maintenance4`.
    fn lacking(&self, mismatch: &Mismatch, need: &Need) -> Vec<&str> {
        if self.vulkan_devices().next().is_some() || mismatch.code != &LINK_VECTOR_SIZE {
            return self
                .vulkan_devices()
                .filter(|device| !device.meets(need))
                .map(|device| &*device.name)
                .collect();
        }
        let spirv = &self.options.spirv;
        let env = spirv.target_env.filter(|env| env.api == Environment::Vulkan && env.api_version < (1, 3));
        env.filter(|_| !spirv.allow_localsizeid).map(|env| env.name).into_iter().collect()
    }

    fn has_mutable_descriptors(&self) -> bool {
        self.vulkan_devices().next().is_some()
            && self.vulkan_devices().all(|device| device.has_feature("mutableDescriptorType"))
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

    fn refuse(&mut self, Refusal { member, message, help }: Refusal) {
        let holder = self.holder(member);
        if self.seen.insert(Key::of(&message)) {
            self.found.push((
                holder,
                Diagnostic::new(&SELECTION, message, self.place(member, holder, &Place::default()))
                    .with_help(help),
            ));
        }
    }

    fn add(&mut self, mismatch: &Mismatch, entries: &[(usize, &Entry)], forms: &[&Description]) {
        let end = |(stage, anchor): End| (entries[stage].0, entries[stage].1.at(anchor));
        let (member, (name, place)) = end(mismatch.at);
        let mut message = format!("`{name}` {}", mismatch.message);
        if let Some(need) = &mismatch.unless {
            let lacking = self.members[member].lacking(mismatch, need);
            if lacking.is_empty() {
                return;
            }
            message += &format!(", which on {} needs {}", lacking.join(", "), need.words());
        }
        let key = Key::of(&(&message, member));
        let Some(values) =
            (!self.seen.contains(&key)).then(|| shared_values(forms, Vec::new(), &mut 0)).flatten()
        else {
            return;
        };
        self.seen.insert(key);
        let holder = self.holder(member);
        let mut diagnostic = Diagnostic::new(mismatch.code, message, self.place(member, holder, place))
            .with_help(mismatch.help.clone());
        if mismatch.code == &LINK_RESOURCE
            && forms[0].api == Api::Vulkan
            && self.members[member].has_mutable_descriptors()
        {
            diagnostic.severity = Severity::Warning;
            diagnostic.help = Some("the binding needs a mutable descriptor type that has both kinds".into());
        }
        diagnostic.condition.values = shown_values(&values);
        diagnostic.references.extend(mismatch.vuids.iter().cloned());
        let moved = moved_output(&entries.iter().map(|&(_, entry)| entry).collect::<Vec<_>>(), mismatch);
        for (related, role) in mismatch.related.iter().chain(&moved) {
            let (member, (name, place)) = end(*related);
            diagnostic =
                diagnostic.with_related(format!("{role}, `{name}`"), self.place(member, holder, place));
        }
        self.found.push((holder, diagnostic));
    }

    /// Decides the indices that depend on what an earlier stage writes.
    fn add_divergent_indices(&mut self, entries: &[(usize, &Entry)]) {
        let mut stages = entries.to_vec();
        stages.sort_by_key(|(_, entry)| turn(entry.interface.stage));
        let varyings: Vec<_> = stages.iter().map(|(_, entry)| &entry.varyings).collect();
        for fault in shaderval_divergence::link(&varyings) {
            let member = stages[fault.stage].0;
            let holder = self.holder(member);
            let mut diagnostic = fault.diagnostic.clone();
            if !self.seen.insert(Key::of(&(&diagnostic.message, fault.access, member))) {
                continue;
            }
            diagnostic.places_mut().for_each(|place| *place = self.place(member, holder, place));
            for (stage, step) in fault.earlier {
                let message = format!("in an earlier stage, {}", step.message);
                diagnostic =
                    diagnostic.with_related(message, self.place(stages[stage].0, holder, &step.place));
            }
            self.found.push((holder, diagnostic));
        }
    }
}

/// The faults of a pipeline, each with the member whose report it belongs in. `names` are those of `--entry`.
pub fn link(db: &dyn Db, members: &[Member<'_>], names: &[String]) -> Vec<(usize, Diagnostic)> {
    let mut faults = Faults { members, found: Vec::new(), seen: Default::default() };
    let counts = || members.iter().map(|member| member.descriptions.len());
    for (position, member) in members.iter().enumerate().filter(|(_, member)| member.descriptions.is_empty())
    {
        if !member.is_reported || !member.has_error {
            let path = member.path.display();
            faults.refuse(Refusal::new(
                position,
                format!("{path} has no entry point that can be read, so the pipeline was not linked"),
            ));
        }
    }
    let combinations =
        counts().try_fold(1usize, usize::checked_mul).filter(|&count| count <= MOST_COMBINATIONS);
    if combinations.is_none() {
        let message = format!(
            "the stages have more than {MOST_COMBINATIONS} combinations of interfaces, so they were not linked"
        );
        faults.refuse(Refusal::new(0, message));
    }
    for mut combination in 0..combinations.unwrap_or(0) {
        // The combination's number has a digit for each member, which picks its form.
        let mut forms = Vec::with_capacity(members.len());
        for descriptions in members.iter().map(|member| member.descriptions) {
            forms.push(&descriptions[combination % descriptions.len()]);
            combination /= descriptions.len();
        }
        match select(members, &forms, names) {
            Err(refusal) => faults.refuse(refusal),
            Ok(entries) => {
                let interfaces: Vec<_> = entries.iter().map(|(_, entry)| entry.interface.clone()).collect();
                let mismatches = shaderval_engine::pipeline::mismatches(db, forms[0].api, &interfaces);
                let blocks = check_blocks(&entries.iter().map(|&(_, entry)| entry).collect::<Vec<_>>());
                mismatches.iter().chain(&blocks).for_each(|mismatch| faults.add(mismatch, &entries, &forms));
                faults.add_divergent_indices(&entries);
            }
        }
    }
    faults.found
}

/// Lets a module do what all the Vulkan devices allow, and no more. The oldest gives the target environment, unless
/// one was chosen.
pub fn adopt_devices(options: &mut SpirvOptions, devices: &[Arc<Device>]) {
    let vulkan = || devices.iter().filter(|device| device.api == Api::Vulkan);
    let Some(version) = vulkan().map(|device| device.version()).min() else { return };
    let all_have = |feature| vulkan().all(|device| device.has_feature(feature));
    let name = match version {
        1 if vulkan().all(|device| device.meets(&Need::Version(4))) => "vulkan1.1spv1.4".to_owned(),
        _ => format!("vulkan1.{}", version.min(NEWEST_VULKAN)),
    };
    options.target_env = options.target_env.or(name.parse().ok());
    options.relax_block_layout =
        vulkan().all(|device| device.version() > 0 || device.has_extension("VK_KHR_relaxed_block_layout"));
    options.uniform_buffer_standard_layout = all_have("uniformBufferStandardLayout");
    options.scalar_block_layout = all_have("scalarBlockLayout");
    options.workgroup_scalar_block_layout = all_have("workgroupMemoryExplicitLayoutScalarBlockLayout");
    options.allow_offset_texture_operand = all_have("maintenance8");
    options.allow_vulkan_32_bit_bitwise = all_have("maintenance9");
    // The check of the devices reports this one, and names those that lack it.
    options.allow_localsizeid = true;
}
