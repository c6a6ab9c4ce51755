//! Somebody whose answers are judged.

use std::sync::OnceLock;

use crate::program::{Program, Source};
use crate::text::escape;

#[derive(Default)]
pub struct Entrant {
    /// `None` for the problem's reference.
    pub source: Option<Source>,
    /// The program or, safe to print, why there is none. `None` inside is a cancelled build.
    pub(super) built: OnceLock<Option<Result<Program, String>>>,
}

impl Entrant {
    pub fn new(source: Source) -> Entrant {
        Entrant { source: Some(source), ..Entrant::default() }
    }

    pub fn name(&self) -> &[u8] {
        self.source.as_ref().map_or(b"the built-in solver", Source::name)
    }

    /// The name, safe to print.
    pub fn shown(&self) -> String {
        escape::name(self.name())
    }

    pub fn program(&self) -> Option<&Program> {
        self.built.get()?.as_ref()?.as_ref().ok()
    }

    /// Why it could not be built.
    pub fn build_error(&self) -> Option<&str> {
        self.built.get()?.as_ref()?.as_ref().err().map(String::as_str)
    }
}
