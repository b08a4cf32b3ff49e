//! Finds modules that import each other, which naga_oil forbids.

use shaderval_wgsl_syntax::Span;

use super::files::FileId;
use crate::finding::Finding;
use crate::rules;

/// A file's use of a module, at a token.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: FileId,
    pub to: FileId,
    pub token: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

/// The first use that closes a circle, searching from the root.
pub fn find(mut edges: Vec<Edge>, file_count: usize) -> Option<Finding> {
    edges.sort_by_key(|edge| edge.from.0);
    let edges_of = |file: FileId| {
        edges[edges.partition_point(|edge| edge.from.0 < file.0)..]
            .iter()
            .take_while(move |edge| edge.from == file)
    };
    let mut visits = vec![Visit::Never; file_count];
    let mut path = vec![(FileId::ROOT, edges_of(FileId::ROOT))];
    while let Some((file, rest)) = path.last_mut() {
        visits[file.0] = Visit::Open;
        match rest.next() {
            Some(edge) if visits[edge.to.0] == Visit::Open => {
                let finding = fault!(rules::IMPORT_CIRCLE @ Span::of(edge.token), "this module imports itself, directly or through others");
                return Some(*finding);
            }
            Some(edge) if visits[edge.to.0] == Visit::Never => path.push((edge.to, edges_of(edge.to))),
            Some(_) => {}
            None => {
                visits[file.0] = Visit::Done;
                path.pop();
            }
        }
    }
    None
}
