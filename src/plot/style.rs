//! Colours, markers, strokes and fonts. The page's style sheet holds the dark twin of each colour.

/// A colour. Those of series follow Okabe and Ito, darkened to a contrast of 3:1 on white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Text,
    Muted,
    Grid,
    Paper,
    /// The slider's threshold, and whatever is selected.
    Accent,
    Blue,
    Orange,
    Green,
    Pink,
    Gold,
    Violet,
}

impl Ink {
    /// Its CSS variable, and its value on paper.
    pub(super) fn css(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "#1f2328"),
            Self::Muted => ("muted", "#5c626b"),
            Self::Grid => ("grid", "#e6e3dc"),
            Self::Paper => ("paper", "#ffffff"),
            Self::Accent => ("accent", "#0b6470"),
            Self::Blue => ("blue", "#0072b2"),
            Self::Orange => ("orange", "#d55e00"),
            Self::Green => ("green", "#00936b"),
            Self::Pink => ("pink", "#c2609b"),
            Self::Gold => ("gold", "#a88200"),
            Self::Violet => ("violet", "#5b3f9e"),
        }
    }
}

/// The shape of a point, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Wedge,
    Cross,
}

impl Marker {
    /// Its corners at a radius of about 1. A circle has none.
    pub(super) fn corners(self) -> &'static [(f64, f64)] {
        match self {
            Self::Circle => &[],
            Self::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Self::Triangle => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
            Self::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            Self::Wedge => &[(0.0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
            Self::Cross => &[
                (0.0, -0.5),
                (1.2, -1.2),
                (0.5, 0.0),
                (1.2, 1.2),
                (0.0, 0.5),
                (-1.2, 1.2),
                (-0.5, 0.0),
                (-1.2, -1.2),
            ],
        }
    }
}

/// The colour and marker of a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub ink: Ink,
    pub marker: Marker,
}

impl Style {
    /// The style of the series at `index`. Six differ; then they repeat.
    pub fn nth(index: usize) -> Self {
        let (ink, marker) = [
            (Ink::Blue, Marker::Circle),
            (Ink::Orange, Marker::Triangle),
            (Ink::Green, Marker::Square),
            (Ink::Pink, Marker::Diamond),
            (Ink::Gold, Marker::Wedge),
            (Ink::Violet, Marker::Cross),
        ][index % 6];
        Self { ink, marker }
    }
}

impl From<Ink> for Style {
    fn from(ink: Ink) -> Self {
        Self {
            ink,
            marker: Marker::Circle,
        }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub ink: Ink,
    pub width: f64,
    /// An SVG dash pattern.
    pub dashes: &'static str,
}

impl Stroke {
    /// An unbroken line.
    pub const fn solid(ink: Ink, width: f64) -> Self {
        Self {
            ink,
            width,
            dashes: "none",
        }
    }

    /// A thin dashed line.
    pub const fn dashed(ink: Ink) -> Self {
        Self {
            ink,
            width: 1.2,
            dashes: "5 4",
        }
    }

    /// A thin dotted line.
    pub const fn dotted(ink: Ink) -> Self {
        Self {
            ink,
            width: 1.4,
            dashes: "1 4",
        }
    }
}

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

    /// A generous estimate of the width of `text`, since the reader's font is not known.
    pub fn width(self, text: &str) -> f64 {
        let ems = text.chars().map(|letter| match letter {
            ' ' | '.' | ',' | ':' | '(' | ')' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | 'I' => 0.34,
            '%' | 'm' | 'w' | 'M' | 'W' => 0.9,
            'A'..='Z' => 0.68,
            '\u{2e80}'.. => 1.0,
            _ => 0.58,
        });
        ems.sum::<f64>() * self.size * if self.bold { 1.07 } else { 1.0 }
    }

    /// `text`, cut short with an ellipsis if it is wider than `room`.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut used = self.size;
        let kept = text.chars().take_while(|letter| {
            used += self.width(letter.encode_utf8(&mut [0; 4]));
            used <= room
        });
        kept.chain(['…']).collect()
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
