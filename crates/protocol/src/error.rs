use std::any::Any;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind};

pub type Result<T, E = Error> = std::result::Result<T, E>;

wire! {
    /// What failed and why, and what to try.
    #[ts(rename = "Problem", optional_fields)]
    pub struct Error {
        pub code: ErrorCode,
        pub message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hint: Option<String>,
    }

    #[derive(Copy, Eq)]
    pub enum ErrorCode {
        /// The request itself is wrong.
        Invalid,
        /// No credential, or a wrong one.
        Unauthorized,
        Forbidden,
        UnknownMethod,
        NotFound,
        /// The request does not fit the present state.
        Conflict,
        TooLarge,
        /// Too many wrong passwords.
        TooMany,
        /// Something has to be set up first, such as a provider or Pi itself.
        Setup,
        /// The session has reached its spending limit.
        Spent,
        /// Pi, the model or the system failed.
        Failed,
        /// A host or a server that Piazza called gave no usable answer.
        Unreachable,
    }
}

impl ErrorCode {
    pub fn because(self, message: impl Into<String>) -> Error {
        let mut message: String = message.into();
        // These quote the request, which may be so long that nobody would get to the reason.
        if matches!(self, Self::Invalid | Self::NotFound | Self::UnknownMethod) && message.len() > 4000 {
            let middle = message.floor_char_boundary(500)..message.floor_char_boundary(message.len() - 500);
            message.replace_range(middle, "…");
        }
        // The system's words are all that Pi, git and the libraries have in common.
        let is_full = ["No space left on device", "ENOSPC: no space"].iter().any(|words| message.contains(words));
        Error {
            code: self,
            message,
            hint: is_full.then(|| "The disk is full. Free some space, then try again.".into()),
        }
    }

    pub fn http_status(self) -> u16 {
        match self {
            Self::Invalid => 400,
            Self::Unauthorized => 401,
            Self::Spent => 402,
            Self::Forbidden => 403,
            Self::UnknownMethod | Self::NotFound => 404,
            Self::Conflict => 409,
            Self::TooLarge => 413,
            Self::Setup => 424,
            Self::TooMany => 429,
            Self::Failed => 500,
            Self::Unreachable => 502,
        }
    }
}

impl Error {
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n{hint}"))
    }
}

impl std::error::Error for Error {}

/// Turns a library's error into ours by saying what was being done.
pub trait Context<T> {
    fn context(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display + 'static> Context<T> for Result<T, E> {
    fn context(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| {
            let code = match (&cause as &dyn Any).downcast_ref().map(io::Error::kind) {
                // A name that the system does not take, such as a long one or one with a NUL, is the request's fault.
                Some(ErrorKind::InvalidInput | ErrorKind::InvalidFilename) => ErrorCode::Invalid,
                _ => ErrorCode::Failed,
            };
            code.because(format!("{action}: {cause}"))
        })
    }
}
