//! Addresses that no connection may reach.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// Where EC2 serves instance metadata over IPv6.
const EC2_METADATA: Ipv6Addr = Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254);

/// Whether `address` is link-local, where clouds hand out the node's credentials.
pub fn is_link_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => v4.is_link_local(),
        IpAddr::V6(v6) => v6.is_unicast_link_local() || v6 == EC2_METADATA,
    }
}

/// The host of `url`, if it is written as an address.
pub fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(v4) => Some(v4.into()),
        Host::Ipv6(v6) => Some(v6.into()),
        Host::Domain(_) => None,
    }
}

/// Resolves names as the system does, less link-local answers. Filtering here means that the
/// address checked is the address dialled.
pub(super) struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<SocketAddr> = found.filter(|address| !is_link_local(address.ip())).collect();
            if allowed.is_empty() {
                return Err("the host resolves only to link-local addresses, which are refused".into());
            }
            Ok(Box::new(allowed.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_local_is_recognised_in_every_spelling() {
        let judge = |url: &str| literal(&Url::parse(url).unwrap()).is_some_and(is_link_local);
        for refused in [
            "http://169.254.1.2",
            "http://2851995906",
            "http://0xa9.0xfe.1.2",
            "http://[::ffff:169.254.1.2]",
            "http://[fe80::1]",
        ] {
            assert!(judge(refused), "{refused}");
        }
        for allowed in ["http://127.0.0.1", "http://10.1.2.3", "http://[::1]", "https://grafana.example"] {
            assert!(!judge(allowed), "{allowed}");
        }
    }
}
