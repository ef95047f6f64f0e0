//! Data source names as Go's `lib/pq` and `go-sql-driver/mysql` read them.
//!
//! A DSN holds a password, so no error here quotes any part of one.

use std::collections::BTreeMap;

use super::Error;

/// Where and how to connect. Deliberately not `Debug`.
#[derive(Default, PartialEq)]
pub(super) struct Dsn {
    pub host: String,
    pub port: u16,
    pub user: String,
    pub password: String,
    pub database: String,
    pub options: BTreeMap<String, String>,
}

impl Dsn {
    pub fn option(&self, name: &str) -> Option<&str> {
        let value = self.options.get(name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// Reads `postgres://user:password@host:5432/db?sslmode=require` or `host=… dbname=…`.
    pub fn postgres(text: &str) -> Result<Self, Error> {
        let mut options = match text.split_once("://") {
            Some(("postgres" | "postgresql", rest)) => url_settings(rest)?,
            _ => keyword_settings(text)?,
        };
        let mut take = |name: &str| options.remove(name).unwrap_or_default();
        let dsn = Self {
            host: take("host"),
            port: port(&take("port"), 5432)?,
            user: take("user"),
            password: take("password"),
            database: take("dbname"),
            options,
        };
        if dsn.host.starts_with(['/', '@']) {
            return Err(Error::Dsn("Unix sockets are not allowed; give a host"));
        }
        if dsn.host.is_empty() || dsn.user.is_empty() {
            return Err(Error::Dsn("it must name a host and a user"));
        }
        Ok(dsn)
    }

    /// Reads `user:password@tcp(host:3306)/db?tls=true`. Nothing before the `/` is escaped.
    pub fn mysql(text: &str) -> Result<Self, Error> {
        const FORM: Error = Error::Dsn("expected user:password@tcp(host:3306)/database");
        let (server, rest) = text.rsplit_once('/').ok_or(FORM)?;
        let (account, network) = server.rsplit_once('@').unwrap_or(("", server));
        let (user, password) = account.split_once(':').unwrap_or((account, ""));
        let address = match network.strip_suffix(')').and_then(|n| n.split_once('(')) {
            Some(("tcp" | "tcp4" | "tcp6", address)) if !address.is_empty() => address,
            Some(("unix", _)) => {
                return Err(Error::Dsn("Unix sockets are not allowed; give a host"));
            }
            _ => return Err(FORM),
        };
        let (host, number) = host_and_port(address);
        let (database, query) = rest.split_once('?').unwrap_or((rest, ""));
        Ok(Self {
            host: host.to_owned(),
            port: port(number, 3306)?,
            user: user.to_owned(),
            password: password.to_owned(),
            database: unescaped(database),
            options: parameters(query).collect(),
        })
    }
}

fn port(text: &str, default: u16) -> Result<u16, Error> {
    match text {
        "" => Ok(default),
        _ => text.parse().or(Err(Error::Dsn("the port is not a number"))),
    }
}

fn host_and_port(address: &str) -> (&str, &str) {
    match address.strip_prefix('[').and_then(|a| a.split_once(']')) {
        Some((host, rest)) => (host, rest.trim_start_matches(':')),
        None => address.split_once(':').unwrap_or((address, "")),
    }
}

fn parameters(query: &str) -> impl Iterator<Item = (String, String)> {
    url::form_urlencoded::parse(query.as_bytes()).into_owned()
}

/// Undoes percent-escapes. Unlike in a query, `+`, `&` and `=` stand for themselves.
fn unescaped(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn url_settings(rest: &str) -> Result<BTreeMap<String, String>, Error> {
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, database) = rest.split_once('/').unwrap_or((rest, ""));
    // Otherwise a piece of the password would be taken for the host, and shown as one.
    if !authority.contains('@') && authority.contains(':') && database.contains('@') {
        return Err(Error::Dsn("percent-encode the password"));
    }
    let (account, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = account.split_once(':').unwrap_or((account, ""));
    let (host, port) = host_and_port(address);
    let named = [("host", host), ("port", port), ("user", user), ("password", password), ("dbname", database)];
    let named = named.map(|(name, value)| (name.to_owned(), unescaped(value)));
    Ok(named.into_iter().chain(parameters(query)).collect())
}

fn keyword_settings(text: &str) -> Result<BTreeMap<String, String>, Error> {
    const FORM: Error = Error::Dsn("expected a postgres:// URL or key=value pairs");
    let mut settings = BTreeMap::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=').ok_or(FORM)?;
        let key = key.trim_end();
        if key.contains(char::is_whitespace) {
            return Err(FORM);
        }
        let after = after.trim_start();
        let quoted = after.strip_prefix('\'');
        let mut characters = quoted.unwrap_or(after).chars();
        let mut value = String::new();
        loop {
            match (characters.next(), quoted) {
                (Some('\\'), _) => value.push(characters.next().ok_or(FORM)?),
                (Some('\''), Some(_)) | (None, None) => break,
                (Some(space), None) if space.is_whitespace() => break,
                (Some(other), _) => value.push(other),
                (None, Some(_)) => return Err(Error::Dsn("a quote is not closed")),
            }
        }
        settings.insert(key.to_owned(), value);
        rest = characters.as_str().trim_start();
    }
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn shown(dsn: Result<Dsn, Error>) -> String {
        let d = dsn.unwrap();
        let (account, options) = (format!("{}|{}", d.user, d.password), d.options);
        format!("{account}|{}|{}|{}|{options:?}", d.host, d.port, d.database)
    }

    #[test]
    fn postgres_urls_and_keywords_mean_the_same() {
        let expected = r#"app|p@s+s 'w|db.example|5433|cmdb|{"sslmode": "disable"}"#;
        for dsn in [
            "postgres://app:p%40s+s%20'w@db.example:5433/cmdb?sslmode=disable",
            "postgresql://app:p@s+s%20'w@/cmdb?host=db.example&port=5433&sslmode=disable",
            r"host = db.example port=5433 user=app password='p@s+s \'w' dbname=cmdb sslmode=disable",
        ] {
            assert_eq!(shown(Dsn::postgres(dsn)), expected);
        }
        assert_eq!(shown(Dsn::postgres("postgres://u@[::1]")), "u||::1|5432||{}");
    }

    #[test]
    fn mysql_passwords_need_no_escaping() {
        assert_eq!(
            shown(Dsn::mysql("app:p@:s/s(%41)@tcp(db.example)/cmdb?tls=true")),
            r#"app|p@:s/s(%41)|db.example|3306|cmdb|{"tls": "true"}"#
        );
        assert_eq!(shown(Dsn::mysql("u@tcp([::1]:3307)/")), "u||::1|3307||{}");
    }

    #[test]
    fn sockets_and_malformed_names_are_refused_without_quoting_them() {
        let refused = [
            Dsn::postgres("host=/tmp user=u password=hunter2"),
            Dsn::postgres("postgres://u:hunter2@%2Ftmp/db"),
            Dsn::postgres("postgres://u:12/hunter2@h/db"),
            Dsn::postgres("user=u password=hunter2"),
            Dsn::postgres("host=h user=u password='hunter2"),
            Dsn::postgres("hunter2"),
            Dsn::mysql("u:hunter2@unix(/tmp/s)/db"),
            Dsn::mysql("mysql://u:hunter2@h/db"),
            Dsn::mysql("u:hunter2@/db"),
        ];
        for (case, dsn) in refused.into_iter().enumerate() {
            let message = dsn.err().map(|error| error.to_string());
            assert!(message.is_some_and(|m| !m.contains("hunter2")), "{case}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_password_survives_each_form(password in "[ -~é]{0,12}") {
            let quoted = password.replace('\\', r"\\").replace('\'', r"\'");
            let escaped: String = password.bytes().map(|b| format!("%{b:02X}")).collect();
            for dsn in [
                Dsn::postgres(&format!("password='{quoted}' host=h user=u")),
                Dsn::postgres(&format!("postgres://u:{escaped}@h/db")),
                Dsn::mysql(&format!("u:{password}@tcp(h)/db")),
            ] {
                let dsn = dsn.unwrap();
                prop_assert_eq!((&*dsn.password, &*dsn.host), (&*password, "h"));
            }
        }
    }
}
