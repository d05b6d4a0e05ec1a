//! Closed sets of names, each declared once with its spelling and its meaning.

/// Declares an enum that is written by name, and read whatever the case and surrounding spaces.
macro_rules! names {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal: $meaning:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "codegen", derive(schemars::JsonSchema, ts_rs::TS))]
        pub enum $type {
            $(
                #[doc = $meaning]
                #[cfg_attr(feature = "codegen", schemars(rename = $name), ts(rename = $name))]
                $variant,
            )+
        }

        impl $type {
            /// Every value, in the order of the docs.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($name),+];

            /// The spelling in files, flags and reports.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// One line for people.
            pub fn meaning(self) -> &'static str {
                [$($meaning),+][self as usize]
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::InputError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::names::position(Self::NAMES, text).map(|index| Self::ALL[index])
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl $crate::FromJson for $type {
            fn from_json(json: &$crate::Json) -> Result<Self, $crate::InputError> {
                $crate::input::scalar(json).parse()
            }
        }
    };
}

pub(crate) fn position(names: &[&str], text: &str) -> Result<usize, crate::InputError> {
    let found = names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| crate::input::expected(&format!("one of {}", names.join(", "))))
}
