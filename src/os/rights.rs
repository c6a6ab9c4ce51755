//! What a process may do where the system can confine it.

use std::ffi::OsString;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A directory stands for all that is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rights {
    /// If this is `None`, it may change any file, and use the network.
    pub writable: Option<Vec<OsString>>,
    /// If this is `None`, it may read any file. The paths must not end in a symbolic link.
    pub readable: Option<Arc<Vec<OsString>>>,
    /// What only this run may read in addition.
    pub also_readable: Vec<OsString>,
}
