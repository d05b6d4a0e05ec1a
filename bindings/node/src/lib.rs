//! `policy-core` for Node, and the native prober.
//! Errors are thrown as the JSON of an `InputError`.

mod probe;

use napi::{Error, Result, bindgen_prelude::Uint8ArraySlice};
use napi_derive::napi;
use policy_core::{InputError, ffi, to_json};
pub use probe::{Running, probe_sync, start};

fn thrown(error: InputError) -> Error {
    Error::from_reason(to_json(&error))
}

/// See [`ffi::call`].
#[napi]
pub fn call(name: String, json: String) -> Result<String> {
    ffi::call(&name, &json).map_err(thrown)
}

/// See [`ffi::Job::new`].
#[napi]
pub fn open(name: String, json: String) -> Result<Job> {
    ffi::Job::new(&name, &json).map(Job).map_err(thrown)
}

/// See [`ffi::Job`].
#[napi]
pub struct Job(ffi::Job);

#[napi]
impl Job {
    /// See [`ffi::Job::machine`].
    #[napi]
    pub fn machine(&self, index: u32, seed: u32) -> Result<Machine> {
        self.0.machine(index, seed).map(Machine).map_err(thrown)
    }
}

/// See [`policy_core::Machine`].
#[napi]
pub struct Machine(policy_core::Machine);

#[napi]
impl Machine {
    /// See [`ffi::call_machine`].
    #[napi]
    pub fn call(&mut self, name: String, now: f64, json: String) -> Result<String> {
        ffi::call_machine(&mut self.0, &name, now, &json).map_err(thrown)
    }

    /// See [`ffi::handle_body`].
    #[napi]
    pub fn body(&mut self, now: f64, bytes: Uint8ArraySlice) -> Result<Option<f64>> {
        ffi::handle_body(&mut self.0, now, &bytes).map_err(thrown)
    }
}
