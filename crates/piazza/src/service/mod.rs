//! `piazza service`: Piazza under the user's own service manager.

mod definition;
mod manager;

use crate::upgrade::{Stop, stop_hub};
use crate::{host, places, serve, terminal};
use definition::Definition;
use manager::Manager;
use piazza_exec::platform;
use piazza_protocol::{Context, Empty, ErrorCode, Result, method};
use std::fs;
use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const START_LIMIT: Duration = Duration::from_secs(30);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve from now on and at every login, with these options and this shell's PATH
    Install {
        #[command(flatten)]
        options: serve::Options,
        #[command(flatten)]
        stop: Stop,
    },
    /// Restart it once no run is on
    Restart(Stop),
    /// Say whether it is installed and running
    Status,
    /// Stop it once no run is on, and remove it. Your data stays
    Uninstall(Stop),
}

pub async fn run(command: Command) -> Result<ExitCode> {
    let manager = Manager::find()?;
    let file = manager.file()?;
    match command {
        Command::Install { options, stop } => {
            let text = manager.describe(&Definition::new(&options)?)?;
            manager.require_reachable()?;
            // It is made anew for its permissions: a proxy's address may hold a password.
            drop(fs::remove_file(&file));
            fs::create_dir_all(file.parent().unwrap_or(&file))
                .and_then(|()| platform::create_private_file(&file)?.write_all(text.as_bytes()))
                .context(format_args!("Could not write {}", file.display()))?;
            manager.enable()?;
            terminal::say(format_args!("Wrote {}", file.display()));
            if places::environment().contains_key("PIAZZA_PASSWORD") {
                terminal::warn("The service does not get PIAZZA_PASSWORD, since the agent could read it in that file.");
            }
            restart(&manager, stop).await?;
        }
        Command::Status => {
            let is_running = file.exists() && manager.is_running();
            terminal::say(match is_running {
                true => format!("The service is running, from {}", file.display()),
                false if !file.exists() => "The service is not installed.".into(),
                false => format!("The service is installed, but not running. {}", manager.log_hint()),
            });
            return Ok(if is_running { ExitCode::SUCCESS } else { ExitCode::FAILURE });
        }
        _ if !file.exists() => {
            return Err(ErrorCode::Setup
                .because("The service is not installed")
                .hint("`piazza service install` does that."));
        }
        Command::Restart(stop) => {
            manager.require_reachable()?;
            restart(&manager, stop).await?;
        }
        Command::Uninstall(stop) => {
            if manager.is_running() {
                stop_hub(stop).await?;
            }
            manager.remove()?;
            terminal::say(format_args!("Removed {}", file.display()));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Whichever hub has the data folder must go, or the service would only attach to it, old as it may be.
async fn restart(manager: &Manager, stop: Stop) -> Result<()> {
    stop_hub(stop).await?;
    manager.restart()?;
    let began = Instant::now();
    while began.elapsed() < START_LIMIT {
        if let Ok(Some(client)) = host::running().await
            && let Ok(link) = client.call::<method::auth_link>(Empty {}).await
        {
            terminal::say(format_args!("Piazza is ready: {}", link.url));
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(ErrorCode::Failed.because("The service has not begun to serve").hint(manager.log_hint()))
}
