//! Reads `<name>.workspace.json`. What it says is only a wish until the user trusts it.

use crate::jsonc;
use piazza_protocol::{
    DefaultModel, Error, ErrorCode, McpServer, Memory, MemoryEntry, Permission, Permissions, Result, RoundsPlace,
    Switch, Voice,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use soft_canonicalize::soft_canonicalize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

const MAX_BYTES: u64 = 1 << 20;
const USED: [&str; 17] = [
    "$schema",
    "version",
    "name",
    "cwd",
    "context",
    "permissions",
    "instructions",
    "skillPaths",
    "skills",
    "prompts",
    "extensions",
    "mcp",
    "memory",
    "model",
    "rounds",
    "worktreeSetup",
    "voice",
];

type Fields = Map<String, Value>;

pub struct Context {
    pub path: PathBuf,
    /// It may be read, but writes to it ask.
    pub hidden: bool,
}

#[derive(Default)]
pub struct Manifest {
    pub name: Option<String>,
    /// The folder that the agent works in. It may not exist.
    pub cwd: PathBuf,
    /// The further roots that exist.
    pub context: Vec<Context>,
    pub permissions: Permissions,
    pub instructions: Vec<String>,
    pub skill_paths: Vec<PathBuf>,
    pub skills_off: BTreeSet<String>,
    pub prompts_off: BTreeSet<String>,
    pub extensions_off: BTreeSet<String>,
    pub mcp: BTreeMap<String, McpServer>,
    /// With absolute paths.
    pub memory: BTreeMap<String, MemoryEntry>,
    pub model: DefaultModel,
    pub rounds: RoundsPlace,
    pub voice: Voice,
    pub warnings: Vec<String>,
    /// As written, but with today's names for keys.
    pub fields: Fields,
}

fn broken(file: &Path) -> impl Fn(String) -> Error {
    move |cause| {
        let error = ErrorCode::Invalid.because(format!("Could not read {}: {cause}", file.display()));
        error.hint("A workspace file is a JSON object in UTF-8. Comments and trailing commas are fine.")
    }
}

fn reason(cause: &io::Error) -> String {
    if cause.kind() == io::ErrorKind::NotFound { "it is not there".into() } else { cause.to_string() }
}

fn text_of(file: &Path) -> Result<String, String> {
    piazza_exec::read_text(file, MAX_BYTES).map_err(|it| it.to_string())
}

/// Brings the older spellings of keys up to date.
fn modern(mut fields: Fields) -> Fields {
    let mut take_list =
        |key: &str| fields.get(key)?.is_array().then(|| fields.shift_remove(key)?.as_array().cloned()).flatten();
    let (mut directories, skills) =
        (take_list("directories").unwrap_or_default(), take_list("skills").unwrap_or_default());
    let path = |entry: &Value| entry.get("path").unwrap_or(entry).clone();
    if !directories.is_empty() && !fields.contains_key("cwd") {
        fields.insert("cwd".into(), path(&directories.remove(0)));
    }
    for (key, older) in [("context", directories), ("skillPaths", skills.iter().map(path).collect())] {
        if !older.is_empty()
            && let Value::Array(list) = fields.entry(key).or_insert(Value::Array(Vec::new()))
        {
            list.splice(..0, older);
        }
    }
    if let Some(model) = fields.get("models").and_then(|models| models.get("pi")).cloned() {
        fields.shift_remove("models");
        fields.entry("model").or_insert(model);
    }
    fields
}

fn typed<T: DeserializeOwned + Default>(fields: &Fields, key: &str, shape: &str) -> Result<T, String> {
    let value = fields.get(key).filter(|value| !value.is_null());
    value.map_or_else(|| Ok(T::default()), |value| T::deserialize(value).map_err(|_| format!("{key} must be {shape}")))
}

fn switched_off(fields: &Fields, key: &str) -> Result<BTreeSet<String>, String> {
    let all: BTreeMap<String, Switch> = typed(fields, key, "an object of {enabled}, by name")?;
    Ok(all.into_iter().filter(|(_, switch)| switch.enabled == Some(false)).map(|(name, _)| name).collect())
}

impl Manifest {
    /// The workspace files in a folder, by name.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let named = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(".workspace.json"));
        let mut files: Vec<_> = named.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        files.sort();
        files
    }

    /// `expand` replaces a leading `~`.
    pub fn read(file: &Path, expand: impl Fn(&str) -> PathBuf) -> Result<Self> {
        text_of(file).and_then(|text| Self::parse(&text, file, expand)).map_err(broken(file))
    }

    /// Returns the file's text with a merge patch applied, and what that says. A file that is missing is begun.
    pub fn patched(file: &Path, changes: &Fields, expand: impl Fn(&str) -> PathBuf + Copy) -> Result<(String, Self)> {
        let text = if file.exists() { text_of(file).map_err(broken(file))? } else { "{\n  \"version\": 1\n}\n".into() };
        let old = Self::parse(&text, file, expand).map_err(broken(file))?;
        let written: Value = jsonc::parse(&text).map_err(broken(file))?;
        // An older spelling would go on adding to the key that has been changed, and switches would replace a list.
        let mut update = Fields::new();
        for (older, keys) in [("directories", &["cwd", "context"][..]), ("skills", &["skillPaths"])] {
            let is_replaced = changes.get(older).is_some_and(Value::is_object);
            if written[older].is_array() && (is_replaced || keys.iter().any(|key| changes.contains_key(*key))) {
                update.extend(keys.iter().filter_map(|key| Some((key.to_string(), old.fields.get(*key)?.clone()))));
                update.insert(older.into(), Value::Null);
            }
        }
        let refused = |cause| ErrorCode::Invalid.because(format!("The settings were not saved: {cause}"));
        let text = jsonc::patch(&text, &update).and_then(|text| jsonc::patch(&text, changes)).map_err(refused)?;
        Self::parse(&text, file, expand).map(|new| (text, new)).map_err(refused)
    }

    fn parse(text: &str, file: &Path, expand: impl Fn(&str) -> PathBuf) -> Result<Self, String> {
        let Value::Object(fields) = jsonc::parse(text)? else { return Err("it is not an object".into()) };
        let (fields, locate) = (modern(fields), |path: &str| file.parent().unwrap_or(file).join(expand(path)));
        if let Some(version) = fields.get("version").filter(|version| version.as_f64() != Some(1.0)) {
            return Err(format!("its version is {version}, and this Piazza reads 1"));
        }
        let unused = |key: &String| match key.as_str() {
            "models" => format!("This Piazza does not use the key {key:?}"),
            _ => format!("The key {key:?} is unknown"),
        };
        let mut warnings: Vec<_> = fields.keys().filter(|key| !USED.contains(&key.as_str())).map(unused).collect();
        let path = |value: &Value| {
            value.get("path").unwrap_or(value).as_str().map(locate).ok_or(format!("{value} is not a path"))
        };
        let cwd = fields.get("cwd").map_or_else(|| Ok(locate(".")), path)?;
        let mut existing = |what: &str, path: PathBuf| {
            let shown = soft_canonicalize(&path).unwrap_or_else(|_| path.clone());
            let warn = |cause: &io::Error| {
                warnings.push(format!("The {what} {} is left out: {}", shown.display(), reason(cause)))
            };
            path.canonicalize().inspect_err(warn).ok()
        };
        let (mut context, mut skill_paths) = (Vec::new(), Vec::new());
        for root in typed::<Vec<Value>>(&fields, "context", "a list")? {
            context.extend(existing("root", path(&root)?).map(|path| Context { path, hidden: root["hidden"] == true }));
        }
        for skills in typed::<Vec<Value>>(&fields, "skillPaths", "a list")? {
            skill_paths.extend(existing("skill path", path(&skills)?));
        }
        let located = |(name, memory): (String, Memory)| {
            let entry = memory.entry();
            (name, MemoryEntry { path: entry.path.as_deref().map(|path| locate(path).display().to_string()), ..entry })
        };
        let memory = typed::<BTreeMap<_, _>>(&fields, "memory", "an object of paths, or of {path, enabled, writable}")?;
        typed::<String>(&fields, "worktreeSetup", "a command")?;
        Ok(Self {
            name: fields.get("name").and_then(Value::as_str).filter(|name| !name.trim().is_empty()).map(String::from),
            cwd: cwd.canonicalize().unwrap_or(cwd),
            context,
            permissions: permissions(fields.get("permissions"), &mut warnings)?,
            instructions: typed(&fields, "instructions", "a list of texts")?,
            skill_paths,
            skills_off: switched_off(&fields, "skills")?,
            prompts_off: switched_off(&fields, "prompts")?,
            extensions_off: switched_off(&fields, "extensions")?,
            mcp: typed(&fields, "mcp", "an object of {command, args, env, enabled} or {url, headers, enabled}")?,
            voice: typed(&fields, "voice", "an object of input and output, each true or false")?,
            memory: memory.into_iter().map(located).collect(),
            model: typed(&fields, "model", "an object of provider, model and thinking")?,
            rounds: typed(&fields, "rounds", "\"repository\", \"private\" or \"off\"")?,
            warnings,
            fields,
        })
    }
}

fn permissions(given: Option<&Value>, warnings: &mut Vec<String>) -> Result<Permissions, String> {
    let mut all = Permissions::default();
    let Some(given) = given else { return Ok(all) };
    for (name, value) in given.as_object().ok_or("permissions must be an object")? {
        let permission = match name.as_str() {
            "files" => &mut all.files,
            "shell" => &mut all.shell,
            "git" => &mut all.git,
            "network" => &mut all.network,
            _ => {
                warnings.push(format!("The permission {name:?} is unknown"));
                continue;
            }
        };
        // A misspelt "deny" must not leave things open.
        let known =
            serde_json::from_value(value.clone()).ok().filter(|it| *it != Permission::Sandbox || name == "shell");
        *permission = known.unwrap_or_else(|| {
            warnings.push(format!("permissions.{name} is {value}, not \"allow\", \"ask\" or \"deny\", so it asks"));
            Permission::Ask
        });
    }
    Ok(all)
}
