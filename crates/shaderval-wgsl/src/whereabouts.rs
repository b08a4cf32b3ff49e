//! Where a fault is in the files as they are written, for the search that decides whether features can avoid it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use shaderval_wgsl_syntax::Span;

use crate::finding::{Detail, Finding};
use crate::shader::{Shader, Use};

/// `None` for the file that is reported on.
pub type SpotPath = Option<Arc<str>>;

/// The name by which a [`Spot`] knows a file.
pub fn spot_path(path: &Path) -> Arc<str> {
    // The lossy conversion is slow even where it changes nothing.
    path.to_str().map_or_else(|| path.to_string_lossy().into(), Arc::from)
}

/// Some bytes of a file as its author wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    pub path: SpotPath,
    pub bytes: Range<usize>,
}

/// Where a fault is, in a form that is the same under all features.
#[derive(Default)]
pub struct Whereabouts {
    pub spot: Spot,
    /// The bytes of the declaration around it. For text that is no declaration, they are the whole file's.
    pub item: Range<usize>,
    pub is_in_body: bool,
    /// The finding's related places.
    pub others: Vec<Spot>,
    /// The use that has the fault, if that is placed in an import or in a struct.
    pub found_in: Option<Spot>,
    /// The uses that lead from the root to its declaration.
    pub route: Vec<Spot>,
    /// What its message is about, such as the name of a struct.
    pub operands: Vec<String>,
}

/// Of a longer route, only the steps nearest the fault are kept.
const LONGEST_ROUTE: usize = 64;

impl Whereabouts {
    pub fn at(spot: Spot) -> Self {
        Self { item: spot.bytes.clone(), spot, ..Self::default() }
    }

    pub fn of(shader: &Shader, finding: &Finding) -> Self {
        let spot = shader.spot(finding.at);
        let found_in = if let Detail::FoundIn(token) = finding.detail { Some(token) } else { None };
        let id = shader.item_around(finding.at.start);
        let item = id.map(|id| shader.spot(shader.item(id).span.shifted(shader.part(id).start)));
        let first_use = |token| shader.declarations[shader.item_around(token)?.get()].first_use;
        let steps = std::iter::successors(first_use(found_in.unwrap_or(finding.at.start)), |step| {
            first_use(step.token)
        });
        Self {
            item: item.filter(|item| item.path == spot.path).map_or(0..usize::MAX, |item| item.bytes),
            is_in_body: id
                .is_some_and(|id| finding.at.start >= shader.part(id).start + shader.item(id).head().end),
            others: finding.related.iter().map(|&(_, span)| shader.spot(span)).collect(),
            found_in: found_in.map(|token| shader.spot(Span::of(token))),
            route: steps.take(LONGEST_ROUTE).map(|Use { token, .. }| shader.spot(Span::of(token))).collect(),
            operands: finding.message.operands.clone(),
            spot,
        }
    }
}

impl Shader {
    pub fn spot(&self, span: Span) -> Spot {
        let (part, bytes) = self.bytes_of(span);
        let Some(origins) = &part.module.origins else { return Spot { path: part.path.clone(), bytes } };
        let (inclusion, bytes) = origins.of(bytes);
        Spot { path: origins.inclusions[inclusion].path.clone().or_else(|| part.path.clone()), bytes }
    }
}
