//! What checks find out about expressions and about a module's declarations.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use shaderval_engine::{Key, Settable};
use shaderval_stages::Stage;
use shaderval_wgsl_syntax::{Local, Span};

use crate::interface::Scope;
use crate::types::{Io, MemoryView, Scalar, Space, Type};
use crate::unit::Extent;
use crate::value::Value;

/// A declaration, as its users see it. The default is one that is not checked yet, as happens in a cycle.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// The key of the view that `global` was made from.
    pub key: Key,
    /// The salt of its file. The key covers it.
    pub salt: Key,
    /// `None` if a fault leaves nothing known of it.
    pub global: Option<Global>,
}

/// The key stands for all of `global`, which follows from that view alone. A constant can be too large to hash.
impl Hash for Declared {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

/// What a module-scope declaration turned out to be.
#[derive(Clone, Debug)]
pub enum Global {
    Type(Type),
    Constant(Operand),
    Override(Override),
    Variable(Variable),
    Function(Arc<Signature>),
    Assertion,
}

/// What only one declaration of a shader, or of an entry point, may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Claim {
    /// The group, then the binding.
    Binding((u32, u32)),
    Immediate,
    OverrideId(u32),
}

impl Declared {
    /// Whether a fault or something unknown has left a part of it unchecked. `Extent::Whole` means a function's body too.
    pub fn gap(&self) -> Option<Extent> {
        let is_faulty = match &self.global {
            None => return Some(Extent::Whole),
            Some(Global::Type(ty)) => ty.is_faulty() || ty.shape().is_faulty,
            Some(Global::Function(signature)) => {
                signature.parameters.iter().chain([&signature.result]).any(Type::is_faulty)
            }
            Some(_) => false,
        };
        is_faulty.then_some(Extent::Head)
    }
}

impl Global {
    /// The name and the id by which `--override` can set it.
    pub fn settable(&self, name: &str) -> impl Iterator<Item = (Settable, String)> + use<> {
        let names = match self {
            Self::Override(overridable) => [overridable.id.map(|id| id.to_string()), Some(name.to_owned())],
            _ => [None, None],
        };
        names.into_iter().flatten().map(|name| (Settable::Override, name))
    }

    pub fn claim(&self) -> Option<Claim> {
        match self {
            Self::Variable(Variable { slot: Some(slot), .. }) => Some(Claim::Binding(*slot)),
            Self::Variable(variable) if variable.view.space == Space::Immediate => Some(Claim::Immediate),
            Self::Override(overridable) => overridable.id.map(Claim::OverrideId),
            _ => None,
        }
    }
}

/// When a value is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Constant,
    Pipeline,
    Run,
}

/// The variable, or the pointer parameter, that a reference or a pointer is into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    None,
    Local(Local),
    /// A module-scope variable, known by a token that names it.
    Global(u32),
}

/// What part of a variable a reference is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Addressable,
    Component,
    /// Some components of a vector in memory that is `width` wide, with the position of each in it.
    Swizzle {
        positions: [u8; 4],
        width: u8,
    },
}

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Operand {
    /// For a reference, the type of what it refers to.
    pub ty: Type,
    pub reference: Option<MemoryView>,
    pub phase: Phase,
    pub value: Option<Value>,
    pub root: Root,
    pub part: Part,
}

impl Operand {
    pub fn new(ty: Type, phase: Phase, value: Option<Value>) -> Self {
        Self { ty, reference: None, phase, value, root: Root::None, part: Part::Addressable }
    }

    /// A constant that the engine supplies. What depends on its value is not judged.
    pub fn unknown(scalar: Scalar) -> Self {
        Self::new(Type::Vector(1, scalar), Phase::Constant, None)
    }

    pub fn is_unknown(&self) -> bool {
        self.phase == Phase::Constant && self.value.is_none()
    }

    pub fn at_run_time(ty: Type) -> Self {
        Self::new(ty, Phase::Run, None)
    }

    pub fn int(&self) -> Option<i64> {
        self.value.as_ref().map(Value::int)
    }
}

/// A module-scope variable, as its users see it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub view: MemoryView,
    /// The group, then the binding.
    pub slot: Option<(u32, u32)>,
}

/// An override, as its users see it.
#[derive(Clone, Debug)]
pub struct Override {
    pub operand: Operand,
    pub id: Option<u32>,
    /// The value of its initializer, unless that depends on another override.
    pub default: Option<Value>,
    /// The command line gives its value.
    pub is_set: bool,
}

/// A function's head, as its callers see it.
#[derive(Debug)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub must_use: bool,
    pub stage: Option<Stage>,
    /// For each parameter of an entry point: the widest scope in which it is uniform.
    pub uniform_in: Vec<Option<Scope>>,
    /// An entry point's, each with whether it is an output. Their names count from the function's first token.
    pub ports: Vec<(bool, Port)>,
    /// `None` where a size is not known.
    pub workgroup: [Option<u64>; 3],
}

/// A parameter or a result.
#[derive(Debug)]
pub struct Port {
    pub name: Span,
    pub ty: Type,
    pub io: Io,
}

/// The latest among some operands.
pub fn phase_of(operands: &[Operand]) -> Phase {
    operands.iter().map(|operand| operand.phase).max().unwrap_or(Phase::Constant)
}
