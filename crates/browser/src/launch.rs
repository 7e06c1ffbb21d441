//! Finds a browser, and makes its command line.

use piazza_exec::{locate, platform};
use piazza_protocol::{Environment, ErrorCode, Result};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::Command;

const NAMES: [&str; 9] = [
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

const FLAGS: &[&str] = &[
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-scrollbars",
    "--mute-audio",
    "--disable-auto-reload",
    "--disable-smooth-scrolling",
    "--force-color-profile=srgb",
    "--allow-insecure-localhost",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    // The system's keyring would ask the user for a password.
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    // With the last two, a page could come back without being loaded, or hang another session's.
    "--disable-features=AutofillServerCommunication,MediaRouter,OptimizationHints,Translate,NetworkTimeServiceQuerying,\
     HttpsUpgrades,BackForwardCache,ProcessPerSiteUpToMainFrameThreshold",
    // These leave the proxy as the only way out.
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
];

pub fn find(env: &Environment) -> Result<PathBuf> {
    match env.get("PIAZZA_BROWSER").filter(|name| !name.is_empty()) {
        Some(name) => locate(name, env).ok_or_else(|| {
            let error = ErrorCode::Setup.because(format!("PIAZZA_BROWSER names {name}, which is not there"));
            error.hint("Give the absolute path of Chrome, Edge or Chromium, or a name on the PATH.")
        }),
        None => NAMES.into_iter().find_map(|name| locate(name, env)).ok_or_else(|| {
            let error = ErrorCode::Setup.because("No Chrome, Edge or Chromium was found");
            error.hint("Install one, or set PIAZZA_BROWSER to its path.")
        }),
    }
}

pub fn command(env: &Environment, profile: &Path, proxy_port: u16, is_root: bool) -> Result<Command> {
    let mut command = Command::new(find(env)?);
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
    command.arg(format!("--proxy-server=socks5://127.0.0.1:{proxy_port}"));
    // It does not start as root with its own sandbox.
    command.args(is_root.then_some("--no-sandbox"));
    command.env_clear().envs(piazza_exec::inherited(env));
    // Crash reports would go beside the user's own profile.
    command.env("CHROME_CONFIG_HOME", profile).current_dir(profile);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    Ok(command)
}

/// The hub's lock on the data folder is what keeps a second browser out, and this one's may name another machine.
pub fn prepare(profile: &Path) -> std::io::Result<()> {
    drop(std::fs::remove_file(profile.join("SingletonLock")));
    platform::create_private_folder(profile)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_goes_without_the_browsers_sandbox() {
        let env =
            Environment::from([("PIAZZA_BROWSER".into(), std::env::current_exe().unwrap().display().to_string())]);
        for is_root in [false, true] {
            let command = command(&env, Path::new("profile"), 1, is_root).unwrap();
            assert_eq!(command.as_std().get_args().any(|it| it == "--no-sandbox"), is_root);
        }
    }
}
