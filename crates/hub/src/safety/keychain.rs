//! Named secrets, encrypted in the store. Their key is in the system's keyring, or else in an owner-only file.

use crate::safety::mask::Masks;
use crate::{Hub, private_folder, random_id};
use chacha20poly1305::aead::{Aead, Generate, Payload};
use chacha20poly1305::{Key, KeyInit, XChaCha20Poly1305, XNonce};
use parking_lot::Mutex;
use piazza_exec::platform::create_private_file;
use piazza_protocol::{Context, ErrorCode, Result};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A shorter value would be masked all over ordinary output.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=64 << 10;
/// Variables that the shell and the system go by. Ordinary commands name them, and would get the secret instead.
const RESERVED: [&str; 16] = [
    "PATH", "HOME", "USER", "LOGNAME", "SHELL", "PWD", "OLDPWD", "TMPDIR", "TERM", "LANG", "IFS", "ENV", "UID", "PPID",
    "RANDOM", "_",
];
const RESERVED_STARTS: [&str; 5] = ["BASH_", "LD_", "DYLD_", "LC_", "XDG_"];

/// The secrets in the clear, once they have been needed.
#[derive(Default)]
pub struct Keychain(Mutex<Option<Arc<Masks>>>);

impl Hub {
    /// Holds the key itself.
    fn key_file(&self) -> PathBuf {
        private_folder(&self.config.data).join("secrets.key")
    }

    /// Holds the name of the key in the keyring.
    fn keyring_file(&self) -> PathBuf {
        private_folder(&self.config.data).join("secrets.keyring")
    }

    pub(crate) fn uses_keyring(&self) -> bool {
        self.keyring_file().exists()
    }

    fn cipher(&self) -> Result<XChaCha20Poly1305> {
        let key = match fs::read_to_string(self.keyring_file()) {
            Ok(name) => {
                keyring::Entry::new("piazza", &name).and_then(|it| it.get_secret()).map_err(|it| it.to_string())
            }
            Err(_) => fs::read(self.key_file()).map_err(|cause| cause.to_string()),
        };
        key.and_then(|key| XChaCha20Poly1305::new_from_slice(&key).map_err(|it| it.to_string())).map_err(|cause| {
            let error = ErrorCode::Setup.because(format!("Could not get the key to the secrets: {cause}"));
            error.hint("Unlock the system's keyring. If the key is lost, remove all secrets and set them again.")
        })
    }

    fn make_key(&self) -> Result<()> {
        let (key, name) = (Key::generate(), random_id());
        let write = |path: &Path, bytes: &[u8]| {
            let mut file = create_private_file(path)?;
            file.write_all(bytes).and_then(|()| file.sync_all())
        };
        drop((fs::remove_file(self.key_file()), fs::remove_file(self.keyring_file())));
        // A portable data folder leaves this machine's keyring behind.
        let travels =
            piazza_exec::portable_folder().is_some_and(|it| it.canonicalize().is_ok_and(|it| it == self.config.data));
        match !travels && keyring::Entry::new("piazza", &name).and_then(|entry| entry.set_secret(&key)).is_ok() {
            true => write(&self.keyring_file(), name.as_bytes()),
            false => write(&self.key_file(), &key),
        }
        .context("Could not store the key to the secrets")
    }

    pub(crate) fn secret_names(&self) -> Result<Vec<String>> {
        Ok(self.store.query("SELECT name FROM secrets ORDER BY name", [])?.into_iter().map(|(name,)| name).collect())
    }

    pub(crate) fn set_secret(&self, name: &str, value: &str) -> Result<()> {
        let is_variable = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        if !is_variable || !name.starts_with(|it: char| !it.is_ascii_digit()) || name.len() > 128 {
            let error = ErrorCode::Invalid.because("A secret's name must be that of an environment variable");
            return Err(error.hint("Use letters, digits and _, as in DEPLOY_TOKEN."));
        }
        if RESERVED.contains(&name) || RESERVED_STARTS.iter().any(|start| name.starts_with(start)) {
            let error = ErrorCode::Invalid.because(format!("The shell or the system uses the variable {name}"));
            return Err(error.hint("Give the secret a name of its own, such as DEPLOY_TOKEN."));
        }
        if !LENGTHS.contains(&value.len()) || value.contains('\0') {
            return Err(ErrorCode::Invalid.because("A secret's value must have 4 bytes to 64 KB, and no NUL"));
        }
        let mut known = self.keychain.0.lock();
        if self.cipher().is_err() && self.secret_names()?.is_empty() {
            self.make_key()?;
        }
        let nonce = XNonce::generate();
        let sealed = self.cipher()?.encrypt(&nonce, Payload { msg: value.as_bytes(), aad: name.as_bytes() });
        let sealed = [&nonce[..], &sealed.context("Could not encrypt the secret")?].concat();
        self.store.execute("INSERT OR REPLACE INTO secrets (name, sealed) VALUES (?, ?)", (name, sealed))?;
        *known = None;
        Ok(())
    }

    pub(crate) fn remove_secret(&self, name: &str) -> Result<()> {
        let mut known = self.keychain.0.lock();
        *known = None;
        let removed = self.store.execute("DELETE FROM secrets WHERE name = ?", [name])?;
        if removed > 0 { Ok(()) } else { Err(ErrorCode::NotFound.because(format!("There is no secret {name:?}"))) }
    }

    pub(crate) fn secrets(&self) -> Result<Arc<Masks>> {
        let mut known = self.keychain.0.lock();
        if let Some(secrets) = &*known {
            return Ok(secrets.clone());
        }
        let rows = self.store.query::<(String, Vec<u8>)>("SELECT name, sealed FROM secrets", [])?;
        let cipher = rows.first().map(|_| self.cipher()).transpose()?;
        let open = |(name, sealed): &(String, Vec<u8>)| {
            let (nonce, msg) = sealed.split_first_chunk::<24>()?;
            let value = cipher.as_ref()?.decrypt(nonce.into(), Payload { msg, aad: name.as_bytes() }).ok()?;
            Some((name.clone(), String::from_utf8(value).ok()?))
        };
        Ok(known.insert(Arc::new(Masks::new(rows.iter().filter_map(open).collect::<BTreeMap<_, _>>()))).clone())
    }

    /// While the key cannot be had, no command gets a secret either.
    pub(crate) fn masks(&self) -> Arc<Masks> {
        self.secrets().unwrap_or_default()
    }
}
