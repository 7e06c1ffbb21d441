//! A workspace that Kubernetes runs: a StatefulSet of one pod, or of none while it sleeps. All goes through `kubectl`.

use super::link::{Line, Link};
use super::reach;
use crate::Hub;
use piazza_protocol::*;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::time::sleep;

const KUBECTL_LIMIT: Duration = Duration::from_secs(60);
/// A node may have to be added, and the image pulled.
const START_LIMIT: Duration = Duration::from_secs(300);
/// That of the image's `agent`.
const USER: u32 = 1000;

fn stateful_set(name: &str) -> String {
    format!("piazza-{name}")
}

pub fn pod(name: &str) -> String {
    format!("{}-0", stateful_set(name))
}

fn or<'a>(given: &'a Option<String>, usual: &'a str) -> &'a str {
    given.as_deref().map(str::trim).filter(|it| !it.is_empty()).unwrap_or(usual)
}

fn idle_time(workspace: &ClusterWorkspace) -> Result<Duration> {
    let time = Duration::try_from_secs_f64(workspace.idle_minutes.unwrap_or(30.0) * 60.0).ok();
    time.filter(|time| !time.is_zero()).ok_or_else(|| ErrorCode::Invalid.because("`idleMinutes` must be above 0"))
}

fn manifest(name: &str, image: &str, workspace: &ClusterWorkspace) -> Value {
    let labels = json!({"app.kubernetes.io/name": "piazza-workspace", "app.kubernetes.io/instance": name});
    let container = json!({
        "name": "piazza",
        "image": image,
        // Its open stdin keeps the hub there between links.
        "args": ["piazza", "app-server"],
        "stdin": true,
        "envFrom": [{"secretRef": {"name": or(&workspace.secret, "piazza-providers"), "optional": or(&workspace.secret, "").is_empty()}}],
        "resources": {"limits": {"cpu": or(&workspace.cpu, "2"), "memory": or(&workspace.memory, "4Gi")}},
        "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
        "volumeMounts": [
            {"name": "home", "mountPath": "/home/agent"},
            {"name": "git", "mountPath": "/etc/piazza/git", "readOnly": true},
        ],
    });
    let pod = json!({
        "automountServiceAccountToken": false,
        // A Service named piazza would set PIAZZA_PORT.
        "enableServiceLinks": false,
        "securityContext": {
            "runAsNonRoot": true,
            "runAsUser": USER,
            "runAsGroup": USER,
            "fsGroup": USER,
            "fsGroupChangePolicy": "OnRootMismatch",
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "containers": [container],
        "volumes": [{"name": "git", "secret": {"secretName": "piazza-git", "optional": true}}],
    });
    let size = json!({"requests": {"storage": or(&workspace.storage, "10Gi")}});
    json!({
        "apiVersion": "apps/v1",
        "kind": "StatefulSet",
        "metadata": {"name": stateful_set(name), "labels": labels},
        "spec": {
            "replicas": 1,
            "serviceName": stateful_set(name),
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete", "whenScaled": "Retain"},
            "volumeClaimTemplates": [{"metadata": {"name": "home"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": size}}],
        },
    })
}

async fn kubectl(hub: &Hub, workspace: &ClusterWorkspace, arguments: &[&str], input: &str) -> Result<String> {
    let mut command = hub.users_command(&reach::kubectl(&workspace.context, &workspace.namespace));
    command.args(arguments);
    hub.errand(&format!("kubectl {}", arguments[0]), command, input, KUBECTL_LIMIT).await
}

/// Fills in the context and the namespace, since kubectl's own may change, and then name another's StatefulSet.
pub async fn create(hub: &Hub, name: &str, workspace: &mut ClusterWorkspace) -> Result<()> {
    idle_time(workspace)?;
    if url::Url::parse(&reach::operand(&workspace.repository)?).is_ok_and(|url| url.password().is_some()) {
        let error = ErrorCode::Invalid.because("The repository's address holds a password, which would be shown");
        return Err(error.hint("Put it in the Secret piazza-git, as docs/kubernetes.md says."));
    }
    let usual = hub.env.lock().get("PIAZZA_IMAGE").cloned().unwrap_or_default();
    let image = Some(or(&workspace.image, &usual)).filter(|image| !image.is_empty()).ok_or_else(|| {
        let error = ErrorCode::Invalid.because("A cluster workspace needs an image");
        error.hint("Build one from Piazza's Dockerfile, push it, and name it here or in PIAZZA_IMAGE.")
    })?;
    let manifest = manifest(name, image, workspace).to_string();
    // Warnings come first. In a pod there is no context.
    let last_line = |printed: String| printed.lines().last().map(String::from);
    if or(&workspace.context, "").is_empty() {
        workspace.context = kubectl(hub, workspace, &["config", "current-context"], "").await.ok().and_then(last_line);
    }
    let create = ["create", "--filename=-", "--output=jsonpath={.metadata.namespace}"];
    workspace.namespace = last_line(kubectl(hub, workspace, &create, &manifest).await?);
    Ok(())
}

pub async fn scale(hub: &Hub, name: &str, workspace: &ClusterWorkspace, replicas: u8) -> Result<()> {
    let scaled =
        kubectl(hub, workspace, &["scale", "statefulset", &stateful_set(name), &format!("--replicas={replicas}")], "")
            .await;
    scaled.map(drop).map_err(|error| Error { code: ErrorCode::Failed, ..error })
}

pub async fn delete(hub: &Hub, name: &str, workspace: &ClusterWorkspace) -> Result<()> {
    kubectl(hub, workspace, &["delete", "statefulset", &stateful_set(name), "--ignore-not-found", "--wait=false"], "")
        .await
        .map(drop)
}

/// Connects once the pod runs, and sees to it that the repository is there.
pub async fn wake(hub: &Arc<Hub>, link: &Arc<Link>, workspace: &ClusterWorkspace) -> Result<Line> {
    link.remember(hub, |known| known.is_asleep = false)?;
    scale(hub, &link.name, workspace, 1).await?;
    let began = Instant::now();
    let ready = async {
        let line = loop {
            match link.dial(hub).await {
                Err(error) if error.code == ErrorCode::Failed && began.elapsed() < START_LIMIT => {
                    sleep(Duration::from_secs(1)).await;
                }
                Err(error) if error.code == ErrorCode::Failed => {
                    return Err(error.hint(format!("`kubectl describe pod {}` says why.", pod(&link.name))));
                }
                line => break line?,
            }
        };
        let path = format!("~/{}", link.name);
        let open = OpenWorkspace { path: path.clone(), trust: None };
        if line.client.call::<method::workspace_list>(Empty {}).await?.workspaces.is_empty()
            && line.client.call::<method::workspace_open>(open).await.is_err()
        {
            let clone = CloneWorkspace { repository: workspace.repository.clone(), path };
            if let Err(error) = line.client.call::<method::workspace_clone>(clone).await {
                // Nothing is there yet, so nothing needs the pod until the user has mended this.
                scale(hub, &link.name, workspace, 0).await?;
                return Err(Error { code: ErrorCode::Setup, ..error });
            }
        }
        Ok(line)
    };
    ready.await.inspect(|_| *link.used_at.lock() = Instant::now())
}

/// Resolves when nobody has used the workspace for its idle time, and nothing runs or is scheduled there.
pub async fn sleep_when_idle(hub: &Hub, link: &Link, workspace: &ClusterWorkspace) {
    let idle = idle_time(workspace).unwrap_or(Duration::MAX);
    let is_unused = || {
        let is_busy = |it: &SessionSummary| it.state.is_busy();
        if link.relays.has_followers() || link.standing.borrow().status.sessions.iter().any(is_busy) {
            *link.used_at.lock() = Instant::now();
        }
        link.used_at.lock().elapsed() >= idle
    };
    loop {
        sleep(idle.min(Duration::from_secs(10))).await;
        if !is_unused() {
            continue;
        }
        let schedules = link.ask::<method::schedule_list>(MaybeInWorkspace { workspace: None }).await;
        let is_free = schedules.is_ok_and(|it| it.schedules.iter().all(|schedule| schedule.next.is_none()));
        if is_free && link.learn(hub).await.is_ok() && is_unused() {
            link.update(|it| (it.state, it.client, it.status.sessions) = (HostState::Asleep, None, Vec::new()));
            return drop(link.remember(hub, |known| known.is_asleep = true));
        }
    }
}
