//! Reads values from JSON reports.
//!
//! Indexing a [`Value`] with a wrong key gives `null`. These functions fail the test in that case,
//! so that a comparison of two missing fields cannot pass.

use serde_json::Value;

/// Returns the elements of a value that must be an array.
#[track_caller]
pub fn json_array(value: &Value) -> &[Value] {
    value.as_array().expect("the value should be an array")
}

/// Returns the text of a value that must be a string.
#[track_caller]
pub fn json_str(value: &Value) -> &str {
    value.as_str().expect("the value should be a string")
}

/// Returns the number in a value that must be a non-negative integer.
#[track_caller]
pub fn json_u64(value: &Value) -> u64 {
    value.as_u64().expect("the value should be a non-negative integer")
}

/// Returns one string field of each object in an array.
#[track_caller]
pub fn field_of_each<'a>(array: &'a Value, field: &str) -> Vec<&'a str> {
    json_array(array).iter().map(|object| json_str(&object[field])).collect()
}

/// Returns each diagnostic of a report or of a case as "code line:column".
#[track_caller]
pub fn diagnostic_positions(report: &Value) -> Vec<String> {
    let describe = |diagnostic: &Value| {
        let code = json_str(&diagnostic["code"]);
        format!("{code} {}:{}", diagnostic["line"], diagnostic["column"])
    };
    json_array(&report["diagnostics"]).iter().map(describe).collect()
}
