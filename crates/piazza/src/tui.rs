//! `piazza tui`.

use crate::{host, places, sessions};
use piazza_client::Client;
use piazza_protocol::*;
use piazza_tui::Left;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder or workspace file to work in
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Go on with this session
    #[arg(long, value_name = "ID|FILE", conflicts_with_all = ["path", "resume"])]
    session: Option<String>,
    /// Go on with the folder's newest session
    #[arg(short = 'c', long = "continue")]
    resume: bool,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        let error = ErrorCode::Invalid.because("piazza tui needs a terminal");
        return Err(error.hint("Give ssh the flag -t, or use piazza run in a script."));
    }
    let host::Attached { client, notifications } = host::attach().await?;
    let session = choose(&client, arguments).await?;
    Ok(match piazza_tui::run(client, notifications, session).await? {
        Left::ByKey => ExitCode::SUCCESS,
        Left::BySignal => crate::run::INTERRUPTED.into(),
    })
}

async fn choose(client: &Client, Arguments { path, session, resume }: Arguments) -> Result<String> {
    if let Some(given) = session {
        return sessions::resolve(client, given).await;
    }
    let opened = OpenWorkspace { path: places::absolute(&path)?, trust: None };
    let workspace = client.call::<method::workspace_open>(opened).await?.id;
    if resume {
        let asked = ListSessions { workspace: Some(workspace.clone()), limit: Some(1), ..ListSessions::default() };
        // The newest files are indexed first.
        loop {
            match client.call::<method::session_list>(asked.clone()).await? {
                SessionPage { mut sessions, .. } if !sessions.is_empty() => return Ok(sessions.swap_remove(0).id),
                SessionPage { indexing: true, .. } => tokio::time::sleep(Duration::from_millis(20)).await,
                _ => break,
            }
        }
    }
    Ok(client.call::<method::session_create>(InWorkspace { workspace }).await?.id)
}
