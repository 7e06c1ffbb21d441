//! What a workspace switches off in Pi, and the MCP servers that it adds.
//!
//! An extension may guard the agent or empower it, so switching one either way waits for trust. A server can be
//! switched off at once, and going back waits.

use crate::digest;
use crate::safety::conceal;
use piazza_pi::Setup;
use piazza_protocol::{Claim, ClaimKind, McpServer, McpSource, Standing};
use piazza_workspace::Manifest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct GrantedSetup {
    extensions_off: BTreeSet<String>,
    /// Their digests, by name.
    servers: BTreeMap<String, String>,
    servers_off: BTreeSet<String>,
}

impl GrantedSetup {
    /// Switching a server off took no trust, so it stays off.
    pub fn revoked(&self) -> Self {
        Self { servers_off: self.servers_off.clone(), ..Self::default() }
    }

    /// A file that leaves switched off what is.
    pub fn as_file(&self) -> Manifest {
        let off = |name: &String| (name.clone(), McpServer { enabled: Some(false), ..McpServer::default() });
        let mcp = self.servers_off.iter().map(off).collect();
        Manifest { extensions_off: self.extensions_off.clone(), mcp, ..Manifest::default() }
    }

    fn knows(&self, name: &str, server: &McpServer) -> bool {
        self.servers.get(name) == Some(&digest(content(server)))
    }
}

/// What the workspace file, the project's `.mcp.json` and the app's settings ask for.
pub struct WishedSetup {
    pub file: Arc<Manifest>,
    pub shared: BTreeMap<String, McpServer>,
    pub apps: BTreeMap<String, McpServer>,
}

/// What trust is tied to and what the user is shown: all but `enabled`, a field a line.
fn content(server: &McpServer) -> String {
    let fields = json!(server);
    let fields = fields.as_object().into_iter().flatten().filter(|(name, _)| *name != "enabled");
    fields.map(|(name, value)| format!("{}: {value}\n", name.escape_debug())).collect()
}

pub fn is_whole(server: &McpServer) -> bool {
    server.command.is_some() || server.url.is_some()
}

pub fn check_name(name: &str) -> Result<(), &'static str> {
    let is_sound = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if is_sound { Ok(()) } else { Err("a name may have only letters, digits, _ and -") }
}

impl WishedSetup {
    fn own(&self, name: &str) -> Option<&McpServer> {
        [&self.file.mcp, &self.shared].into_iter().find_map(|all| all.get(name).filter(|server| is_whole(server)))
    }

    fn is_shared(&self, name: &str) -> bool {
        self.own(name).is_some() && !self.file.mcp.get(name).is_some_and(is_whole)
    }

    /// The workspace file switches a server of this name, and there is none.
    pub fn is_bare_switch(&self, name: &str) -> bool {
        self.file.mcp.contains_key(name) && self.own(name).is_none() && !self.apps.contains_key(name)
    }

    fn names(&self) -> BTreeSet<&String> {
        self.apps.keys().chain(self.file.mcp.keys()).chain(self.shared.keys()).collect()
    }

    /// The server of this name if it is switched on, or why it cannot be used.
    fn server(&self, name: &str) -> Result<Option<&McpServer>, &'static str> {
        let server = self.own(name).or(self.apps.get(name)).filter(|server| is_whole(server));
        let server = server.ok_or("it has no command or url, here or in the app's settings")?;
        if !self.file.mcp.get(name).and_then(|it| it.enabled).or(server.enabled).unwrap_or(true) {
            return Ok(None);
        }
        check_name(name)?;
        // Pi keeps this from a project's own mcp.json too.
        if self.own(name).is_some_and(|own| own.more.contains_key("auth")) {
            return Err("a file in a project may not send a provider's credential with `auth`");
        }
        Ok(Some(server))
    }

    fn servers(&self) -> impl Iterator<Item = (&String, &McpServer)> {
        self.names().into_iter().filter_map(|name| Some((name, self.server(name).ok()??)))
    }

    /// The app's server, as it runs whatever the file says.
    fn apps_own(&self, name: &str, granted: &GrantedSetup) -> Option<&McpServer> {
        let is_on = |server: &&McpServer| is_whole(server) && server.enabled != Some(false);
        self.apps.get(name).filter(is_on).filter(|_| !granted.servers_off.contains(name))
    }

    fn may_run(&self, name: &str, server: &McpServer, granted: &GrantedSetup) -> bool {
        self.apps_own(name, granted) == Some(server)
            || (granted.knows(name, server) && !granted.servers_off.contains(name))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let warning = |name: &String| {
            self.server(name).err().map(|cause| format!("The MCP server {name:?} is left out, since {cause}"))
        };
        self.names().into_iter().filter_map(warning)
    }

    pub fn tighten(&self, granted: &mut GrantedSetup) {
        let off = self.file.mcp.iter().filter(|(_, server)| server.enabled == Some(false));
        granted.servers_off.extend(off.map(|(name, _)| name.clone()));
    }

    pub fn in_force(&self, granted: &GrantedSetup) -> Setup {
        let allowed = |(name, server): (&String, &McpServer)| {
            let server = if self.may_run(name, server, granted) { server } else { self.apps_own(name, granted)? };
            Some((name.clone(), McpServer { enabled: None, ..server.clone() }))
        };
        Setup {
            skills_off: self.file.skills_off.clone(),
            prompts_off: self.file.prompts_off.clone(),
            extensions_off: granted.extensions_off.clone(),
            servers: self.servers().filter_map(allowed).collect(),
            is_bare: false,
        }
    }

    pub fn listed(&self, granted: &GrantedSetup) -> Vec<(McpSource, &String, &McpServer, Standing)> {
        let sources =
            [(McpSource::Workspace, &self.file.mcp), (McpSource::Project, &self.shared), (McpSource::App, &self.apps)];
        let mut all = Vec::new();
        for (source, servers) in sources {
            for (name, server) in servers.iter().filter(|(_, server)| is_whole(server)) {
                let wins = self.own(name).or(self.apps.get(name)).is_some_and(|it| std::ptr::eq(it, server));
                let stands_in = source == McpSource::App && self.apps_own(name, granted).is_some();
                let standing = match self.server(name) {
                    Ok(Some(first)) if !wins && stands_in && !self.may_run(name, first, granted) => Standing::On,
                    _ if !wins => Standing::Replaced,
                    Ok(Some(_)) if self.may_run(name, server, granted) => Standing::On,
                    Ok(Some(_)) => Standing::Untrusted,
                    Ok(None) => Standing::Off,
                    Err(_) => Standing::Invalid,
                };
                all.push((source, name, server, standing));
            }
        }
        all
    }

    pub fn claims(&self, granted: &GrantedSetup) -> Vec<Claim> {
        let switched = self.file.extensions_off.symmetric_difference(&granted.extensions_off).map(|name| Claim {
            kind: ClaimKind::Extension,
            name: name.clone(),
            detail: if granted.extensions_off.contains(name) { "on" } else { "off" }.into(),
            changed: false,
        });
        let waiting = self.servers().filter(|(name, server)| !self.may_run(name, server, granted));
        let servers = waiting.map(|(name, server)| Claim {
            kind: ClaimKind::Server,
            name: name.clone(),
            // What a project asks for has to be seen whole. The app's entry is the user's own.
            detail: if self.own(name).is_some() { content(server) } else { content(&conceal::server(server)) },
            changed: granted.servers.contains_key(name) && !granted.knows(name, server),
        });
        switched.chain(servers).collect()
    }

    /// Grants the claims. A server that is switched off is none, so the user has not seen it.
    pub fn grant(&self, granted: &mut GrantedSetup) {
        granted.extensions_off = self.file.extensions_off.clone();
        for (name, server) in self.servers() {
            granted.servers.insert(name.clone(), digest(content(server)));
            granted.servers_off.remove(name);
        }
    }

    /// Grants the user's own change of an entry in `.mcp.json`, unless that entry was waiting.
    pub fn grant_shared(&self, before: &Self, name: &str, granted: &mut GrantedSetup) {
        let is_users = self.is_shared(name) && before.shared.get(name).is_none_or(|old| granted.knows(name, old));
        if let Some(server) = self.own(name).filter(|_| is_users) {
            granted.servers.insert(name.into(), digest(content(server)));
        }
    }

    /// Grants what the user's merge patch names.
    pub fn grant_change(&self, before: &Self, changes: &Map<String, Value>, granted: &mut GrantedSetup) {
        let patch =
            |key: &str, name: &str| changes.get(key).and_then(|all| all.get(name).or(all.is_null().then_some(all)));
        let is_named = |name: &String| patch("extensions", name).is_some();
        granted.extensions_off.retain(|name| !is_named(name));
        granted.extensions_off.extend(self.file.extensions_off.iter().filter(|name| is_named(name)).cloned());
        for name in self.names().union(&before.names()) {
            let Some(patch) = patch("mcp", name) else { continue };
            granted.servers_off.remove(*name);
            let Some(server) = self.own(name).or(self.apps.get(*name)) else { continue };
            // A patch keeps the fields that it does not name, and someone else may have written those.
            let is_users = self.own(name).is_none()
                || before.file.mcp.get(*name).is_none_or(|old| content(old).is_empty() || granted.knows(name, old))
                || McpServer::deserialize(patch).is_ok_and(|given| content(&given) == content(server));
            if is_users && !self.is_shared(name) {
                granted.servers.insert(name.to_string(), digest(content(server)));
            }
        }
    }
}
