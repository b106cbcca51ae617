//! Which C goes beside which Rust.

use crate::sources::{Item, Listing};

/// Some C, and the Rust that does the same.
pub type Row<'a> = [Vec<&'a Item>; 2];

/// Each kernel, followed by whatever it needs that no kernel before it did.
pub fn rows<'a>(listings: &'a [Listing; 2], kernels: &[String]) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::new();
    for kernel in kernels {
        let needed = listings
            .each_ref()
            .map(|listing| unseen(listing.needed_by(kernel), &rows));
        let prefaces = [0, 1].map(|side| {
            let file = needed[side].first().map(|kernel| &kernel.file);
            unseen(file.and_then(|file| listings[side].preface_of(file)), &rows)
        });
        rows.push(prefaces);
        rows.extend(paired(needed));
    }
    rows
}

fn unseen<'a>(items: impl IntoIterator<Item = &'a Item>, rows: &[Row]) -> Vec<&'a Item> {
    let mut unseen = Vec::new();
    for item in items {
        if !rows
            .iter()
            .flatten()
            .chain([&unseen])
            .any(|side| side.contains(&item))
        {
            unseen.push(item);
        }
    }
    unseen
}

/// A row for the kernels, whatever each is called. Then one for each name that both languages have,
/// and a last one for the rest.
fn paired(mut rest: Row) -> Vec<Row> {
    let kernels: Row =
        (rest.each_mut()).map(|side: &mut Vec<&Item>| side.drain(..side.len().min(1)).collect());
    let name = |item: &Item| item.names.first().map(|name| name.to_lowercase());
    let names: Vec<_> = rest[1].iter().map(|item| name(item)).collect();
    let mut rows: Vec<Row> = vec![kernels];
    for wanted in names {
        if rest
            .iter()
            .all(|side| side.iter().any(|item| name(item) == wanted))
        {
            rows.push(
                rest.each_mut()
                    .map(|side| side.extract_if(.., |item| name(item) == wanted).collect()),
            );
        }
    }
    rows.push(rest);
    rows
}
