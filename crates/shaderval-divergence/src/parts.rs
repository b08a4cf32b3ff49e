//! Splits the values of a type into the parts that are followed apart.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::code::Part;

/// A longer vector, matrix or array is one part.
const MOST_ELEMENT_PARTS: u64 = 16;
/// A larger struct is one part.
const MOST_STRUCT_PARTS: u64 = 256;

/// The members that a type has.
pub enum Members {
    /// It is a scalar, or is not to be split.
    None,
    /// It has this many of one type.
    Alike(u64),
    Distinct(usize),
}

/// A type of some language. Its members are visited by recursion, so the language must bound their depth.
pub trait Type: Copy {
    /// Tells it from the other types of its module.
    fn number(self) -> u32;
    fn members(self) -> Members;
    /// It is asked only about a member that exists.
    fn member(self, position: usize) -> Self;
}

/// Some parts of a value, with their type.
#[derive(Clone)]
pub struct Span<T> {
    pub ty: T,
    pub parts: Range<Part>,
    /// If not, what is meant lies somewhere among the parts, and the type means nothing.
    pub is_exact: bool,
}

/// It serves the types of one module.
#[derive(Default)]
pub struct Parts {
    /// For each struct that was asked about, where each member's parts end. It is empty if the struct is not split.
    ends: RefCell<FxHashMap<u32, Vec<Part>>>,
}

impl Parts {
    #[inline]
    pub fn count(&self, ty: impl Type) -> Part {
        self.split(ty).unwrap_or(1)
    }

    /// The number of parts of a composite type, if its members are followed apart.
    #[inline]
    pub fn split(&self, ty: impl Type) -> Option<Part> {
        match ty.members() {
            Members::None => None,
            members => self.split_composite(ty, members),
        }
    }

    fn split_composite(&self, ty: impl Type, members: Members) -> Option<Part> {
        match members {
            Members::None | Members::Alike(0) => None,
            Members::Alike(length) => {
                let count = length.saturating_mul(self.count(ty.member(0)).into());
                (count <= MOST_ELEMENT_PARTS).then_some(count as Part)
            }
            Members::Distinct(members) => {
                if let Some(ends) = self.ends.borrow().get(&ty.number()) {
                    return ends.last().copied();
                }
                let mut end = 0;
                let ends = (0..members).map(|position| {
                    end += self.count(ty.member(position));
                    (u64::from(end) <= MOST_STRUCT_PARTS).then_some(end)
                });
                let ends = ends.collect::<Option<Vec<_>>>().unwrap_or_default();
                self.ends.borrow_mut().entry(ty.number()).or_insert(ends).last().copied()
            }
        }
    }

    #[inline]
    pub fn whole<T: Type>(&self, ty: T) -> Span<T> {
        Span { ty, parts: 0..self.count(ty), is_exact: true }
    }

    /// Narrows a span to one member. The index is `None` if it is not constant.
    pub fn member<T: Type>(&self, span: Span<T>, index: Option<u64>) -> Span<T> {
        let exact = || {
            let index = index.filter(|_| span.is_exact && self.split(span.ty).is_some())?;
            let end = match span.ty.members() {
                Members::Alike(length) if index < length => {
                    (index as Part + 1) * self.count(span.ty.member(0))
                }
                Members::Distinct(_) => {
                    *self.ends.borrow()[&span.ty.number()].get(usize::try_from(index).ok()?)?
                }
                _ => return None,
            };
            let (ty, end) = (span.ty.member(index as usize), span.parts.start + end);
            Some(Span { ty, parts: end - self.count(ty)..end, is_exact: true })
        };
        exact().unwrap_or(Span { is_exact: false, ..span })
    }
}
