//! The module's named lists of metadata.

use rustc_hash::FxHashSet;

use crate::finding::Findings;
use crate::metadata::{Node, Read, annotations, malformed, subobjects};
use crate::model::Shader;
use crate::rules::{code, llvm};
use crate::view_state::Dependencies;

const KNOWN: [&str; 11] = [
    "llvm.ident",
    "llvm.module.flags",
    "dx.version",
    "dx.valver",
    "dx.shaderModel",
    "dx.entryPoints",
    "dx.resources",
    "dx.typeAnnotations",
    "dx.viewIdState",
    "dx.dxrPayloadAnnotations",
    "dx.targetTypes",
];
/// These go with debug information.
const SOURCES: [&str; 4] =
    ["dx.source.contents", "dx.source.defines", "dx.source.mainFileName", "dx.source.args"];
/// Making a container moves these into parts of their own.
const ROOT_SIGNATURE: &str = "dx.rootSignature";
const SUBOBJECTS: &str = "dx.subobjects";
/// LLVM drops debug information of any other version.
const DEBUG_VERSION: u64 = 3;
/// The numbers of a module flag's behaviours, from `Error` to `AppendUnique`.
const FLAG_BEHAVIOURS: std::ops::RangeInclusive<u64> = 1..=6;
const REQUIRE_BEHAVIOUR: u64 = 3;
const FIRST_APPENDING_BEHAVIOUR: u64 = 5;

pub fn check(shader: &Shader, is_in_container: bool, findings: &mut Findings) {
    let module = &shader.module;
    let has_debug_information = Node::all_named(module, "llvm.module.flags").any(|flag| {
        flag.fields("").is_ok_and(|[_, key, value]| {
            key.as_string() == Some("Debug Info Version") && value.as_integer() == Some(DEBUG_VERSION)
        })
    });
    for (name, nodes) in &module.named_metadata {
        let name = name.as_str();
        let is_known = KNOWN.contains(&name)
            || name.starts_with("llvm.dbg.")
            || has_debug_information && SOURCES.contains(&name)
            || !is_in_container
                && (name == ROOT_SIGNATURE || name == SUBOBJECTS && shader.target.is_library());
        expect!(findings, is_known, code::Known, "DXIL has no metadata `{}`", name);
        let is_node =
            |&id| Node::new(module, id).as_list().is_some() || Node::new(module, id).is_debug_information();
        expect!(
            findings,
            nodes.iter().all(is_node),
            llvm::NAMED_METADATA,
            "`!{}` must be a list of nodes",
            name
        );
    }
    for compiler in Node::all_named(module, "llvm.ident") {
        let is_string = compiler.fields("").is_ok_and(|[name]| name.as_string().is_some());
        expect!(findings, is_string, llvm::NAMED_METADATA, "each node of `!llvm.ident` holds one string");
    }
    let mut keys = FxHashSet::default();
    for flag in Node::all_named(module, "llvm.module.flags") {
        let is_sound = flag.fields("").is_ok_and(|[behaviour, key, value]| {
            match (behaviour.as_integer(), key.as_string()) {
                (Some(REQUIRE_BEHAVIOUR), Some(_)) => value.fields::<2>("").is_ok(),
                (Some(FIRST_APPENDING_BEHAVIOUR..), _) if value.as_list().is_none() => false,
                (Some(behaviour), Some(key)) => FLAG_BEHAVIOURS.contains(&behaviour) && keys.insert(key),
                _ => false,
            }
        });
        expect!(
            findings,
            is_sound,
            llvm::NAMED_METADATA,
            "each node of `!llvm.module.flags` is a behaviour, a key of its own and a value"
        );
    }
    let subobjects = Node::all_named(module, SUBOBJECTS).try_for_each(subobjects::read);
    findings.accept_read(subobjects);
    let payloads = annotations::check_payloads(shader, findings);
    findings.accept_read(payloads);
    if let (Some(words), Some(entry)) = (findings.accept_read(view_state(shader)), shader.only_entry()) {
        let is_whole =
            words.is_empty() || Dependencies::read(&words, entry.interface.kind, shader.flags).is_whole;
        // In a container, the part PSV0 is compared with what there is.
        expect!(
            findings,
            is_whole || is_in_container,
            code::ContentMatches,
            "`!dx.viewIdState` is shorter than its own counts say"
        );
    }
}

/// The words of `!dx.viewIdState`, which says what each output depends on. Empty if there is none.
pub fn view_state(shader: &Shader) -> Read<Vec<u32>> {
    const WHAT: &str = "the state of the view id";
    let Some(state) = Node::only_named(&shader.module, "dx.viewIdState")? else { return Ok(Vec::new()) };
    let [words] = state.fields(WHAT)?;
    let element = shader.type_of(words.value(WHAT)?).shape.member(0);
    if !element.is_some_and(|element| element.is_int(32)) {
        return Err(malformed(WHAT, "an array of `i32`"));
    }
    words.array(WHAT)
}
