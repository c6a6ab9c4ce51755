//! Selects cases by name, and splits a suite into shards for several machines.

use std::str::FromStr;

use bstr::ByteSlice;

/// The options that narrow down which cases are used. The default selects every case.
#[derive(Clone, Default)]
pub struct Selection {
    /// If this is not empty, a name must contain at least one of these strings.
    pub included: Vec<Vec<u8>>,
    pub excluded: Vec<Vec<u8>>,
    pub shard: Option<Shard>,
}

impl Selection {
    pub fn selects_everything(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty() && self.shard.is_none()
    }

    /// This ignores the shard.
    pub fn matches(&self, name: &[u8]) -> bool {
        self.includes(name) && !self.excludes(name)
    }

    pub fn includes(&self, name: &[u8]) -> bool {
        self.included.is_empty() || contains_any(name, &self.included)
    }

    pub fn excludes(&self, name: &[u8]) -> bool {
        contains_any(name, &self.excluded)
    }

    pub fn is_in_shard(&self, name: &[u8]) -> bool {
        self.shard.is_none_or(|shard| shard.contains(name))
    }
}

fn contains_any(name: &[u8], substrings: &[Vec<u8>]) -> bool {
    substrings.iter().any(|substring| name.contains_str(substring))
}

/// One of several parts of a suite. A hash of its name assigns each case to exactly one part.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// The number of this part, from 1 to `count`.
    index: u64,
    count: u64,
}

impl Shard {
    fn contains(self, name: &[u8]) -> bool {
        stable_hash(name) % self.count == self.index - 1
    }
}

/// Returns the 64-bit FNV-1a hash of `name`, with its high half folded into its low half.
///
/// This must never change, because machines that run different releases must split a suite in the
/// same way.
fn stable_hash(name: &[u8]) -> u64 {
    const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01b3;

    let mut hash = FNV_OFFSET_BASIS;
    for &byte in name {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash ^ (hash >> 32)
}

/// Parses `K/N`, which means part K of N.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.parse()
            && let Ok(count) = count.parse()
            && (1..=count).contains(&index)
        {
            Ok(Shard { index, count })
        } else {
            Err("write K/N for part K of N, with K from 1 to N, such as 2/4")
        }
    }
}
