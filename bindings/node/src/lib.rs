//! `policy-core` for Node, with the same surface as the WASM module, and the native prober.
//! Errors are thrown as the JSON of an `InputError`.

mod probe;

use napi::{Error, Result, bindgen_prelude::Uint8ArraySlice};
use napi_derive::napi;
use policy_core::{InputError, api, to_json};
pub use probe::{Running, probe_sync, start};

fn thrown(error: InputError) -> Error {
    Error::from_reason(to_json(&error))
}

/// See [`api::call`].
#[napi]
pub fn call(name: String, json: String) -> Result<String> {
    api::call(&name, &json).map_err(thrown)
}

/// See [`api::Machine::open`].
#[napi]
pub fn open(json: String, many: bool, seed: u32) -> Result<Vec<Machine>> {
    let machines = api::Machine::open(&json, many, seed).map_err(thrown)?;
    Ok(machines.into_iter().map(Machine).collect())
}

/// See [`api::Machine`].
#[napi]
pub struct Machine(api::Machine);

#[napi]
impl Machine {
    /// See [`api::Machine::call`].
    #[napi]
    pub fn call(&mut self, name: String, now: f64, json: String) -> Result<String> {
        self.0.call(&name, now, &json).map_err(thrown)
    }

    /// See [`api::Machine::body`].
    #[napi]
    pub fn body(&mut self, now: f64, bytes: Uint8ArraySlice) -> Result<Option<f64>> {
        self.0.body(now, &bytes).map_err(thrown)
    }
}
