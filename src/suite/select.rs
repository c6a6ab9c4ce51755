//! Choosing among cases by name, and splitting a suite between machines.

use std::str::FromStr;

use bstr::ByteSlice;

#[derive(Clone, Default)]
pub struct Selection {
    /// A name must hold one of these, if there are any.
    pub filters: Vec<Vec<u8>>,
    pub excluded: Vec<Vec<u8>>,
    pub shard: Option<Shard>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.excluded.is_empty() && self.shard.is_none()
    }

    /// Whether a name passes the filters. What `may_hide` cases passes unless it is excluded.
    pub fn matches(&self, name: &[u8], may_hide: bool) -> bool {
        let holds = |texts: &[Vec<u8>]| texts.iter().any(|text| name.contains_str(text));
        (may_hide || self.filters.is_empty() || holds(&self.filters)) && !holds(&self.excluded)
    }

    pub fn is_in_the_shard(&self, name: &[u8]) -> bool {
        self.shard.is_none_or(|shard| shard.contains(name))
    }
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    fn contains(self, name: &[u8]) -> bool {
        hash(name) % self.count == self.index - 1
    }
}

/// 64-bit FNV-1a with its high half folded into the low. Machines that run different releases
/// must split a suite alike, so this never changes.
fn hash(name: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = name.iter().fold(0xcbf2_9ce4_8422_2325, step);
    hash ^ (hash >> 32)
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
            _ => Err("write K/N with K from 1 to N, such as 2/4"),
        }
    }
}
