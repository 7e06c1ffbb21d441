//! The binary: arguments and wiring. Every command is a client of the hub, `serve` too.

mod app_server;
mod doctor;
mod host;
mod link;
mod manual;
mod places;
mod progress;
mod run;
mod serve;
mod service;
mod sessions;
mod terminal;
mod tui;
mod upgrade;

use clap::{Parser, Subcommand};
use piazza_protocol::{Context, ErrorCode, Result};
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the web app and open it (the default)
    Serve(serve::Arguments),
    /// Run one prompt and print the answer
    Run(run::Arguments),
    /// Work on a session in this terminal
    Tui(tui::Arguments),
    /// Read Pi's sessions
    #[command(subcommand)]
    Sessions(sessions::Command),
    /// Print a single-use link and QR code that pair another device
    Link(link::Arguments),
    /// Check that all is there, or test a model
    Doctor(doctor::Arguments),
    /// Keep Piazza running with systemd or launchd
    #[command(subcommand)]
    Service(service::Command),
    /// Stop the running Piazza once no run is on
    Stop(upgrade::Stop),
    /// Check for a newer release, and print the command that installs it
    Updates(upgrade::Check),
    /// Speak JSON-RPC 2.0 on stdin and stdout, one object a line
    AppServer,
    /// Be an editor's agent, by the Agent Client Protocol on stdin and stdout
    Acp,
    /// Print the script that completes Piazza's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for `man -l -`
    Man,
    /// Be the hub for as long as other commands need one
    #[command(hide = true)]
    Hub,
}

fn main() -> ExitCode {
    if let Some(status) = piazza_exec::platform::supervise() {
        return status;
    }
    let arguments = Arguments::parse();
    let level = std::env::var("PIAZZA_LOG").ok().and_then(|level| level.parse().ok());
    let level = level.unwrap_or(tracing_subscriber::filter::LevelFilter::WARN);
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).log_internal_errors(false).init();
    start(arguments.command.unwrap_or(Command::Serve(arguments.serve))).unwrap_or_else(|error| {
        terminal::warn(&error);
        ExitCode::from(exit_status(error.code))
    })
}

fn start(command: Command) -> Result<ExitCode> {
    piazza_exec::platform::share_arenas();
    // The hub mostly waits; more threads would only cost memory.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let runtime = runtime.context("Could not start")?;
    let result = runtime.block_on(async {
        match command {
            Command::Serve(arguments) => serve::serve(arguments).await.map(|()| ExitCode::SUCCESS),
            Command::Run(arguments) => run::run(arguments).await,
            Command::Tui(arguments) => tui::run(arguments).await,
            Command::Sessions(command) => sessions::run(command).await.map(|()| ExitCode::SUCCESS),
            Command::Link(arguments) => link::print(arguments).await.map(|()| ExitCode::SUCCESS),
            Command::Doctor(arguments) => doctor::run(arguments).await,
            Command::Service(command) => service::run(command).await,
            Command::Stop(arguments) => upgrade::stop(arguments).await.map(|()| ExitCode::SUCCESS),
            Command::Updates(arguments) => upgrade::check(arguments).await.map(|()| ExitCode::SUCCESS),
            Command::AppServer => app_server::relay().await.map(|()| ExitCode::SUCCESS),
            Command::Acp => {
                let host::Attached { client, notifications } = host::attach().await?;
                piazza_acp::serve(client, notifications).await.map(|()| ExitCode::SUCCESS)
            }
            Command::Completions { shell } => manual::completions(shell).map(|()| ExitCode::SUCCESS),
            Command::Man => manual::page().map(|()| ExitCode::SUCCESS),
            Command::Hub => host::be_detached_hub().await.map(|()| ExitCode::SUCCESS),
        }
    });
    // Dropping the tasks ends the children that they still hold; a read of stdin would never return.
    runtime.shutdown_timeout(std::time::Duration::from_millis(200));
    result
}

/// 2 for what the user has to put right, 1 for what failed.
fn exit_status(code: ErrorCode) -> u8 {
    if matches!(code, ErrorCode::Failed | ErrorCode::Unreachable | ErrorCode::Conflict) { 1 } else { 2 }
}
