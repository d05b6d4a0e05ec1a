//! The tool calls of a chat stream, which come in numbered pieces.

use serde_json::{Value, json};

use crate::{
    diagnose::Defect,
    dialect::{
        Notes,
        assembly::{filled_fields, index_in},
        clients::{EVERYONE, NODE, OFFICIAL, PYTHON, VERCEL},
        optional::is_absent_or,
    },
    json::Fields,
};

#[derive(Clone, Default)]
pub(super) struct Calls(Vec<Pieces>);

/// One call, so far.
#[derive(Clone)]
struct Pieces {
    index: usize,
    call: Value,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the piece at `position` in a delta's list.
    pub fn add(&mut self, position: usize, piece: &Value, notes: &mut Notes) {
        notes.pieces += 1;
        notes.has_answer = true;
        let index = index_in(piece, "index");
        notes.require(index.is_some(), Defect::CallIndex, OFFICIAL);
        let index = index.unwrap_or(position);

        let known = self.0.iter().rposition(|known| known.index == index);
        if let Some(known) = known.filter(|known| !self.0[*known].is_followed_by(piece)) {
            self.check_id_is_free(known, piece, notes);
            return self.0[known].add(piece, notes);
        }
        notes.require(index == self.0.len(), Defect::CallIndex, OFFICIAL);
        // Vercel's SDK tells calls at one index apart only if their arguments open in the first piece.
        let is_shared = self.0.iter().any(|known| known.index == index);
        notes.require(
            !is_shared || opens_arguments(piece),
            Defect::CallIndex,
            VERCEL,
        );
        notes.count_item();
        let call = json!({ "function": { "name": "", "arguments": "" } });
        let mut new = Pieces { index, call };
        new.add(piece, notes);
        self.0.push(new);
    }

    /// Vercel's SDK drops a later piece of the call at `position` that has no name and another call's id.
    fn check_id_is_free(&self, position: usize, piece: &Value, notes: &mut Notes) {
        let id = &piece["id"];
        let is_new_id = id.is_string() && *id != self.0[position].call["id"];
        if is_new_id && piece["function"].text("name").is_empty() {
            let is_free = self.0.iter().all(|other| other.call["id"] != *id);
            notes.require(is_free, Defect::CallId, VERCEL);
        }
    }

    pub fn finish(self, notes: &mut Notes) -> Value {
        self.0
            .into_iter()
            .map(|pieces| pieces.finish(notes))
            .collect()
    }
}

fn opens_arguments(piece: &Value) -> bool {
    piece["function"].text("arguments").starts_with('{')
}

impl Pieces {
    /// Whether the piece starts another call, although it has this one's index.
    fn is_followed_by(&self, piece: &Value) -> bool {
        let is_whole = self.call["function"].text("arguments").ends_with('}');
        let has_name = !piece["function"].text("name").is_empty();
        let has_new_id = !piece.text("id").is_empty() && piece["id"] != self.call["id"];
        is_whole && has_name && (opens_arguments(piece) || has_new_id)
    }

    fn add(&mut self, piece: &Value, notes: &mut Notes) {
        let function = &piece["function"];
        notes.require(function.is_object(), Defect::ChunkFields, PYTHON | VERCEL);
        notes.require(
            is_absent_or(&piece["id"], Value::is_string),
            Defect::CallId,
            VERCEL,
        );
        // Python's client lets a later piece overwrite the type, even with null.
        let unsets_type = piece.get("type").is_some_and(|kind| kind != "function");
        notes.require(
            !unsets_type || self.call["type"] != "function",
            Defect::CallType,
            PYTHON,
        );

        // Any other field may be a signature that must come back, as Gemini's `extra_content` is.
        for (field, value) in filled_fields(piece) {
            if field != "index" && self.call[field].is_null() {
                self.call[field] = value.clone();
            }
        }
        // Vercel's SDK drops a piece with an empty name, until the call has one.
        let is_dropped = function["name"] == "" && self.call["function"]["name"] == "";
        notes.require(
            !is_dropped || function.text("arguments").is_empty(),
            Defect::CallName,
            VERCEL,
        );
        self.add_name(function.text("name"), notes);
        let arguments = &mut self.call["function"]["arguments"];
        match &function["arguments"] {
            Value::Null => {}
            Value::String(text) => notes.append(arguments, text),
            other => {
                notes.defect(Defect::ArgumentsType, EVERYONE);
                notes.append(arguments, &other.to_string());
            }
        }
    }

    /// Python's client joins the names of all pieces, Node's keeps the last, and Vercel's SDK the first.
    fn add_name(&mut self, piece: &str, notes: &mut Notes) {
        let name = &mut self.call["function"]["name"];
        if piece.is_empty() {
            return;
        }
        if name == piece {
            return notes.defect(Defect::CallName, PYTHON);
        }
        notes.require(name == "", Defect::CallName, NODE | VERCEL);
        notes.append(name, piece);
    }

    fn finish(mut self, notes: &mut Notes) -> Value {
        notes.require(self.call["type"] == "function", Defect::CallType, NODE);
        self.call["type"] = "function".into();
        notes.require(!self.call["id"].is_null(), Defect::CallId, PYTHON);
        // The other two clients make one up, and so must the second turn of a probe that tolerates this.
        if !self.call["id"].is_string() {
            self.call["id"] = format!("call_{}", self.index).into();
        }
        self.call
    }
}
