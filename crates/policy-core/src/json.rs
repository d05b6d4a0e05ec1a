//! JSON in and out.
//!
//! Numbers stay text until a field asks for one, and floats are written as plain decimals: general
//! float conversion, like serde's derived readers, would not fit in the WASM module's size limit.

use std::{borrow::Cow, io};

use hifijson::{
    Error, SliceLexer,
    token::{Expect, Lex},
    value::{Value, parse_bounded},
};
use serde::Serialize;

/// The deepest nesting that is read, in a reply or in a user's input.
pub const MAX_DEPTH: usize = 64;

/// A parsed value that borrows from its text.
pub type Json<'a> = Value<&'a str, Cow<'a, str>>;

/// Why a text is not JSON.
pub(crate) struct Syntax {
    pub offset: usize,
    pub too_deep: bool,
    /// It was good as far as it went.
    pub cut: bool,
}

pub(crate) fn parse(text: &str) -> Result<Json<'_>, Syntax> {
    let mut lexer = SliceLexer::new(text.as_bytes());
    lexer
        .exactly_one(Lex::ws_peek, |next, lexer| {
            parse_bounded(MAX_DEPTH, next, lexer)
        })
        .map_err(|error| {
            let rest = lexer.as_slice();
            let inside_last_word = rest.len() < 4 && rest.iter().all(u8::is_ascii_lowercase);
            let cut = inside_last_word
                && text.starts_with(['{', '['])
                && error != Error::Token(Expect::Eof);
            Syntax {
                offset: text.len() - rest.len(),
                too_deep: error == Error::Depth,
                cut,
            }
        })
}

/// Looks into a value; whatever is missing or of another type reads as null or empty.
pub(crate) trait Look<'a> {
    fn get(&self, key: &str) -> &Json<'a>;
    fn as_str(&self) -> Option<&str>;
    fn as_u64(&self) -> Option<u64>;
    fn as_array(&self) -> Option<&[Json<'a>]>;

    fn text<'s>(&'s self, key: &str) -> &'s str
    where
        'a: 's,
    {
        self.get(key).as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Json<'a>] {
        self.get(key).as_array().unwrap_or_default()
    }
}

impl<'a> Look<'a> for Json<'a> {
    /// The last of repeated keys counts, as in the official clients.
    fn get(&self, key: &str) -> &Self {
        let Self::Object(fields) = self else {
            return &Self::Null;
        };
        fields
            .iter()
            .rfind(|(name, _)| name == key)
            .map_or(&Self::Null, |(_, value)| value)
    }

    fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self {
            Some(text)
        } else {
            None
        }
    }

    fn as_u64(&self) -> Option<u64> {
        if let Self::Number((digits, _)) = self {
            digits.parse().ok()
        } else {
            None
        }
    }

    fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self {
            Some(items)
        } else {
            None
        }
    }
}

/// A plain decimal such as `1.5` or `.25` in millionths. Further digits are dropped, and a huge one saturates.
pub(crate) fn millionths(text: &str) -> Option<u64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let plain = whole
        .bytes()
        .chain(fraction.bytes())
        .all(|byte| byte.is_ascii_digit());
    let digits = whole
        .bytes()
        .chain(fraction.bytes().chain([b'0'; 6]).take(6));
    let push = |sum: u64, digit: u8| sum.saturating_mul(10).saturating_add((digit - b'0').into());
    (plain && whole.len() + fraction.len() > 0).then(|| digits.fold(0, push))
}

/// `whole` and `millionths` as a decimal with no trailing zero.
pub(crate) fn decimal(whole: u64, millionths: u64) -> String {
    format!("{whole}.{millionths:06}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

struct PlainDecimals;

impl serde_json::ser::Formatter for PlainDecimals {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        let millionths = (value.fract() * 1e6).round() as u64;
        writer.write_all(
            decimal(
                value as u64 + millionths / 1_000_000,
                millionths % 1_000_000,
            )
            .as_bytes(),
        )
    }
}

/// One line of JSON.
pub fn to_json(value: &impl Serialize) -> String {
    let mut line = Vec::with_capacity(512);
    // Writing to memory cannot fail, and no type here has a key that JSON lacks.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut line,
        PlainDecimals,
    ));
    String::from_utf8(line).unwrap_or_default()
}
