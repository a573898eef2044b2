//! Tables whose rows are made on demand, so that one of a million rows costs only what is shown.

use crate::text::{Line, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub title: String,
    /// In characters.
    pub width: usize,
    pub is_numeric: bool,
}

impl Heading {
    pub fn text(title: impl ToString, width: usize) -> Self {
        let title = title.to_string();
        Self { width: width.max(title.chars().count()), title, is_numeric: false }
    }

    pub fn numbers(title: impl ToString, width: usize) -> Self {
        Self { is_numeric: true, ..Self::text(title, width) }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub line: Line,
    /// The length of a bar behind the text, from 0 to 1.
    pub share: Option<f64>,
}

impl Cell {
    pub fn plain(text: impl ToString) -> Self {
        Line::new().plain(text).into()
    }

    pub fn dim(text: impl ToString) -> Self {
        Line::new().dim(text).into()
    }

    /// Zero recedes, so that the other counts stand out.
    pub fn count(count: u64) -> Self {
        if count == 0 { Self::dim(0) } else { Self::plain(count) }
    }

    pub fn command(command: usize) -> Self {
        Line::new().with(Span::Command(command)).into()
    }

    pub fn with_bar(self, value: f64, greatest: f64) -> Self {
        Self { share: (greatest > 0.0).then(|| value / greatest), ..self }
    }
}

impl From<Line> for Cell {
    fn from(line: Line) -> Self {
        Self { line, share: None }
    }
}

pub struct Sheet {
    pub headings: Vec<Heading>,
    pub rows: usize,
    make_row: Box<dyn Fn(usize) -> Vec<Cell> + Send + Sync>,
}

impl Sheet {
    /// `make_row` is called only with indices below `rows`.
    pub fn new(
        headings: Vec<Heading>,
        rows: usize,
        make_row: impl Fn(usize) -> Vec<Cell> + Send + Sync + 'static,
    ) -> Self {
        Self { headings, rows, make_row: Box::new(make_row) }
    }

    pub fn of<T: Send + Sync + 'static>(
        headings: Vec<Heading>,
        items: Vec<T>,
        make_row: impl Fn(&T) -> Vec<Cell> + Send + Sync + 'static,
    ) -> Self {
        Self::new(headings, items.len(), move |index| make_row(&items[index]))
    }

    pub fn row(&self, index: usize) -> Vec<Cell> {
        if index < self.rows { (self.make_row)(index) } else { Vec::new() }
    }

    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        self.write(b',', self.rows)
    }

    /// The first `most` rows, with tabs between the cells.
    pub fn text(&self, most: usize) -> String {
        let mut text = String::from_utf8_lossy(&self.write(b'\t', most).unwrap_or_default()).into_owned();
        if self.rows > most {
            text += &format!("… {} in all\n", crate::text::counted(self.rows, "row"));
        }
        text
    }

    fn write(&self, delimiter: u8, most: usize) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(self.headings.iter().map(|heading| inert(heading.title.clone())))?;
        for index in 0..self.rows.min(most) {
            writer.write_record(self.row(index).iter().map(|cell| inert(cell.line.to_string())))?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// A spreadsheet would run a name from the capture as a formula.
fn inert(text: String) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text }
}
