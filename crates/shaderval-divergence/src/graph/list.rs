//! The type of the analysis's many short lists.

/// A list that is usually too short to allocate.
pub type List<T> = smallvec::SmallVec<[T; 8]>;
