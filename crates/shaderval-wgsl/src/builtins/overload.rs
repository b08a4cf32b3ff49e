//! Matches arguments against an overload.

use std::fmt;

use shaderval_diagnostics::one_of;

use crate::types::{Access, Pair, Scalar, Type};

/// The scalar types that an overload's `T` may be.
#[derive(Clone, Copy, Debug)]
pub struct Scalars(pub &'static [Scalar]);

impl Scalars {
    /// The best of these for a value of type `given`. Only a constant may stay abstract.
    pub fn best_for(self, given: Scalar, is_constant: bool) -> Option<Scalar> {
        self.0
            .iter()
            .copied()
            .find(|&candidate| given.converts_to(candidate) && (is_constant || !candidate.is_abstract()))
    }
}

/// A parameter's or a result's type. `T` and the width `N` are the same throughout an overload.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    T,
    /// `vecN<T>`.
    Vector,
    /// `T` or `vecN<T>`.
    Any,
    Vector3,
    Fixed(u8, Scalar),
    /// `bool`, or `vecN<bool>` if there is an `N`.
    Condition,
    /// An `i32` or a `u32`, with so many components.
    Integer(u8),
    /// A signed integer, as wide as `Any`.
    Exponent,
    Matrix,
    Square,
    Transposed,
    AtomicPointer,
    Sampler {
        compares: bool,
    },
    /// The texture that chose the overload.
    Texture,
    Pair(Pair),
    Void,
}

/// One signature of a built-in function.
#[derive(Clone, Copy, Debug)]
pub struct Overload<Parameters = &'static [Pattern]> {
    pub scalars: Scalars,
    pub parameters: Parameters,
    pub result: Pattern,
}

/// What `T` and `N` stand for in a call.
#[derive(Clone, Copy)]
pub struct Fit {
    pub scalar: Scalar,
    width: u8,
    rows: u8,
}

impl Overload<&[Pattern]> {
    /// The error is the position of the first argument that does not fit, or of the first that is missing.
    pub fn fit<'a>(
        &self,
        arguments: impl ExactSizeIterator<Item = &'a Type>,
        is_constant: bool,
    ) -> Result<Fit, usize> {
        let count = arguments.len();
        let mut given = None::<Scalar>;
        let mut width = None;
        let mut rows = 0;
        for (position, (&pattern, ty)) in self.parameters.iter().zip(arguments).enumerate() {
            let mut has_width = |found: u8| *width.get_or_insert(found) == found;
            let mut is_t = |found: Scalar| {
                given = given.map_or(Some(found), |given| given.common(found));
                given.is_some_and(|given| self.scalars.best_for(given, is_constant).is_some())
            };
            let fits = match (pattern, ty) {
                (Pattern::T, &Type::Vector(1, scalar)) | (Pattern::Vector3, &Type::Vector(3, scalar)) => {
                    is_t(scalar)
                }
                (Pattern::Vector, &Type::Vector(found @ 2.., scalar))
                | (Pattern::Any, &Type::Vector(found, scalar)) => has_width(found) && is_t(scalar),
                (Pattern::Fixed(wanted, target), &Type::Vector(found, scalar)) => {
                    wanted == found && scalar.converts_to(target)
                }
                (Pattern::Condition, &Type::Vector(found, Scalar::Bool)) => found == 1 || has_width(found),
                (Pattern::Integer(wanted), &Type::Vector(found, scalar)) => {
                    wanted == found && scalar.is_plain_integer()
                }
                (Pattern::Exponent, &Type::Vector(found, Scalar::AbstractInt | Scalar::I32)) => {
                    has_width(found)
                }
                (Pattern::Matrix | Pattern::Square, &Type::Matrix(columns, found, scalar)) => {
                    rows = found;
                    (pattern == Pattern::Matrix || columns == found) && has_width(columns) && is_t(scalar)
                }
                (Pattern::AtomicPointer, Type::Pointer(view, target)) => {
                    matches!(view.access, Access::ReadWrite | Access::Atomic)
                        && matches!(**target, Type::Atomic(scalar) if is_t(scalar))
                }
                (Pattern::Sampler { compares: wanted }, &Type::Sampler { compares }) => wanted == compares,
                (Pattern::Texture, Type::Texture(_)) => true,
                _ => false,
            };
            if !fits {
                return Err(position);
            }
        }
        if count != self.parameters.len() {
            return Err(count.min(self.parameters.len()));
        }
        let scalar = given.and_then(|given| self.scalars.best_for(given, is_constant)).unwrap_or(Scalar::U32);
        Ok(Fit { scalar, width: width.unwrap_or(1), rows })
    }
}

impl Fit {
    /// What the scalars of an argument become.
    pub fn scalar_for(self, pattern: Pattern, given: Scalar) -> Scalar {
        match pattern {
            Pattern::Fixed(_, scalar) => scalar,
            Pattern::Exponent if self.scalar.is_abstract() => given,
            Pattern::Condition | Pattern::Integer(_) | Pattern::Exponent => given.concrete(),
            _ => self.scalar,
        }
    }

    pub fn result(self, pattern: Pattern) -> Type {
        match pattern {
            Pattern::T => Type::Vector(1, self.scalar),
            Pattern::Vector3 => Type::Vector(3, self.scalar),
            Pattern::Fixed(width, scalar) => Type::Vector(width, scalar),
            Pattern::Transposed => Type::Matrix(self.rows, self.width, self.scalar),
            Pattern::Pair(pair) => Type::Pair(pair, self.width, self.scalar),
            Pattern::Void => Type::Void,
            _ => Type::Vector(self.width, self.scalar),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match *self {
            Self::T => "T",
            Self::Vector => "vecN<T>",
            Self::Any => "T or vecN<T>",
            Self::Vector3 => "vec3<T>",
            Self::Fixed(width, scalar) => return Type::Vector(width, scalar).fmt(out),
            Self::Condition => "bool or vecN<bool>",
            Self::Integer(1) => "i32 or u32",
            Self::Integer(width) => return write!(out, "vec{width}<i32 or u32>"),
            Self::Exponent => "i32 or vecN<i32>",
            Self::Matrix => "matCxR<T>",
            Self::Square => "matNxN<T>",
            Self::Transposed => "matRxC<T>",
            Self::AtomicPointer => "ptr<storage or workgroup, atomic<T>, read_write>",
            Self::Sampler { compares } => return Type::Sampler { compares }.fmt(out),
            Self::Texture => "the texture",
            Self::Pair(_) => "a struct",
            Self::Void => "nothing",
        })
    }
}

impl fmt::Display for Overload<&[Pattern]> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Pattern::to_string).collect();
        write!(out, "({}) -> {}{}", parameters.join(", "), self.result, self.scalars)
    }
}

/// The end of an overload's description.
impl fmt::Display for Scalars {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => Ok(()),
            scalars => {
                write!(
                    out,
                    ", where T is {}",
                    one_of(scalars.iter().filter(|scalar| !scalar.is_abstract() && !scalar.is_native()))
                )
            }
        }
    }
}
