//! What the service runs, as a systemd unit or a launchd job.

use crate::{places, serve};
use piazza_protocol::{Context, Environment, ErrorCode, Result};
use std::env;
use std::path::{Path, PathBuf};

/// Besides `PIAZZA_*`. No credential is among them, since the agent can read the file.
const CARRIED: [&str; 12] = [
    "SHELL",
    "LANG",
    "LC_ALL",
    "TZ",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "PI_OFFLINE",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
];

pub struct Definition {
    program: String,
    arguments: Vec<String>,
    env: Environment,
}

/// A relative folder on the `PATH` would name a project's programs.
pub fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

impl Definition {
    pub fn new(options: &serve::Options) -> Result<Self> {
        let text = |path: &Path| path.display().to_string();
        // A link on the `PATH` will lead to the next version too.
        let binary = piazza_exec::binary();
        let mut links = path_folders().into_iter().map(|folder| folder.join("piazza"));
        let link = links.find(|link| link.canonicalize().is_ok_and(|target| target == binary));

        let mut env = places::environment();
        let is_ours = |name: &str| name.starts_with("PIAZZA_") && name != "PIAZZA_PASSWORD";
        env.retain(|name, _| is_ours(name) || CARRIED.contains(&&*name.to_uppercase()));
        let paths = [
            ("PATH", Some(env::join_paths(path_folders()).context("Could not read the PATH")?.into())),
            ("PIAZZA_DATA_DIR", Some(places::data_folder()?)),
            ("PIAZZA_RUNTIME_DIR", Some(places::runtime_folder()?)),
            ("PIAZZA_PI", places::own_pi()),
        ];
        env.extend(paths.into_iter().filter_map(|(name, path)| Some((name.to_owned(), text(&path?)))));

        let (program, arguments) = (text(link.as_deref().unwrap_or(binary)), options.command_line()?);
        let words: Vec<_> = arguments.iter().chain([&program]).chain(env.keys()).chain(env.values()).collect();
        if let Some(word) = words.iter().find(|word| word.contains(char::is_control)) {
            let error = ErrorCode::Invalid.because(format!("A service cannot be given {word:?}"));
            return Err(error.hint("Take the control character out of that option or variable."));
        }
        Ok(Self { program, arguments, env })
    }

    pub fn unit(&self) -> String {
        let quote = |word: &str| format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"));
        // Variables are expanded in arguments alone.
        let arguments: Vec<_> = self.arguments.iter().map(|word| quote(&word.replace('$', "$$"))).collect();
        let variable =
            |(name, value): (&String, &String)| format!("Environment={}\n", quote(&format!("{name}={value}")));
        format!(
            "[Unit]
Description=Piazza

[Service]
ExecStart={} {}
{}Restart=on-failure
RestartSec=5
# Piazza ends its children in good order, and outlives one that runs out of memory.
KillMode=mixed
OOMPolicy=continue
# The link on stdout signs in, and does not belong in a log.
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
",
            quote(&self.program),
            arguments.join(" "),
            self.env.iter().map(variable).collect::<String>(),
        )
    }

    pub fn plist(&self, log: &Path) -> String {
        let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let word = |word: &String| format!("    <string>{}</string>\n", escape(word));
        let variable = |(name, value): (&String, &String)| format!("    <key>{}</key>\n{}", escape(name), word(value));
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>piazza</string>
  <key>ProgramArguments</key>
  <array>
{}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{}  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>{}</string>
</dict>
</plist>
"#,
            [&self.program].into_iter().chain(&self.arguments).map(word).collect::<String>(),
            self.env.iter().map(variable).collect::<String>(),
            escape(&log.to_string_lossy()),
        )
    }
}
