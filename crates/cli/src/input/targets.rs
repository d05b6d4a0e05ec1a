//! The file of `--targets`.

use std::{collections::BTreeSet, path::Path};

use policy_core::{Audience, Document, Host, InputError, Layer, Policy, Target, Targets};
use prober::Authorities;

use super::{
    files::Source,
    options::{Options, host, in_file},
};

const FLAG: &str = "--targets";

/// A list that is well-formed. Its errors name the line or the flag that set the value at fault.
pub struct TargetsFile<'a> {
    document: Document,
    list: Targets,
    options: &'a Options,
}

impl<'a> TargetsFile<'a> {
    pub fn read(path: &Path, options: &'a Options) -> Result<Self, InputError> {
        let document = Document::new(Source::large(FLAG, path).read_filled(options.deadline)?);
        let list = document.read().map_err(|error| in_file(FLAG, &error))?;
        let file = Self {
            document,
            list,
            options,
        };
        file.list
            .ensure_no_keys()
            .map_err(|error| file.blame(error))?;
        Ok(file)
    }

    /// Needs no key.
    pub fn policies(&self) -> Result<Vec<Policy>, InputError> {
        let policies = self.list.policies(&self.options.overrides);
        policies.map_err(|error| self.blame(error))
    }

    pub fn targets(&self) -> Result<Vec<Target>, InputError> {
        let targets = self.list.resolve(&self.options.overrides, &self.host());
        targets.map_err(|error| self.blame(error))
    }

    pub fn authorities(&self, targets: &[Target]) -> Result<Authorities, InputError> {
        let routes = targets.iter().map(|target| &*target.route);
        Authorities::new(routes).map_err(|(position, error)| {
            self.blame(self.list.blame(position, error, &self.options.overrides))
        })
    }

    /// A key file that cannot be read is left out, and the core refuses the target that needs it.
    fn host(&self) -> Host {
        let read = |path: &str| {
            let key = Source::small(FLAG, Path::new(path)).read(self.options.deadline);
            Some((path.to_owned(), key.ok()?))
        };
        let paths: BTreeSet<&str> = self.list.key_files().collect();
        Host {
            key_files: paths.into_iter().filter_map(read).collect(),
            audience: Audience::File,
            ..host()
        }
    }

    fn blame(&self, error: InputError) -> InputError {
        if error.layer() == Layer::Own && !error.is_about_a_variable() {
            in_file(FLAG, &self.document.locate(&error))
        } else {
            self.options.blame(error)
        }
    }
}
