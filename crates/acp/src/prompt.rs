//! A turn: from the editor's prompt until the session is at rest.

use crate::mirror::{Mirror, Turn};
use crate::{Agent, acp, fenced};
use piazza_protocol::*;

/// Of base64, which may be cut only every four characters.
const CHUNK: usize = MAX_REQUEST / 2;

/// Piazza's own, with their descriptions.
pub const COMMANDS: [(&str, &str); 2] =
    [("compact", "Sum up the conversation to free its context"), ("retry", "Try the failed run again")];

impl Agent {
    pub async fn prompt(&self, request: acp::PromptRequest) -> Result<acp::StopReason> {
        let session = request.session_id.to_string();
        if self.mirror(&session, |it| it.turn.as_ref().is_some_and(|turn| !turn.is_stopped))? {
            return Err(ErrorCode::Conflict.because("The last prompt is still at work").hint("Wait, or cancel it."));
        }
        let cancels = self.mirror(&session, |it| it.cancels)?;
        self.until(&session, |it| it.turn.is_none()).await?;
        self.mirror(&session, |it| it.turn = Some(Turn { ahead: None, is_stopped: it.cancels != cancels }))?;
        let result = self.run(session.clone(), request.prompt).await;
        // The session may have been closed meanwhile.
        let turn = self.mirror(&session, Mirror::end_turn).ok().flatten();
        if turn.is_none_or(|turn| turn.is_stopped) { Ok(acp::StopReason::Cancelled) } else { result }
    }

    async fn run(&self, session: String, blocks: Vec<acp::ContentBlock>) -> Result<acp::StopReason> {
        let (text, attachments) = self.compose(blocks).await?;
        // A stop would take this prompt back out of the queue.
        self.until(&session, |it| it.stops == 0).await?;
        let (command, rest) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let (hub, id) = (&self.hub, session.clone());
        match command {
            _ if self.mirror(&id, |it| it.turn.as_ref().is_none_or(|turn| turn.is_stopped))? => Empty {},
            "/compact" => {
                let instructions = Some(rest.to_owned()).filter(|it| !it.is_empty());
                hub.call::<method::session_compact>(Compact { session, instructions }).await?
            }
            "/retry" => hub.call::<method::session_retry>(Retry { session, model: None }).await?,
            _ => {
                self.mirror(&id, |it| it.turn.as_mut().map(|turn| turn.ahead = Some(ahead(&it.snapshot.status))))?;
                let prompt = Prompt { session, text, key: None, mode: None, attachments: Some(attachments) };
                hub.call::<method::session_prompt>(prompt).await?
            }
        };
        self.catch_up(&id, |status| !status.state.is_busy()).await?;
        self.mirror(&id, |it| match (&it.snapshot.status.problem, it.snapshot.items.last()) {
            (_, Some(last)) if last.kind == ItemKind::Notice && last.name.as_deref() == Some("length") => {
                Ok(acp::StopReason::MaxTokens)
            }
            (Some(problem), _) => Err(problem.clone()),
            _ => Ok(acp::StopReason::EndTurn),
        })?
    }

    /// Waits until the editor has been told all that has happened by now, and then for the condition.
    pub async fn catch_up(&self, session: &str, condition: fn(&Status) -> bool) -> Result<()> {
        let read = ReadSession { session: session.into(), limit: Some(1), ..ReadSession::default() };
        let seq = self.hub.call::<method::session_read>(read).await?.seq;
        self.until(session, |it| it.snapshot.seq >= seq && condition(&it.snapshot.status)).await
    }

    async fn until(&self, session: &str, condition: impl Fn(&Mirror) -> bool) -> Result<()> {
        let mut changes = self.mirror(session, |it| it.changes.subscribe())?;
        while !self.mirror(session, |it| condition(it))? {
            changes.changed().await.context("The session was closed")?;
        }
        Ok(())
    }

    pub async fn cancel(&self, session: &str) {
        drop(self.mirror(session, |it| {
            (it.cancels, it.stops) = (it.cancels + 1, it.stops + 1);
            it.turn.iter_mut().for_each(|turn| turn.is_stopped = true);
        }));
        let stopped = self.hub.call::<method::session_stop>(InSession { session: session.into() }).await;
        for text in stopped.map(|it| it.returned).unwrap_or_default() {
            drop(self.mirror(session, |it| it.link.say(Level::Info, &format!("Not sent: {text}"))));
        }
        drop(self.catch_up(session, |_| true).await);
        drop(self.mirror(session, |it| {
            // The session may have been closed and loaded again.
            it.stops = it.stops.saturating_sub(1);
            it.changes.send_replace(());
        }));
    }

    /// Returns the text, and the ids of what is attached. What the editor has embedded follows the user's own words.
    async fn compose(&self, blocks: Vec<acp::ContentBlock>) -> Result<(String, Vec<String>)> {
        use acp::EmbeddedResourceResource::{BlobResourceContents, TextResourceContents};
        let (mut text, mut embedded, mut attachments) = (String::new(), String::new(), Vec::new());
        let mut add = |part: &str| {
            if !text.is_empty() && !text.ends_with(char::is_whitespace) && !part.starts_with(char::is_whitespace) {
                text.push(' ');
            }
            text += part;
        };
        for block in blocks {
            match block {
                acp::ContentBlock::Text(it) => add(&it.text),
                acp::ContentBlock::ResourceLink(it) => add(&place(&it.uri)),
                acp::ContentBlock::Image(it) => {
                    attachments.push(self.upload(&it.mime_type.replace('/', "."), &it.data).await?)
                }
                acp::ContentBlock::Resource(acp::EmbeddedResource { resource: TextResourceContents(it), .. }) => {
                    add(&place(&it.uri));
                    embedded += &format!("\n\n{}:\n{}", place(&it.uri), fenced(&it.text));
                }
                acp::ContentBlock::Resource(acp::EmbeddedResource { resource: BlobResourceContents(it), .. }) => {
                    let place = place(&it.uri);
                    attachments.push(self.upload(place.rsplit(['/', '\\']).next().unwrap_or_default(), &it.blob).await?)
                }
                _ => return Err(ErrorCode::Invalid.because("Pi takes text, images and files, but no audio")),
            }
        }
        Ok((text + &embedded, attachments))
    }

    async fn upload(&self, name: &str, base64: &str) -> Result<String> {
        let (mut id, mut rest) = (None, base64);
        loop {
            let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK));
            let upload = Upload { id, name: name.into(), data: chunk.into(), more: Some(!after.is_empty()) };
            let stored = self.hub.call::<method::attachment_upload>(upload).await?.id;
            if after.is_empty() {
                return Ok(stored);
            }
            (id, rest) = (Some(stored), after);
        }
    }
}

/// How many queued messages Pi takes before a new one. During a run that one steers, and so passes the follow-ups.
fn ahead(status: &Status) -> usize {
    let is_running = status.state.is_busy();
    status.queue.iter().filter(|it| !is_running || it.sending || it.mode == Mode::Steer).count()
}

/// A file's path, which is what Pi's tools take, or else the address as it is.
fn place(uri: &str) -> String {
    let file = url::Url::parse(uri).ok().filter(|url| url.scheme() == "file");
    let path = file.and_then(|url| {
        let lines = url.fragment().map(|lines| format!(" ({lines})")).unwrap_or_default();
        Some(format!("{}{lines}", url.to_file_path().ok()?.display()))
    });
    path.unwrap_or_else(|| uri.into())
}
