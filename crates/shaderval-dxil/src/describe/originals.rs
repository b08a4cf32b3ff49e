//! What the source said of each resource. DXC moves that out of the program, into a copy of it in the part STAT.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_dxil_syntax::bitcode;
use shaderval_dxil_syntax::container::{Container, PartName, Program};
use shaderval_pipeline::reflection::Member;

use super::members;
use crate::finding::Findings;
use crate::metadata;
use crate::model::{NEWEST_MINOR, Shader};
use crate::tables::Class;

#[derive(Clone, Default)]
pub struct Original {
    /// Empty if it is not known.
    pub name: String,
    pub struct_name: Option<String>,
    pub members: Vec<Member>,
}

/// What the source declared, by a resource's class and id.
pub type Originals = FxHashMap<(Class, u32), Original>;

/// No verdict depends on that part, so one that cannot be read is passed over.
fn copy_in(container: &Container<'_>) -> Option<Shader> {
    let program = Program::read(PartName::STATISTICS, container.part(PartName::STATISTICS)?).ok()?;
    let mut copy =
        metadata::read(Arc::new(bitcode::read(program.bitcode).ok()?), true, &mut Findings::default())
            .ok()?;
    // It is not meant for a validator, and has the newest form of annotations whichever one it names.
    copy.target.validator = NEWEST_MINOR;
    Some(copy)
}

pub fn read(shader: &Shader, container: Option<&Container<'_>>) -> Originals {
    let copy = container.and_then(copy_in);
    let source = copy.as_ref().unwrap_or(shader);
    let resources = source.resources.all.iter().zip(members::of_resources(source));
    resources
        .map(|(resource, (struct_name, members))| {
            (
                (resource.properties.class, resource.id),
                Original { name: resource.name.clone(), struct_name, members },
            )
        })
        .collect()
}
