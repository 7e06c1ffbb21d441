//! `piazza serve`.

use crate::{host, places, terminal};
use piazza_client::Client;
use piazza_exec::platform;
use piazza_protocol::{Context, Empty, ErrorCode, Listen, OpenWorkspace, Result, method};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "serving")]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Trust the project's .pi folder and workspace file as they are now
    #[arg(long)]
    trust: bool,
    /// Print the first line as JSON: link, url, workspace and already
    #[arg(long)]
    json: bool,
}

// Those that a service takes too.
#[derive(clap::Args)]
pub struct Options {
    /// The folder or workspace file to work in
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The port; 0 picks a free one [default: 3141, or the next that is free]
    #[arg(short, long, env = "PIAZZA_PORT")]
    port: Option<u16>,
    /// The address to listen on
    #[arg(short = 'H', long, env = "PIAZZA_HOST", default_value = "127.0.0.1")]
    host: String,
    /// Serve under this path, such as /piazza
    #[arg(long, value_name = "PATH")]
    base_path: Option<String>,
    /// Where browsers reach Piazza through a proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Believe X-Forwarded-For from this proxy; may be repeated
    #[arg(long, value_name = "ADDRESS")]
    trusted_proxy: Vec<String>,
}

impl Options {
    /// The arguments that serve in this way from any folder, with nobody watching.
    pub fn command_line(&self) -> Result<Vec<String>> {
        let missing = |cause| ErrorCode::NotFound.because(format!("Could not open {}: {cause}", self.path.display()));
        let path = self.path.canonicalize().map_err(missing)?.display().to_string();
        let single = [
            ("host", Some(self.host.clone())),
            ("port", self.port.map(|port| port.to_string())),
            ("base-path", self.base_path.clone()),
            ("public-url", self.public_url.clone()),
        ];
        let proxies = self.trusted_proxy.iter().map(|address| ("trusted-proxy", Some(address.clone())));
        let flags = single.into_iter().chain(proxies).filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        Ok(["serve".to_owned(), path, "--no-open".into()].into_iter().chain(flags).collect())
    }
}

pub async fn serve(arguments: Arguments) -> Result<()> {
    let interrupted = platform::interrupted().context("Could not watch for signals")?;
    let (client, hub) = host::host().await?;
    let dismissed = async {
        match &hub {
            Some(hub) => hub.dismissed().await,
            None => std::future::pending().await,
        }
    };
    let result = tokio::select! {
        () = dismissed => Ok(()),
        result = listen(client, arguments) => result,
        () = interrupted => Ok(()),
    };
    if let Some(hub) = hub {
        hub.close().await;
    }
    result
}

async fn listen(client: Client, arguments: Arguments) -> Result<()> {
    let Options { path, host, port, base_path, public_url, trusted_proxy } = arguments.options;
    let open = OpenWorkspace { path: places::absolute(&path)?, trust: arguments.trust.then_some(true) };
    let listen = Listen { host, port, base_path, public_url, proxies: Some(trusted_proxy), env: places::environment() };
    let listening = client.call::<method::hub_listen>(listen.clone()).await?;
    // A mistyped command is taken for a path.
    let workspace = client.call::<method::workspace_open>(open).await.map_err(|error| match error.code {
        ErrorCode::NotFound => error.hint("Name a folder or a workspace file. `piazza --help` lists the commands."),
        _ => error,
    })?;
    let link = format!("{}/?workspace={}#code={}", listening.url, workspace.id, listening.code);
    terminal::say(match listening.already {
        already if arguments.json => {
            json!({"link": link, "url": listening.url, "workspace": workspace.id, "already": already}).to_string()
        }
        true => format!("Piazza is already running, and has opened {}: {link}", workspace.name),
        false => format!("Piazza is ready: {link}"),
    });
    terminal::warn_of(&workspace);
    if listening.exposed {
        terminal::warn(
            "Other machines can reach Piazza without TLS. They need the password or a link from `piazza link`, but \
             anyone on the network can read what passes. Put it behind HTTPS, and give that address as --public-url.",
        );
    }
    if !arguments.no_open {
        // The browser gets a code of its own, so that the printed link stays good.
        let code = client.call::<method::hub_listen>(listen).await?.code;
        if open::that_detached(link.replace(&listening.code, &code)).is_err() {
            terminal::warn("Could not open a browser. Open the link yourself.");
        }
    }
    if listening.already {
        return Ok(());
    }
    if let Err(error) = client.call::<method::runtime_install>(Empty {}).await {
        terminal::warn(error);
    }
    client.closed().await;
    Err(piazza_client::lost())
}
