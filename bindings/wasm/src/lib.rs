//! `policy-core` for WebAssembly. Errors are thrown as the JSON of an `InputError`.

use policy_core::{InputError, batch, ffi, to_json};
use wasm_bindgen::prelude::*;

/// Smaller and faster than the standard library's.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn thrown(error: InputError) -> JsError {
    JsError::new(&to_json(&error))
}

/// See [`ffi::call`].
#[wasm_bindgen]
pub fn call(name: &str, json: &str) -> Result<String, JsError> {
    ffi::call(name, json).map_err(thrown)
}

/// See [`ffi::Job::new`].
#[wasm_bindgen]
pub fn open(name: &str, json: &str) -> Result<Job, JsError> {
    ffi::Job::new(name, json).map(Job).map_err(thrown)
}

/// See [`ffi::Job`].
#[wasm_bindgen]
pub struct Job(ffi::Job);

#[wasm_bindgen]
impl Job {
    /// How many targets there are.
    pub fn size(&self) -> usize {
        self.0.targets.len()
    }

    /// How many to probe at once, in a process that may open `free_files` more files.
    pub fn concurrency(&self, free_files: Option<u32>) -> u32 {
        batch::affordable(self.0.concurrency, free_files.map_or(u64::MAX, u64::from))
    }

    /// See [`ffi::Job::route`].
    pub fn route(&self, index: u32) -> Result<String, JsError> {
        self.0.route(index).map_err(thrown)
    }

    /// See [`ffi::Job::machine`].
    pub fn machine(&self, index: u32, seed: u32) -> Result<Machine, JsError> {
        self.0.machine(index, seed).map(Machine).map_err(thrown)
    }
}

/// See [`policy_core::Machine`].
#[wasm_bindgen]
pub struct Machine(policy_core::Machine);

#[wasm_bindgen]
impl Machine {
    /// See [`ffi::call_machine`].
    pub fn call(&mut self, name: &str, now: f64, json: &str) -> Result<String, JsError> {
        ffi::call_machine(&mut self.0, name, now, json).map_err(thrown)
    }

    /// See [`ffi::handle_body`].
    pub fn body(&mut self, now: f64, bytes: &[u8]) -> Result<Option<f64>, JsError> {
        ffi::handle_body(&mut self.0, now, bytes).map_err(thrown)
    }
}
