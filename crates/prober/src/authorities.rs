//! What the probes of one job share: certificate files that are read once, and clients.

use std::{collections::HashMap, sync::Mutex};

use policy_core::{Failure, Fault, Identity, InputError, Request, Route, Trust};
use reqwest::Client;

use crate::{client::ClientSettings, tls};

/// The CAs and client certificates of some routes. Routes that name the same file share it.
pub struct Authorities {
    trusts: HashMap<Trust, tls::Sources>,
    identities: HashMap<Identity, tls::ClientCertificate>,
    /// A client holds settings alone, and never a connection.
    clients: Mutex<HashMap<ClientSettings, Client>>,
}

impl Authorities {
    /// Reads each file that the caller named, so that a bad one is refused before anything is
    /// sent. An error comes with the index of its route.
    pub fn new<'a>(
        routes: impl IntoIterator<Item = &'a Route>,
    ) -> Result<Self, (usize, InputError)> {
        let mut authorities = Self {
            trusts: HashMap::new(),
            identities: HashMap::new(),
            clients: Mutex::default(),
        };
        let mut files = tls::Files::default();
        for (index, route) in routes.into_iter().enumerate() {
            authorities
                .add(route, &mut files)
                .map_err(|error| (index, error))?;
        }
        Ok(authorities)
    }

    fn add(&mut self, route: &Route, files: &mut tls::Files) -> Result<(), InputError> {
        if let Some(trust) = &route.trust
            && !self.trusts.contains_key(trust)
        {
            self.trusts.insert(trust.clone(), files.sources(trust)?);
        }
        if let Some(identity) = &route.identity
            && !self.identities.contains_key(identity)
        {
            let certificate = tls::ClientCertificate::read(identity)?;
            self.identities.insert(identity.clone(), certificate);
        }
        Ok(())
    }

    /// Whether a variable names a source of CAs that is not there.
    pub(crate) fn lacks_a_source(&self, route: &Route) -> bool {
        let trust = route.trust.as_ref();
        trust.is_some_and(|trust| self.trusts[trust].is_incomplete())
    }

    /// The client for a request, which is built when it is first needed.
    pub(crate) fn client(&self, request: &Request) -> Result<Client, Failure> {
        let settings = ClientSettings::of(request);
        let mut clients = self.clients.lock().expect("no holder panics");
        if let Some(client) = clients.get(&settings) {
            return Ok(client.clone());
        }
        let route = &request.route;
        let sources = route.trust.as_ref().map(|trust| &self.trusts[trust]);
        let certificate = route.identity.as_ref().map(|files| &self.identities[files]);
        let client = settings
            .build(tls::config(sources, certificate))
            .ok_or(Fault::Other)?;
        clients.insert(settings, client.clone());
        Ok(client)
    }
}
