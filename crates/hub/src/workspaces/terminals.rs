//! The user's terminals. They belong to the hub, and outlive the page that opened them.

use crate::{Hub, random_id};
use parking_lot::Mutex;
use piazza_protocol::{Context, ErrorCode, OpenTerminal, Result, Terminal};
use std::path::Path;

const MAX_TERMINALS: usize = 50;

#[derive(Default)]
pub struct Terminals(Mutex<Vec<(Terminal, piazza_exec::Terminal)>>);

impl Terminals {
    pub fn with<T>(&self, id: &str, work: impl FnOnce(&piazza_exec::Terminal) -> T) -> Result<T> {
        let done = self.0.lock().iter().find(|(about, _)| about.id == id).map(|(_, terminal)| work(terminal));
        done.ok_or_else(|| ErrorCode::NotFound.because("That terminal has been closed").hint("Open a new one."))
    }

    pub fn of(&self, workspace: &str) -> Vec<Terminal> {
        self.0.lock().iter().map(|(about, _)| about).filter(|about| about.workspace == workspace).cloned().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    pub fn close(&self, id: &str) {
        self.0.lock().retain(|(about, _)| about.id != id);
    }
}

impl Hub {
    pub(crate) fn open_terminal(
        &self,
        cwd: &Path,
        OpenTerminal { workspace, columns, rows }: OpenTerminal,
    ) -> Result<Terminal> {
        let (mut all, env) = (self.terminals.0.lock(), self.env());
        if all.len() >= MAX_TERMINALS {
            return Err(ErrorCode::Conflict.because(format!("{MAX_TERMINALS} terminals are open")).hint("Close one."));
        }
        let shell = env.get("SHELL").filter(|shell| !shell.is_empty()).map_or("/bin/sh", String::as_str);
        let mut command = self.users_command(&[shell]);
        command.current_dir(cwd).env("TERM", "xterm-256color").env("COLORTERM", "truecolor");
        let terminal = self
            .owner
            .open_terminal(command, columns.max(1), rows.max(1))
            .context(format_args!("Could not start {shell}"))?;
        let title = Path::new(shell).file_name().unwrap_or_default().to_string_lossy().into();
        let about = Terminal { id: random_id(), workspace, title };
        all.push((about.clone(), terminal));
        self.revise_workspaces();
        Ok(about)
    }
}
