//! Builds C and C++ with GCC or Clang.
//!
//! The preprocessor's output holds the source and every header that it uses. That output is both
//! the cache key and the text that is compiled, so the two cannot differ.

mod compilation;
mod compiler;
mod fallback_header;
mod linking;
mod precompiled_header;
mod preprocessed;
mod standards;
mod testlib;

pub use linking::{ProgramFiles, SYNTAX, has_main};
pub use standards::build;
