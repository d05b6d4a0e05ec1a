//! The reference clients, and which of them a stream breaks. `tests/real/defects.test.mjs` measures it.

use std::ops::BitOr;

use crate::diagnose::Defect;

/// A set of reference clients.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clients(u8);

pub(crate) const NOBODY: Clients = Clients(0);
/// The stream helper of the API's official Node client.
pub(crate) const NODE: Clients = Clients(0b001);
/// The stream helper of the API's official Python client.
pub(crate) const PYTHON: Clients = Clients(0b010);
/// Vercel's AI SDK.
pub(crate) const VERCEL: Clients = Clients(0b100);
pub(crate) const OFFICIAL: Clients = Clients(NODE.0 | PYTHON.0);
pub(crate) const EVERYONE: Clients = Clients(OFFICIAL.0 | VERCEL.0);
/// Some client in its newest major release, while the one before may cope. Agents run on both,
/// so this is a defect, but it never counts towards `EVERYONE`.
pub(crate) const NEWEST: Clients = Clients(0b1000);

impl Clients {
    /// How many of the three clients.
    pub fn count(self) -> u32 {
        (self.0 & EVERYONE.0).count_ones()
    }
}

impl BitOr for Clients {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A defect of one reply, with the clients that it breaks there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finding {
    pub defect: Defect,
    pub breaks: Clients,
}

/// Who cannot read each oddity in how an API's events are framed.
pub(crate) struct Framing {
    /// A byte order mark before the first event.
    pub byte_order_mark: Clients,
    /// No blank line after the event that ends the answer.
    pub unfinished_ending: Clients,
    /// A block with an event's name and no data.
    pub name_alone: Clients,
    /// A block with only `retry` or `id`.
    pub setting_alone: Clients,
    /// Empty data, or a ping whose data is no JSON.
    pub filler: Clients,
}
