//! The HTTP server under the probes, the metrics and the webhook.

use std::{
    fmt, io,
    net::{Ipv4Addr, Ipv6Addr},
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use axum::Router;
use hyper::server::conn::{http1, http2};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// Logs name this module by its public path.
const TARGET: &str = "bowline::operator::server";
/// More connections than this wait in the listen queue, which bounds memory and file descriptors.
const MAX_CONNECTIONS: usize = 512;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the 90 s after which Go clients drop an idle connection, so that they close first.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// How long requests in progress may take once the server is told to stop.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Where to listen, written as Go programs take it: `:8081`, `127.0.0.1:8081`, or `0` for nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindAddress {
    /// Do not listen.
    Off,
    /// Every interface, IPv4 and IPv6.
    Any(u16),
    /// One address or host name.
    Host(String, u16),
}

impl BindAddress {
    /// Starts listening, unless the address is off.
    pub async fn bind(&self) -> io::Result<Option<TcpListener>> {
        let listener = match self {
            Self::Off => return Ok(None),
            Self::Host(host, port) => TcpListener::bind((host.as_str(), *port)).await?,
            // An IPv6 socket takes IPv4 connections too, but some nodes have IPv6 turned off.
            Self::Any(port) => match TcpListener::bind((Ipv6Addr::UNSPECIFIED, *port)).await {
                Ok(listener) => listener,
                Err(_) => TcpListener::bind((Ipv4Addr::UNSPECIFIED, *port)).await?,
            },
        };
        Ok(Some(listener))
    }
}

impl FromStr for BindAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected :PORT, HOST:PORT, or 0 to turn it off";
        if matches!(text, "" | "0") {
            return Ok(Self::Off);
        }
        let (host, port) = text.rsplit_once(':').ok_or(EXPECTED)?;
        let port = port.parse().map_err(|_| EXPECTED)?;
        Ok(match host.trim_matches(['[', ']']) {
            "" => Self::Any(port),
            host => Self::Host(host.to_owned(), port),
        })
    }
}

impl fmt::Display for BindAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("0"),
            Self::Any(port) => write!(f, ":{port}"),
            Self::Host(host, port) if host.contains(':') => write!(f, "[{host}]:{port}"),
            Self::Host(host, port) => write!(f, "{host}:{port}"),
        }
    }
}

/// Serves `router` until `stop`, then lets the requests in progress finish.
///
/// HTTP/2 is spoken only where the acceptor offers it.
pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, router: Router, stop: CancellationToken) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let connections = TaskTracker::new();
    let accepting = async {
        while let Ok(slot) = slots.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let served = connection(stream, tls.clone(), router.clone(), stop.clone());
                    connections.spawn(async move {
                        if let Err(error) = served.await {
                            tracing::debug!(target: TARGET, %error, "a client connection failed");
                        }
                        drop(slot);
                    });
                }
                Err(error) => {
                    tracing::warn!(target: TARGET, %error, "cannot accept a connection");
                    sleep(Duration::from_millis(500)).await;
                }
            }
        }
    };
    stop.run_until_cancelled(accepting).await;
    drop(listener);
    connections.close();
    if timeout(DRAIN_TIMEOUT, connections.wait()).await.is_err() {
        tracing::debug!(target: TARGET, "closing connections that are still busy");
    }
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

async fn connection(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    router: Router,
    stop: CancellationToken,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let (stream, is_http2): (Box<dyn Stream>, _) = match tls {
        None => (Box::new(stream), false),
        Some(tls) => {
            let stream = timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)).await??;
            let is_http2 = stream.get_ref().1.alpn_protocol() == Some(b"h2");
            (Box::new(stream), is_http2)
        }
    };
    let (stream, service) = (TokioIo::new(stream), TowerToHyperService::new(router));

    // The two connection types have these methods by name, and no trait in common.
    macro_rules! drive {
        ($connection:expr) => {{
            let mut connection = std::pin::pin!($connection);
            match stop.run_until_cancelled(connection.as_mut()).await {
                Some(ended) => ended,
                None => {
                    connection.as_mut().graceful_shutdown();
                    connection.await
                }
            }
        }};
    }
    let ended = if is_http2 {
        let mut builder = http2::Builder::new(TokioExecutor::new());
        builder.timer(TokioTimer::new()).keep_alive_interval(IDLE_TIMEOUT);
        drive!(builder.serve_connection(stream, service))
    } else {
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
        drive!(builder.serve_connection(stream, service))
    };
    ended.map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_go_reads_them() {
        for (text, expected) in [
            ("0", BindAddress::Off),
            (":8081", BindAddress::Any(8081)),
            ("localhost:80", BindAddress::Host("localhost".into(), 80)),
            ("[::1]:8443", BindAddress::Host("::1".into(), 8443)),
        ] {
            assert_eq!(text.parse(), Ok(expected.clone()));
            assert_eq!(expected.to_string(), text);
        }
        for text in ["8081", "host", ":65536", "host:"] {
            assert!(text.parse::<BindAddress>().is_err(), "{text}");
        }
    }
}
