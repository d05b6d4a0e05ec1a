//! Text in columns.

use unicode_width::UnicodeWidthStr;

use super::style::{Style, Tone};

const GAP: usize = 2;
/// A longer cell pushes the rest of its own row aside, so that one long name does not pad all rows.
const MAX_WIDTH: usize = 64;

pub struct Cell {
    text: String,
    tone: Tone,
}

impl Cell {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, tone }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub fn heading(text: &str) -> Self {
        Self::new(Tone::Heading, text)
    }
}

/// A line for each row, with each column as wide as its widest cell.
pub fn grid<const COLUMNS: usize>(rows: &[[Cell; COLUMNS]], style: Style) -> String {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].text.width());
        widths
            .filter(|&width| width <= MAX_WIDTH)
            .max()
            .unwrap_or(0)
    });
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(widths) {
            line += &style.paint(cell.tone, &cell.text);
            line += &" ".repeat(width.saturating_sub(cell.text.width()) + GAP);
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_under_wide_letters() {
        let rows = [["一二", "a"], ["x", "b"]].map(|row| row.map(Cell::plain));
        assert_eq!(grid(&rows, Style::PLAIN), "一二  a\nx     b\n");
    }
}
