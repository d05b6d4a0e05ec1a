//! Finding a value's line: a second reading of the text stops there, and the parser tells where it was.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny};
use serde_json::Value;

use super::{error::Segment, spelling::is_same_name};

/// As much of `path` as the tree has, in the tree's own spelling.
pub(super) fn written_part(path: &[Segment], mut tree: &Value) -> Vec<Segment> {
    let mut written = Vec::new();
    for segment in path {
        let found = match segment {
            Segment::Index(index) => tree.get(index).map(|item| (segment.clone(), item)),
            Segment::Field(name) | Segment::Unshown(name) => {
                let mut fields = tree.as_object().into_iter().flatten();
                let field = fields.find(|(key, _)| is_same_name(key, name));
                field.map(|(key, value)| (Segment::Unshown(key.clone()), value))
            }
        };
        let Some((segment, value)) = found else { break };
        written.push(segment);
        tree = value;
    }
    written
}

/// Fails on reaching the end of a path from [`written_part`].
pub(super) struct StopAt<'a>(pub &'a [Segment]);

impl<'de> DeserializeSeed<'de> for StopAt<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Any other kind of value is refused by serde itself, which stops the reading just as well.
impl<'de> de::Visitor<'de> for StopAt<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the rest of the path")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Segment::Index(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(StopAt(rest))?;
        }
        Err(de::Error::custom("here"))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        if let [Segment::Unshown(wanted), rest @ ..] = self.0 {
            while let Some(key) = fields.next_key::<String>()? {
                if key == *wanted {
                    return fields.next_value_seed(StopAt(rest));
                }
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }
}
