//! Reads the feed that names the latest release, and says how to install that. It installs nothing.

use crate::{Hub, http};
use piazza_protocol::{ErrorCode, Installation, Result, Update};
use reqwest::redirect::Policy;
use semver::Version;
use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::Path;
use url::Url;

const MAX_FEED: usize = 64 << 10;

/// The user pastes a command made of these, so each is checked and quoted.
#[derive(serde::Deserialize)]
struct Feed {
    version: String,
    notes: String,
    repository: String,
    files: Vec<String>,
}

impl Hub {
    pub(crate) async fn check_for_update(&self) -> Result<Update> {
        let setting = Some(self.settings()?.update_feed).filter(|it| !it.is_empty());
        let of_build = option_env!("PIAZZA_UPDATE_FEED").filter(|it| !it.is_empty());
        let address = setting.as_deref().or(of_build).ok_or_else(|| {
            let error = ErrorCode::Setup.because("This build of Piazza has no update feed");
            error.hint(format!("Give a feed's address as updateFeed in {}.", self.settings_file().display()))
        })?;
        let update = fetch(&http::client(Policy::default())?, address).await.and_then(|feed| compare(&feed));
        update.map_err(|cause| {
            ErrorCode::Unreachable.because(format!("Could not read the update feed at {address}: {cause}"))
        })
    }
}

async fn fetch(client: &reqwest::Client, address: &str) -> Result<Feed, String> {
    let (mut response, mut body) = (client.get(address).send().await.map_err(http::cause)?, Vec::new());
    if !response.status().is_success() {
        return Err(format!("the server answered {}", response.status()));
    }
    while let Some(chunk) = response.chunk().await.map_err(http::cause)? {
        body.extend(chunk);
        if body.len() > MAX_FEED {
            return Err(format!("it is larger than {} KB", MAX_FEED >> 10));
        }
    }
    serde_json::from_slice(&body).map_err(|cause| format!("it is not a feed ({cause})"))
}

fn compare(feed: &Feed) -> Result<Update, String> {
    let version = |text: &str| Version::parse(text).map_err(|_| format!("{text:?} is not a version"));
    let (current, latest) = (version(env!("CARGO_PKG_VERSION"))?, version(&feed.version)?);
    let (is_newer, installation) = (latest.cmp_precedence(&current).is_gt(), installation());
    Ok(Update {
        current: current.to_string(),
        latest: latest.to_string(),
        is_newer,
        installation,
        command: if is_newer { command(installation, &latest, feed)? } else { None },
        notes: web_address(&feed.notes)?,
    })
}

fn web_address(text: &str) -> Result<String, String> {
    let url = Url::parse(text).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
    url.map(String::from).ok_or_else(|| format!("{text:?} is not a web address"))
}

/// Each package says what it is in a file beside the binary.
fn installation() -> Installation {
    let binary = piazza_exec::binary();
    match fs::read_to_string(binary.with_file_name("installed-by")).unwrap_or_default().trim() {
        "archive" if piazza_exec::portable_folder().is_some() => Installation::Portable,
        "archive" => Installation::Archive,
        "npm" => Installation::Npm,
        "deb" => Installation::Deb,
        "container" => Installation::Container,
        _ if above_binary().join(".crates.toml").exists() => Installation::Cargo,
        _ => Installation::Source,
    }
}

/// The folder that holds the binary's folder.
fn above_binary() -> &'static Path {
    piazza_exec::binary().ancestors().nth(2).unwrap_or(Path::new("/"))
}

fn command(installation: Installation, version: &Version, feed: &Feed) -> Result<Option<String>, String> {
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    let package = |ending: &str, command: &dyn Fn(&str, &str) -> String| {
        let name = format!("piazza-{version}-{OS}-{ARCH}.{ending}");
        let address = feed.files.iter().find(|address| address.ends_with(&format!("/{name}")));
        address.map(|address| web_address(address).map(|address| command(&quote(&address), &name))).transpose()
    };
    let in_checkout = |build: &str| Ok(Some(format!("git fetch --tags && git checkout v{version} && {build}")));
    match installation {
        Installation::Archive | Installation::Portable => package("tar.gz", &|address, name| {
            format!("curl -fLO {address} && tar -xzf {name} -C {}", quote(&above_binary().to_string_lossy()))
        }),
        Installation::Npm => {
            package("tgz", &|address, name| format!("curl -fLO {address} && npm install --global ./{name}"))
        }
        Installation::Deb => {
            package("deb", &|address, name| format!("curl -fLO {address} && sudo apt install ./{name}"))
        }
        Installation::Cargo => {
            let repository = quote(&web_address(&feed.repository)?);
            Ok(Some(format!("cargo install --locked --git {repository} --tag v{version} piazza")))
        }
        Installation::Container => in_checkout("make up"),
        Installation::Source => in_checkout("cargo build --locked --release"),
    }
}
