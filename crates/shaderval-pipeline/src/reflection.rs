//! What a host must know of an entry point to bind it.

use serde::{Deserialize, Serialize};

use crate::anchor::Anchor;
use crate::interface::ResourceKind;

/// The most members that are listed for one buffer, at all depths. Structs within structs could make exponentially many.
pub const MOST_MEMBERS: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reflection {
    pub bindings: Vec<Binding>,
    pub push_constants: Option<(Buffer, Anchor)>,
    /// Specialisation constants, or overrides.
    pub constants: Vec<Constant>,
    /// A size is `None` if it depends on a value that was not given.
    pub workgroup_size: Option<[Option<u64>; 3]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// Vulkan's set, WebGPU's group, or Direct3D's register space.
    pub set: u32,
    pub binding: u32,
    /// Direct3D counts `b`, `t`, `u` and `s` registers apart.
    pub register: Option<char>,
    pub kind: ResourceKind,
    /// `None` for an array with no fixed length.
    pub count: Option<u64>,
    pub access: Access,
    pub buffer: Option<Buffer>,
    pub texture: Option<Texture>,
    /// Whether it is, or needs, a sampler that compares. `None` where the shader does not say.
    pub comparison: Option<bool>,
    pub input_attachment_index: Option<u32>,
    pub anchor: Anchor,
}

/// The format of a storage texture that takes whichever its view has.
pub const ANY_FORMAT: &str = "unknown";

/// The view that a shader expects. A layout's file may leave out any of it, so as not to compare it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    /// Such as `2d`, `cube` or `2d-array`.
    pub dimension: Option<String>,
    pub multisampled: Option<bool>,
    /// A scalar type, or `depth` in WGSL.
    pub sample_type: Option<String>,
    /// The format that a storage texture declares, in its language's word, or [`ANY_FORMAT`].
    pub format: Option<String>,
}

impl Texture {
    /// Each property that both state and that differs, with this one's value and the other's.
    pub(crate) fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'static str, &'a str, &'a str)> {
        let values = |texture: &'a Self| {
            let samples = texture.multisampled.map(|is_so| if is_so { "several" } else { "1" });
            [texture.dimension.as_deref(), samples, texture.sample_type.as_deref(), texture.format.as_deref()]
        };
        let names = ["dimension", "sample count", "sample type", "format"];
        let all = names.into_iter().zip(values(self).into_iter().zip(values(other)));
        all.filter_map(|(name, (own, other))| Some((name, own?, other?)))
            .filter(|(_, own, other)| own != other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buffer {
    /// The name of its struct.
    pub name: Option<String>,
    /// Its size in bytes. An array with no fixed length counts as one element.
    pub size: u64,
    /// It is an array of that struct, with the size as its stride, as Direct3D's structured buffers are.
    pub is_repeated: bool,
    pub members: Vec<Member>,
}

/// A layout's file may leave out all but the name, so as not to compare it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// Its offset from the start of the struct that holds it.
    pub offset: Option<u64>,
    /// `None` for an array with no fixed length.
    pub size: Option<u64>,
    /// The stride of the outermost array, or of what a pointer steps through.
    pub array_stride: Option<u64>,
    /// The strides of the arrays within that one, outermost first.
    #[serde(default)]
    pub inner_array_strides: Vec<u64>,
    pub matrix_stride: Option<u64>,
    pub row_major: Option<bool>,
    /// The members of a struct, or of the struct in an array or behind a pointer.
    #[serde(default)]
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Constant {
    pub name: String,
    pub id: Option<u32>,
    #[serde(rename = "type")]
    pub ty: String,
    /// Its value if the host gives none, such as `true`, `-3` or `0.5`. It is text, so that no 64-bit number is rounded.
    /// `None` if there is none, or if it depends on another constant.
    pub default: Option<String>,
}

impl Constant {
    /// The defaults of the two, if both state one and they are different values.
    pub(crate) fn other_default<'a>(&'a self, other: &'a Self) -> Option<(&'a str, &'a str)> {
        let (own, other) = self.default.as_deref().zip(other.default.as_deref())?;
        let number = |text: &str| text.parse::<f64>().ok().filter(|_| self.ty.starts_with('f'));
        (own != other && number(own).is_none_or(|own| Some(own) != number(other))).then_some((own, other))
    }
}

/// A float with the fewest digits that tell it from the others of its width.
pub fn shown_float(value: f64, bits: u32) -> String {
    if bits > 32 { format!("{value:?}") } else { format!("{:?}", value as f32) }
}

impl Access {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::ReadWrite => "read-write",
        }
    }
}

/// `None` for the id or the position that stands for a name in a stripped module.
pub fn given_name(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.trim_start_matches('%').bytes().all(|byte| byte.is_ascii_digit()))
}

impl Member {
    /// The name of the struct or the scalar that its type comes down to, within any arrays, vectors and pointers.
    pub fn innermost_type(&self) -> Option<&str> {
        let ty = self.ty.as_deref()?;
        let mut words = ty.rsplit('<').next()?.split([',', '>']).map(str::trim);
        // A pointer's storage class comes before its type.
        let is_pointee = ty.rsplit('<').nth(1).is_some_and(|outer| outer.ends_with("ptr"));
        words.nth(usize::from(is_pointee))
    }

    /// The distance between its structs, if it is a plain array of them.
    pub fn struct_stride(&self) -> Option<u64> {
        self.array_stride.filter(|_| self.ty.as_ref().is_some_and(|ty| ty.matches('<').count() == 1))
    }

    /// Its inner strides, as a message shows them. `None` if it states none.
    pub(crate) fn shown_inner_strides(&self) -> Option<String> {
        let strides: Vec<_> = self.inner_array_strides.iter().map(u64::to_string).collect();
        (!strides.is_empty()).then(|| strides.join(", "))
    }

    pub(crate) fn given_name(&self) -> Option<&str> {
        given_name(&self.name)
    }

    /// The scalar that its type comes down to, such as `f32`. A struct has none.
    fn innermost_scalar(&self) -> Option<&str> {
        let innermost = self.innermost_type()?;
        let bits = innermost.strip_prefix(['f', 'i', 'u'])?;
        matches!(bits, "8" | "16" | "32" | "64").then_some(innermost)
    }

    fn is_pointer(&self) -> bool {
        self.ty.as_ref().is_some_and(|ty| ty.contains("ptr<"))
    }

    /// The scalars of the two, if they differ. A host may hold a pointer as any number, so those are not compared.
    pub(crate) fn other_scalar<'a>(&'a self, other: &'a Self) -> Option<(&'a str, &'a str)> {
        let scalars = self.innermost_scalar().zip(other.innermost_scalar());
        scalars.filter(|(a, b)| a != b && self.is_pointer() == other.is_pointer())
    }

    /// Its type, unless that may have a struct's name in it, which no host sees. `None` if it is not spelled in full.
    pub(crate) fn form(&self) -> Option<String> {
        let ty = self.ty.as_deref().filter(|ty| !ty.contains('…'))?;
        Some(if self.innermost_scalar().is_some() { ty } else { "a struct or a pointer" }.to_owned())
    }
}

/// The size of a workgroup, as `8 x 8 x 1`.
pub fn shown_sizes(sizes: [Option<u64>; 3]) -> String {
    sizes.map(|size| size.map_or("?".to_owned(), |size| size.to_string())).join(" x ")
}
