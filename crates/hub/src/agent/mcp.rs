//! The MCP servers of all five sources, as Settings lists and changes them.

use crate::agent::setup::{check_name, is_whole};
use crate::safety::conceal;
use crate::{Hub, workspaces};
use piazza_protocol::{Context, ErrorCode, ListedMcpServer, McpServer, McpServers, McpSource, Result, Standing};
use piazza_workspace::jsonc;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 1 << 20;

type Servers = BTreeMap<String, McpServer>;

fn object(key: &str, value: impl Into<Value>) -> Map<String, Value> {
    Map::from_iter([(key.to_owned(), value.into())])
}

/// Plain JSON, which is all that Pi and other clients read.
fn read_file(file: &Path) -> Result<(String, Map<String, Value>), String> {
    let broken = |cause: String| format!("Could not read {}: {cause}", file.display());
    let text = match file.metadata() {
        Err(_) => return Ok(("{\n}\n".into(), Map::new())),
        Ok(_) => piazza_exec::read_text(file, MAX_BYTES).map_err(|it| broken(it.to_string()))?,
    };
    let mut all: Map<String, Value> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|it| broken(it.to_string()))?;
    match all.remove("mcpServers") {
        None => Ok((text, Map::new())),
        Some(Value::Object(servers)) => Ok((text, servers)),
        Some(_) => Err(broken("mcpServers must be an object".into())),
    }
}

pub fn servers_in(file: &Path, warnings: &mut Vec<String>) -> Servers {
    let (_, entries) = read_file(file).map_err(|cause| warnings.push(cause)).unwrap_or_default();
    // Serde's own words could quote a secret.
    let read = |(name, entry): (String, Value)| {
        let server = serde_json::from_value::<McpServer>(entry).ok();
        if server.is_none() {
            warnings.push(format!("The MCP server {name:?} in {} has a field of the wrong type", file.display()));
        }
        Some((name, server?))
    };
    entries.into_iter().filter_map(read).collect()
}

fn check(server: &McpServer) -> Result<(), &'static str> {
    let is_web = |url: &String| url.starts_with("http://") || url.starts_with("https://");
    match (&server.command, &server.url) {
        (Some(_), Some(_)) | (None, None) => Err("it needs either a command or a url"),
        (Some(command), _) if command.trim().is_empty() => Err("the command is empty"),
        (_, Some(url)) if !is_web(url) => Err("the url must start with http:// or https://"),
        _ if server.more.get("timeout").is_some_and(|it| it.as_f64().is_none_or(|it| it <= 0.0)) => {
            Err("the timeout must be a number of seconds above 0")
        }
        _ => Ok(()),
    }
}

impl Hub {
    fn server_file(&self, cwd: &Path, source: McpSource) -> PathBuf {
        match source {
            McpSource::PiProject => cwd.join(".pi/mcp.json"),
            McpSource::Pi => self.folders().agent().join("mcp.json"),
            _ => cwd.join(".mcp.json"),
        }
    }

    /// With their secrets.
    fn servers(&self, cwd: &Path) -> Result<McpServers> {
        let (project, is_trusted) = (self.project(cwd)?, self.may_load_resources(cwd));
        let mut warnings: Vec<_> = project.wished_setup.warnings().collect();
        warnings.extend(self.settings().err().map(|it| it.message));
        let [projects, users, _] = [McpSource::PiProject, McpSource::Pi, McpSource::Project]
            .map(|source| servers_in(&self.server_file(cwd, source), &mut warnings));
        let switched = |enabled: Option<bool>| if enabled == Some(false) { Standing::Off } else { Standing::On };
        let mut all = Vec::new();
        for (name, server) in projects.iter().filter(|(_, server)| is_whole(server)) {
            let standing = match () {
                () if !is_trusted => Standing::Untrusted,
                () if server.more.contains_key("auth") => Standing::Invalid,
                () => switched(server.enabled),
            };
            all.push((McpSource::PiProject, name, server, standing));
        }
        for (name, server) in &users {
            let standing = match projects.get(name).filter(|_| is_trusted) {
                Some(other) if is_whole(other) => Standing::Replaced,
                _ if !is_whole(server) => Standing::Invalid,
                other => switched(other.and_then(|it| it.enabled).or(server.enabled)),
            };
            all.push((McpSource::Pi, name, server, standing));
        }
        // To Pi, - and _ are the same in a name.
        let in_pi = all.iter().filter(|it| matches!(it.3, Standing::On | Standing::Off));
        let taken: Vec<_> = in_pi.map(|it| it.1.replace('-', "_")).collect();
        for (source, name, server, standing) in project.wished_setup.listed(&project.granted.setup) {
            let is_taken = taken.contains(&name.replace('-', "_"));
            all.push((source, name, server, if is_taken { Standing::Replaced } else { standing }));
        }
        let mut servers = Vec::new();
        for (source, name, server, standing) in all {
            let timeout = server.more.get("timeout").and_then(Value::as_f64);
            servers.push(ListedMcpServer { name: name.clone(), source, standing, server: server.clone(), timeout });
        }
        servers.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(McpServers { servers, warnings })
    }

    pub(crate) fn list_servers(&self, cwd: &Path) -> Result<McpServers> {
        let mut list = self.servers(cwd)?;
        list.servers.iter_mut().for_each(|it| it.server = conceal::server(&it.server));
        Ok(list)
    }

    pub(crate) fn find_server(&self, cwd: &Path, source: McpSource, name: &str) -> Result<ListedMcpServer> {
        let found = self.servers(cwd)?.servers.into_iter().find(|it| it.source == source && it.name == name);
        found.ok_or_else(|| ErrorCode::NotFound.because(format!("There is no MCP server {name:?} there")))
    }

    pub(crate) fn save_server(
        &self,
        cwd: &Path,
        source: McpSource,
        name: &str,
        mut changes: Map<String, Value>,
    ) -> Result<()> {
        let refused = |cause: &str| ErrorCode::Invalid.because(format!("The MCP server was not saved: {cause}"));
        conceal::keep_stored(&mut changes);
        let old = self.find_server(cwd, source, name).map(|it| it.server).unwrap_or_default();
        let new = jsonc::patch(&json!(old).to_string(), &changes).and_then(|text| jsonc::parse::<McpServer>(&text));
        let new = new.map_err(|_| refused("one of its fields has the wrong type"))?;
        check_name(name).and_then(|()| check(&new)).map_err(refused)?;
        self.patch_server(cwd, source, name, changes.into())
    }

    /// Pi's own servers are switched where Pi would look. The others are switched in the workspace file.
    pub(crate) fn switch_server(&self, cwd: &Path, source: McpSource, name: &str, enabled: bool) -> Result<()> {
        let is_usual = self.find_server(cwd, source, name)?.server.enabled != Some(false) && enabled;
        let projects = servers_in(&self.server_file(cwd, McpSource::PiProject), &mut Vec::new());
        let is_overridden = projects.get(name).is_some_and(|it| it.enabled.is_some()) && self.may_load_resources(cwd);
        let has_own = self.find_server(cwd, McpSource::Workspace, name).is_ok();
        let switch = json!({"enabled": enabled});
        match source {
            McpSource::Pi if is_overridden => self.patch_server(cwd, McpSource::PiProject, name, switch),
            McpSource::Pi | McpSource::PiProject => self.patch_server(cwd, source, name, switch),
            _ if is_usual && !has_own => self.patch_server(cwd, McpSource::Workspace, name, Value::Null),
            _ => self.patch_server(cwd, McpSource::Workspace, name, switch),
        }
    }

    pub(crate) fn remove_server(&self, cwd: &Path, source: McpSource, name: &str) -> Result<()> {
        self.find_server(cwd, source, name)?;
        self.patch_server(cwd, source, name, Value::Null)?;
        match self.project(cwd)?.wished_setup.is_bare_switch(name) {
            true => self.patch_server(cwd, McpSource::Workspace, name, Value::Null),
            false => Ok(()),
        }
    }

    /// What was trusted, or is new, is trusted afterwards. What was waiting goes on waiting.
    fn patch_server(&self, cwd: &Path, source: McpSource, name: &str, patch: Value) -> Result<()> {
        let (changes, file) = (object(name, patch), self.server_file(cwd, source));
        match source {
            McpSource::App => self.patch_settings(object("mcp", changes)).map(drop)?,
            McpSource::Workspace => self.configure(&workspaces::id_of(cwd), &object("mcp", changes)).map(drop)?,
            McpSource::Pi => patch_file(&file, changes)?,
            McpSource::PiProject => {
                let was_waiting = self.waiting_resources(cwd)?.contains(&file);
                patch_file(&file, changes)?;
                self.grant_resources(cwd, &Vec::from_iter((!was_waiting).then_some(file)))?;
            }
            McpSource::Project => {
                let before = self.project(cwd)?.wished_setup;
                patch_file(&file, changes)?;
                let mut project = self.project(cwd)?;
                project.wished_setup.grant_shared(&before, name, &mut project.granted.setup);
                self.save(cwd, &project.granted)?;
            }
        }
        self.revise();
        self.renew_pis();
        Ok(())
    }
}

fn patch_file(file: &Path, changes: Map<String, Value>) -> Result<()> {
    let _editing = jsonc::EDITING.lock();
    let text = read_file(file).and_then(|(text, _)| jsonc::patch(&text, &object("mcpServers", changes)));
    let text = text.map_err(|cause| ErrorCode::Invalid.because(cause).hint("Correct the file first."))?;
    jsonc::save_private(file, &text).context(format_args!("Could not write {}", file.display()))
}
