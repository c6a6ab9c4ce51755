//! How each language is built and started.

mod c;
mod csharp;
mod custom;
mod dispatch;
mod go;
mod java;
mod java_outline;
mod java_sources;
mod node;
mod precompiled_header;
mod python;
mod ruby;
mod rust;

pub use dispatch::build;
pub use java_sources::java_support_files;
pub use node::node_environment;
