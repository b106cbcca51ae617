//! Columns as people read them.

use std::fmt::Display;

use comfy_table::{CellAlignment, Table, presets};

/// Indented rows, with their cells lined up.
pub fn columns<Row>(rows: impl IntoIterator<Item = Row>) -> String
where
    Row: IntoIterator<Item: Display>,
{
    figures(rows, usize::MAX)
}

/// As `columns`, with all but the first `word_columns` lined up on the right.
pub fn figures<Row>(rows: impl IntoIterator<Item = Row>, word_columns: usize) -> String
where
    Row: IntoIterator<Item: Display>,
{
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(
        rows.into_iter()
            .map(|row| row.into_iter().collect::<Vec<_>>()),
    );
    for column in table.column_iter_mut().skip(word_columns) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    let lines: Vec<_> = table
        .lines()
        .map(|line| format!(" {}", line.trim_end()))
        .collect();
    lines.join("\n")
}
