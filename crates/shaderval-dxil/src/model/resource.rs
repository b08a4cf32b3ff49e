//! Resources, and the ways to find one.

use std::fmt;

use crate::tables::{Class, Component, ResourceKind};

/// The count of an array of resources that has no end.
pub const UNBOUNDED: u32 = u32::MAX;

/// What a declaration, or `annotateHandle`, says of a resource.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Properties {
    pub class: Class,
    pub kind: ResourceKind,
    pub component: Component,
    /// How many components a texel has.
    pub component_count: u32,
    /// A structured buffer's stride, a constant buffer's size, a kind of feedback, or a sampler's mode.
    pub size: u32,
    pub has_counter: bool,
    pub is_ordered: bool,
    pub is_globally_coherent: bool,
    pub is_reorder_coherent: bool,
}

impl Properties {
    pub fn plain(class: Class, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            component: Component::Invalid,
            component_count: 0,
            size: 0,
            has_counter: false,
            is_ordered: false,
            is_globally_coherent: false,
            is_reorder_coherent: false,
        }
    }

    /// Reads the properties from the two words of an annotation.
    pub fn unpack([basic, extra]: [u32; 2]) -> Self {
        const IS_UAV: u32 = 1 << 12;
        const IS_ORDERED: u32 = 1 << 13;
        const IS_GLOBALLY_COHERENT: u32 = 1 << 14;
        const COMPARES_OR_HAS_COUNTER: u32 = 1 << 15;
        const IS_REORDER_COHERENT: u32 = 1 << 16;
        let has = |bit| basic & bit != 0;
        let kind = ResourceKind::of(basic.to_le_bytes()[0].into()).unwrap_or(ResourceKind::Invalid);
        let (class, size) = match kind {
            ResourceKind::CBuffer => (Class::ConstantBuffer, extra),
            ResourceKind::Sampler => (Class::Sampler, has(COMPARES_OR_HAS_COUNTER).into()),
            _ => (if has(IS_UAV) { Class::Uav } else { Class::Srv }, extra),
        };
        let [component, component_count, ..] = extra.to_le_bytes().map(u32::from);
        Self {
            class,
            kind,
            component: Component::of(component).unwrap_or(Component::Invalid),
            component_count,
            size,
            has_counter: has(COMPARES_OR_HAS_COUNTER),
            is_ordered: has(IS_ORDERED),
            is_globally_coherent: has(IS_GLOBALLY_COHERENT),
            is_reorder_coherent: has(IS_REORDER_COHERENT),
        }
    }
}

#[derive(Debug, Hash)]
pub struct Resource {
    pub properties: Properties,
    pub id: u32,
    pub name: String,
    pub space: u32,
    /// Its first register. In a library it may be `u32::MAX`, for none yet.
    pub first: u32,
    pub count: u32,
    pub sample_count: u32,
    pub has_atomics_64: bool,
}

impl Resource {
    pub fn last(&self) -> u32 {
        if self.count == UNBOUNDED { u32::MAX } else { self.first.wrapping_add(self.count).wrapping_sub(1) }
    }

    fn register(&self) -> (Class, u32, u32) {
        (self.properties.class, self.space, self.first)
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let register = format_args!("{}{}, space{}", self.properties.class.letter(), self.first, self.space);
        if self.name.is_empty() {
            write!(out, "the resource at {register}")
        } else {
            write!(out, "`{:.256}` ({register})", self.name)
        }
    }
}

/// A module's resources. Each is known by its position in `all`.
#[derive(Debug, Default, Hash)]
pub struct Resources {
    /// Metadata gives them class by class.
    pub all: Vec<Resource>,
    /// The resources' positions, in the order of class, space and first register.
    by_register: Vec<usize>,
}

impl Resources {
    pub fn new(all: Vec<Resource>) -> Self {
        let mut by_register: Vec<_> = (0..all.len()).collect();
        by_register.sort_by_key(|&position| all[position].register());
        Self { all, by_register }
    }

    /// The resource that CreateHandle names. dxv goes by a record's position in its list, whatever id it has.
    pub fn with_id(&self, class: Class, id: u32) -> Option<usize> {
        let position = self.all.partition_point(|resource| resource.properties.class < class) + id as usize;
        self.all.get(position).filter(|resource| resource.properties.class == class).map(|_| position)
    }

    pub fn at_register(&self, class: Class, space: u32, first: u32) -> Option<usize> {
        let key = |&position: &usize| self.all[position].register();
        Some(self.by_register[self.by_register.binary_search_by_key(&(class, space, first), key).ok()?])
    }

    pub fn in_register_order(&self) -> impl Iterator<Item = &Resource> {
        self.by_register.iter().map(|&position| &self.all[position])
    }

    /// The resources in the order of a container's parts, each with its position.
    pub fn in_part_order(&self) -> impl Iterator<Item = (usize, &Resource)> {
        [Class::ConstantBuffer, Class::Sampler, Class::Srv, Class::Uav].into_iter().flat_map(|class| {
            self.all.iter().enumerate().filter(move |(_, resource)| resource.properties.class == class)
        })
    }
}
