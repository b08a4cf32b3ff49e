//! The names that every module has, unless it declares them itself.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use shaderval_options::Dialect;

use crate::builtins::{BUILTINS, Builtin, Typing};
use crate::extensions::Extension;
use crate::native;
use crate::texture::{Dimension, FORMATS, TexelFormat, Texture, TextureKind};
use crate::types::{Access, Scalar, Space, Type};

/// What makes a type from template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    Vector(u8),
    Matrix(u8, u8),
    Array,
    Atomic,
    Pointer,
    Buffer,
    Texture(Dimension),
    MultisampledTexture,
    StorageTexture(Dimension),
    Bindings,
    RayQuery,
    Scene,
    Tile(u8),
}

#[derive(Debug)]
pub enum Predeclared {
    Type(Type),
    Generator(Generator),
    Function(&'static Builtin),
    Space(Space),
    Access(Access),
    Format(TexelFormat),
    Constant(Scalar, i64),
}

impl Predeclared {
    #[inline]
    pub fn named(name: &str, dialect: Dialect) -> Option<&'static Self> {
        PREDECLARED.get(name).or_else(|| (dialect == Dialect::Wgpu).then(|| native::NAMES.get(name))?)
    }

    pub fn names<'a>(dialect: Dialect) -> impl Iterator<Item = &'a str> {
        let native = (dialect == Dialect::Wgpu).then(|| native::NAMES.keys());
        PREDECLARED.keys().chain(native.into_iter().flatten()).map(String::as_str)
    }

    /// The one that it needs, in wgpu's dialect.
    #[inline]
    pub fn extension(&self) -> Option<Extension> {
        match self {
            Self::Type(Type::Vector(_, Scalar::I16 | Scalar::U16)) => Some(Extension::Int16),
            Self::Type(Type::Struct(_)) | Self::Generator(Generator::RayQuery | Generator::Scene) => {
                Some(Extension::RayQuery)
            }
            Self::Generator(Generator::Bindings) => Some(Extension::BindingArray),
            Self::Generator(Generator::Tile(_)) => Some(Extension::CooperativeMatrix),
            Self::Function(Builtin { typing: Typing::Native(call), .. }) => call.extension(),
            Self::Space(Space::TaskPayload) => Some(Extension::MeshShader),
            Self::Space(Space::RayPayload | Space::IncomingPayload) => Some(Extension::RayPipeline),
            _ => None,
        }
    }
}

static PREDECLARED: LazyLock<FxHashMap<String, Predeclared>> = LazyLock::new(|| {
    let mut all = FxHashMap::with_capacity_and_hasher(400, Default::default());
    let mut add = |parts: &[&str], meaning| _ = all.insert(parts.concat(), meaning);
    BUILTINS.iter().for_each(|builtin| add(&[builtin.name], Predeclared::Function(builtin)));
    Space::ALL
        .iter()
        .filter(|&&space| space != Space::Handle && !space.is_native())
        .for_each(|&space| add(&[space.word()], Predeclared::Space(space)));
    [Access::Read, Access::Write, Access::ReadWrite]
        .into_iter()
        .for_each(|access| add(&[access.word()], Predeclared::Access(access)));
    (0..TexelFormat::R64.0)
        .zip(FORMATS)
        .for_each(|(index, name)| add(&[name], Predeclared::Format(TexelFormat(index))));
    for &scalar in Scalar::ALL.iter().filter(|scalar| !scalar.is_abstract() && !scalar.is_native()) {
        add(&[scalar.word()], Predeclared::Type(Type::Vector(1, scalar)));
    }
    let sizes = [(2, "2"), (3, "3"), (4, "4")];
    let suffixes = [("f", Scalar::F32), ("h", Scalar::F16), ("i", Scalar::I32), ("u", Scalar::U32)];
    for (width, n) in sizes {
        add(&["vec", n], Predeclared::Generator(Generator::Vector(width)));
        suffixes.iter().for_each(|&(suffix, scalar)| {
            add(&["vec", n, suffix], Predeclared::Type(Type::Vector(width, scalar)))
        });
        for (rows, r) in sizes {
            add(&["mat", n, "x", r], Predeclared::Generator(Generator::Matrix(width, rows)));
            suffixes[..2].iter().for_each(|&(suffix, scalar)| {
                add(&["mat", n, "x", r, suffix], Predeclared::Type(Type::Matrix(width, rows, scalar)))
            });
        }
    }
    let texture = |kind, dimension| Predeclared::Type(Type::Texture(Texture { kind, dimension }));
    for &dimension in Dimension::ALL {
        add(&["texture_", dimension.word()], Predeclared::Generator(Generator::Texture(dimension)));
        if !dimension.is_cube() {
            add(
                &["texture_storage_", dimension.word()],
                Predeclared::Generator(Generator::StorageTexture(dimension)),
            );
        }
        if !matches!(dimension, Dimension::D1 | Dimension::D3) {
            add(&["texture_depth_", dimension.word()], texture(TextureKind::Depth, dimension));
        }
    }
    add(&["texture_depth_multisampled_2d"], texture(TextureKind::DepthMultisampled, Dimension::D2));
    add(&["texture_external"], texture(TextureKind::External, Dimension::D2));
    add(&["texture_multisampled_2d"], Predeclared::Generator(Generator::MultisampledTexture));
    add(&["sampler"], Predeclared::Type(Type::Sampler { compares: false }));
    add(&["sampler_comparison"], Predeclared::Type(Type::Sampler { compares: true }));
    for (name, generator) in [
        ("array", Generator::Array),
        ("atomic", Generator::Atomic),
        ("ptr", Generator::Pointer),
        ("buffer", Generator::Buffer),
    ] {
        add(&[name], Predeclared::Generator(generator));
    }
    all
});
