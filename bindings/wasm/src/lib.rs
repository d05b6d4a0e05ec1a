//! `policy-core` for WebAssembly. Errors are thrown as the JSON of an `InputError`.

use policy_core::{InputError, api, to_json};
use wasm_bindgen::prelude::*;

/// Smaller and faster than the standard library's.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn thrown(error: InputError) -> JsError {
    JsError::new(&to_json(&error))
}

/// See [`api::call`].
#[wasm_bindgen]
pub fn call(name: &str, json: &str) -> Result<String, JsError> {
    api::call(name, json).map_err(thrown)
}

/// See [`api::Machine::open`].
#[wasm_bindgen]
pub fn open(json: &str, many: bool, seed: u32) -> Result<Vec<Machine>, JsError> {
    let machines = api::Machine::open(json, many, seed).map_err(thrown)?;
    Ok(machines.into_iter().map(Machine).collect())
}

/// See [`api::Machine`].
#[wasm_bindgen]
pub struct Machine(api::Machine);

#[wasm_bindgen]
impl Machine {
    /// See [`api::Machine::call`].
    pub fn call(&mut self, name: &str, now: f64, json: &str) -> Result<String, JsError> {
        self.0.call(name, now, json).map_err(thrown)
    }

    /// See [`api::Machine::body`].
    pub fn body(&mut self, now: f64, bytes: &[u8]) -> Result<Option<f64>, JsError> {
        self.0.body(now, bytes).map_err(thrown)
    }
}
