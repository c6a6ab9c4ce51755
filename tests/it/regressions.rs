//! Faults that were once real.
