//! A module. Every id in one that a reader returns is in range, but types need not agree.

use std::ops::Range;

use la_arena::{Arena, Idx, RawIdx};
use rustc_hash::FxHashMap;

use crate::attributes::{AttributeSet, Attributes, Slot};
use crate::opcode::Opcode;

pub type TypeId = Idx<Type>;
pub type ValueId = Idx<Value>;
pub type MetadataId = Idx<Metadata>;

/// A type whose parts are referred to by `Part`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape<Part> {
    Void,
    Int(u32),
    Float(u32),
    /// It holds the target and the address space. An opaque pointer, of a newer LLVM, has no target.
    Pointer(Option<Part>, u32),
    Array(u64, Part),
    Vector(u64, Part),
    /// The name is empty for a literal struct.
    Struct(String, Vec<Part>),
    Function {
        result: Part,
        parameters: Vec<Part>,
        is_variadic: bool,
    },
    /// `target("dx.…")`, of a newer LLVM, with its integer parameters.
    Target(String, Vec<u64>),
    Label,
    Metadata,
    /// `x86_mmx`.
    Foreign,
}

impl<Part> Shape<Part> {
    /// The type of an array's or vector's elements, or of a struct's member at this position.
    pub fn member(&self, position: u64) -> Option<&Part> {
        match self {
            Self::Array(_, element) | Self::Vector(_, element) => Some(element),
            Self::Struct(_, members) => members.get(usize::try_from(position).ok()?),
            _ => None,
        }
    }

    /// Whether a variable, a member or an element can have it.
    pub fn is_storable(&self) -> bool {
        !matches!(self, Self::Void | Self::Function { .. } | Self::Label | Self::Metadata)
    }

    /// Whether a vector can be made of it.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::Pointer(..))
    }

    pub(crate) fn can_be_pointed_to(&self) -> bool {
        !matches!(self, Self::Void | Self::Label | Self::Metadata)
    }

    pub(crate) fn can_be_passed(&self) -> bool {
        !matches!(self, Self::Void | Self::Function { .. })
    }

    /// The types that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let (first, rest): (_, &[Part]) = match self {
            Self::Pointer(target, _) => (target.as_ref(), &[]),
            Self::Array(_, element) | Self::Vector(_, element) => (Some(element), &[]),
            Self::Struct(_, members) => (None, members),
            Self::Function { result, parameters, .. } => (Some(result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// The same type, with each part replaced.
    pub fn try_map<New>(&self, mut map: impl FnMut(&Part) -> Option<New>) -> Option<Shape<New>> {
        Some(match self {
            Self::Void => Shape::Void,
            Self::Int(bits) => Shape::Int(*bits),
            Self::Float(bits) => Shape::Float(*bits),
            Self::Pointer(None, space) => Shape::Pointer(None, *space),
            Self::Pointer(Some(target), space) => Shape::Pointer(Some(map(target)?), *space),
            Self::Array(length, element) => Shape::Array(*length, map(element)?),
            Self::Vector(length, element) => Shape::Vector(*length, map(element)?),
            Self::Struct(name, members) => Shape::Struct(name.clone(), map_all(members, map)?),
            Self::Function { result, parameters, is_variadic } => Shape::Function {
                result: map(result)?,
                parameters: map_all(parameters, map)?,
                is_variadic: *is_variadic,
            },
            Self::Target(name, parameters) => Shape::Target(name.clone(), parameters.clone()),
            Self::Label => Shape::Label,
            Self::Metadata => Shape::Metadata,
            Self::Foreign => Shape::Foreign,
        })
    }
}

/// Collecting into an `Option` would lose the length, and grow the list step by step.
fn map_all<Part, New>(parts: &[Part], mut map: impl FnMut(&Part) -> Option<New>) -> Option<Vec<New>> {
    let mut mapped = Vec::with_capacity(parts.len());
    for part in parts {
        mapped.push(map(part)?);
    }
    Some(mapped)
}

#[derive(Debug)]
pub struct Type(pub Shape<TypeId>);

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    Undef,
    Zero,
    /// Sign-extended.
    Int(i64),
    Float(f64),
    Aggregate(Vec<ValueId>),
    /// An array of numbers, as their bits.
    Data(Vec<u64>),
    Expression(Opcode, Vec<ValueId>),
    /// A position in [`Module::globals`].
    Global(usize),
    /// A position in [`Module::functions`].
    Function(usize),
    Argument(usize),
    /// A position in [`Module::instructions`].
    Result(usize),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub ty: TypeId,
    operands: Range<u32>,
    immediates: Range<u32>,
    /// Counted in its function.
    pub block: u32,
    /// A byte offset, in text.
    pub at: u32,
    /// A [`Metadata::Debug`].
    pub location: Option<MetadataId>,
}

coded! {
    Linkage {
        External = 0 "external", Appending = 2 "appending", Internal = 3 "internal", ExternalWeak = 7 "extern_weak",
        Common = 8 "common", Private = 9 "private", AvailableExternally = 12 "available_externally",
        Weak = 16 "weak", WeakOneDefinition = 17 "weak_odr", LinkOnce = 18 "linkonce",
        LinkOnceOneDefinition = 19 "linkonce_odr",
    }
}

impl Linkage {
    /// No other module can name it.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

/// A variable, or another name for a value.
#[derive(Debug)]
pub struct Global {
    pub name: String,
    /// The type of the value that the global holds.
    pub ty: TypeId,
    pub space: u32,
    pub linkage: Linkage,
    pub is_constant: bool,
    pub is_alias: bool,
    /// For an alias, what it names.
    pub initializer: Option<ValueId>,
    pub at: u32,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: Attributes,
    /// It is marked `unnamed_addr`.
    pub is_unnamed: bool,
    /// Positions in [`Module::instructions`]. Empty for a declaration.
    pub body: Range<usize>,
    pub at: u32,
}

/// A string of metadata, for [`Module::text`]. They are many and short, so all share one allocation.
#[derive(Clone, Debug)]
pub struct Text(Range<usize>);

/// The items of a node of metadata, for [`Module::items`].
#[derive(Clone, Debug, Default)]
pub struct ItemList(Range<usize>);

#[derive(Clone, Debug)]
pub enum Metadata {
    String(Text),
    Value(ValueId),
    Node(ItemList),
    /// Debug information. Following `parent` leads to a file's name.
    Debug {
        line: u32,
        column: u32,
        parent: Option<MetadataId>,
    },
}

/// Metadata on an instruction, such as `!dx.precise`.
#[derive(Debug)]
pub struct Attachment {
    /// A position in [`Module::instructions`].
    pub instruction: usize,
    pub kind: Text,
    pub node: MetadataId,
}

#[derive(Debug, Default)]
pub struct Module {
    pub triple: String,
    pub types: Arena<Type>,
    pub values: Arena<Value>,
    pub metadata: Arena<Metadata>,
    pub named_metadata: Vec<(String, Vec<MetadataId>)>,
    pub attachments: Vec<Attachment>,
    pub attribute_sets: Arena<AttributeSet>,
    /// The calls that have attributes, by their positions in [`Module::instructions`].
    pub call_attributes: Vec<(usize, Attributes)>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub instructions: Vec<Instruction>,
    pub(crate) operands: Vec<ValueId>,
    pub(crate) immediates: Vec<u32>,
    interned: FxHashMap<Shape<TypeId>, TypeId>,
    texts: String,
    items: Vec<Option<MetadataId>>,
}

#[inline]
pub fn index<T>(id: Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}

#[inline]
pub fn id_at<T>(position: u32) -> Idx<T> {
    Idx::from_raw(RawIdx::from_u32(position))
}

impl Module {
    /// An empty module with room for what so many bytes of bitcode usually hold, so that its tables are seldom moved.
    pub(crate) fn for_bitcode_of(bytes: usize) -> Self {
        const BYTES_PER_INSTRUCTION: usize = 8;
        const MOST_RESERVED: usize = 1 << 14;
        const USUAL_TYPES: usize = 48;
        const USUAL_FUNCTIONS: usize = 16;
        let count = (bytes / BYTES_PER_INSTRUCTION).min(MOST_RESERVED);
        Self {
            types: Arena::with_capacity(USUAL_TYPES),
            interned: FxHashMap::with_capacity_and_hasher(USUAL_TYPES, Default::default()),
            values: Arena::with_capacity(count),
            metadata: Arena::with_capacity(count / 2),
            instructions: Vec::with_capacity(count),
            operands: Vec::with_capacity(3 * count),
            immediates: Vec::with_capacity(count / 2),
            functions: Vec::with_capacity(USUAL_FUNCTIONS),
            texts: String::with_capacity(2 * count),
            items: Vec::with_capacity(count),
            ..Self::default()
        }
    }

    #[inline]
    pub fn operands(&self, instruction: &Instruction) -> &[ValueId] {
        &self.operands[instruction.operands.start as usize..instruction.operands.end as usize]
    }

    /// The operands of all of a function's instructions.
    pub fn all_operands(&self, function: &Function) -> &[ValueId] {
        let body = &self.instructions[function.body.clone()];
        let (Some(first), Some(last)) = (body.first(), body.last()) else { return &[] };
        &self.operands[first.operands.start as usize..last.operands.end as usize]
    }

    /// The numbers of blocks, or indices: see [`Opcode`].
    #[inline]
    pub fn immediates(&self, instruction: &Instruction) -> &[u32] {
        &self.immediates[instruction.immediates.start as usize..instruction.immediates.end as usize]
    }

    pub fn text(&self, Text(range): &Text) -> &str {
        &self.texts[range.clone()]
    }

    /// `None` stands for `null`.
    pub fn items(&self, ItemList(range): &ItemList) -> &[Option<MetadataId>] {
        &self.items[range.clone()]
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Text {
        let start = self.texts.len();
        self.texts.push_str(text);
        Text(start..self.texts.len())
    }

    pub(crate) fn add_items(&mut self, items: impl IntoIterator<Item = Option<MetadataId>>) -> ItemList {
        let start = self.items.len();
        self.items.extend(items);
        ItemList(start..self.items.len())
    }

    #[inline]
    pub fn shape(&self, ty: TypeId) -> &Shape<TypeId> {
        &self.types[ty].0
    }

    pub fn type_of(&self, value: ValueId) -> &Shape<TypeId> {
        self.shape(self.values[value].ty)
    }

    pub fn int(&self, value: ValueId) -> Option<i64> {
        match self.values[value].kind {
            ValueKind::Int(value) => Some(value),
            ValueKind::Zero if matches!(self.type_of(value), Shape::Int(_)) => Some(0),
            _ => None,
        }
    }

    /// The opcode and operands of an instruction's result, or of a constant expression.
    pub fn definition(&self, value: ValueId) -> Option<(Opcode, &[ValueId])> {
        match &self.values[value].kind {
            &ValueKind::Result(position) => {
                let instruction = &self.instructions[position];
                Some((instruction.opcode, self.operands(instruction)))
            }
            ValueKind::Expression(opcode, operands) => Some((*opcode, operands)),
            _ => None,
        }
    }

    /// A function's string attributes, each as a key and a value.
    pub fn string_attributes(&self, function: &Function) -> impl Iterator<Item = &(String, String)> {
        let sets = function.attributes.iter().map(|&id| &self.attribute_sets[id]);
        sets.filter(|set| set.slot == Slot::Function).flat_map(|set| &set.strings)
    }

    pub fn string_attribute(&self, function: &Function, key: &str) -> Option<&str> {
        self.string_attributes(function).find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub(crate) fn intern(&mut self, shape: Shape<TypeId>) -> TypeId {
        *self.interned.entry(shape).or_insert_with_key(|shape| self.types.alloc(Type(shape.clone())))
    }

    /// Whether a pointer of this type may be said to point to `target`.
    pub(crate) fn points_to(&self, pointer: TypeId, target: TypeId) -> bool {
        matches!(self.shape(pointer), Shape::Pointer(known, _) if known.is_none_or(|known| known == target))
    }

    /// What `extractvalue` gives. `None` if an index names no member.
    pub(crate) fn extracted(&self, whole: TypeId, indices: &[u32]) -> Option<TypeId> {
        let step = |ty, &index: &u32| match *self.shape(ty) {
            Shape::Array(length, element) => (u64::from(index) < length).then_some(element),
            Shape::Struct(_, ref members) => members.get(index as usize).copied(),
            _ => None,
        };
        indices.iter().try_fold(whole, step).filter(|_| !indices.is_empty())
    }

    /// What `getelementptr` gives for a pointer to `source`. `None` if the indices name no element.
    pub(crate) fn element_pointer(
        &mut self,
        source: TypeId,
        pointer: TypeId,
        indices: &[ValueId],
    ) -> Option<TypeId> {
        let &Shape::Pointer(target, space) = self.shape(pointer) else { return None };
        let step = |ty, &id: &ValueId| match self.shape(ty) {
            shape @ Shape::Struct(..) => {
                let is_constant = index(id) < self.values.len() && *self.type_of(id) == Shape::Int(32);
                shape.member(is_constant.then(|| self.int(id))?? as u64).copied()
            }
            shape => shape.member(0).copied(),
        };
        // The first index steps over whole values, so the type stays.
        let element = indices.iter().skip(1).try_fold(source, step)?;
        Some(self.intern(Shape::Pointer(target.map(|_| element), space)))
    }

    /// `element`, or a vector of it that is as long as `model`.
    pub(crate) fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match *self.shape(model) {
            Shape::Vector(length, _) => self.intern(Shape::Vector(length, element)),
            _ => element,
        }
    }

    /// The operands that were pushed since the last instruction.
    pub(crate) fn pending_operands(&mut self) -> &mut [ValueId] {
        let start = self.instructions.last().map_or(0, |last| last.operands.end);
        &mut self.operands[start as usize..]
    }

    pub(crate) fn pending_immediates(&self) -> &[u32] {
        &self.immediates[self.instructions.last().map_or(0, |last| last.immediates.end) as usize..]
    }

    /// Takes the operands and immediates that were pushed since the last instruction. Returns its position.
    #[inline]
    pub(crate) fn append(&mut self, opcode: Opcode, ty: TypeId, block: u32, at: u32) -> usize {
        let last = self.instructions.last();
        let operands = last.map_or(0, |last| last.operands.end)..self.operands.len() as u32;
        let immediates = last.map_or(0, |last| last.immediates.end)..self.immediates.len() as u32;
        self.instructions.push(Instruction { opcode, ty, operands, immediates, block, at, location: None });
        self.instructions.len() - 1
    }
}

/// The lowest `bits` bits, as a signed number.
pub(crate) fn sign_extended(value: i64, bits: u32) -> i64 {
    let spare = i64::BITS - bits.clamp(1, i64::BITS);
    value << spare >> spare
}

pub(crate) fn half_to_double(bits: u64) -> f64 {
    const FRACTION_BITS: i32 = 10;
    const BIAS: i32 = 15;
    const NOT_FINITE: i32 = 31;
    const SIGN: u64 = 0x8000;
    let exponent = (bits >> FRACTION_BITS) as i32 & NOT_FINITE;
    let fraction = (bits % (1 << FRACTION_BITS)) as f64 / 2f64.powi(FRACTION_BITS);
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(1 - BIAS),
        NOT_FINITE if fraction == 0.0 => f64::INFINITY,
        NOT_FINITE => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent - BIAS),
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}
