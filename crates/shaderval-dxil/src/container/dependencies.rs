//! The tables at the end of the part PSV0: which outputs depend on the view id, and which on each input.
//!
//! Each is made of masks with a bit for each output component. The compiler's analysis is stored in the module, as
//! `!dx.viewIdState`, and the part repeats it with each signature rounded up to whole rows.

use super::pipeline_layout::RuntimeInfo;
use crate::model::{COLUMNS, STREAMS};
use crate::tables::ShaderKind;
use crate::view_state::{Sink, Source, TableId, mask_words};

/// The tables that a part with this information has, in order, each with its number of masks and the words of one.
pub fn tables(info: &RuntimeInfo) -> Vec<(TableId, usize, usize)> {
    let kind = ShaderKind::of(info.stage.into());
    let has_second_output = matches!(kind, Some(ShaderKind::Hull | ShaderKind::Mesh));
    let components = |rows: u8| u32::from(rows) * COLUMNS;
    let streams = (0..STREAMS).map(Sink::Stream).zip(info.output_rows());
    let sinks = streams.chain(has_second_output.then_some((Sink::PatchConstants, info.patch_constant_rows)));
    let table = |source, count: u32, (sink, rows)| {
        (TableId(source, sink), count as usize, mask_words(components(rows)))
    };
    let of_view = sinks.clone().map(|sink| table(Source::ViewId, u32::from(info.uses_view_id).min(1), sink));
    let of_inputs = sinks.map(|sink| table(Source::Inputs, components(info.input_rows), sink));
    let of_patch = table(
        Source::PatchConstants,
        components(info.patch_constant_rows),
        (Sink::Stream(0), info.output_rows_0),
    );
    let all = of_view.chain(of_inputs).chain((kind == Some(ShaderKind::Domain)).then_some(of_patch));
    all.filter(|&(_, masks, words)| masks * words > 0).collect()
}
