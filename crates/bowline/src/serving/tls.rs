//! A serving certificate that can be replaced while the server runs.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::RwLock;
use rustls::{
    ServerConfig,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio_rustls::TlsAcceptor;

/// Logs name this module by its public path.
const TARGET: &str = "bowline::operator::tls";
/// How often certificate files are read again. The kubelet takes longer to update a mounted Secret.
const RELOAD_PERIOD: Duration = Duration::from_secs(5);

/// Why a certificate cannot be served.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is missing or unreadable.
    #[error("cannot read {path}: {cause}")]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The parser's own message is left out, because it may quote a line of the key.
    #[error("the {0} is not in PEM form")]
    NotPem(&'static str),
    /// The key is of an unknown type, or belongs to another certificate.
    #[error("the certificate and key cannot be used: {0}")]
    Unusable(#[from] rustls::Error),
    /// No certificate could be generated.
    #[error("cannot make a certificate: {0}")]
    Generate(#[from] rcgen::Error),
}

/// The certificate and key that new connections are served with.
#[derive(Debug, Default)]
pub struct ServedCertificate(RwLock<Option<Arc<CertifiedKey>>>);

#[doc(hidden)]
pub use ServedCertificate as Identity;

impl ServedCertificate {
    /// One that lives in memory only, for clients that do not verify it.
    pub fn self_signed() -> Result<Arc<Self>, Error> {
        let made = rcgen::generate_simple_self_signed(["localhost".into(), "127.0.0.1".into()])?;
        let served = Arc::new(Self::default());
        served.set_pem(made.cert.pem().as_bytes(), made.signing_key.serialize_pem().as_bytes())?;
        Ok(served)
    }

    /// One that follows two PEM files for as long as it is in use.
    ///
    /// A later pair that is unusable, as in the middle of a rotation, leaves the last good one.
    pub async fn from_files(certificate: PathBuf, key: PathBuf) -> Result<Arc<Self>, Error> {
        let served = Arc::new(Self::default());
        served.load(&certificate, &key).await?;
        let followed = Arc::downgrade(&served);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(RELOAD_PERIOD).await;
                let Some(served) = followed.upgrade() else { return };
                if let Err(error) = served.load(&certificate, &key).await {
                    tracing::warn!(target: TARGET, %error, file = %certificate.display(), "keeping the previous certificate");
                }
            }
        });
        Ok(served)
    }

    async fn load(&self, certificate: &Path, key: &Path) -> Result<(), Error> {
        self.set_pem(&read(certificate).await?, &read(key).await?)
    }

    /// Replaces the certificate chain and key, if they belong together.
    pub fn set_pem(&self, chain: &[u8], key: &[u8]) -> Result<(), Error> {
        let [chain, key] = [chain, key].map(bowline_engine::inputs::trimmed_text);
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes())
            .collect::<Result<Vec<_>, _>>()
            .ok()
            .filter(|chain| !chain.is_empty())
            .ok_or(Error::NotPem("certificate"))?;
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|_| Error::NotPem("private key"))?;
        let pair = CertifiedKey::from_der(chain, key, provider()?)?;
        *self.0.write() = Some(Arc::new(pair));
        Ok(())
    }

    /// Whether there is a certificate to serve.
    pub fn is_set(&self) -> bool {
        self.0.read().is_some()
    }

    /// Accepts TLS connections with whichever certificate is current.
    pub fn acceptor(self: &Arc<Self>, http2: bool) -> Result<TlsAcceptor, Error> {
        let mut config = ServerConfig::builder_with_provider(provider()?.clone())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        if http2 {
            config.alpn_protocols.push(b"h2".to_vec());
        }
        config.alpn_protocols.push(b"http/1.1".to_vec());
        Ok(Arc::new(config).into())
    }
}

impl ResolvesServerCert for ServedCertificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.read().clone()
    }
}

fn provider() -> Result<&'static Arc<CryptoProvider>, rustls::Error> {
    bowline_engine::http::install_crypto();
    CryptoProvider::get_default().ok_or_else(|| rustls::Error::General("no cryptography is installed".into()))
}

async fn read(path: &Path) -> Result<Vec<u8>, Error> {
    tokio::fs::read(path).await.map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (String, String) {
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        (made.cert.pem(), made.signing_key.serialize_pem())
    }

    #[test]
    fn a_key_of_another_certificate_is_refused() {
        let served = ServedCertificate::default();
        let refused = served.set_pem(pair().0.as_bytes(), pair().1.as_bytes());
        assert!(matches!(refused, Err(Error::Unusable(_))));
        assert!(!served.is_set());
    }

    #[test]
    fn files_saved_on_windows_are_read() {
        let windows = |pem: String| format!("\u{feff}{}", pem.replace('\n', "\r\n"));
        let (certificate, key) = pair();
        let served = ServedCertificate::default();
        served.set_pem(windows(certificate).as_bytes(), windows(key).as_bytes()).unwrap();
        assert!(served.is_set());
    }
}
