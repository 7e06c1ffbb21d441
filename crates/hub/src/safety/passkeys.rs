//! Passkeys: WebAuthn with ES256, user verification and no attestation.
//!
//! The browser hands over the public key as DER, and only a signed-in device can add one, so no CBOR is read.

use crate::safety::access::device_name;
use crate::{Hub, Visitor, now};
use base64::prelude::*;
use p256::ecdsa::signature::Verifier;
use p256::ecdsa::{Signature, VerifyingKey};
use p256::pkcs8::DecodePublicKey;
use piazza_protocol::{AddPasskey, Assertion, ErrorCode, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// The flags that the user was there, and has proved who they are.
const PRESENT_AND_VERIFIED: u8 = 0b101;

fn bytes(text: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text).ok()
}

impl Hub {
    /// Checks that the browser did this ceremony for our challenge, on the page that calls. Returns what it signed.
    fn client_data(&self, encoded: &str, ceremony: &str, visitor: &Visitor) -> Option<Vec<u8>> {
        let data = bytes(encoded)?;
        let fields: Value = serde_json::from_slice(&data).ok()?;
        let is_fresh = self.doorkeeper.challenges.redeem(fields["challenge"].as_str()?);
        let is_ours = fields["origin"] == visitor.origin.as_deref()? && fields["crossOrigin"] != true;
        (is_fresh && is_ours && fields["type"] == ceremony).then_some(data)
    }

    pub(crate) fn add_passkey(&self, passkey: AddPasskey, visitor: &Visitor) -> Result<()> {
        let key = self.client_data(&passkey.client_data, "webauthn.create", visitor).and(bytes(&passkey.public_key));
        let key = key.filter(|key| VerifyingKey::from_public_key_der(key).is_ok()).ok_or_else(|| {
            ErrorCode::Invalid.because("The passkey is not an ES256 key made for this page just now").hint("Try again.")
        })?;
        let sql =
            "INSERT OR REPLACE INTO passkeys (id, public_key, name, created_at, used_at) VALUES (?1, ?2, ?3, ?4, ?4)";
        self.store.execute(sql, (passkey.id, key, device_name(Some(&passkey.name)), now() as i64)).map(drop)
    }

    pub(crate) fn check_passkey(&self, assertion: &Assertion, visitor: &Visitor) -> Result<()> {
        let key =
            self.store.query::<(Vec<u8>,)>("SELECT public_key FROM passkeys WHERE id = ?", [&assertion.id])?.pop();
        let verify = || {
            let client_data = self.client_data(&assertion.client_data, "webauthn.get", visitor)?;
            let data = bytes(&assertion.authenticator_data)?;
            let host = visitor.origin.as_deref()?.split_once("://")?.1.split(':').next()?;
            let (site, [flags, ..]) = data.split_first_chunk::<32>()? else { return None };
            (site[..] == Sha256::digest(host)[..] && flags & PRESENT_AND_VERIFIED == PRESENT_AND_VERIFIED)
                .then_some(())?;
            let signed = [&data[..], &Sha256::digest(client_data)].concat();
            let signature = Signature::from_der(&bytes(&assertion.signature)?).ok()?;
            VerifyingKey::from_public_key_der(&key?.0).ok()?.verify(&signed, &signature).ok()
        };
        let refused = || ErrorCode::Unauthorized.because("This passkey does not sign in here");
        verify().ok_or_else(|| refused().hint("It may have been removed. Use a link from `piazza link`."))?;
        self.store.execute("UPDATE passkeys SET used_at = ? WHERE id = ?", (now() as i64, &assertion.id)).map(drop)
    }
}
