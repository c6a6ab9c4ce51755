//! The settings file, `snakejudge.toml`. It holds defaults for flags, and the user's languages.

mod file;
mod keys;
mod languages;
mod settings;
mod values;

pub use keys::Config;
pub use settings::{DEFAULT_FILE_NAME, Settings};
