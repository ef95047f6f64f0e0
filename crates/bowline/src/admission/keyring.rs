//! The webhook's own certificates, and when to replace them.
//!
//! The API server is always told to trust three: the one being served, the one before it and the
//! one after it. So a replica that notices a rotation early or late is trusted either way.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::ByteString;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair, date_time_ymd};

use crate::serving::tls::{self, ServedCertificate};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// How long one certificate is served.
const TURN: SignedDuration = SignedDuration::from_hours(24 * 90);
/// Covers a turn of waiting and a turn of service, with room for the operator being down.
const LIFE: SignedDuration = SignedDuration::from_hours(24 * 365);

/// A self-signed certificate and its key, as PEM.
#[derive(Clone, PartialEq, Eq)]
struct Pair {
    cert: String,
    key: String,
}

impl Pair {
    fn issue(hosts: &BTreeSet<String>, now: Timestamp) -> Result<Self, rcgen::Error> {
        let epoch = date_time_ymd(1970, 1, 1);
        let at = |offset: SignedDuration| epoch + (now.as_duration() + offset).unsigned_abs();
        let mut params = CertificateParams::new(Vec::from_iter(hosts.iter().cloned()))?;
        params.distinguished_name.push(DnType::CommonName, "bowline webhook");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        // The API server's clock may be behind ours.
        params.not_before = at(-DAY);
        params.not_after = at(LIFE);
        let key = KeyPair::generate()?;
        Ok(Self { cert: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    fn serve_as(&self, served: &ServedCertificate) -> Result<(), tls::Error> {
        served.set_pem(self.cert.as_bytes(), self.key.as_bytes())
    }
}

/// What the replicas share through a Secret.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Keyring {
    hosts: BTreeSet<String>,
    /// When `next` was issued.
    rotated: Timestamp,
    previous: String,
    current: Pair,
    next: Pair,
}

impl Keyring {
    /// The keyring that should be in use at `now`: `stored` itself, if that will still do.
    pub fn renewed(stored: Option<Self>, hosts: &BTreeSet<String>, now: Timestamp) -> Result<Self, rcgen::Error> {
        let age = |ring: &Self| now.duration_since(ring.rotated);
        let usable = |ring: &Self| ring.hosts.is_superset(hosts) && (-DAY..LIFE - TURN - DAY).contains(&age(ring));
        let (previous, current) = match stored {
            Some(ring) if usable(&ring) && age(&ring) < TURN => return Ok(ring),
            Some(ring) if usable(&ring) => (ring.current.cert, ring.next),
            Some(ring) => (ring.current.cert, Pair::issue(hosts, now)?),
            None => (String::new(), Pair::issue(hosts, now)?),
        };
        let next = Pair::issue(hosts, now)?;
        Ok(Self { hosts: hosts.clone(), rotated: now, previous, current, next })
    }

    /// Reads a Secret's data. Anything incomplete or damaged is as good as nothing.
    pub fn from_data(data: &BTreeMap<String, ByteString>) -> Option<Self> {
        let text = |key: &str| String::from_utf8(data.get(key)?.0.clone()).ok();
        let pair = |cert, key| {
            Some(Pair { cert: text(cert)?, key: text(key)? })
                .filter(|pair| pair.serve_as(&ServedCertificate::default()).is_ok())
        };
        Some(Self {
            hosts: text("hosts")?.lines().map(str::to_owned).collect(),
            rotated: text("rotated")?.trim().parse().ok()?,
            previous: text("previous.crt").unwrap_or_default(),
            current: pair("tls.crt", "tls.key")?,
            next: pair("next.crt", "next.key")?,
        })
    }

    /// Whether a Secret's data is somebody else's certificate, which must not be overwritten.
    pub fn is_foreign(data: &BTreeMap<String, ByteString>) -> bool {
        data.get("tls.key").is_some_and(|key| !key.0.is_empty()) && !data.contains_key("rotated")
    }

    /// A Secret's data.
    pub fn to_data(&self) -> BTreeMap<String, ByteString> {
        [
            ("hosts", &Vec::from_iter(self.hosts.iter().cloned()).join("\n")),
            ("rotated", &self.rotated.to_string()),
            ("previous.crt", &self.previous),
            ("tls.crt", &self.current.cert),
            ("tls.key", &self.current.key),
            ("next.crt", &self.next.cert),
            ("next.key", &self.next.key),
        ]
        .map(|(key, text)| (key.to_owned(), ByteString(text.as_bytes().to_vec())))
        .into()
    }

    /// Puts the current certificate in `served`.
    pub fn serve_as(&self, served: &ServedCertificate) -> Result<(), tls::Error> {
        self.current.serve_as(served)
    }

    /// The certificates to trust, as PEM.
    pub fn bundle(&self) -> String {
        format!("{}{}{}", self.current.cert, self.next.cert, self.previous)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renewed(stored: Option<&Keyring>, host: &str, day: i32) -> Keyring {
        let now = "2030-01-01T00:00:00Z".parse::<Timestamp>().unwrap() + DAY * day;
        Keyring::renewed(stored.cloned(), &[host.to_owned()].into(), now).unwrap()
    }

    #[test]
    fn a_young_keyring_is_left_alone() {
        let first = renewed(None, "a.svc", 0);
        let stored = Keyring::from_data(&first.to_data());
        assert!(renewed(stored.as_ref(), "a.svc", 89) == first);
    }

    #[test]
    fn both_certificates_are_trusted_before_and_after_a_rotation() {
        let before = renewed(None, "a.svc", 0);
        let after = renewed(Some(&before), "a.svc", 90);
        assert!(after.current != before.current);
        assert!(before.bundle().contains(&after.current.cert));
        assert!(after.bundle().contains(&before.current.cert));
    }

    #[test]
    fn a_certificate_that_would_expire_in_service_or_names_another_host_is_not_used() {
        let before = renewed(None, "a.svc", 0);
        for (host, day) in [("a.svc", 280), ("a.svc", -30), ("b.svc", 1)] {
            let after = renewed(Some(&before), host, day);
            assert!(!before.bundle().contains(&after.current.cert), "{host} on day {day}");
        }
    }

    #[test]
    fn a_key_that_does_not_fit_its_certificate_voids_the_keyring() {
        let mut data = renewed(None, "a.svc", 0).to_data();
        data.insert("tls.key".into(), data["next.key"].clone());
        assert!(Keyring::from_data(&data).is_none());
        assert!(!Keyring::is_foreign(&data));
    }

    #[test]
    fn a_plain_tls_secret_is_somebody_elses() {
        let mut data = renewed(None, "a.svc", 0).to_data();
        data.retain(|key, _| key.starts_with("tls."));
        assert!(Keyring::is_foreign(&data));
    }
}
