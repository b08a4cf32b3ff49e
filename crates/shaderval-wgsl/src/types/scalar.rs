//! Scalars, address spaces and access modes.

words! {
    /// The scalar types, in order of preference as the target of a conversion.
    Scalar {
        Bool = "bool", AbstractInt = "abstract-int", I32 = "i32", U32 = "u32", AbstractFloat = "abstract-float",
        F32 = "f32", F16 = "f16",
        // From here on they are wgpu's.
        I64 = "i64", U64 = "u64", F64 = "f64", I16 = "i16", U16 = "u16",
    }
}

words! {
    Space {
        Function = "function", Private = "private", Workgroup = "workgroup", Uniform = "uniform", Storage = "storage",
        Immediate = "immediate", Handle = "handle",
        TaskPayload = "task_payload", RayPayload = "ray_payload", IncomingPayload = "incoming_ray_payload",
    }
}

words! {
    Access { Read = "read", Write = "write", ReadWrite = "read_write", Atomic = "atomic", }
}

impl Space {
    pub fn is_native(self) -> bool {
        matches!(self, Self::TaskPayload | Self::RayPayload | Self::IncomingPayload)
    }

    pub fn default_access(self) -> Access {
        if matches!(self, Self::Function | Self::Private | Self::Workgroup) || self.is_native() {
            Access::ReadWrite
        } else {
            Access::Read
        }
    }
}

impl Scalar {
    pub fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    /// An integer of standard WGSL.
    pub fn is_plain_integer(self) -> bool {
        matches!(self, Self::AbstractInt | Self::I32 | Self::U32)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U32 | Self::U64 | Self::U16)
    }

    pub fn is_native(self) -> bool {
        self as u8 >= Self::I64 as u8
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat | Self::F32 | Self::F16 | Self::F64)
    }

    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            _ => self,
        }
    }

    pub fn converts_to(self, target: Self) -> bool {
        self == target
            || self == Self::AbstractInt && target != Self::Bool
            || self == Self::AbstractFloat && target.is_float()
    }

    /// The one of the two that the other converts to.
    pub fn common(self, other: Self) -> Option<Self> {
        if self.converts_to(other) { Some(other) } else { other.converts_to(self).then_some(self) }
    }

    /// The letter that ends the short names of its vectors, as in `vec3f`.
    pub fn suffix(self) -> Option<&'static str> {
        match self {
            Self::F32 => Some("f"),
            Self::F16 => Some("h"),
            Self::I32 => Some("i"),
            Self::U32 => Some("u"),
            _ => None,
        }
    }

    pub fn bits(self) -> u64 {
        self.size() * u64::from(u8::BITS)
    }

    /// Its size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::F16 | Self::I16 | Self::U16 => 2,
            Self::I64 | Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }
}

/// How a reference or a pointer sees memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryView {
    pub space: Space,
    pub access: Access,
}
