//! Excel workbooks → sheets.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

use super::Sheet;
use crate::{Result, input::fault, limits::Limits};

/// The last row and column that Excel has.
const CORNER: (u32, u32) = (1 << 20, 1 << 14);

/// The sheets that have any text, each as if it were saved as TSV.
pub(in crate::input) fn sheets(file: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<Sheet>> {
    let damaged = |_: XlsxError| {
        let remedy = "Open it in a spreadsheet, and save it again or as CSV.";
        fault(file, None, "The workbook cannot be read.", remedy)
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut texts, mut room) = (Vec::new(), limits.bytes);
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(damaged)?,
        };
        let (mut text, mut last) = (String::new(), (0, 0));
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let value = Data::from(cell.get_value().clone()).to_string();
            let (row, column) = cell.get_position().min(CORNER);
            if value.is_empty() {
                continue;
            } else if row > last.0 {
                text += &"\n".repeat((row - last.0) as usize);
                last = (row, 0);
            }
            text += &"\t".repeat(column.min(CORNER.1).saturating_sub(last.1) as usize);
            text += &Sheet::cell(&value);
            last.1 = column;
            if text.len() as u64 > room {
                return Err(limits.too_many_bytes(file));
            }
        }
        room -= text.len() as u64;
        texts.extend((!text.is_empty()).then_some((name, text)));
    }
    let is_alone = texts.len() == 1;
    let sheet = |(name, text)| match is_alone {
        true => Sheet::of_cells(file.to_owned(), text),
        false => Sheet::of_cells(format!("{file}/{name}"), text),
    };
    Ok(texts.into_iter().map(sheet).collect())
}
