//! Runs a solution in a dialogue with an interactor.
//!
//! `session` starts the two programs and connects them, `referee` decides when each is stopped, and
//! `dialogue` records what they say.

mod dialogue;
mod referee;
mod session;

pub(super) use session::{Ending, Participant, Session};
