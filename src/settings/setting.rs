//! What the front ends know of a setting, and the macro that declares one.

use std::{num::NonZeroU32, str::FromStr};

use super::{
    Definition, ExpectedErrors, HeaderPattern, Labels, Picker, PrimerPair, Region, Sampling,
    Settings, Strand, Treatment,
};
use crate::{Rank, Threshold};

/// The steps from files to identities, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Raw reads and genomes are distinguished from other files.
    Recognising,
    Denoising,
    Reading,
    Preparing,
    Aligning,
    /// Sequences are compared with the reference.
    Naming,
}

/// Which data a setting's value makes sense for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The value suits any data, so it stays when other data is opened.
    AnyData,
    /// The value describes the open data, and may quote it. The page clears the value when other data is opened.
    OpenData,
}

/// One field of [`Settings`], as text.
pub struct Setting {
    /// The name of the option on the command line, and of the key in an address.
    pub name: &'static str,
    /// The placeholder for the value in the help. It is empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    /// The first step whose result depends on the setting.
    pub step: Step,
    pub scope: Scope,
    /// Reads the value as text. A switch that is on gives `1`.
    pub get: fn(&Settings) -> Option<String>,
    /// Parses and sets the value, or explains why the text is not valid.
    pub set: fn(&mut Settings, &str) -> Result<(), String>,
}

impl Setting {
    /// Whether the setting is only on or off.
    pub fn is_switch(&self) -> bool {
        self.value_name.is_empty()
    }

    /// Whether the value is a list with one item on each line. The option is then repeated for each item, and
    /// a remedy adds an item.
    pub fn is_list(&self) -> bool {
        self.value_name.contains('=')
    }

    /// Whether the setting edits the reading plan. Such a setting applies only to the files that it was made
    /// for.
    pub fn is_edit(&self) -> bool {
        matches!(self.step, Step::Recognising | Step::Reading)
    }

    /// The value in `settings`, unless that is the default.
    pub fn change(&self, settings: &Settings) -> Option<String> {
        let default = (self.get)(&Settings::default());
        (self.get)(settings).filter(|value| Some(value) != default.as_ref())
    }

    /// The command-line option that sets this value.
    pub fn option(&self, value: &str) -> String {
        match self.is_switch() {
            true => format!("--{}", self.name),
            false => format!("--{}={value}", self.name),
        }
    }
}

/// The type of a setting.
pub(super) trait Value: Sized {
    fn read(text: &str) -> Result<Self, String>;
    fn write(&self) -> Option<String>;
}

impl<T: Value> Value for Option<T> {
    fn read(text: &str) -> Result<Self, String> {
        T::read(text).map(Some)
    }

    fn write(&self) -> Option<String> {
        self.as_ref()?.write()
    }
}

impl<T: FromStr<Err = String> + ToString> Value for Vec<T> {
    fn read(text: &str) -> Result<Self, String> {
        text.lines().map(str::parse).collect()
    }

    fn write(&self) -> Option<String> {
        let lines: Vec<String> = self.iter().map(T::to_string).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

impl Value for bool {
    fn read(text: &str) -> Result<Self, String> {
        (text == "1")
            .then_some(true)
            .ok_or_else(|| "Write 1, or leave it out".to_owned())
    }

    fn write(&self) -> Option<String> {
        self.then(|| "1".to_owned())
    }
}

/// Implements [`Value`] for types that have `FromStr` and `Display`. The closure words the parser's error.
macro_rules! values {
    ($($($type:ty),+ => $explain:expr;)+) => {$($(
        impl Value for $type {
            fn read(text: &str) -> Result<Self, String> {
                text.parse().map_err($explain)
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )+)+};
}

values! {
    u64 => |_| "Use a whole number".to_owned();
    NonZeroU32 => |_| "Use a whole number from 1".to_owned();
    Definition, ExpectedErrors, HeaderPattern, Labels, Picker, PrimerPair, Rank, Region, Sampling,
    Strand, String, Threshold, Treatment => |reason| ToString::to_string(&reason);
}

/// Writes the struct [`Settings`], its default and its list of [`Setting`]s from one table. A row is
/// the help, `field: Type = default`, and then the name, the name of the value, the step and the scope.
macro_rules! settings {
    ($(#[doc = $help:literal]
       $field:ident: $type:ty = $default:expr, $name:literal, $value:literal, $step:ident, $scope:ident;)+) => {
        /// Everything that decides a result, apart from the files.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub struct Settings {
            $(#[doc = $help] pub $field: $type,)+
        }

        /// The type of [`NAMES`].
        pub struct Names {
            $(pub $field: &'static str,)+
        }

        /// The name of each setting, which is both its option and its key in the page's address.
        pub const NAMES: Names = Names { $($field: $name,)+ };

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl Settings {
            /// Every setting.
            pub const ALL: &[Setting] = &[$(Setting {
                name: $name,
                value_name: $value,
                help: $help.trim_ascii(),
                step: Step::$step,
                scope: Scope::$scope,
                get: |settings| Value::write(&settings.$field),
                set: |settings, text| Value::read(text).map(|value| settings.$field = value),
            },)+];
        }
    };
}

pub(super) use settings;
