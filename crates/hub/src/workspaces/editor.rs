//! Opens a file in the user's own editor.

use crate::Hub;
use piazza_exec::platform;
use piazza_protocol::{ErrorCode, Result};
use piazza_workspace::Roots;
use std::path::Path;
use std::process::Stdio;

/// How an editor is told of a line.
fn place_for(editor: &str, file: &str, line: u32) -> Vec<String> {
    match &*Path::new(editor).file_stem().unwrap_or_default().to_string_lossy() {
        "vi" | "vim" | "gvim" | "nvim" | "nano" | "emacs" | "emacsclient" | "gedit" => {
            vec![format!("+{line}"), file.into()]
        }
        "idea" | "pycharm" | "webstorm" | "rustrover" | "goland" | "clion" | "kate" | "mate" => {
            vec!["--line".into(), line.to_string(), file.into()]
        }
        "subl" | "zed" | "hx" => vec![format!("{file}:{line}")],
        _ => vec!["--goto".into(), format!("{file}:{line}")],
    }
}

impl Hub {
    /// The editor is the user's own program, and outlives Piazza.
    pub(crate) fn open_editor(&self, roots: &Roots, path: &str, line: u32) -> Result<()> {
        let (file, env) = (roots.readable(path)?, self.env());
        let setting = env.get("PIAZZA_EDITOR").filter(|it| !it.trim().is_empty()).map_or("code", String::as_str);
        let words =
            if Path::new(setting).is_file() { vec![setting.into()] } else { shlex::split(setting).unwrap_or_default() };
        let (editor, options) = words.split_first().map_or((setting, &[][..]), |(first, rest)| (first, rest));
        let mut command = self.users_command(&[editor]);
        command.args(options).args(place_for(editor, &file.to_string_lossy(), line.max(1)));
        platform::lead_group(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).as_std_mut());
        let failed = |cause| ErrorCode::Setup.because(format!("Could not start the editor {editor}: {cause}"));
        command.spawn().map(drop).map_err(|cause| failed(cause).hint("Set PIAZZA_EDITOR to your editor's command."))
    }
}
