//! The user's own shells.

wire! {
    pub struct OpenTerminal { pub workspace: String, pub columns: u16, pub rows: u16 }

    pub struct Terminals {
        /// Oldest first.
        pub terminals: Vec<Terminal>,
    }

    pub struct Terminal {
        pub id: String,
        pub workspace: String,
        /// The name of its shell.
        pub title: String,
    }

    #[ts(optional_fields)]
    pub struct ReadTerminal {
        pub id: String,
        /// The `offset` of the last reply. Absent means all that is kept, which is the last megabyte.
        pub after: Option<u64>,
    }

    pub struct TerminalOutput {
        /// Base64.
        pub data: String,
        pub offset: u64,
        /// `data` is all that is kept, and replaces what the client has. Its questions to the terminal are taken out.
        pub replay: bool,
        /// The shell's exit code, once it has ended and nothing is left to read.
        pub exit_code: Option<i32>,
    }

    pub struct WriteTerminal {
        pub id: String,
        /// Base64.
        pub data: String,
    }

    pub struct ResizeTerminal { pub id: String, pub columns: u16, pub rows: u16 }
}
