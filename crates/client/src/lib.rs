//! The protocol's client side, over any stream of lines.
//!
//! Invariant: requests go out in the order of the calls, and a notification is handed over before any reply that
//! came after it.

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use piazza_protocol::rpc::Incoming;
use piazza_protocol::{Context, Error, ErrorCode, MAX_REQUEST, Method, Notification, Result};
use serde_json::{Value, json};
use std::collections::HashMap;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{mpsc, oneshot};
use tokio_util::codec::{Framed, LinesCodec, LinesCodecError};

/// The other end may be any command.
const MAX_REPLY: usize = 128 << 20;

/// The connection ends when the last clone is dropped and all that was called has been sent.
#[derive(Clone)]
pub struct Client {
    requests: mpsc::UnboundedSender<Request>,
}

type Reply = oneshot::Sender<Result<Value>>;

struct Request {
    method: String,
    params: Value,
    reply: Reply,
}

/// What a call fails with once the connection has ended.
pub fn lost() -> Error {
    ErrorCode::Failed.because("The hub has stopped").hint("Run the command again; nothing that it accepted is lost.")
}

impl Client {
    pub fn start(
        stream: impl AsyncRead + AsyncWrite + Send + 'static,
        mut on_notification: impl FnMut(Notification) + Send + 'static,
    ) -> Self {
        let (requests, mut unsent) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let (mut sink, mut lines) = Framed::new(stream, LinesCodec::new_with_max_length(MAX_REPLY)).split();
            let waiting = Mutex::new(HashMap::<u64, Reply>::new());
            let write = async {
                for id in 1.. {
                    let Some(Request { method, params, reply }) = unsent.recv().await else { break };
                    let line = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string();
                    if line.len() > MAX_REQUEST {
                        let error =
                            ErrorCode::TooLarge.because(format!("The input is larger than {} MB", MAX_REQUEST >> 20));
                        drop(reply.send(Err(error.hint("Put it in a file, and give the agent its path."))));
                        continue;
                    }
                    waiting.lock().insert(id, reply);
                    if sink.send(line).await.is_err() {
                        break;
                    }
                }
            };
            let read = async {
                while let Some(line) = lines.next().await {
                    if matches!(line, Err(LinesCodecError::MaxLineLengthExceeded)) {
                        let error = ErrorCode::TooLarge
                            .because(format!("A reply is larger than {} MB", MAX_REPLY >> 20))
                            .hint("Ask for less at a time. A host's command must run `piazza app-server`.");
                        waiting.lock().drain().for_each(|(_, reply)| drop(reply.send(Err(error.clone()))));
                    }
                    let Ok(line) = line else { break };
                    let (id, result) = match serde_json::from_str(&line) {
                        Ok(Incoming::Success { id, result }) => (id, Ok(result)),
                        Ok(Incoming::Failure { id, error }) => (id, Err(error.data)),
                        Ok(Incoming::Notification(notification)) => {
                            on_notification(*notification);
                            continue;
                        }
                        // A hub of a later version may send more, which only a call that waits must hear of.
                        Err(_) => {
                            let mut other: Value = serde_json::from_str(&line).unwrap_or_default();
                            let said = other["error"]["message"].as_str().unwrap_or("The hub's reply cannot be read");
                            let error = ErrorCode::Failed.because(said);
                            (other.get_mut("id").map(Value::take).unwrap_or_default(), Err(error))
                        }
                    };
                    if let Some(reply) = id.as_u64().and_then(|id| waiting.lock().remove(&id)) {
                        drop(reply.send(result));
                    }
                }
            };
            tokio::select! {
                () = write => {}
                () = read => {}
            }
        });
        Self { requests }
    }

    /// Sends the request at once, whether or not the reply is awaited.
    pub fn call<M: Method>(&self, params: M::Params) -> impl Future<Output = Result<M::Reply>> + Send + use<M> {
        let reply = self.call_by_name(M::NAME, json!(params));
        async { serde_json::from_value(reply.await?).context("Could not read the hub's reply") }
    }

    pub fn call_by_name(&self, method: &str, params: Value) -> impl Future<Output = Result<Value>> + Send + use<> {
        let (reply, replied) = oneshot::channel();
        drop(self.requests.send(Request { method: method.into(), params, reply }));
        let open = self.clone();
        async move {
            let result = replied.await.map_err(|_| lost());
            drop(open);
            result?
        }
    }

    /// Resolves when the hub is lost.
    pub async fn closed(&self) {
        self.requests.closed().await;
    }
}
