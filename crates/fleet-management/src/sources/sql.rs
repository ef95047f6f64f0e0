//! Runs one query on PostgreSQL or MySQL, in a read-only transaction.
//!
//! Rows come over the text protocol, so a column of any type has a value and numbers are exact.

use std::borrow::Cow;
use std::net::IpAddr;
use std::str::FromStr;

use futures::TryStreamExt;
use futures::future::BoxFuture;
use sqlx::mysql::{MySqlConnectOptions, MySqlSslMode};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{
    AssertSqlSafe, Column, ColumnIndex, ConnectOptions, Connection, Database, Decode, Executor, MySql, Postgres, Row,
    SqlSafeStr, TypeInfo,
};

use super::dsn::Dsn;
use super::records::{Mapping, Reader, Records};
use super::{AllowList, Credentials, Error, MAX_BYTES, TIMEOUT};

/// Words that give away a statement which writes. The transaction is what stops one; this only
/// tells the author at apply. MySQL's `INTO OUTFILE` alone would pass a read-only transaction.
const WRITING_WORDS: [&str; 16] = [
    "alter", "analyze", "call", "create", "delete", "drop", "dumpfile", "execute", "grant", "insert", "merge",
    "outfile", "revoke", "truncate", "update", "vacuum",
];

/// The kind of database server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// PostgreSQL.
    Postgres,
    /// MySQL or MariaDB.
    MySql,
}

impl FromStr for Driver {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_ascii_lowercase().as_str() {
            "postgres" => Ok(Self::Postgres),
            "mysql" => Ok(Self::MySql),
            _ => Err(format!("expected postgres or mysql, not {name:?}")),
        }
    }
}

/// Refuses anything but a single `SELECT` or `WITH … SELECT`.
pub fn check_query(query: &str) -> Result<(), String> {
    let query = query.to_ascii_lowercase();
    let words = query.split(|c: char| !c.is_ascii_alphabetic() && !c.is_ascii_digit() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if query.contains(';') {
        Err("must be one statement; remove the \";\"".to_owned())
    } else if !matches!(words.first(), Some(&("select" | "with"))) || !words.contains(&"select") {
        Err("must be a SELECT, or WITH followed by a SELECT".to_owned())
    } else if let Some(word) = words.iter().find(|word| WRITING_WORDS.contains(word)) {
        Err(format!("must only read, but holds the word {word:?}"))
    } else {
        Ok(())
    }
}

/// The host and port that a fetch would connect to.
pub(super) fn target(driver: Driver, credentials: &Credentials) -> Result<String, Error> {
    let dsn = dsn(driver, credentials)?;
    Ok(format!("{}:{}", dsn.host, dsn.port))
}

fn dsn(driver: Driver, credentials: &Credentials) -> Result<Dsn, Error> {
    let text = credentials.get("dsn").ok_or(Error::MissingKey("\"dsn\""))?;
    match driver {
        Driver::Postgres => Dsn::postgres(text),
        Driver::MySql => Dsn::mysql(text),
    }
}

pub(super) fn fetch<'a>(
    driver: Driver,
    query: &'a str,
    credentials: &'a Credentials,
    mapping: &'a Mapping,
    allowed: &'a AllowList,
) -> BoxFuture<'a, Result<Records, Error>> {
    Box::pin(async move {
        let dsn = dsn(driver, credentials)?;
        let mut outcome = Err(Error::Unresolved(dsn.host.clone()));
        for address in allowed.resolve(&dsn.host, dsn.port).await? {
            outcome = match driver {
                Driver::Postgres => {
                    let options = postgres_options(&dsn, address.ip(), credentials).await?;
                    read::<Postgres>(options, query, mapping).await
                }
                Driver::MySql => {
                    let options = mysql_options(&dsn, address.ip(), credentials)?;
                    read::<MySql>(options, query, mapping).await
                }
            };
            if !matches!(outcome, Err(Error::Unreachable(_))) {
                break;
            }
        }
        outcome
    })
}

async fn postgres_options(dsn: &Dsn, address: IpAddr, credentials: &Credentials) -> Result<PgConnectOptions, Error> {
    let database = Some(&dsn.database).filter(|name| !name.is_empty());
    // All of these are set even when empty, or the operator's own `PG*` variables would apply.
    let mut options = PgConnectOptions::new_without_pgpass()
        .host(&dsn.host)
        .hostaddr(address)
        .port(dsn.port)
        .username(&dsn.user)
        .password(&dsn.password)
        .database(database.unwrap_or(&dsn.user))
        .application_name(dsn.option("application_name").unwrap_or("bowline"));
    if let Some(path) = dsn.option("search_path") {
        options = options.options([("search_path", path)]);
    }

    let inline = |name| dsn.option(name).filter(|_| dsn.option("sslinline") == Some("true"));
    let authority = credentials.get("ca.crt").or(inline("sslrootcert"));
    let authority = match (authority, dsn.option("sslrootcert")) {
        (Some(pem), _) => Some(pem.as_bytes().to_vec()),
        (None, None | Some("system")) => None,
        (None, Some(path)) => Some(mounted_authority(path).await?),
    };
    let mode = dsn.option("sslmode").unwrap_or("require").parse();
    options = options.ssl_mode(match mode {
        // As in libpq, naming an authority asks for it to be checked.
        Ok(PgSslMode::Require) if authority.is_some() => PgSslMode::VerifyCa,
        Ok(mode) => mode,
        Err(_) => return Err(Error::Dsn("sslmode is not one that PostgreSQL has")),
    });
    if let Some(pem) = authority {
        options = options.ssl_root_cert_from_pem(pem);
    }
    let certificate = credentials.get("tls.crt").or(inline("sslcert"));
    match certificate.zip(credentials.get("tls.key").or(inline("sslkey"))) {
        Some((certificate, key)) => Ok(options.ssl_client_cert_from_pem(certificate).ssl_client_key_from_pem(key)),
        // A path would let any namespace present a key that is mounted in the operator.
        None if dsn.option("sslkey").is_some() => {
            Err(Error::Dsn("sslcert and sslkey may not be files; put tls.crt and tls.key in the Secret"))
        }
        None => Ok(options),
    }
}

async fn mounted_authority(path: &str) -> Result<Vec<u8>, Error> {
    const UNUSABLE: Error = Error::Dsn("sslrootcert cannot be read; put ca.crt in the Secret");
    match tokio::fs::metadata(path).await {
        Ok(file) if file.is_file() && (1..=1 << 20).contains(&file.len()) => {
            tokio::fs::read(path).await.or(Err(UNUSABLE))
        }
        _ => Err(UNUSABLE),
    }
}

fn mysql_options(dsn: &Dsn, address: IpAddr, credentials: &Credentials) -> Result<MySqlConnectOptions, Error> {
    let authority = credentials.get("ca.crt");
    let mode = match dsn.option("tls").map(str::to_ascii_lowercase).as_deref() {
        Some("true" | "1") => MySqlSslMode::VerifyIdentity,
        None if authority.is_some() => MySqlSslMode::VerifyIdentity,
        Some("skip-verify") => MySqlSslMode::Required,
        // MySQL 8's default authentication needs TLS, so it is tried unless turned off.
        Some("preferred") | None => MySqlSslMode::Preferred,
        Some("false" | "0") => MySqlSslMode::Disabled,
        Some(_) => {
            return Err(Error::Dsn("tls must be true, false, skip-verify or preferred"));
        }
    };
    let mut options = MySqlConnectOptions::new()
        .host(&address.to_string())
        .tls_sni_servername(&dsn.host)
        .port(dsn.port)
        .username(&dsn.user)
        .ssl_mode(mode)
        .enable_cleartext_plugin(dsn.option("allowCleartextPasswords") == Some("true"))
        // The query must mean what it means in any other client.
        .pipes_as_concat(false)
        .no_engine_substitution(false)
        .timezone(None);
    if !dsn.password.is_empty() {
        options = options.password(&dsn.password);
    }
    if !dsn.database.is_empty() {
        options = options.database(&dsn.database);
    }
    if let Some(pem) = authority {
        options = options.ssl_ca_from_pem(pem.into());
    }
    if let Some((certificate, key)) = credentials.get("tls.crt").zip(credentials.get("tls.key")) {
        options = options.ssl_client_cert_from_pem(certificate).ssl_client_key_from_pem(key);
    }
    Ok(options)
}

async fn read<D>(
    options: <D::Connection as Connection>::Options,
    query: &str,
    mapping: &Mapping,
) -> Result<Records, Error>
where
    D: Database,
    for<'c> &'c mut D::Connection: Executor<'c, Database = D>,
    for<'r> &'r str: Decode<'r, D>,
    usize: ColumnIndex<D::Row>,
{
    let options = options.disable_statement_logging();
    let mut connection = options.connect().await.map_err(explained)?;
    let postgres = D::NAME == "PostgreSQL";
    let mut begin = "START TRANSACTION READ ONLY".to_owned();
    if postgres {
        // PostgreSQL would go on with a query whose client has given up.
        begin += &format!("; SET LOCAL statement_timeout = {}", TIMEOUT.as_millis());
    }
    let begun = connection.execute(AssertSqlSafe(begin)).await;
    begun.map_err(explained)?;

    // The text protocol would run several statements, the first of which could end the
    // transaction. Preparing takes exactly one.
    let query = AssertSqlSafe(query).into_sql_str();
    let prepared = connection.prepare(query.clone()).await;
    prepared.map_err(explained)?;

    let mut reader = Reader::new(mapping);
    let mut bytes = 0;
    let mut rows = connection.fetch(query);
    while let Some(row) = rows.try_next().await.map_err(explained)? {
        let text = |index| row.try_get_unchecked::<Option<&str>, _>(index).ok()?;
        let sizes = (0..row.len()).map(|index| text(index).map_or(1, str::len));
        bytes += sizes.sum::<usize>();
        if bytes > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        reader.push(|name| {
            let column = row.columns().iter().rfind(|column| column.name() == name)?;
            let boolean = postgres && column.type_info().name() == "BOOL";
            Some(Cow::Borrowed(match text(column.ordinal())? {
                "t" if boolean => "true",
                "f" if boolean => "false",
                other => other,
            }))
        })?;
    }
    drop(rows);
    // Closing rolls the transaction back, and the rows are good whether or not it is polite.
    let _ = connection.close().await;
    Ok(reader.finish())
}

/// Keeps the server's words only for faults of the query's own text. Others can quote data.
fn explained(error: sqlx::Error) -> Error {
    match error {
        sqlx::Error::Database(error) => {
            let state = error.code().unwrap_or_default();
            let state: String = state.chars().take(5).collect();
            let meaning = match state.get(..2) {
                Some("42" | "3D" | "3F") => error.message().chars().take(200).collect(),
                Some("28") => "the user or password was refused".to_owned(),
                Some("25") => "the query tried to write in a read-only transaction".to_owned(),
                _ => "see the server's log".to_owned(),
            };
            Error::Database { state, meaning }
        }
        sqlx::Error::Tls(error) => Error::Unreachable(format!("TLS failed: {error}")),
        sqlx::Error::Io(error) => Error::Unreachable(error.to_string()),
        _ => Error::Unreadable,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_reading_statement_is_admitted() {
        for query in ["SELECT host, updated_at, last_update FROM hosts", "\n with h as (select 1) select * from h"] {
            assert_eq!(check_query(query), Ok(()));
        }
        for query in [
            "",
            "SELECT 1;",
            "TABLE hosts",
            "WITH gone AS (DELETE FROM hosts RETURNING *) SELECT * FROM gone",
            "SELECT * FROM hosts INTO OUTFILE 'hosts.csv'",
        ] {
            assert!(check_query(query).is_err(), "{query}");
        }
    }
}
