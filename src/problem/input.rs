//! An input, as far as its problem understands it.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

use crate::snakes;
use crate::text::clean_text;
use crate::text::compare::Difference;
use crate::text::words::count;

/// An input that the validator has let through.
pub enum Input<'a> {
    Bytes(Cow<'a, [u8]>),
    Snakes(snakes::BoardFile),
}

impl Input<'_> {
    /// What a program is given.
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Input::Bytes(bytes) => Cow::Borrowed(bytes),
            Input::Snakes(input) => input.text().into(),
        }
    }

    /// How many answers it asks for, where the problem knows.
    pub(super) fn parts(&self) -> usize {
        match self {
            Input::Bytes(_) => 1,
            Input::Snakes(input) => input.boards().len(),
        }
    }

    /// Words that show the answer to be right, at the place of a `difference`.
    pub fn proof(&self, difference: &Difference) -> Option<String> {
        match self {
            Input::Bytes(_) => None,
            Input::Snakes(input) => input.proof(difference.index),
        }
    }

    /// The input and the output of each case that another judge should get for this one.
    pub fn clean_copies(&self, expected: &[u8]) -> Vec<[Vec<u8>; 2]> {
        match self {
            Input::Bytes(bytes) => {
                vec![[bytes, expected].map(|file| clean_text(file).into_owned())]
            }
            Input::Snakes(input) => {
                let alone = input.boards().iter().cloned().map(snakes::BoardFile::One);
                alone.map(|input| [input.text(), input.answer()]).collect()
            }
        }
    }

    /// Such as "3 jumps".
    pub fn size(&self) -> String {
        match self {
            Input::Bytes(bytes) => count(bytes.len(), "byte"),
            Input::Snakes(input) => input.size(),
        }
    }

    /// What two inputs share if they test the same.
    pub fn fingerprint(&self) -> Box<[u8]> {
        match self {
            Input::Bytes(bytes) => {
                let mut hasher = DefaultHasher::new();
                hasher.write(bytes);
                hasher.finish().to_le_bytes().into()
            }
            Input::Snakes(input) => input.fingerprint(),
        }
    }
}
