//! Reads the YAML files of a package, and keeps every scalar as it was written.
//!
//! Authors rarely quote arguments, and a validator must receive `n`, `1e9` and `007`, not the
//! `false`, `1000000000.0` and `7` that they mean in YAML.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::package::files::{entries, parse_yaml_map, read_if_present, yaml_error};
use crate::suite::Inventory;
use crate::text::escape;

/// Reads a file that holds a map. The result has only maps, lists, strings and nulls. A missing or
/// empty file gives `Value::Null`.
pub fn read(path: &Path, inventory: &Inventory) -> Result<Value> {
    let Some(text) = read_if_present(path, inventory)? else { return Ok(Value::Null) };
    // The parser gives the text of a scalar only when it is asked for a string, so a first pass
    // finds out where the scalars are.
    let shape = parse_yaml_map(&text, path)?;
    if shape.is_null() {
        return Ok(shape);
    }
    // Text that could not be decoded is harmless in a title, but not for a validator.
    for (key, value) in entries(&shape) {
        let holds_arguments = key.ends_with("_args") || key.ends_with("_flags");
        if holds_arguments && value.to_string().contains(char::REPLACEMENT_CHARACTER) {
            let (path, key) = (escape::path(path), escape::text(key));
            bail!("{path}: `{key}` is not valid UTF-8; save the file as UTF-8");
        }
    }
    serde_saphyr::with_deserializer_from_str(&text, |parser| Verbatim(&shape).deserialize(parser))
        .map_err(|error| yaml_error(&error, path))
}

/// Converts a value to a list of words. The format allows a string of words, a list, or a map of
/// switches.
pub fn to_words(value: &Value) -> Vec<String> {
    let to_word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    match value {
        Value::String(text) => text.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(to_word).collect(),
        Value::Object(switches) => {
            let enabled = switches.iter().filter(|(_, value)| !is_false(value));
            enabled.map(|(name, _)| name.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns true for any of the ways in which YAML writes `false`.
pub fn is_false(value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    ["false", "no", "n", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Reads a value that has the same shape as the given one.
struct Verbatim<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for Verbatim<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Object(_) => parser.deserialize_map(self),
            Value::Array(_) => parser.deserialize_seq(self),
            Value::Bool(_) | Value::Number(_) => String::deserialize(parser).map(Value::String),
            _ => IgnoredAny::deserialize(parser).map(|_| self.0.clone()),
        }
    }
}

impl<'de> Visitor<'de> for Verbatim<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Verbatim(&self.0[items.len()]))? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(Verbatim(&self.0[&key]))?;
            entries.insert(key, value);
        }
        Ok(Value::Object(entries))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn scalars_keep_their_text_also_through_an_alias() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = "a: &x [n, 1e9, 007, 0x1F, 1.50, 'b c']\nb: {01: *x, c: , y: 1e-6}\n";
        std::fs::write(&file, text).unwrap();
        let list = json!(["n", "1e9", "007", "0x1F", "1.50", "b c"]);
        let expected = json!({"a": list, "b": {"01": list, "c": null, "y": "1e-6"}});
        let inventory = super::Inventory::new(Box::new(crate::suite::Disk), Vec::new);
        assert_eq!(super::read(file.path(), &inventory).unwrap(), expected);
    }
}
