//! The module's versions, and the list of its entry points.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::{Module, ValueId};
use shaderval_engine::Hashed;

use super::entries::{self, EntryRecord};
use super::node::{Node, Read, malformed};
use super::{resources, unlowered};
use crate::finding::{Finding, Findings, Malformed};
use crate::model::{Entry, Flags, NEWEST_MINOR, Resource, Resources, Role, Shader, Target, global_of};
use crate::rules::code;
use crate::tables::ShaderKind;
use crate::types::Types;

const TRIPLE: &str = "dxil-ms-dx";
const MAJOR_MODEL: u32 = 6;
/// The major version of DXIL and of the validator.
const MAJOR_VERSION: u32 = 1;

/// Why nothing more can be said of a module.
pub enum Unresolved {
    NoProgram,
    Unsupported(String),
    Invalid(Box<Finding>),
}

impl From<Malformed> for Unresolved {
    fn from(Malformed(cause): Malformed) -> Self {
        Self::Invalid(fault!(code::WellFormed, "{}", cause))
    }
}

/// What both forms of a module declare.
pub struct Declared {
    pub target: Target,
    /// `None` if the module has no such property.
    pub flags: Option<Flags>,
    /// Each with its symbol.
    pub resources: Vec<(Resource, Option<ValueId>)>,
    pub entries: Vec<Entry>,
}

pub fn read(
    module: Arc<Module>,
    is_in_container: bool,
    findings: &mut Findings,
) -> Result<Shader, Unresolved> {
    let types = Types::new(&module).ok_or_else(|| {
        Unresolved::Invalid(fault!(code::Valid, "a type contains itself, or is nested too deeply"))
    })?;
    let declared = match (Node::only_named(&module, "dx.shaderModel")?, unlowered::model(&module)) {
        (Some(model), _) => lowered(&module, &types, model, is_in_container, findings)?,
        (None, Some((kind, minor))) => {
            let target = target(kind, [MAJOR_MODEL, minor], 0)?;
            let target = Target { is_unlowered: true, ..target };
            let resources = unlowered::resources(&module).map(|resource| (resource, None)).collect();
            Declared { target, flags: None, resources, entries: unlowered::entries(&module) }
        }
        (None, None) if module.triple.starts_with("dxil") => return Err(missing("dx.shaderModel")),
        (None, None) => return Err(Unresolved::Unsupported("this LLVM module is not for DXIL".into())),
    };

    let Declared { target, flags, resources, entries } = declared;
    let (resources, symbols): (Vec<_>, Vec<_>) = resources.into_iter().unzip();
    let mut resource_of_global = FxHashMap::default();
    for (position, symbol) in symbols.iter().enumerate() {
        let Some(global) = symbol.and_then(|symbol| global_of(&module, symbol)) else { continue };
        if let Some(first) = resource_of_global.insert(global, position) {
            expect!(
                findings,
                !target.is_library(),
                code::ResourceMapToSingleEntry,
                "{} and {} have one variable",
                resources[first],
                resources[position]
            );
        }
    }
    let mut roles = FxHashMap::default();
    for (position, entry) in entries.iter().enumerate() {
        roles.insert(entry.function, Role { entry: position, is_patch_function: false });
        if let Some(function) = entry.state.tessellation.patch_function {
            roles.entry(function).or_insert(Role { entry: position, is_patch_function: true });
        }
    }
    let resources = Hashed::new(Resources::new(resources));
    let (declares_flags, flags) = (flags.is_some(), flags.unwrap_or_default());
    Ok(Shader {
        module,
        types,
        target,
        flags,
        declares_flags,
        resources,
        symbols,
        resource_of_global,
        entries,
        roles,
    })
}

fn missing(name: &str) -> Unresolved {
    Unresolved::Invalid(fault!(code::Required, "the module lacks `!{}`", name))
}

fn target(kind: Option<ShaderKind>, [major, minor]: [u32; 2], validator: u32) -> Result<Target, Unresolved> {
    if [major, minor] == [MAJOR_MODEL, NEWEST_MINOR + 1] {
        return Err(Unresolved::Unsupported(format!("shader model 6.{minor} is a preview")));
    }
    match kind {
        Some(kind) if major == MAJOR_MODEL && (kind.least_minor()..=NEWEST_MINOR).contains(&minor) => {
            Ok(Target {
                kind,
                minor,
                validator,
                has_native_16_bits: false,
                counts_feedback: false,
                is_unlowered: false,
            })
        }
        _ => Err(Unresolved::Invalid(fault!(code::Name, "the module names no shader model that exists"))),
    }
}

/// The major and the minor number.
fn version(module: &Module, name: &str) -> Read<Option<[u32; 2]>> {
    let read = |node: Node<'_>| node.fields::<2>("a version").and(node.numbers("a version"));
    Node::only_named(module, name)?.map(read).transpose()
}

fn lowered(
    module: &Module,
    types: &Types,
    model: Node<'_>,
    is_in_container: bool,
    findings: &mut Findings,
) -> Result<Declared, Unresolved> {
    let [kind, major, minor] = model.fields("the shader model")?;
    let kind = ShaderKind::of_profile(kind.string("the shader model's stage")?);
    let model =
        [major.number("the shader model's major number")?, minor.number("the shader model's minor number")?];
    let dxil = version(module, "dx.version")?.ok_or_else(|| missing("dx.version"))?;
    // dxv gives its own version to a module that has none, when it puts that into a container.
    let default_validator = if is_in_container { 0 } else { NEWEST_MINOR };
    let validator = version(module, "dx.valver")?.unwrap_or([MAJOR_VERSION, default_validator]);
    // Libraries came with shader model 6.1.
    let kind = kind.filter(|&kind| kind != ShaderKind::Library || model[1] > 0);
    let mut target = target(kind, model, validator[1])?;

    expect!(findings, module.triple == TRIPLE, code::Target, "the target must be `{}`", TRIPLE);
    for (what, [major, minor]) in [("DXIL", dxil), ("validator", validator)] {
        let exists = major == MAJOR_VERSION && minor <= NEWEST_MINOR + 1;
        expect!(
            findings,
            exists,
            code::VersionSupported,
            "{} version {}.{} does not exist",
            what,
            major,
            minor
        );
    }
    expect!(
        findings,
        dxil == [MAJOR_VERSION, target.minor],
        code::DxilVersion,
        "shader model 6.{} needs DXIL version 1.{}, not {}.{}",
        target.minor,
        target.minor,
        dxil[0],
        dxil[1]
    );

    let read_entry = |node| entries::read(node, target, findings);
    let records =
        Node::all_named(module, "dx.entryPoints").map(read_entry).collect::<Read<Vec<EntryRecord<'_>>>>()?;
    // The first record speaks for the whole module.
    let first = records.first().ok_or_else(|| missing("dx.entryPoints"))?;
    if !target.is_library() && (records.len() > 1 || first.entry.is_none()) {
        return Err(malformed("`!dx.entryPoints`, outside a library,", "one record with a function").into());
    }
    let flags = first.flags;
    let declares = |flag| flags.is_some_and(|flags| flags.contains(flag));
    target.has_native_16_bits = declares(Flags::NATIVE_16_BITS);
    target.counts_feedback =
        target.is_after_1_9() || target.validator >= 8 && declares(Flags::SAMPLER_FEEDBACK);
    let resources = resources::read(first.resources, module, types)?;
    let entries = records.into_iter().filter_map(|record| record.entry).collect();
    Ok(Declared { target, flags, resources, entries })
}
