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
pub struct InputError(Box<Refusal>);

/// Boxed, since nearly every function that reads input returns one in its `Result`.
#[derive(Clone, PartialEq, Eq)]
struct Refusal {
    path: Vec<Segment>,
    problem: String,
    layer: Layer,
}

impl InputError {
    /// Refuses `field`, or the whole input if that is empty.
    pub fn new(field: &str, problem: impl Into<String>) -> Self {
        let refusal = Refusal {
            path: Vec::new(),
            problem: problem.into(),
            layer: Layer::Own,
        };
        Self(Box::new(refusal)).within(field)
    }

    /// A path such as `targets[2].policy.delay`, a variable's name, or empty for the whole input.
    pub fn field(&self) -> String {
        let mut field = String::new();
        for segment in &self.0.path {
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
        &self.0.problem
    }

    /// Where the refused value was written.
    pub fn layer(&self) -> Layer {
        self.0.layer
    }

    /// Whether its field is an environment variable; no other name has an underscore.
    pub fn is_about_a_variable(&self) -> bool {
        self.fields().next().is_some_and(|name| name.contains('_'))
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
            self.0.path.remove(0);
        }
        self
    }

    pub(crate) fn in_layer(mut self, layer: Layer) -> Self {
        self.0.layer = layer;
        self
    }

    /// The names on the path, outermost first.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.path.iter().filter_map(|segment| match segment {
            Segment::Field(name) => Some(name.as_str()),
            Segment::Unshown(_) | Segment::Index(_) => None,
        })
    }

    #[cfg(feature = "files")]
    pub(super) fn path(&self) -> &[Segment] {
        &self.0.path
    }

    pub(super) fn under(mut self, segment: Segment) -> Self {
        self.0.path.insert(0, segment);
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
            "" => f.write_str(&self.0.problem),
            field => write!(f, "{field}: {}", self.0.problem),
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
        [self.field().as_str(), &self.0.problem].serialize(serializer)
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
}
