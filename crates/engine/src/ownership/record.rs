//! `status.remote`: where a resource's object is, and what was last written to it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::content::fingerprint::Fingerprint;
use crate::kind::adapter::Observed;
use crate::ownership::mark::{Fate, Mark};
use crate::remote::connection::{ConnectionRef, Remote, user_in};

/// How a resource stands to the object that it records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hold {
    /// It created the object.
    Created,
    /// It took the object over.
    Adopted,
    /// It held the object until another install took it over.
    Displaced,
    /// It only reports on the object. A hold from a later release reads as this too.
    #[default]
    #[serde(other)]
    Watching,
}

/// What a resource knows of its remote object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    /// The object's id.
    pub id: String,
    /// The server's address. Empty in a record made from the replaced operator's status.
    pub endpoint: String,
    /// The connection that led there.
    pub connection: ConnectionRef,
    /// The install that wrote this, as marks name it.
    pub install: String,
    /// How the resource stands to the object.
    pub hold: Hold,
    /// The id that the spec asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked: Option<String>,
    /// The object's natural key, where the server picks ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<String>,
    /// The mark, as the server returned it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// See [`Observed::incarnation`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incarnation: Option<String>,
    /// See [`Observed::revision`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// Of the content and mark that were rendered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rendered: Option<Fingerprint>,
    /// Of the content and mark that the server then returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Fingerprint>,
    /// Of all that rendering depended on, if that was the resource alone. While it stands, the
    /// spec need not be read again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Fingerprint>,
}

impl Record {
    /// The record in `status`.
    pub fn of(status: &Value) -> Option<Self> {
        Self::deserialize(status.get("remote")?).ok().filter(|record| !record.id.is_empty())
    }

    /// Whether the resource holds the object, as far as it knows.
    pub fn is_held(&self) -> bool {
        matches!(self.hold, Hold::Created | Hold::Adopted)
    }

    /// Whether the object is on the server at `address`.
    pub fn is_on(&self, address: &str) -> bool {
        self.endpoint.is_empty() || self.endpoint == address
    }

    /// Whether the object was reached through `remote`. Two connections to one address may see
    /// different organisations.
    pub fn is_at(&self, remote: &Remote) -> bool {
        self.is_on(remote.address()) && self.connection == *remote.reference()
    }

    /// Whether the object carries a mark that would let the sweep delete it.
    pub fn is_sweepable(&self) -> bool {
        self.mark.as_deref().and_then(Mark::parse).is_some_and(|mark| mark.fate != Fate::Keep)
    }

    /// Whether `object`, from a list or a read, is provably as it was last seen.
    pub fn vouches_for(&self, object: &Observed) -> bool {
        match object.content() {
            Some(content) => self.observed == Some(content.with(object.mark.as_deref())),
            None => self.observed.is_some() && object.revision.is_some() && object.revision == self.revision,
        }
    }

    /// Notes `object`, from a read, as the state to defend.
    pub fn observe(&mut self, object: &Observed) {
        self.mark.clone_from(&object.mark);
        self.incarnation.clone_from(&object.incarnation);
        self.revision.clone_from(&object.revision);
        self.observed = object.content().map(|content| content.with(object.mark.as_deref()));
    }
}

/// A [`Record`] as it is stored, with the fields that format 1 lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Binding {
    #[serde(flatten)]
    pub record: Record,
    /// The organisation that has the object, if the server has them and tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub organisation: Option<String>,
    /// Whether the object was compared with the spec when it was last read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub verified: bool,
}

impl std::ops::Deref for Binding {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.record
    }
}

impl std::ops::DerefMut for Binding {
    fn deref_mut(&mut self) -> &mut Record {
        &mut self.record
    }
}

/// Whether two values are both known and are not the same.
pub(crate) fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

impl Binding {
    /// The binding in `status`.
    pub fn of(status: &Value) -> Option<Self> {
        Self::deserialize(status.get("remote")?).ok().filter(|binding| !binding.id.is_empty())
    }

    /// The same place, with another object in it.
    pub fn to_object(&self, id: &str, natural_key: Option<&str>, hold: Hold) -> Self {
        let record = Record {
            id: id.to_owned(),
            endpoint: self.endpoint.clone(),
            connection: self.connection.clone(),
            install: self.install.clone(),
            identity: natural_key.map(str::to_owned),
            hold,
            ..Record::default()
        };
        Self { record, organisation: self.organisation.clone(), verified: false }
    }

    /// The server that has the object.
    pub fn server(&self) -> Server {
        Server { endpoint: self.endpoint.clone(), organisation: self.organisation.clone() }
    }

    /// Where the object is, and how it was reached.
    pub fn place(&self) -> Place {
        Place { connection: self.connection.clone(), server: self.server() }
    }

    /// Whether the object is at the address and in the organisation that `remote` leads to.
    pub fn is_behind(&self, remote: &Remote) -> bool {
        self.is_on(remote.address()) && !self.is_in_another_organisation(remote)
    }

    /// Whether the object is known to be in another organisation than `remote` leads to.
    pub(crate) fn is_in_another_organisation(&self, remote: &Remote) -> bool {
        differ(self.organisation.as_ref(), remote.organisation())
    }

    /// Whether the object was reached through `remote`, and `remote` still leads there.
    pub fn is_through(&self, remote: &Remote) -> bool {
        self.is_behind(remote) && self.connection == *remote.reference()
    }

    /// Whether both were reached through one connection, at one address, in one organisation.
    pub fn shares_place_with(&self, other: &Self) -> bool {
        self.connection == other.connection
            && (self.is_on(&other.endpoint) || other.is_on(&self.endpoint))
            && !differ(self.organisation.as_ref(), other.organisation.as_ref())
    }

    /// Whether this may be about `object`, which was read through `remote`. Two addresses are
    /// taken for one server until something shows otherwise: marks do, by naming the holder.
    pub fn may_mean(&self, remote: &Remote, object: &Observed) -> bool {
        let told_apart = (self.mark.is_some() && object.mark.is_some())
            || differ(self.organisation.as_ref(), remote.organisation())
            || differ(user_in(&self.endpoint), user_in(remote.address()))
            || differ(self.incarnation.as_ref(), object.incarnation.as_ref());
        self.id == object.id && (self.is_behind(remote) || !told_apart)
    }
}

/// An address, and one organisation there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Server {
    pub endpoint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub organisation: Option<String>,
}

impl Server {
    /// The one that `remote` leads to.
    pub fn of(remote: &Remote) -> Self {
        Self { endpoint: remote.address().to_owned(), organisation: remote.organisation().cloned() }
    }

    /// Whether the object of `binding` may be on it.
    pub fn has(&self, binding: &Binding) -> bool {
        self.endpoint == binding.endpoint && !differ(self.organisation.as_ref(), binding.organisation.as_ref())
    }
}

impl std::fmt::Display for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.endpoint)?;
        self.organisation.iter().try_for_each(|organisation| write!(f, " (organisation {organisation})"))
    }
}

/// A server, as one connection reaches it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Place {
    pub connection: ConnectionRef,
    pub server: Server,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ownership::samples::{ELSEWHERE, HERE, held, remote};

    #[test]
    fn a_change_of_connection_address_or_organisation_is_a_move() {
        let cpu = || held("cpu");
        for (reason, other, shared) in [
            ("nothing changed", cpu(), true),
            ("the id is no part of the place", held("disk"), true),
            ("the resource names another connection", cpu().through("other"), false),
            ("the connection points at another address", cpu().at(ELSEWHERE), false),
            ("the connection points at another organisation", cpu().of_org(Some("2")), false),
            ("an unknown organisation shows no difference", cpu().of_org(None), true),
            ("nor does the replaced operator's record, which has no address", cpu().at("").of_org(None), true),
        ] {
            assert_eq!(
                (cpu().shares_place_with(&other), other.shares_place_with(&cpu())),
                (shared, shared),
                "{reason}"
            );
        }
    }

    #[test]
    fn two_addresses_are_one_server_until_something_shows_otherwise() {
        let (here, text) = (remote(HERE, Some("1")), |text: &str| Some(text.to_owned()));
        let (cpu, far) = (|| held("cpu"), || held("cpu").at(ELSEWHERE));
        let marked = |binding: Binding| Binding { record: Record { mark: text("a"), ..binding.record }, ..binding };
        let first =
            |binding: Binding| Binding { record: Record { incarnation: text("1"), ..binding.record }, ..binding };
        let plain = Observed { id: "cpu".into(), ..Observed::default() };
        let with_mark = |mark| Observed { mark: text(mark), ..plain.clone() };
        let made = |incarnation| Observed { incarnation: text(incarnation), ..plain.clone() };
        for (reason, record, object, meant) in [
            ("it has this id on this server", cpu(), &plain, true),
            ("it has its mark on this server", marked(cpu()), &with_mark("a"), true),
            ("another connection may lead to this server", cpu().through("other"), &plain, true),
            ("another id is another object", held("disk"), &plain, false),
            ("another organisation is another server", cpu().of_org(Some("2")), &plain, false),
            ("another address may be this server", far(), &plain, true),
            ("an unknown organisation shows no difference", far().of_org(None), &plain, true),
            ("a known one tells two addresses apart", far().of_org(Some("2")), &plain, false),
            ("where both have a mark, the mark decides", marked(far()), &with_mark("b"), false),
            ("someone may have removed the mark", marked(far()), &plain, true),
            ("the same incarnation may be the same object", first(far()), &made("1"), true),
            ("an object made anew under the id is its maker's", first(far()), &made("2"), false),
        ] {
            assert_eq!(record.may_mean(&here, object), meant, "{reason}");
        }
        let stack = remote(&format!("{HERE} as 1"), None);
        for (reason, address, meant) in [
            ("one stack may have two addresses", format!("{ELSEWHERE} as 1"), true),
            ("the user name is the stack's id, and stacks share a URL", format!("{HERE} as 2"), false),
        ] {
            assert_eq!(cpu().at(&address).may_mean(&stack, &plain), meant, "{reason}");
        }
    }
}
