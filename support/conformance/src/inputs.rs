//! Choosing the rows of operands that a case runs on.

use crate::case::Row;
use crate::random::Random;
use crate::values::Kind;

const WARP: usize = 32;

/// Every combination of the operands' edge values, as far as there is room, and then mixed rows
/// up to a whole number of warps.
pub fn rows(operands: &[Kind]) -> Vec<Row> {
    let edges: Vec<_> = operands.iter().map(|kind| kind.edges()).collect();
    let has_floats = operands.iter().any(|kind| matches!(kind, Kind::Float(_)));
    let counts = fitting(&edges, if has_floats { 512 } else { 160 });
    let mut rows = vec![Row::default()];
    for (position, (values, count)) in edges.iter().zip(counts).enumerate() {
        let with_each_value = |row: Row| {
            values[..count].iter().map(move |&value| {
                let mut row = row;
                row[position] = value;
                row
            })
        };
        rows = rows.into_iter().flat_map(with_each_value).collect();
    }

    let mut random = Random::default();
    let mixed: usize = match operands.len() {
        _ if rows.is_empty() => 2 * WARP,
        2.. => WARP,
        _ => WARP / 2,
    };
    rows.resize_with((rows.len() + mixed).next_multiple_of(WARP), || {
        let mut row = Row::default();
        for ((value, kind), edges) in row.iter_mut().zip(operands).zip(&edges) {
            let takes_edge =
                operands.len() > 1 && !edges.is_empty() && random.pick(&[true, false, false]);
            *value = if takes_edge {
                random.pick(edges)
            } else {
                kind.draw(&mut random)
            };
        }
        row
    });
    rows
}

/// How much of each list to take, so that they combine in at most `room` ways.
fn fitting(lists: &[Vec<u64>], room: usize) -> Vec<usize> {
    let mut counts: Vec<_> = lists.iter().map(Vec::len).collect();
    while counts.iter().product::<usize>() > room
        && let Some(longest) = counts.iter_mut().max()
    {
        *longest -= 1;
    }
    counts
}
