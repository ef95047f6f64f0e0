//! The credentials of real backends, for runs with `--live`.

use anyhow::bail;

/// The variables that make up a credential for Grafana.
pub const GRAFANA: [&str; 2] = ["GRAFANA_CLOUD_URL", "GRAFANA_CLOUD_API_KEY"];
/// The same for SigNoz.
pub const SIGNOZ: [&str; 2] = ["SIGNOZ_URL", "SIGNOZ_API_KEY"];
/// The same for Fleet Management.
pub const FLEET_MANAGEMENT: [&str; 3] =
    ["FLEET_MANAGEMENT_BASE_URL", "FLEET_MANAGEMENT_USERNAME", "FLEET_MANAGEMENT_PASSWORD"];

/// The trimmed values of these variables, or `None` if none is set. It is an error if only some
/// are. A blank one counts as unset, since that is how CI systems pass a secret that is missing.
pub fn credential<const N: usize>(variables: [&str; N]) -> anyhow::Result<Option<[String; N]>> {
    whole(variables, |name| std::env::var(name).unwrap_or_default())
}

fn whole<const N: usize>(variables: [&str; N], read: impl Fn(&str) -> String) -> anyhow::Result<Option<[String; N]>> {
    let value = |name| read(name).trim().to_owned();
    let (missing, set): (Vec<_>, Vec<_>) = variables.into_iter().partition(|name| value(name).is_empty());
    if set.is_empty() {
        return Ok(None);
    }
    if !missing.is_empty() {
        bail!("--live has {} but not {}; set all of them or none", set.join(" and "), missing.join(" and "));
    }
    Ok(Some(variables.map(value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_whole_or_absent_or_an_error() {
        let given = |url: &str, key: &str| whole(SIGNOZ, |name| if name == "SIGNOZ_URL" { url } else { key }.into());
        assert_eq!(given("u", "k\n").unwrap(), Some(["u".into(), "k".into()]));
        assert_eq!(given("", " ").unwrap(), None);
        assert!(given("u", " ").unwrap_err().to_string().contains("has SIGNOZ_URL but not SIGNOZ_API_KEY"));
        assert!(given("", "k").unwrap_err().to_string().contains("has SIGNOZ_API_KEY but not SIGNOZ_URL"));
    }
}
