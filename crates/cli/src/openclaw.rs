//! Reading an OpenClaw config, which is JSON5.

use std::{fmt, path::Path};

use policy_core::{InputError, MAX_DEPTH};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::files::{SMALL_FILE_BYTES, read_config};

const FLAG: &str = "--openclaw-config";

pub fn read(path: &Path) -> Result<Value, InputError> {
    let text = read_config(FLAG, path, SMALL_FILE_BYTES)?;
    let refuse = |error: json5::Error| {
        let line = error
            .position()
            .map(|at| format!(", at line {}", at.line + 1))
            .unwrap_or_default();
        let what = if error.code().is_some() {
            "not valid JSON5"
        } else {
            "nested more than 64 deep"
        };
        InputError::new(FLAG, &format!("{what}{line}"))
    };
    Shallow(MAX_DEPTH)
        .deserialize(&mut json5::Deserializer::from_str(&text))
        .map_err(refuse)?;
    json5::from_str(&text).map_err(refuse)
}

/// Refuses nesting past a depth; the parser has no limit of its own, and would overflow the stack.
#[derive(Clone, Copy)]
struct Shallow(usize);

impl Shallow {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        self.0
            .checked_sub(1)
            .map(Self)
            .ok_or_else(|| E::custom("too deep"))
    }
}

impl<'de> DeserializeSeed<'de> for Shallow {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! leaves {
    ($($visit:ident($($type:ty)?)),+) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for Shallow {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    leaves!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.deeper()?)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while fields.next_entry_seed(self, self.deeper()?)?.is_some() {}
        Ok(())
    }
}
