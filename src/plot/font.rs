//! How text is set, how wide it is, and how it is made to fit.

use super::Ink;

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub(super) ink: Ink,
    pub(super) size: f64,
    pub(super) anchor: &'static str,
    pub(super) bold: bool,
    pub(super) italic: bool,
}

impl Font {
    /// Names and labels, starting at their point.
    pub const LABEL: Self = Self {
        ink: Ink::Text,
        size: 13.0,
        anchor: "start",
        bold: false,
        italic: false,
    };
    /// Tick labels and asides.
    pub const SMALL: Self = Self::LABEL.ink(Ink::Muted).size(12.0);

    /// In another colour.
    pub const fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    /// In another size, in pixels.
    pub const fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// Centred on its point.
    pub const fn centred(self) -> Self {
        Self {
            anchor: "middle",
            ..self
        }
    }

    /// Ending at its point.
    pub const fn ending(self) -> Self {
        Self {
            anchor: "end",
            ..self
        }
    }

    /// In bold.
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// In italics, as for a species.
    pub const fn italic(self) -> Self {
        Self {
            italic: true,
            ..self
        }
    }

    /// An upper bound on the width of `text` in DejaVu Sans, Liberation Sans or Noto Sans. The reader's font
    /// is unknown, but few fonts are wider than DejaVu.
    pub fn width(self, text: &str) -> f64 {
        // In ems: regular or italic, then bold.
        let ems = text.chars().map(|letter| match letter {
            'i' | 'j' | 'l' | '\'' => [0.28, 0.35],
            ' ' | '.' | ',' | '’' => [0.32, 0.38],
            ':' | ';' | '-' | '/' | 'I' | 'f' => [0.37, 0.44],
            '(' | ')' | '[' | ']' | '!' | 'r' | 't' => [0.41, 0.5],
            'c' | 's' | 'z' | '_' | '|' | '–' | 'J' | 'L' => [0.56, 0.64],
            'a'..='l' | 'n'..='v' | 'x' | 'y' | '0'..='9' | 'F' | 'T' => [0.64, 0.72],
            'A' | 'B' | 'E' | 'K' | 'P' | 'S' | 'V' | 'X' | 'Y' | 'Z' => [0.69, 0.78],
            'C'..='H' | 'N'..='U' => [0.79, 0.86],
            '%' | '@' | '…' | '—' | 'm' | 'M' | 'W' | '\u{2e80}'.. => [1.0, 1.11],
            _ => [0.84, 0.93],
        });
        ems.map(|widths| widths[usize::from(self.bold)])
            .sum::<f64>()
            * self.size
    }

    /// The width of the widest of `texts`.
    pub fn widest(self, texts: impl IntoIterator<Item: AsRef<str>>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max)
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub fn fit(self, text: &str, room: f64) -> String {
        // If `room` was measured from this same text, it may be too small by a rounding error.
        if self.width(text) <= room + 1e-6 {
            return text.to_owned();
        }
        let mut used = self.width("…");
        let kept = text.chars().take_while(|letter| {
            used += self.width(letter.encode_utf8(&mut [0; 4]));
            used <= room
        });
        kept.chain(['…']).collect()
    }

    /// Shortens each label to its room, while keeping different labels different. If two labels start alike,
    /// the part where they differ is kept. If they still look the same, they are numbered.
    pub fn fit_apart(self, labels: &[(&str, f64)]) -> Vec<String> {
        let shorten = |&(label, room): &(&str, f64)| {
            let cut = self.fit(label, room);
            let start = cut.strip_suffix('…').unwrap_or(&cut);
            let rivals = (labels.iter().map(|&(other, _)| other))
                .filter(|other| cut != label && *other != label && other.starts_with(start));
            let Some(shared) = rivals.map(|other| shared_start(label, other)).min() else {
                return cut;
            };
            let head = self.fit(&label[..shared], room / 3.0);
            let room = room - self.width(&head);
            // Keep the whole end if it fits, and otherwise start a little before the difference.
            let starts = label[..shared].char_indices().map(|(at, _)| at);
            let from = (starts.clone().find(|&at| self.width(&label[at..]) <= room))
                .or(starts.rev().nth(1))
                .unwrap_or(shared);
            head + &self.fit(&label[from..], room)
        };
        let short: Vec<_> = labels.iter().map(shorten).collect();
        let numbered = |(at, &(label, room)): (usize, &(&str, f64))| {
            let is_twin =
                |(other, cut): (&(&str, f64), &String)| other.0 != label && *cut == short[at];
            if !labels.iter().zip(&short).any(is_twin) {
                return short[at].clone();
            }
            let number = format!(" #{}", at + 1);
            self.fit(&short[at], room - self.width(&number)) + &number
        };
        labels.iter().enumerate().map(numbered).collect()
    }

    /// `text` in lines no wider than `room`.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= room => {
                    line.extend([" ", word]);
                }
                _ => lines.push(self.fit(word, room)),
            }
        }
        lines
    }
}

/// The length in bytes of what both texts start with.
fn shared_start(a: &str, b: &str) -> usize {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
    shared.map(|(letter, _)| letter.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Font;

    #[test]
    fn shortened_labels_fit_and_stay_distinct() {
        let labels = [
            "Atacama_transect_north_BAQ2420.1",
            "Atacama_transect_north_BAQ2420.2",
            "Échantillon_du_désert_7_L001_R1_001_trimmed_filtered",
            "Échantillon_du_désert_8_L001_R1_001_trimmed_filtered",
            "Échantillon_du_désert_8_L001_R1_001_trimmed_raw",
            "soil",
        ];
        for room in (50..400).step_by(7).map(f64::from) {
            let short = Font::SMALL.fit_apart(&labels.map(|label| (label, room)));
            assert!(Font::SMALL.widest(&short) <= room + 0.01, "{short:?}");
            assert_eq!(BTreeSet::from_iter(&short).len(), labels.len(), "{short:?}");
        }
        let short = Font::SMALL.fit_apart(&labels.map(|label| (label, 130.0)));
        assert!(short[1].ends_with("BAQ2420.2"), "{short:?}");
        assert_eq!(short[5], "soil");
    }
}
