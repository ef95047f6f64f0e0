//! Spans reach a collector.

use std::{collections::BTreeMap, io::Read};

use bowline_testbed::{
    fleet_management::FleetManagement,
    server::{Fault, Reply, Request, StandIn, When, Wire},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

use super::{pipeline, scrape, with_open_metrics};
use crate::support;

/// The values of field `number` in a protobuf message; a varint comes as its bytes.
fn fields(mut message: &[u8], number: u64) -> Vec<&[u8]> {
    fn varint(bytes: &mut &[u8]) -> u64 {
        let digits = bytes.split_off(..=bytes.iter().position(|byte| byte & 0x80 == 0).unwrap()).unwrap();
        digits.iter().rev().fold(0, |value, digit| value << 7 | u64::from(digit & 0x7f))
    }
    let mut found = Vec::new();
    while !message.is_empty() {
        let tag = varint(&mut message);
        let length = match tag & 7 {
            0 => message.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1,
            1 => 8,
            2 => varint(&mut message) as usize,
            5 => 4,
            other => panic!("wire type {other}"),
        };
        let value = message.split_off(..length).unwrap();
        if tag >> 3 == number {
            found.push(value);
        }
    }
    found
}

fn at<'a>(message: &'a [u8], path: &[u64]) -> Vec<&'a [u8]> {
    path.iter().fold(vec![message], |found, number| found.into_iter().flat_map(|it| fields(it, *number)).collect())
}

fn text_attributes<'a>(message: &'a [u8], path: &[u64]) -> BTreeMap<&'a str, &'a str> {
    let text = |pair: &'a [u8], path: &[u64]| Some(str::from_utf8(at(pair, path).first()?).unwrap());
    at(message, path).into_iter().filter_map(|pair| Some((text(pair, &[1])?, text(pair, &[2, 1])?))).collect()
}

/// An empty `ExportTraceServiceResponse`, in a gRPC frame if that was asked for.
fn accept(request: &Request) -> Reply {
    match request.header("content-type") {
        Some("application/grpc") => Reply::bytes(200, "application/grpc", vec![0; 5]).with_header("grpc-status", "0"),
        _ => Reply::empty(200),
    }
}

async fn exported(protocol: &str) -> Vec<Request> {
    exported_to(&StandIn::start(accept), protocol, &[]).await
}

async fn exported_to(collector: &Wire, protocol: &str, variables: &[(&str, &str)]) -> Vec<Request> {
    let (sandbox, stack) = (support::sandbox(&["fleet-management"]).await, FleetManagement::start());
    let mut operator = sandbox
        .operator()
        .envs(stack.env())
        .env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url())
        .env("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
        .env("OTEL_EXPORTER_OTLP_HEADERS", "x-tenant=team%20a")
        .env("OTEL_RESOURCE_ATTRIBUTES", "deployment.environment=test")
        .envs(variables.iter().copied())
        .flag("log-level", "warn")
        .start()
        .await;
    let resource = sandbox.apply_value(&pipeline("traced", "v1")).await;
    resource.ready().await;
    resource.force_sync().await;
    assert!(operator.stop().await.success());
    assert!(!operator.log().contains("dropping spans"), "{}", operator.log());
    collector.calls().into_iter().map(|call| call.request).collect()
}

fn assert_a_reconcile_has_calls_as_children(request: &[u8]) {
    let resource = text_attributes(request, &[1, 1, 1]);
    assert_eq!((resource["service.name"], resource["deployment.environment"]), ("bowline", "test"));
    let spans = at(request, &[1, 2, 2]);
    let nanos = |span, number| u64::from_le_bytes(fields(span, number)[0].try_into().unwrap());
    for span in &spans {
        assert_eq!((fields(span, 1)[0].len(), fields(span, 2)[0].len()), (16, 8));
        assert!(0 < nanos(span, 7) && nanos(span, 7) <= nanos(span, 8));
    }
    let is_ours = |span: &&&[u8]| {
        fields(span, 5) == [b"reconcile"] && text_attributes(span, &[9]).values().any(|value| value.ends_with("traced"))
    };
    let has_child = |parent: &&[u8]| {
        spans.iter().any(|span| fields(span, 4) == fields(parent, 2) && fields(span, 1) == fields(parent, 1))
    };
    assert!(spans.iter().filter(is_ours).any(has_child));
}

#[tokio::test]
async fn reconciles_are_exported_over_http() {
    let requests = exported("http/protobuf").await;
    for request in &requests {
        assert_eq!((request.path.as_str(), request.header("x-tenant")), ("/v1/traces", Some("team a")));
        assert_eq!(request.header("content-type"), Some("application/x-protobuf"));
    }
    // Protobuf messages merge by concatenation.
    assert_a_reconcile_has_calls_as_children(
        &requests.iter().flat_map(|request| request.body.to_vec()).collect::<Vec<_>>(),
    );
}

#[tokio::test]
async fn reconciles_are_exported_over_grpc() {
    let mut merged = Vec::new();
    for request in exported("grpc").await {
        assert_eq!(request.path, "/opentelemetry.proto.collector.trace.v1.TraceService/Export");
        let (frame, message) = request.body.split_at(5);
        assert_eq!(frame, [&[0][..], &(message.len() as u32).to_be_bytes()].concat());
        merged.extend(message);
    }
    assert_a_reconcile_has_calls_as_children(&merged);
}

#[tokio::test]
async fn a_failing_collector_stops_neither_reconciles_nor_shutdown() {
    let (sandbox, stack) = (support::sandbox(&["fleet-management"]).await, FleetManagement::start());
    let collector = StandIn::start(|_: &Request| Reply::empty(503));
    let settings = with_open_metrics(sandbox.operator()).envs(stack.env());
    let mut operator = settings.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url()).start().await;
    let resource = sandbox.apply_value(&pipeline("traced", "v1")).await;
    resource.ready().await;
    assert!(operator.logged("dropping spans").await.contains("503"));
    assert!(!scrape(&operator).await.contains("\nbowline_spans_dropped_total 0\n"));

    let hanging = collector.inject(When::any(), Fault::Hang);
    resource.force_sync().await;
    hanging.hit(1).await;
    resource.remove().await;
    assert!(operator.stop().await.success());
}

#[tokio::test]
async fn a_private_ca_and_gzip_work_over_both_protocols() {
    let folder = tempfile::tempdir().unwrap();
    let ca = folder.path().join("ca.crt");
    for (protocol, frame) in [("http/protobuf", 0), ("GRPC", 5)] {
        let collector = StandIn::start_tls(accept);
        std::fs::write(&ca, format!("\u{feff}{}", collector.ca_pem().unwrap().replace('\n', "\r\n"))).unwrap();
        let variables =
            [("OTEL_EXPORTER_OTLP_CERTIFICATE", ca.to_str().unwrap()), ("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")];
        let mut merged = Vec::new();
        for request in exported_to(&collector, protocol, &variables).await {
            assert_eq!(request.header("x-tenant"), Some("team a"));
            flate2::read::GzDecoder::new(&request.body[frame..]).read_to_end(&mut merged).unwrap();
        }
        assert_a_reconcile_has_calls_as_children(&merged);
    }
}

#[tokio::test]
async fn a_batch_that_meets_a_busy_collector_is_sent_again() {
    let collector = StandIn::start(accept);
    let _busy = collector.inject(When::any().times(1), Fault::Reply(Reply::empty(503)));
    let requests = exported_to(&collector, "http/protobuf", &[]).await;
    assert_eq!(requests[0].body, requests[1].body);
}

#[tokio::test]
async fn grpc_goes_through_the_proxy() {
    let collector = StandIn::start(accept);
    let (proxy, target) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), collector.address());
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let tunnel = tokio::spawn(async move {
        let mut client = BufReader::new(proxy.accept().await.unwrap().0);
        let mut head = String::new();
        while client.read_line(&mut head).await.unwrap() > 2 {}
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        let _closed = tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(target).await.unwrap()).await;
        head
    });
    // The other servers are named by their address, which is exempt.
    let named = format!("localhost:{}", target.port());
    let variables = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*format!("http://{named}")),
        ("HTTP_PROXY", &*address),
        ("NO_PROXY", "127.0.0.1"),
    ];
    assert!(!exported_to(&collector, "grpc", &variables).await.is_empty());
    let head = tokio::time::timeout(bowline_testbed::wait::PATIENCE, tunnel).await.expect("the proxy was not used");
    assert!(head.unwrap().starts_with(&format!("CONNECT {named} ")));
}

#[tokio::test]
async fn a_bad_variable_is_named_and_stops_nothing() {
    let (sandbox, stack) = (support::sandbox(&["fleet-management"]).await, FleetManagement::start());
    let untrusted = StandIn::start_tls(accept);
    let resource = sandbox.apply_value(&pipeline("traced", "v1")).await;
    for (endpoint, words) in [
        ("ftp://127.0.0.1", &["OTEL_EXPORTER_OTLP_ENDPOINT must", "tracing is off"][..]),
        (&*untrusted.url(), &["OTEL_TRACES_SAMPLER must", "invalid peer certificate"][..]),
    ] {
        let settings = sandbox.operator().envs(stack.env()).env("OTEL_TRACES_SAMPLER", "parentbased_jaeger_remote");
        let mut operator = settings.env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint).start().await;
        resource.ready().await;
        resource.force_sync().await;
        for word in words {
            operator.logged(word).await;
        }
        assert!(operator.stop().await.success());
    }
    assert!(untrusted.calls().is_empty());
}
