//! Lines to Pi and from it, on its stdio and on the bridge's channel alike, and the calls that they make.

use crate::json::text;
use parking_lot::Mutex;
use piazza_protocol::{ErrorCode, Result};
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Split};
use tokio::sync::{mpsc, oneshot};

/// Split on LF alone: U+2028 and U+2029 are ordinary characters in Pi's JSON.
pub type Lines<R> = Split<BufReader<R>>;

pub fn lines<R: AsyncRead + Unpin>(reader: R) -> Lines<R> {
    BufReader::new(reader).split(b'\n')
}

enum Outgoing {
    Line(String),
    Flushed(oneshot::Sender<()>),
}

/// Lines on their way to Pi. Sending never waits, so a frozen Pi holds nobody up.
#[derive(Clone)]
pub struct Outbox(mpsc::UnboundedSender<Outgoing>);

pub struct Unsent(mpsc::UnboundedReceiver<Outgoing>);

impl Outbox {
    pub fn new() -> (Self, Unsent) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), Unsent(receiver))
    }

    pub fn send(&self, message: &Value) {
        drop(self.0.send(Outgoing::Line(format!("{message}\n"))));
    }

    /// Waits until all that was sent is written, for senders of much.
    pub async fn flushed(&self) {
        let (sender, receiver) = oneshot::channel();
        drop(self.0.send(Outgoing::Flushed(sender)));
        receiver.await.ok();
    }
}

impl Unsent {
    pub async fn write(mut self, mut writer: impl AsyncWrite + Unpin) -> Option<()> {
        loop {
            match self.0.recv().await? {
                Outgoing::Line(line) => writer.write_all(line.as_bytes()).await.ok()?,
                Outgoing::Flushed(waiter) => waiter.send(()).unwrap_or_default(),
            }
        }
    }
}

type Waiting = HashMap<String, oneshot::Sender<Value>>;

/// The calls that await a response, or why none will come.
#[derive(Clone)]
pub struct Calls(Arc<Mutex<Result<Waiting, String>>>);

impl Calls {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Ok(Waiting::new()))))
    }

    pub async fn make(&self, outbox: &Outbox, id: &str, mut command: Value) -> Result<Value> {
        command["id"] = id.into();
        let (sender, receiver) = oneshot::channel();
        self.0.lock().as_mut().ok().map(move |waiting| waiting.insert(id.into(), sender));
        outbox.send(&command);
        match receiver.await {
            Ok(mut response) if response["success"] == true => Ok(response["data"].take()),
            Ok(response) => Err(ErrorCode::Invalid.because(text(&response["error"]))),
            Err(_) => Err(ErrorCode::Failed.because(self.0.lock().as_ref().err().cloned().unwrap_or_default())),
        }
    }

    /// Gives a record back unless a call was waiting for it.
    pub fn answer(&self, record: Value) -> Option<Value> {
        let id = record["id"].as_str().filter(|_| record["type"] == "response");
        match id.and_then(|id| self.0.lock().as_mut().ok()?.remove(id)) {
            Some(waiter) => waiter.send(record).ok().and(None),
            None => Some(record),
        }
    }

    pub fn have_failed(&self) -> bool {
        self.0.lock().is_err()
    }

    pub fn fail(&self, reason: &str) {
        *self.0.lock() = Err(reason.into());
    }
}
