//! Reads the sheets of an Excel workbook.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

use super::Sheet;
use crate::{Result, input::fault, limits::Limits};

/// The last row and column that Excel has.
const CORNER: (u32, u32) = (1 << 20, 1 << 14);
/// Excel's dates end with the year 9999, after this many days.
const LAST_DAY: f64 = 2_958_466.0;

/// A cell as text. Excel keeps a date as a count of days; it is written as in ISO 8601.
fn text_of(value: Data) -> String {
    let text = match value {
        Data::DateTime(date) if date.is_datetime() && (0.0..LAST_DAY).contains(&date.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            if date.as_f64() < 1.0 {
                return time;
            }
            format!("{year:04}-{month:02}-{day:02}T{time}")
        }
        Data::DateTimeIso(text) => text,
        other => return other.to_string(),
    };
    text.trim_end_matches("T00:00:00").to_owned()
}

/// The sheets that have any text, each as if it were saved as TSV.
pub(in crate::intake) fn sheets(file: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<Sheet>> {
    let damaged = |_: XlsxError| {
        let remedy = "Open it in a spreadsheet program, and save it again as .xlsx or CSV.";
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
            let value = text_of(cell.get_value().clone().into());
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
    let sheet = |(name, text)| {
        let name = if is_alone {
            file.to_owned()
        } else {
            format!("{file}/{name}")
        };
        let mut sheet = Sheet::of_cells(name, text);
        sheet.book = Some(file.to_owned());
        sheet
    };
    Ok(texts.into_iter().map(sheet).collect())
}

#[cfg(test)]
mod tests {
    use calamine::{ExcelDateTime, ExcelDateTimeType::DateTime};

    use super::*;

    #[test]
    fn dates_are_written_as_dates() {
        let text = |days| text_of(Data::DateTime(ExcelDateTime::new(days, DateTime, false)));
        let expected = ["2021-03-01", "2021-03-01T12:00:00", "06:00:00"];
        assert_eq!([44_256.0, 44_256.5, 0.25].map(text), expected);
    }
}
