//! The names that every module has, unless it declares them itself.

pub mod native;

use std::sync::LazyLock;

use native::{INTERSECTION, INTERSECTION_KINDS, RAY, RAY_FLAGS};
use rustc_hash::FxHashMap;
use shaderval_options::Dialect;

use crate::builtins::{BUILTINS, Builtin, NATIVE_BUILTINS, Typing};
use crate::extensions::Extension;
use crate::types::{Access, Dimension, FORMATS, Scalar, Space, TexelFormat, Texture, TextureKind, Type};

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

/// A name that WGSL itself declares.
#[derive(Debug)]
pub enum Predeclared {
    Type(Type),
    Generator(Generator),
    Function(&'static Builtin),
    Space(Space),
    Access(Access),
    Format(TexelFormat),
    Constant(Scalar, i64),
    /// A member of WESL's `constants` that nobody gave a value.
    Unknown,
}

impl Predeclared {
    #[inline]
    pub fn named(name: &str, dialect: Dialect) -> Option<&'static Self> {
        STANDARD.0.get(name).or_else(|| (dialect == Dialect::Wgpu).then(|| WGPU.0.get(name))?)
    }

    pub fn names<'a>(dialect: Dialect) -> impl Iterator<Item = &'a str> {
        let native = (dialect == Dialect::Wgpu).then(|| WGPU.0.keys());
        STANDARD.0.keys().chain(native.into_iter().flatten()).map(String::as_str)
    }

    /// The one that it needs, in wgpu's dialect.
    #[inline]
    pub fn extension(&self) -> Option<Extension> {
        match self {
            Self::Type(Type::Vector(_, Scalar::I16 | Scalar::U16)) => Some(Extension::Int16),
            Self::Type(Type::Vector(_, Scalar::F64)) => Some(Extension::Float64),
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

#[derive(Default)]
struct Table(FxHashMap<String, Predeclared>);

static STANDARD: LazyLock<Table> = LazyLock::new(|| {
    const ROOM: usize = 400;
    let mut table = Table(FxHashMap::with_capacity_and_hasher(ROOM, Default::default()));
    table.add_functions(BUILTINS);
    table.add_enumerants();
    table.add_numbers();
    table.add_textures();
    table.add_generators(&[
        ("array", Generator::Array),
        ("atomic", Generator::Atomic),
        ("ptr", Generator::Pointer),
        ("buffer", Generator::Buffer),
    ]);
    table
});

static WGPU: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    table.add_functions(NATIVE_BUILTINS);
    table.add_rays();
    for &scalar in Scalar::ALL.iter().filter(|scalar| scalar.is_native()) {
        table.add(&[scalar.word()], Predeclared::Type(Type::Vector(1, scalar)));
    }
    for &space in Space::ALL.iter().filter(|space| space.is_native()) {
        table.add(&[space.word()], Predeclared::Space(space));
    }
    table.add(&["push_constant"], Predeclared::Space(Space::Immediate));
    table.add(&[TexelFormat::R64.word()], Predeclared::Format(TexelFormat::R64));
    table.add_generators(&[
        ("binding_array", Generator::Bindings),
        ("ray_query", Generator::RayQuery),
        ("acceleration_structure", Generator::Scene),
        ("coop_mat8x8", Generator::Tile(8)),
        ("coop_mat16x16", Generator::Tile(16)),
    ]);
    table
});

impl Table {
    /// The name is given in parts.
    fn add(&mut self, name: &[&str], meaning: Predeclared) {
        self.0.insert(name.concat(), meaning);
    }

    fn add_functions(&mut self, builtins: &'static [Builtin]) {
        for builtin in builtins {
            self.add(&[builtin.name], Predeclared::Function(builtin));
        }
    }

    fn add_generators(&mut self, generators: &[(&str, Generator)]) {
        for &(name, generator) in generators {
            self.add(&[name], Predeclared::Generator(generator));
        }
    }

    fn add_enumerants(&mut self) {
        for &space in Space::ALL.iter().filter(|&&space| space != Space::Handle && !space.is_native()) {
            self.add(&[space.word()], Predeclared::Space(space));
        }
        for access in [Access::Read, Access::Write, Access::ReadWrite] {
            self.add(&[access.word()], Predeclared::Access(access));
        }
        for (index, name) in (0..TexelFormat::R64.0).zip(FORMATS) {
            self.add(&[name], Predeclared::Format(TexelFormat(index)));
        }
    }

    /// Scalars, vectors and matrices.
    fn add_numbers(&mut self) {
        const SIZES: [(u8, &str); 3] = [(2, "2"), (3, "3"), (4, "4")];
        for &scalar in Scalar::ALL.iter().filter(|scalar| !scalar.is_abstract() && !scalar.is_native()) {
            self.add(&[scalar.word()], Predeclared::Type(Type::Vector(1, scalar)));
        }
        let suffixed = || Scalar::ALL.iter().filter_map(|&scalar| Some((scalar, scalar.suffix()?)));
        for (width, width_digit) in SIZES {
            self.add(&["vec", width_digit], Predeclared::Generator(Generator::Vector(width)));
            for (scalar, suffix) in suffixed() {
                self.add(&["vec", width_digit, suffix], Predeclared::Type(Type::Vector(width, scalar)));
            }
            for (rows, rows_digit) in SIZES {
                let name = ["mat", width_digit, "x", rows_digit].concat();
                self.add(&[&name], Predeclared::Generator(Generator::Matrix(width, rows)));
                for (scalar, suffix) in suffixed().filter(|(scalar, _)| scalar.is_float()) {
                    self.add(&[&name, suffix], Predeclared::Type(Type::Matrix(width, rows, scalar)));
                }
            }
        }
    }

    fn add_textures(&mut self) {
        let texture = |kind, dimension| Predeclared::Type(Type::Texture(Texture { kind, dimension }));
        for &dimension in Dimension::ALL {
            let word = dimension.word();
            self.add(&["texture_", word], Predeclared::Generator(Generator::Texture(dimension)));
            if !dimension.is_cube() {
                self.add(
                    &["texture_storage_", word],
                    Predeclared::Generator(Generator::StorageTexture(dimension)),
                );
            }
            if !matches!(dimension, Dimension::D1 | Dimension::D3) {
                self.add(&["texture_depth_", word], texture(TextureKind::Depth, dimension));
            }
        }
        self.add(&["texture_depth_multisampled_2d"], texture(TextureKind::DepthMultisampled, Dimension::D2));
        self.add(&["texture_external"], texture(TextureKind::External, Dimension::D2));
        self.add(&["texture_multisampled_2d"], Predeclared::Generator(Generator::MultisampledTexture));
        self.add(&["sampler"], Predeclared::Type(Type::Sampler { compares: false }));
        self.add(&["sampler_comparison"], Predeclared::Type(Type::Sampler { compares: true }));
    }

    fn add_rays(&mut self) {
        self.add(&["RayDesc"], Predeclared::Type(RAY.clone()));
        self.add(&["RayIntersection"], Predeclared::Type(INTERSECTION.clone()));
        let flag_values = std::iter::once(0).chain((0..).map(|bit| 1 << bit));
        for (name, value) in RAY_FLAGS.into_iter().zip(flag_values) {
            self.add(&["RAY_FLAG_", name], Predeclared::Constant(Scalar::U32, value));
        }
        for (name, value) in INTERSECTION_KINDS.into_iter().zip(0..) {
            self.add(&["RAY_QUERY_INTERSECTION_", name], Predeclared::Constant(Scalar::U32, value));
        }
    }
}
