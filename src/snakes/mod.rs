//! All that knows the game: reading and mending boards, proofs, pictures and known mistakes.

pub mod explain;
pub mod hunt;
mod jump_set;
pub mod picture;
mod proof;
mod read;

pub use jump_set::JumpSet;
pub use proof::proof;
pub use read::{
    Expected, answer_of, mend_answer, mend_board, read_answer, read_board, wrong_output,
};
