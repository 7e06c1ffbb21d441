//! The user's comments on files. Paths are as in `files`.

wire! {
    #[ts(optional_fields)]
    pub struct AddComment {
        pub workspace: String,
        /// Who is told of it.
        pub session: String,
        pub path: String,
        /// The selected text. From rendered Markdown it may lack the markup.
        pub quote: String,
        /// Where it starts, or near there.
        pub line: u32,
        pub text: String,
        /// Keep it as a `draft`, for `comment.send`.
        pub collect: Option<bool>,
    }

    pub struct SendComments { pub workspace: String, pub session: String }

    pub struct Comments {
        /// Oldest first.
        pub comments: Vec<Comment>,
    }

    pub struct Comment {
        pub id: String,
        pub session: String,
        pub path: String,
        pub quote: String,
        /// The first and the last line of the quote in the file as it is now, or where it last was.
        pub line: u32,
        pub end_line: u32,
        /// The quote is no longer in the file.
        pub gone: bool,
        pub text: String,
        pub state: CommentState,
        /// What the agent said when it marked it as addressed.
        pub reply: Option<String>,
        pub created_at: u64,
    }

    /// The agent makes an `open` one `addressed`. Only the user makes one `resolved`.
    #[derive(Copy, Eq)]
    pub enum CommentState { Draft, Open, Addressed, Resolved }

    #[ts(optional_fields)]
    pub struct ResolveComment {
        pub id: String,
        /// False opens it again.
        pub resolved: Option<bool>,
    }
}
