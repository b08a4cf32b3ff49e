//! Writes a layout with its keys in alphabetical order, and without those that say nothing.

use std::io;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::ser::{Formatter, PrettyFormatter};

use super::form::{Bound, EntryPoint, Layout, PushConstants, VERSION, Varying};
use crate::reflection::{Constant, Member, Texture};

pub struct Terse<'a, T>(pub &'a T);

impl Layout {
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Terse(self)).expect("every key is a string") + "\n"
    }
}

/// An entry point's JSON, indented for its place in a layout.
pub struct JsonPart(String);

impl JsonPart {
    pub fn of(entry: &EntryPoint) -> Self {
        // Opening the layout's object and its array gives the formatter their depth.
        let mut formatter = PrettyFormatter::new();
        let _ = formatter.begin_object(&mut io::sink()).and(formatter.begin_array(&mut io::sink()));
        let mut bytes = Vec::new();
        Terse(entry)
            .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))
            .expect("every key is a string");
        Self(String::from_utf8(bytes).expect("JSON is text"))
    }
}

/// Gives the text of [`Layout::to_json`] piece by piece, so that a whole library's need never be held.
#[derive(Default)]
pub struct JsonStream {
    has_begun: bool,
}

impl JsonStream {
    pub fn next(&mut self, JsonPart(part): JsonPart) -> String {
        let before =
            if std::mem::replace(&mut self.has_begun, true) { "," } else { "{\n  \"entry_points\": [" };
        [before, "\n    ", &part].concat()
    }

    pub fn end(self) -> String {
        if self.has_begun {
            format!("\n  ],\n  \"version\": {VERSION}\n}}\n")
        } else {
            Layout::new(Vec::new()).to_json()
        }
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
        index as "index" => index,
        location as "location" => Some(location),
        name as "name" => name,
        semantic as "semantic" => semantic,
        ty as "type" => ty,
    }
    Bound {
        access as "access" => access,
        binding as "binding" => Some(binding),
        comparison as "comparison" => comparison,
        count as "count" => count,
        input_attachment_index as "input_attachment_index" => input_attachment_index,
        kind as "kind" => Some(kind),
        members as "members" => (!members.is_empty()).then_some(Terse(members)),
        name as "name" => name,
        register as "register" => register,
        set as "set" => Some(set),
        size as "size" => size,
        texture as "texture" => texture.as_ref().map(Terse),
        ty as "type" => ty,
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
        ty as "type" => ty,
    }
    Member {
        array_stride as "array_stride" => array_stride,
        inner_array_strides as "inner_array_strides" => (!inner_array_strides.is_empty()).then_some(inner_array_strides),
        matrix_stride as "matrix_stride" => matrix_stride,
        members as "members" => (!members.is_empty()).then_some(Terse(members)),
        name as "name" => Some(name),
        offset as "offset" => offset,
        row_major as "row_major" => row_major,
        size as "size" => size,
        ty as "type" => ty,
    }
    Constant {
        default as "default" => default,
        id as "id" => id,
        name as "name" => Some(name),
        ty as "type" => Some(ty),
    }
}
