//! Who is let in. Nobody is without a credential, on loopback too.

use crate::{Hub, digest, now, random_id};
use parking_lot::Mutex;
use piazza_protocol::{Context, Device, Devices, ErrorCode, Link, Result, SignIn, SignInOptions};
use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

const FREE_TRIES: u32 = 10;
pub const TRY_EVERY: Duration = Duration::from_secs(30);
const LINK_LIFE: Duration = Duration::from_secs(600);
const CHALLENGE_LIFE: Duration = Duration::from_secs(300);
/// Strangers can make the hub remember challenges and failures, so both are bounded.
const REMEMBERED: usize = 4096;

#[derive(Clone)]
pub enum Access {
    /// May only sign in.
    Stranger,
    Password,
    /// With the device's id, and a token that fires when it is revoked.
    Device(String, CancellationToken),
    /// Came through the local socket, which only the data folder's owner can reach.
    Local,
}

#[derive(Clone)]
pub struct Visitor {
    pub access: Access,
    pub address: Option<IpAddr>,
    /// The origin of the page that calls, which the server has checked.
    pub origin: Option<String>,
}

impl Visitor {
    pub fn revoked(&self) -> impl Future<Output = ()> + use<> {
        let token = if let Access::Device(_, token) = &self.access { token.clone() } else { CancellationToken::new() };
        token.cancelled_owned()
    }
}

pub enum Credential<'a> {
    Token(&'a str),
    Password(&'a str),
}

/// Things that are good for one use, each with its end if it has one.
#[derive(Default)]
pub(crate) struct Tickets(Mutex<VecDeque<(String, Option<Instant>)>>);

impl Tickets {
    fn issue(&self, life: Option<Duration>) -> String {
        let (ticket, mut all) = (random_id(), self.0.lock());
        all.truncate(REMEMBERED);
        all.push_front((digest(&ticket), life.map(|life| Instant::now() + life)));
        ticket
    }

    pub fn redeem(&self, ticket: &str) -> bool {
        let (wanted, mut all) = (digest(ticket), self.0.lock());
        let found = all.iter().position(|(known, _)| *known == wanted).and_then(|index| all.remove(index));
        found.is_some_and(|(_, end)| end.is_none_or(|end| Instant::now() < end))
    }
}

/// Holds secrets only as digests, so comparing them leaks nothing through timing.
#[derive(Default)]
pub(crate) struct Doorkeeper {
    codes: Tickets,
    pub challenges: Tickets,
    password: Mutex<Option<String>>,
    /// How many wrong passwords each client has given, and when it gave the last.
    failures: Mutex<HashMap<Option<IpAddr>, (u32, Instant)>>,
    devices: Mutex<HashMap<String, CancellationToken>>,
}

impl Doorkeeper {
    pub fn set_password(&self, password: Option<&String>) {
        *self.password.lock() = password.filter(|it| !it.is_empty()).map(digest);
    }

    /// A code for one sign-in. Without a `life` it is good while this hub runs.
    pub fn new_code(&self, life: Option<Duration>) -> String {
        self.codes.issue(life)
    }

    fn check_password(&self, given: &str, address: Option<IpAddr>, now: Instant) -> Result<()> {
        let Some(password) = self.password.lock().clone() else {
            let error = ErrorCode::Unauthorized.because("This Piazza has no password");
            return Err(error.hint("Run `piazza link` for a sign-in link, or start it with PIAZZA_PASSWORD set."));
        };
        // One IPv6 customer has a whole /64.
        let client = address.map(|address| match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        });
        let mut failures = self.failures.lock();
        let (count, last) = failures.get(&client).copied().unwrap_or((0, now));
        if count >= FREE_TRIES && now < last + TRY_EVERY {
            let hint = format!("Try again in {} seconds.", (last + TRY_EVERY - now).as_secs() + 1);
            return Err(ErrorCode::TooMany.because("Too many wrong passwords").hint(hint));
        }
        if password == digest(given) {
            failures.remove(&client);
            return Ok(());
        }
        if failures.len() > REMEMBERED {
            failures.retain(|_, (_, last)| now < *last + TRY_EVERY);
        }
        failures.insert(client, (count.saturating_add(1), now));
        Err(ErrorCode::Unauthorized.because("The password is wrong"))
    }
}

impl Hub {
    pub fn check(&self, credential: Credential, address: Option<IpAddr>) -> Result<Access> {
        let token = match credential {
            Credential::Token(token) => token,
            Credential::Password(given) => {
                return self.doorkeeper.check_password(given, address, Instant::now()).map(|()| Access::Password);
            }
        };
        // Held throughout, so that a device cannot be revoked in between.
        let mut devices = self.doorkeeper.devices.lock();
        let row = self
            .store
            .query::<(String, i64)>("SELECT id, used_at FROM devices WHERE token_hash = ?", [digest(token)])?
            .pop();
        let unknown = || ErrorCode::Unauthorized.because("This device is not signed in");
        let (id, used_at) = row.ok_or_else(|| unknown().hint("Run `piazza link` for a sign-in link."))?;
        if now() as i64 - used_at > 60_000 {
            drop(self.store.execute("UPDATE devices SET used_at = ? WHERE id = ?", (now() as i64, &id)));
        }
        Ok(Access::Device(id.clone(), devices.entry(id).or_default().clone()))
    }

    pub(crate) fn sign_in_options(&self) -> Result<SignInOptions> {
        Ok(SignInOptions {
            password: self.doorkeeper.password.lock().is_some(),
            passkeys: !self.store.query::<(u8,)>("SELECT 1 FROM passkeys LIMIT 1", [])?.is_empty(),
            challenge: self.new_challenge(),
        })
    }

    fn new_challenge(&self) -> String {
        // Hex digits are base64url too, and 32 of them survive decoding and encoding again.
        self.doorkeeper.challenges.issue(Some(CHALLENGE_LIFE))
    }

    /// Returns a new device's token.
    pub(crate) fn sign_in(&self, given: SignIn, visitor: &Visitor) -> Result<String> {
        match (given.code, given.password, given.passkey) {
            (Some(code), ..) if self.doorkeeper.codes.redeem(&code) => {}
            (_, Some(password), _) => self.doorkeeper.check_password(&password, visitor.address, Instant::now())?,
            (.., Some(assertion)) => self.check_passkey(&assertion, visitor)?,
            _ => {
                let error = ErrorCode::Unauthorized.because("This sign-in link has been used, or has run out");
                return Err(error.hint("Run `piazza link` for a new one."));
            }
        }
        let token = random_id() + &random_id();
        let sql = "INSERT INTO devices (id, token_hash, name, created_at, used_at) VALUES (?1, ?2, ?3, ?4, ?4)";
        self.store.execute(sql, (random_id(), digest(&token), device_name(given.name.as_deref()), now() as i64))?;
        Ok(token)
    }

    pub(crate) fn pairing_link(&self) -> Result<Link> {
        let idle = ErrorCode::Setup.because("Piazza is not serving").hint("Start it with `piazza` first.");
        let serving = self.serving.lock().upgrade().ok_or(idle)?;
        let url = format!(
            "{}/#code={}",
            serving.remote_url.as_ref().unwrap_or(&serving.url),
            self.doorkeeper.new_code(Some(LINK_LIFE))
        );
        let code = qrcode::QrCode::new(&url).context("Could not draw the link")?;
        let qr = code
            .render()
            .quiet_zone(false)
            .dark_color('#')
            .light_color(' ')
            .build()
            .lines()
            .map(String::from)
            .collect();
        Ok(Link { url, qr, local: serving.remote_url.is_none() })
    }

    pub(crate) fn devices(&self, visitor: &Visitor) -> Result<Devices> {
        let device = |(id, name, created, used): (_, _, i64, i64)| Device {
            id,
            name,
            created_at: created as u64,
            used_at: used as u64,
        };
        let all = |table: &str| {
            let rows =
                self.store.query(&format!("SELECT id, name, created_at, used_at FROM {table} ORDER BY created_at"), []);
            rows.map(|rows| rows.into_iter().map(device).collect())
        };
        let current = if let Access::Device(id, _) = &visitor.access { Some(id.clone()) } else { None };
        Ok(Devices { devices: all("devices")?, passkeys: all("passkeys")?, current })
    }

    pub(crate) fn revoke_device(&self, id: &str) -> Result<()> {
        let mut devices = self.doorkeeper.devices.lock();
        let removed = self.store.execute("DELETE FROM devices WHERE id = ?", [id])?
            + self.store.execute("DELETE FROM passkeys WHERE id = ?", [id])?;
        devices.remove(id).inspect(CancellationToken::cancel);
        if removed > 0 { Ok(()) } else { Err(ErrorCode::NotFound.because(format!("There is no device {id:?}"))) }
    }
}

pub(crate) fn device_name(given: Option<&str>) -> String {
    given.filter(|name| !name.trim().is_empty()).unwrap_or("Unnamed").chars().take(80).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_ten_wrong_passwords_a_client_gets_one_try_every_thirty_seconds() {
        let (door, start) = (Doorkeeper::default(), Instant::now());
        door.set_password(Some(&"right".into()));
        let attempt = |password, address: &str, second| {
            door.check_password(password, address.parse().ok(), start + Duration::from_secs(second))
                .map_err(|it| it.code)
        };
        for host in 0..10 {
            assert_eq!(attempt("wrong", &format!("2001:db8::{host}"), 0), Err(ErrorCode::Unauthorized));
        }
        assert_eq!(attempt("right", "2001:db8::ff", 29), Err(ErrorCode::TooMany));
        assert_eq!(attempt("right", "2001:db8:1::1", 29), Ok(()));
        assert_eq!(attempt("wrong", "2001:db8::1", 30), Err(ErrorCode::Unauthorized));
        assert_eq!(attempt("right", "2001:db8::1", 59), Err(ErrorCode::TooMany));
        assert_eq!(attempt("right", "2001:db8::1", 60), Ok(()));
    }
}
