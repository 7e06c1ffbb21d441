//! Reaching the data folder's hub: being it, or starting one in the background.

use crate::places::{data_folder, environment, own_pi, runtime_folder};
use crate::progress::Progress;
use piazza_client::Client;
use piazza_exec::platform::{self, Stream};
use piazza_hub::{Config, Hub};
use piazza_pi::Source;
use piazza_protocol::{Context, Empty, Error, ErrorCode, Notification, Result, method};
use std::env;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

const PATIENCE: Duration = Duration::from_secs(15);

fn open_hub() -> Result<Option<Arc<Hub>>> {
    let source = Source::choose(own_pi(), &runtime_folder()?);
    let hub = Hub::open(Config { data: data_folder()?, source, env: environment(), listen: piazza_server::listen });
    hub.map_err(|error| ErrorCode::Setup.because(error.to_string()))
}

/// `None` unless a hub answers.
async fn greet(private: &Path) -> Option<Stream> {
    let mut stream = platform::connect(private).await.ok()?;
    stream.write_all(b"{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"hub.ping\"}\n").await.ok()?;
    BufReader::new(&mut stream).lines().next_line().await.ok()??;
    Some(stream)
}

/// Connects, and until that works calls `start`. A hub that is just ending has the lock but does not answer.
async fn reach(mut start: impl AsyncFnMut() -> Result<()>) -> Result<Stream> {
    let (private, began) = (piazza_hub::private_folder(&data_folder()?), Instant::now());
    while began.elapsed() < PATIENCE {
        if let Ok(Some(stream)) = timeout(PATIENCE, greet(&private)).await {
            return Ok(stream);
        }
        start().await?;
        sleep(Duration::from_millis(2)).await;
    }
    Err(silent(&private))
}

fn silent(private: &Path) -> Error {
    let error = ErrorCode::Failed.because(format!("The Piazza that uses {} does not answer", private.display()));
    error.hint("End it, or set PIAZZA_DATA_DIR to another folder.")
}

/// Starts none.
pub async fn running() -> Result<Option<Client>> {
    let private = piazza_hub::private_folder(&data_folder()?);
    let stream = timeout(PATIENCE, greet(&private)).await.map_err(|_| silent(&private))?;
    Ok(stream.map(|stream| Client::start(stream, drop)))
}

/// Waits for a hub that is ending to let go of the data folder. The next may have taken it already.
pub async fn vacated() -> Result<()> {
    let (data, began) = (data_folder()?, Instant::now());
    while piazza_hub::is_taken(&data) && running().await?.is_none() {
        if began.elapsed() > PATIENCE {
            return Err(silent(&piazza_hub::private_folder(&data)));
        }
        sleep(Duration::from_millis(10)).await;
    }
    Ok(())
}

/// Becomes the hub unless there is one.
pub async fn host() -> Result<(Client, Option<Arc<Hub>>)> {
    let mut hub = open_hub()?;
    let stream = reach(async || {
        hub = hub.take().map_or_else(open_hub, |hub| Ok(Some(hub)))?;
        Ok(())
    })
    .await?;
    Ok((Attached::new(stream, Some(Progress::default())).await?.client, hub))
}

pub struct Attached {
    pub client: Client,
    /// Ends when the hub is lost.
    pub notifications: mpsc::UnboundedReceiver<Notification>,
}

impl Attached {
    async fn new(stream: Stream, mut progress: Option<Progress>) -> Result<Self> {
        let (shows_progress, (notify, notifications)) = (progress.is_some(), mpsc::unbounded_channel());
        let client = Client::start(stream, move |notification| match (&mut progress, notification) {
            (Some(progress), Notification::Hub(status)) => progress.show(&status),
            (_, notification) => drop(notify.send(notification)),
        });
        if shows_progress {
            client.call::<method::hub_subscribe>(Empty {}).await?;
        }
        Ok(Self { client, notifications })
    }
}

/// For a client that draws everything itself.
pub async fn attach() -> Result<Attached> {
    Attached::new(connect().await?, None).await
}

/// For a command, whose stderr shows the hub's progress and its problems.
pub async fn attach_with_progress() -> Result<Attached> {
    Attached::new(connect().await?, Some(Progress::default())).await
}

/// Starts a hub in the background unless there is one. It outlives this command if others have come to use it.
pub async fn connect() -> Result<Stream> {
    let mut started: Option<Child> = None;
    reach(async || {
        if let Some(mut child) = started.take() {
            let Some(status) = child.try_wait().context("Could not start the hub")? else {
                started = Some(child);
                return Ok(());
            };
            if !status.success() {
                let said = child.wait_with_output().await.map(|output| output.stderr).unwrap_or_default();
                let said = String::from_utf8_lossy(&said);
                return Err(ErrorCode::Setup.because(said.trim().trim_start_matches("piazza: ")));
            }
        }
        let mut command = Command::new(env::current_exe().context("Could not start the hub")?);
        platform::lead_group(command.as_std_mut());
        command.arg("hub").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        started = Some(command.spawn().context("Could not start the hub")?);
        Ok(())
    })
    .await
}

pub async fn be_detached_hub() -> Result<()> {
    let interrupted = platform::interrupted().context("Could not watch for signals")?;
    let Some(hub) = open_hub()? else { return Ok(()) };
    let used = async {
        drop(timeout(PATIENCE, hub.first_client()).await);
        hub.unused().await;
    };
    tokio::select! {
        () = used => {}
        () = hub.dismissed() => {}
        () = interrupted => {}
    }
    hub.close().await;
    Ok(())
}
