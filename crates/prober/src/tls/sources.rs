//! Where trusted certificates come from. The file that the caller named is read at once, and each
//! other source only when a handshake needs it, so a sandbox's own CA costs no system bundle.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use policy_core::{FileProblem, InputError, Trust};
use rustls::{RootCertStore, pki_types::CertificateDer};

use super::pem::Pem;
use crate::descriptors;

/// The sources that one route trusts, in the order in which they are asked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    list: Vec<Arc<Source>>,
    incomplete: bool,
}

impl Sources {
    /// Whether a variable names a source that is not there.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.incomplete
    }

    /// Each source's certificates. The one error is a lack of file descriptors.
    pub(super) fn stores(&self) -> impl Iterator<Item = io::Result<&Store>> {
        self.list.iter().map(|source| source.store())
    }
}

/// The sources that routes have named so far, so that none is read twice.
#[derive(Default)]
pub(crate) struct Files {
    cacerts: HashMap<String, Arc<Source>>,
    /// `None` for a place that is not there.
    others: HashMap<Place, Option<Arc<Source>>>,
}

impl Files {
    pub(crate) fn sources(&mut self, trust: &Trust) -> Result<Sources, InputError> {
        let mut sources = Sources::default();
        if let Some(path) = &trust.cacert {
            sources.list.push(self.cacert(path)?);
        }
        let files = trust.files.iter().map(|path| Place::File(path.into()));
        let folders = trust.folders.iter().map(|path| Place::Folder(path.into()));
        for place in files.chain([Place::System(trust.system)]).chain(folders) {
            match self.others.entry(place).or_insert_with_key(Source::unread) {
                Some(source) => sources.list.push(source.clone()),
                None => sources.incomplete = true,
            }
        }
        Ok(sources)
    }

    fn cacert(&mut self, path: &str) -> Result<Arc<Source>, InputError> {
        if let Some(source) = self.cacerts.get(path) {
            return Ok(source.clone());
        }
        let mut store = Store::default();
        store.add(Pem::read_named(path, "cacert")?.certificates());
        if store.roots.is_empty() {
            return Err(FileProblem::NoCertificate.of("cacert"));
        }
        let source = Arc::new(Source {
            place: Place::File(path.into()),
            store: store.into(),
        });
        self.cacerts.insert(path.to_owned(), source.clone());
        Ok(source)
    }
}

#[derive(Debug)]
struct Source {
    place: Place,
    store: OnceLock<Store>,
}

impl Source {
    fn unread(place: &Place) -> Option<Arc<Self>> {
        let source = Self {
            place: place.clone(),
            store: OnceLock::new(),
        };
        place.is_there().then(|| Arc::new(source))
    }

    fn store(&self) -> io::Result<&Store> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        let store = self.place.load()?;
        Ok(self.store.get_or_init(|| store))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    File(PathBuf),
    Folder(PathBuf),
    /// The first of these bundles that holds a certificate.
    System(&'static [&'static str]),
}

impl Place {
    fn is_there(&self) -> bool {
        match self {
            Self::File(path) => {
                path.is_file() && !matches!(unless_unreadable(File::open(path)), Ok(None))
            }
            Self::Folder(path) => path.is_dir(),
            Self::System(_) => true,
        }
    }

    fn load(&self) -> io::Result<Store> {
        let mut store = Store::default();
        match self {
            Self::File(path) => store.add_file(path)?,
            Self::Folder(path) => {
                let entries = unless_unreadable(fs::read_dir(path))?;
                for entry in entries.into_iter().flatten().flatten() {
                    store.add_file(&entry.path())?;
                }
            }
            Self::System(bundles) => store.add_system(bundles)?,
        }
        Ok(store)
    }
}

/// The certificates of one source.
#[derive(Debug)]
pub(super) struct Store {
    pub roots: RootCertStore,
    /// As they were read, for a server whose own certificate is among them.
    pub certificates: Vec<CertificateDer<'static>>,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            roots: RootCertStore::empty(),
            certificates: Vec::new(),
        }
    }
}

impl Store {
    fn add(&mut self, certificates: impl IntoIterator<Item = CertificateDer<'static>>) {
        for certificate in certificates {
            if self.roots.add(certificate.as_ref().into()).is_ok() {
                self.certificates.push(certificate);
            }
        }
    }

    /// Only a regular file counts: waiting for a pipe in a handshake would hold up every probe.
    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        if path.is_file()
            && let Some(pem) = unless_unreadable(Pem::read(path))?
        {
            self.add(pem.certificates());
        }
        Ok(())
    }

    fn add_system(&mut self, bundles: &[&str]) -> io::Result<()> {
        for path in bundles {
            if self.roots.is_empty() {
                self.add_file(Path::new(path))?;
            }
        }
        #[cfg(not(target_os = "linux"))]
        self.add(rustls_native_certs::load_native_certs().certs);
        if self.roots.is_empty() {
            self.roots.extend(webpki_roots::TLS_SERVER_ROOTS.to_vec());
        }
        Ok(())
    }
}

/// A source that cannot be read holds nothing. A lack of descriptors says nothing of the source,
/// and stays an error.
fn unless_unreadable<T>(read: io::Result<T>) -> io::Result<Option<T>> {
    match read {
        Err(error) if descriptors::are_spent(&error) => Err(error),
        read => Ok(read.ok()),
    }
}
