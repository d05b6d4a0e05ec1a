//! Closed sets of names, each declared once with its spelling and its meaning.

/// Declares an enum that is written by name, and read in any spelling that `input::position` allows.
macro_rules! names {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal: $meaning:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
                const MEANINGS: &[&str] = &[$($meaning),+];
                MEANINGS[self as usize]
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::input::InputError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::input::position(Self::NAMES, text).map(|index| Self::ALL[index])
            }
        }

        written_by_name!($type);
    };
}

/// Gives serde's traits to a type that has `name()` and `FromStr`.
macro_rules! written_by_name {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::input::parsed(deserializer, stringify!($type))
            }
        }
    };
}
