//! Colours, markers and strokes. The page's style sheet has each colour's dark-mode version.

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
