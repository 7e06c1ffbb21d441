//! Keeps the secrets in MCP servers' entries from clients.

use piazza_protocol::{McpServer, Settings};
use regex::Regex;
use serde_json::{Map, Value, json};
use std::sync::LazyLock;

const CONCEALED: &str = "••••••";
static ONLY_A_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^((Bearer )?\$\{[A-Za-z0-9_]+\})?$").expect("valid"));

pub fn entry(entry: &mut Value) {
    for (field, values) in entry.as_object_mut().into_iter().flatten() {
        for (name, value) in values.as_object_mut().into_iter().flatten() {
            let is_secret = field == "env" || field == "headers" || name == "clientSecret";
            if is_secret && !value.as_str().is_some_and(|text| ONLY_A_VARIABLE.is_match(text)) {
                *value = CONCEALED.into();
            }
        }
    }
}

pub fn server(server: &McpServer) -> McpServer {
    let mut value = json!(server);
    entry(&mut value);
    serde_json::from_value(value).unwrap_or_default()
}

pub fn settings(mut settings: Settings) -> Settings {
    settings.mcp.values_mut().for_each(|it| *it = server(it));
    settings
}

pub fn workspace_file(mut file: Value) -> Value {
    file.get_mut("mcp").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut).for_each(entry);
    file
}

/// Takes out of a merge patch what a client has sent back unseen, so that the stored values stay.
pub fn keep_stored(patch: &mut Map<String, Value>) {
    patch.retain(|_, value| value.as_str() != Some(CONCEALED));
    patch.values_mut().filter_map(Value::as_object_mut).for_each(keep_stored);
}
