//! Enums whose values are written as words.

/// Gives an enum `ALL`, `name`, `Display` and a `FromStr` that ignores case.
macro_rules! string_enum {
    ($type:ty, $what:literal, $($variant:ident = $name:literal $(| $alias:literal)*),+) => {
        impl $type {
            /// Every value.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            /// Its name on the command line and in an address.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> std::result::Result<Self, String> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($name $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err(format!("“{text}” is not {}. Use one of {}", $what, [$($name),+].join(", "))),
                }
            }
        }
    };
}

pub(crate) use string_enum;
