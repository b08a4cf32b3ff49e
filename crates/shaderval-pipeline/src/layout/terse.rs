//! Writes a layout with its keys in alphabetical order, and without those that say nothing.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::form::{Bound, EntryPoint, Layout, PushConstants, Varying};
use crate::reflection::{Constant, Member, Texture};

pub struct Terse<'a, T>(pub &'a T);

impl Layout {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Terse(self)).expect("every key is a string") + "\n"
    }
}

impl<T> Serialize for Terse<'_, Vec<T>>
where
    for<'a> Terse<'a, T>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Terse::<T>))
    }
}

/// Lists every field of a type, with its key and its value. A value of `None` is left out.
macro_rules! terse {
    ($($type:ident { $($field:ident as $key:literal => $value:expr,)+ })+) => {$(
        impl Serialize for Terse<'_, $type> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $type { $($field),+ } = self.0;
                let mut object = serializer.serialize_map(None)?;
                $(if let Some(value) = $value {
                    object.serialize_entry($key, &value)?;
                })+
                object.end()
            }
        }
    )+};
}

terse! {
    Layout {
        schema as "$schema" => schema,
        entry_points as "entry_points" => Some(Terse(entry_points)),
        version as "version" => Some(version),
    }
    EntryPoint {
        bindings as "bindings" => Some(Terse(bindings)),
        constants as "constants" => Some(Terse(constants)),
        inputs as "inputs" => Some(Terse(inputs)),
        name as "name" => name,
        outputs as "outputs" => Some(Terse(outputs)),
        path as "path" => path,
        push_constants as "push_constants" => push_constants.as_ref().map(Terse),
        stages as "stages" => Some(stages),
        workgroup_size as "workgroup_size" => workgroup_size,
    }
    Varying {
        component as "component" => component,
        location as "location" => Some(location),
        name as "name" => name,
        semantic as "semantic" => semantic,
        ty as "type" => ty,
    }
    Bound {
        access as "access" => access,
        binding as "binding" => Some(binding),
        count as "count" => count,
        kind as "kind" => Some(kind),
        members as "members" => (!members.is_empty()).then_some(Terse(members)),
        name as "name" => name,
        register as "register" => register,
        set as "set" => Some(set),
        size as "size" => size,
        texture as "texture" => texture.as_ref().map(Terse),
    }
    Texture {
        dimension as "dimension" => dimension,
        format as "format" => format,
        multisampled as "multisampled" => multisampled,
        sample_type as "sample_type" => sample_type,
    }
    PushConstants {
        members as "members" => (!members.is_empty()).then_some(Terse(members)),
        name as "name" => name,
        size as "size" => Some(size),
    }
    Member {
        array_stride as "array_stride" => array_stride,
        matrix_stride as "matrix_stride" => matrix_stride,
        members as "members" => (!members.is_empty()).then_some(Terse(members)),
        name as "name" => Some(name),
        offset as "offset" => offset,
        row_major as "row_major" => row_major,
        size as "size" => size,
        ty as "type" => ty,
    }
    Constant {
        id as "id" => id,
        name as "name" => Some(name),
        ty as "type" => Some(ty),
    }
}
