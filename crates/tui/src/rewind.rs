//! Taking the conversation, the files or both back to before a message.

use crate::panel::{Kind, Panel, row};
use crate::text::{BAD, DIM, GOOD, PLAIN, WARNING, counted, line};
use crate::ui::Ui;
use piazza_protocol::*;
use std::collections::BTreeMap;

pub async fn rewind(ui: Ui) -> Result<()> {
    let prompts: Vec<_> = ui.app().session.items.iter().rev().filter(|it| it.kind == ItemKind::User).cloned().collect();
    if prompts.is_empty() {
        return Err(ErrorCode::NotFound.because("There is no message to go back to"));
    }
    let Some(prompt) = ui.pick_from("Rewind to before", &prompts, |it| row(&it.text, "")).await else { return Ok(()) };
    let call = async |files, conversation, preview, resolve| {
        let (session, item) = (ui.session(), prompt.id.clone());
        let (files, conversation, preview) = (Some(files), Some(conversation), Some(preview));
        let asked = Rewind { session, item, files, conversation, summarize: None, preview, resolve: Some(resolve) };
        ui.during("Rewinding", ui.client.call::<method::session_rewind>(asked)).await
    };

    // The conversation can go back even where the files cannot.
    let (changes, mut body) = match call(true, true, true, BTreeMap::new()).await {
        Ok(preview) => (preview.undone, Vec::new()),
        Err(error) => (Undone::default(), vec![line(WARNING, error.message)]),
    };
    let change = |it: &FileChange| {
        line(PLAIN, &it.path).and(GOOD, format!("  +{}", it.added)).and(BAD, format!(" -{}", it.removed))
    };
    body.extend(changes.files.iter().map(change));
    body.extend(changes.uncovered.iter().map(|it| line(PLAIN, it).and(WARNING, "  cannot be taken back")));
    let mut ways =
        vec![(true, true, "Conversation and files"), (false, true, "Conversation only"), (true, false, "Files only")];
    if changes.files.is_empty() && changes.conflicts.is_empty() {
        ways.retain(|(files, ..)| !files);
        body.extend(body.is_empty().then(|| line(DIM, "Pi has changed no file since.")));
    }
    let panel = Panel { body, ..Panel::new(Kind::Menu, "What goes back?", ways.iter().map(|it| row(it.2, ""))) };
    let Some((files, conversation, _)) = ui.pick(panel).await.map(|index| ways[index]) else { return Ok(()) };

    let mut resolve = BTreeMap::new();
    let Rewound { text, attachments, undone } = loop {
        let rewound = call(files, conversation, false, resolve.clone()).await?;
        if rewound.undone.conflicts.is_empty() {
            break rewound;
        }
        for path in rewound.undone.conflicts {
            let rows = [row("Keep it as it is", ""), row("Take it back", "the older lines win")];
            let panel = Panel::new(Kind::Menu, format!("{path} has other changes in the same lines"), rows);
            let Some(index) = ui.pick(panel).await else { return Ok(()) };
            resolve.insert(path, [Resolution::Keep, Resolution::Revert][index]);
        }
    };
    if files {
        ui.say(DIM, &format!("{} taken back.", counted(undone.files.len(), "file was", "files were")));
    }
    if conversation {
        ui.app().composer.put_back(&text, attachments);
    }
    Ok(())
}
