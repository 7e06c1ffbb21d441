//! Settings files, which people write by hand: JSON with comments and trailing commas. They are edited, never regenerated.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use piazza_exec::platform::create_private_file;
use piazza_exec::{MAX_SETTINGS, read_text};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::path::Path;
use std::{fs, io};

const BOM: &str = "\u{feff}";

/// Held from reading a file until its new text is saved, so that no edit undoes another.
pub static EDITING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());

/// A file that is not there reads as empty.
pub fn read(file: &Path) -> io::Result<String> {
    match read_text(file, MAX_SETTINGS) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text,
    }
}

/// The error names the line and the column.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let parsed = jsonc_parser::parse_to_serde_value(text.trim_start_matches(BOM), &Default::default());
    parsed.map_err(|cause| cause.to_string()).map_err(|cause| {
        // A text in the wrong place may be a key.
        let around =
            cause.split_once("string \"").and_then(|(start, rest)| Some((start, rest.rsplit_once("\", expected")?.1)));
        around.map_or(cause.clone(), |(start, end)| format!("{start}a text, expected{end}"))
    })
}

/// Applies a JSON merge patch. Comments, order and line ends stay.
pub fn patch(text: &str, changes: &Map<String, Value>) -> Result<String, String> {
    edit(text, |root| merge(root, changes))
}

/// Makes one entry of a top-level object equal to `value`, nulls included, or removes it. What stays keeps its comments.
pub fn set(text: &str, section: &str, name: &str, value: Option<&Value>) -> Result<String, String> {
    edit(text, |root| assign(&root.object_value_or_set(section), name, value))
}

fn edit(text: &str, change: impl FnOnce(&CstObject)) -> Result<String, String> {
    let (bom, text) = text.split_at(if text.starts_with(BOM) { BOM.len() } else { 0 });
    let root = CstRootNode::parse(text, &Default::default()).map_err(|cause| cause.to_string())?;
    change(&root.object_value_or_create().ok_or("it is not an object")?);
    // It could not be read again.
    let new = Some(format!("{bom}{root}")).filter(|new| new.len() as u64 <= MAX_SETTINGS);
    new.ok_or_else(|| format!("it would be larger than {} MB", MAX_SETTINGS >> 20))
}

/// Writes a file whole or not at all, through a link if it is one.
pub fn save(file: &Path, text: &str) -> io::Result<()> {
    crate::files::replace(&file.canonicalize().unwrap_or_else(|_| file.into()), text.as_bytes())
}

/// Likewise, for a file that may hold keys. If it is new, only its owner can read it.
pub fn save_private(file: &Path, text: &str) -> io::Result<()> {
    if !file.exists() {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        create_private_file(file)?;
    }
    save(file, text)
}

fn merge(object: &CstObject, changes: &Map<String, Value>) {
    for (name, value) in changes {
        match (object.get(name), value) {
            (old, Value::Null) => old.into_iter().for_each(|old| old.remove()),
            (_, Value::Object(inner)) => merge(&object.object_value_or_set(name), inner),
            (Some(old), Value::Array(new)) if let Some(list) = old.array_value() => {
                // The elements that stay keep their comments.
                let mut stale = list.elements();
                for (index, value) in new.iter().enumerate() {
                    match stale.iter().position(|element| element.to_serde_value().as_ref() == Some(value)) {
                        Some(at) => stale.drain(..=at).take(at).for_each(|element| element.remove()),
                        None => drop(list.insert(index, input(value))),
                    }
                }
                stale.into_iter().for_each(|element| element.remove());
            }
            (Some(old), _) => old.set_value(input(value)),
            (None, _) => drop(object.append(name, input(value))),
        }
    }
}

fn assign(object: &CstObject, name: &str, value: Option<&Value>) {
    match (object.get(name), value) {
        (old, None) => old.into_iter().for_each(|old| old.remove()),
        (None, Some(new)) => drop(object.append(name, input(new))),
        (Some(old), Some(new)) if old.value().is_some_and(|node| adjust(&node, new)) => {}
        (Some(old), Some(new)) => old.set_value(input(new)),
    }
}

/// False if the node has to be replaced.
fn adjust(node: &CstNode, new: &Value) -> bool {
    match (node.to_serde_value(), new) {
        (Some(Value::Object(old)), Value::Object(new)) if let Some(object) = node.as_object() => {
            old.keys().filter(|name| !new.contains_key(*name)).for_each(|name| assign(&object, name, None));
            new.iter().for_each(|(name, value)| assign(&object, name, Some(value)));
            true
        }
        (_, Value::Array(new)) if let Some(list) = node.as_array() => {
            adjust_list(&list, new);
            true
        }
        (Some(Value::Number(old)), Value::Number(new)) => old.as_f64() == new.as_f64(),
        (old, new) => old.as_ref() == Some(new),
    }
}

/// Objects are recognised by their `id`.
fn adjust_list(list: &CstArray, new: &[Value]) {
    let mut stale = list.elements();
    for (index, value) in new.iter().enumerate() {
        let is_same = |old: Value| old == *value || (old["id"].is_string() && old["id"] == value["id"]);
        match stale.iter().position(|element| element.to_serde_value().is_some_and(is_same)) {
            Some(at) => {
                adjust(&stale[at], value);
                stale.drain(..=at).take(at).for_each(|element| element.remove());
            }
            None => drop(list.insert(index, input(value))),
        }
    }
    stale.into_iter().for_each(|element| element.remove());
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string().trim_end_matches(".0").into()),
        Value::String(text) => text.as_str().into(),
        Value::Array(all) => CstInputValue::Array(all.iter().map(input).collect()),
        Value::Object(all) => CstInputValue::Object(all.iter().map(|(name, it)| (name.clone(), input(it))).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn an_error_quotes_no_text() {
        let error = parse::<Vec<Map<String, Value>>>(r#"["TOKEN=1"]"#).unwrap_err();
        assert!(error.contains("a text, expected a map") && !error.contains("TOKEN"), "{error}");
    }

    #[test]
    fn a_patch_keeps_what_it_does_not_name() {
        let old = "\u{feff}{\r\n  // Why.\r\n  \"a\": [\r\n    1,\r\n    2, // Two.\r\n  ],\r\n  \"b\": { \"c\": 1, \"d\": 2 },\r\n}\r\n";
        let changes = json!({"a": [2, "say \"x\"\\"], "b": {"c": null}});
        let new = patch(old, changes.as_object().unwrap()).unwrap();
        assert_eq!(parse::<Value>(&new).unwrap(), json!({"a": [2, "say \"x\"\\"], "b": {"d": 2}}));
        assert!(new.starts_with("\u{feff}{\r\n  // Why.\r\n") && new.contains("2, // Two.\r\n"), "{new}");
    }
}
