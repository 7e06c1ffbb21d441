//! What must hold whatever has happened.

use super::Soak;
use crate::rig::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::{fmt, fs};

/// With the user's own changes, which no rewind may take.
const GIT_STATE: [&str; 8] =
    ["HEAD", "index", "config", "logs/HEAD", "refs/heads/main", "index.lock", "../README.md", "../staged.txt"];

/// What the clients have done and been told.
#[derive(Default)]
pub struct Ledger {
    pub sent: Vec<Value>,
    /// Sessions and texts.
    acknowledged: BTreeSet<(String, String)>,
    /// By Stop.
    pub returned: Vec<String>,
    pub approved: Vec<String>,
    /// How often, by method.
    pub succeeded: BTreeMap<&'static str, usize>,
    git: Vec<Option<Vec<u8>>>,
}

fn git_state(rig: &Rig) -> Vec<Option<Vec<u8>>> {
    let git = rig.home.project.join(".git");
    assert_eq!(fs::read_dir(git.join("refs/heads")).unwrap().count(), 1);
    GIT_STATE.iter().map(|file| fs::read(git.join(file)).ok()).collect()
}

impl Ledger {
    pub fn new(rig: &Rig) -> Self {
        Self { git: git_state(rig), ..Self::default() }
    }

    pub fn acknowledge(&mut self, prompt: &Value) {
        self.acknowledged.insert(["session", "text"].map(|field| prompt[field].as_str().unwrap().to_owned()).into());
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [prompts, returned, approved] = [self.acknowledged.len(), self.returned.len(), self.approved.len()];
        write!(f, "{prompts} prompts acknowledged, {returned} returned by Stop, {approved} commands approved, ")?;
        write!(f, "calls that succeeded: {:?}", self.succeeded)
    }
}

/// As far back as both go.
pub fn same_items(left: &Value, right: &Value) {
    for (ours, theirs) in list(&left["items"]).iter().rev().zip(list(&right["items"]).iter().rev()) {
        assert_eq!(ours, theirs, "in {:?}\nand {:?}", brief(left), brief(right));
    }
    let is_whole = left["earlier"].is_null() && right["earlier"].is_null();
    assert!(
        !is_whole || list(&left["items"]).len() == list(&right["items"]).len(),
        "{:?}\n{:?}",
        brief(left),
        brief(right)
    );
}

/// The messages, calls, results and summaries of the branch that the file ends in, as far back as the view goes.
fn same_as_stored(view: &Value, entries: &[Value]) {
    let parent = |child: &&Value| entries.iter().find(|entry| entry["id"] == child["parentId"]);
    let branch = std::iter::successors(entries.last(), parent);
    let messages = branch.clone().map(|entry| &entry["message"]);
    let blocks = branch.flat_map(|entry| match entry["message"]["role"].as_str() {
        Some("user" | "assistant") => list(&entry["message"]["content"]).iter().rev(),
        _ => std::slice::from_ref(entry).iter().rev(),
    });
    // A call that was stopped early lacks some.
    let subject = |call: &Value| json!(["command", "path", "content"].map(|it| call[it].as_str().unwrap_or_default()));
    let words = |block: &'_ Value| {
        let result = messages.clone().find(|it| it["role"] == "toolResult" && it["toolCallId"] == block["id"]);
        let output = result.map_or(json!(""), |it| it["content"][0]["text"].clone());
        let call =
            || (block["type"] == "toolCall").then(|| json!([block["name"], subject(&block["arguments"]), output]));
        let prose = block.get("text").or(block.get("thinking")).filter(|prose| *prose != "");
        prose.or(block.get("summary")).cloned().or_else(call)
    };
    let stored: Vec<_> = blocks.filter_map(words).collect();
    // An id with a plus is Piazza's own note of what Pi did not live to store.
    let items =
        list(&view["items"]).iter().rev().filter(|it| it["kind"] != "notice" && !it["id"].to_string().contains('+'));
    let shown: Vec<_> = items
        .map(|it| {
            if it["kind"] == "tool" {
                json!([it["name"], subject(&it["call"]), it["text"]])
            } else {
                it["text"].clone()
            }
        })
        .collect();
    let starts = |all: &[Value]| Vec::from_iter(all.iter().map(|it| format!("{:.160}", it.to_string())));
    let is_same = if view["earlier"].is_null() { stored == shown } else { stored.starts_with(&shown) };
    assert!(is_same, "newest first, the file has {:?}\nand the view {:?}", starts(&stored), starts(&shown));
}

fn brief(view: &Value) -> Vec<String> {
    outline(view).iter().map(|line| line.chars().take(40).collect()).collect()
}

impl Soak {
    pub(super) async fn check(&mut self) {
        for id in self.sessions.clone() {
            let mut view = self.server.session(&id).read().await;
            self.check_with_file(&view).await;
            for client in self.clients.iter_mut().filter(|it| it.session == id && it.stalled_until <= self.step) {
                // A snapshot may take it further than the view.
                while client.socket.view["seq"] != view["seq"] {
                    view = self.server.session(&id).read().await;
                    client.socket.until(|own| own["seq"].as_u64() >= view["seq"].as_u64()).await;
                }
                client.socket.patches.clear();
                same_items(&client.socket.view, &view);
                for field in ["state", "queue", "approvals", "problem", "usage"] {
                    assert_eq!(client.socket.view[field], view[field], "{field}");
                }
            }
        }
        let effects = fs::read_to_string(self.rig.home.path.join("effects")).unwrap_or_default();
        for effect in effects.lines() {
            assert!(self.ledger.approved.iter().any(|approval| approval.contains(effect)), "{effect} was not approved");
            assert_eq!(effects.matches(effect).count(), 1, "{effect} has happened twice");
        }
        assert!(git_state(&self.rig) == self.ledger.git, "git's state has changed");
        self.check_processes().await;
    }

    /// Pi's files that have `session` in their names, read without Piazza's help.
    pub(super) fn stored_entries(&self, session: &str) -> Vec<Value> {
        let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let files = entries(self.on_disk("sessions")).flat_map(entries);
        let text: String =
            files.filter(|it| it.to_str().unwrap().contains(session)).flat_map(fs::read_to_string).collect();
        text.lines().flat_map(serde_json::from_str).collect()
    }

    async fn check_with_file(&self, view: &Value) {
        let id = view["id"].as_str().unwrap();
        let entries = self.stored_entries(id);
        let prompts = entries.iter().map(|entry| &entry["message"]).filter(|message| message["role"] == "user");
        let stored: Vec<String> = prompts.map(|it| it["content"][0]["text"].as_str().unwrap().into()).collect();
        let is_still =
            view["state"] != "running" && self.server.session(&view["id"]).read().await["seq"] == view["seq"];
        if is_still {
            same_as_stored(view, &entries);
        }
        for (_, text) in self.ledger.acknowledged.iter().filter(|(session, _)| session == id) {
            let among = |all: &Value| list(all).iter().filter(|it| it["text"] == *text).count();
            let [in_file, returned] =
                [&stored, &self.ledger.returned].map(|all| all.iter().filter(|it| *it == text).count());
            let [queued, shown] = [&view["queue"], &view["items"]].map(among);
            // During a run a prompt is shown before Pi has stored it, and may be stored since the view was read.
            let count = if is_still { in_file + queued } else { in_file.max(queued + shown) } + returned;
            let places = format!("stored {in_file}, queued {queued}, shown {shown}, returned {returned}");
            assert!(count == 1 && shown <= 1, "{text} is {places}, in {:?} with {}", brief(view), view["problem"]);
        }
    }

    pub(super) async fn check_processes(&self) {
        let own = format!("HOME={}\0", self.rig.home.path.display());
        let owners = [self.server.child.id(), self.disk.id(), Some(std::process::id())];
        let is_owned = || {
            let parent = |id: u32| {
                fs::read_to_string(format!("/proc/{id}/stat"))
                    .ok()?
                    .rsplit(") ")
                    .next()?
                    .split(' ')
                    .nth(1)?
                    .parse()
                    .ok()
            };
            let ids = fs::read_dir("/proc").unwrap().filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
            let parents: HashMap<u32, u32> = ids.filter_map(|id| Some((id, parent(id)?))).collect();
            let is_ours = |id: &&u32| {
                fs::read(format!("/proc/{id}/environ")).is_ok_and(|it| String::from_utf8_lossy(&it).contains(&own))
            };
            let has_owner =
                |id: &u32| std::iter::successors(Some(id), |id| parents.get(id)).any(|id| owners.contains(&Some(*id)));
            parents.keys().filter(|id| !has_owner(id)).find(is_ours).is_none()
        };
        eventually("no process is orphaned", is_owned).await;
    }
}
