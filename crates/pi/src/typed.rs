//! The way between a prompt as the user gave it and the text that Pi stores.

use std::path::Path;

const SKILL: &str = "/skill:";
/// Begins the paragraph of a file that goes by its path. The web app knows it too.
const ATTACHED: &str = "Attached file: ";

pub fn add_file(text: &mut String, path: &Path) {
    let gap = match () {
        () if text.is_empty() => "",
        // Only a space ends a skill's name.
        () if text.starts_with(SKILL) && !text.contains(' ') => " \n\n",
        () => "\n\n",
    };
    *text += &format!("{gap}{ATTACHED}{}", path.display());
}

/// Undoes the last `add_file`.
pub fn split_file(text: &str) -> Option<(&str, &Path)> {
    let (before, last) = text.rsplit_once("\n\n").unwrap_or(("", text));
    Some((before, last.strip_prefix(ATTACHED).filter(|path| !path.contains('\n'))?.as_ref()))
}

/// What a title is made of: a prompt without its files, or the first one's name if it has nothing else.
pub fn words(mut text: &str) -> &str {
    while let Some((before, file)) = split_file(text) {
        if before.is_empty() {
            return file.file_name().and_then(|name| name.to_str()).unwrap_or(text);
        }
        text = before;
    }
    text
}

/// Pi puts a skill's whole text in the place of its command.
pub(crate) fn with_skill_command(text: String) -> String {
    let folded = || {
        let (name, block) = text.strip_prefix("<skill name=\"")?.split_once("\" location=\"")?;
        let arguments =
            block.split_once("\n</skill>\n\n").map(|(_, it)| it).or(block.ends_with("\n</skill>").then_some(""))?;
        let gap = if arguments.starts_with(ATTACHED) { "\n\n" } else { " " };
        Some(format!("{SKILL}{name}{gap}{arguments}").trim_end().into())
    };
    folded().unwrap_or(text)
}
