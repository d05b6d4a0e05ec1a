//! Other programs that inferprobe works with.

pub mod curl;
pub mod openclaw;
pub mod sandbox;
