//! A bar for each comparison, as SVG.

use std::fmt::Write;

// All in pixels.
const ROW: usize = 28;
const MARGIN: usize = 4;
/// How far a text's baseline is below the top of its bar.
const BASELINE: usize = 15;
const TEXT_GAP: f64 = 8.0;
const LABELS: f64 = 330.0;
const LONGEST_BAR: f64 = 330.0;

/// Each bar is a label, and how many times less CPU time shaderval takes.
pub fn draw(bars: &[(String, f64)]) -> String {
    let most = bars.iter().map(|&(_, ratio)| ratio).fold(1.0, f64::max);
    let height = ROW * (bars.len() + 1) + 3 * MARGIN;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="white"/>
<text x="{LABELS}" y="20" font-weight="bold">Times less CPU time than the peer, from cold</text>
"#
    );
    for (row, (label, ratio)) in bars.iter().enumerate() {
        let label = label.replace('`', "");
        let top = ROW * (row + 1) + MARGIN;
        let width = LONGEST_BAR * ratio / most;
        let line = top + BASELINE;
        let (left, right) = (LABELS - TEXT_GAP, LABELS + width + TEXT_GAP);
        let _ = writeln!(
            svg,
            r##"<text x="{left}" y="{line}" text-anchor="end">{label}</text><rect x="{LABELS}" y="{top}" width="{width:.0}" height="20" fill="#2a6fb0"/><text x="{right:.0}" y="{line}">{ratio:.1}×</text>"##
        );
    }
    svg + "</svg>\n"
}
