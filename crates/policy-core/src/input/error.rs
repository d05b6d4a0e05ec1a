//! The one error of the core: input that was refused before anything was sent.

use std::fmt;

use serde::{Serialize, Serializer, de};

/// Where a value was written, when options come from several places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    /// The policy under everything else: `--policy`.
    BasePolicy,
    /// The options or the targets file itself, or a variable.
    #[default]
    Own,
    /// The flags over everything else.
    Flags,
}

/// One step of the way to a value.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Segment {
    Field(String),
    /// A key that may be a misplaced secret. It finds the line, and is never shown.
    Unshown(String),
    Index(usize),
}

/// Input that was refused. It never holds a value. As JSON it is `[field, problem]`.
#[derive(Clone, PartialEq, Eq)]
pub struct InputError {
    pub(super) path: Vec<Segment>,
    problem: String,
    layer: Layer,
}

impl InputError {
    /// Refuses `field`, or the whole input if that is empty.
    pub fn new(field: &str, problem: impl Into<String>) -> Self {
        let error = Self {
            path: Vec::new(),
            problem: problem.into(),
            layer: Layer::Own,
        };
        error.within(field)
    }

    /// A path such as `targets[2].policy.delay`, a variable's name, or empty for the whole input.
    pub fn field(&self) -> String {
        let mut field = String::new();
        for segment in &self.path {
            match segment {
                Segment::Field(name) => field.extend([".", name]),
                Segment::Index(index) => field.push_str(&format!("[{index}]")),
                Segment::Unshown(_) => {}
            }
        }
        field.trim_start_matches('.').to_owned()
    }

    /// What is wrong, and what to write instead.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// Where the refused value was written.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// The same error, seen from the object that has the field `parent`.
    pub fn within(self, parent: &str) -> Self {
        if parent.is_empty() {
            return self;
        }
        self.under(Segment::Field(parent.to_owned()))
    }

    /// The same error, seen from the list that holds the value.
    pub(crate) fn at(self, index: usize) -> Self {
        self.under(Segment::Index(index))
    }

    /// The same error, seen from inside the field `parent` if it lies there.
    pub(crate) fn inside(mut self, parent: &str) -> Self {
        if self.fields().next() == Some(parent) {
            self.path.remove(0);
        }
        self
    }

    pub(crate) fn in_layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    /// The names on the path, outermost first.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.path.iter().filter_map(|segment| match segment {
            Segment::Field(name) => Some(name.as_str()),
            Segment::Unshown(_) | Segment::Index(_) => None,
        })
    }

    pub(super) fn under(mut self, segment: Segment) -> Self {
        self.path.insert(0, segment);
        self
    }
}

pub(crate) fn ensure(holds: bool, field: &str, problem: &str) -> Result<(), InputError> {
    if holds {
        Ok(())
    } else {
        Err(InputError::new(field, problem))
    }
}

pub(crate) fn expected(what: impl fmt::Display) -> InputError {
    InputError::new("", format!("expected {what}"))
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field().as_str() {
            "" => f.write_str(&self.problem),
            field => write!(f, "{field}: {}", self.problem),
        }
    }
}

/// Not derived, since that would print an unshown key.
impl fmt::Debug for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for InputError {}

impl Serialize for InputError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.field().as_str(), &self.problem].serialize(serializer)
    }
}

/// serde's own wordings quote what they were given, so each is replaced.
impl de::Error for InputError {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self::new("", problem.to_string())
    }

    fn invalid_type(_: de::Unexpected, wanted: &dyn de::Expected) -> Self {
        expected(wanted)
    }

    fn invalid_value(_: de::Unexpected, wanted: &dyn de::Expected) -> Self {
        expected(wanted)
    }

    fn unknown_variant(_: &str, names: &[&str]) -> Self {
        expected(format_args!("one of {}", names.join(", ")))
    }

    fn unknown_field(_: &str, _: &[&str]) -> Self {
        Self::new("", "unknown field")
    }

    fn missing_field(field: &str) -> Self {
        Self::new(field, "is required")
    }

    fn duplicate_field(field: &str) -> Self {
        Self::new(field, "is given twice")
    }
}
