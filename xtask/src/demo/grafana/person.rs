//! What a person sees and does in Grafana.

use anyhow::{Result, bail};
use bowline_testbed::{
    background,
    grafana::{Grafana, TOKEN},
    wait,
};
use serde_json::Value;

use crate::demo::stage::live_variable;

pub const RULES: &str = "/api/v1/provisioning/alert-rules";
pub const SLOS: &str = "/api/plugins/grafana-slo-app/resources/v1/slo";

/// Someone with a browser. They use the HTTP API, so the story is the same on a real Grafana.
pub struct Person {
    http: reqwest::Client,
    pub url: String,
    pub token: String,
}

impl Person {
    /// At the stand-in, or else at the Grafana that the environment names.
    pub fn at(stand_in: Option<&Grafana>) -> Result<Self> {
        Ok(match stand_in {
            Some(grafana) => Self { http: background::http_client(), url: grafana.url(), token: TOKEN.to_owned() },
            None => Self {
                http: reqwest::Client::new(),
                url: live_variable("GRAFANA_CLOUD_URL")?.trim_end_matches('/').to_owned(),
                token: live_variable("GRAFANA_CLOUD_API_KEY")?,
            },
        })
    }

    /// The reply's JSON, or `None` for a 404.
    pub async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Option<Value>> {
        let mut request = self.http.request(method.parse()?, format!("{}{path}", self.url)).bearer_auth(&self.token);
        if let Some(body) = body {
            request = request.json(body);
        }
        let reply = request.send().await?;
        match reply.status().as_u16() {
            404 => Ok(None),
            200..300 => Ok(Some(reply.json().await.unwrap_or_default())),
            status => bail!("Grafana answered {method} {path} with {status}: {}", reply.text().await?),
        }
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        Ok(self.call("GET", path, None).await?.unwrap_or_default())
    }

    /// A line for each rule, dashboard and SLO that carries this cluster id, but generated ones.
    pub async fn inventory(&self, cluster: &str) -> Result<Vec<String>> {
        let lists = [
            ("alert rule", self.get(RULES).await?, "title"),
            ("dashboard", self.get(&format!("/api/search?type=dash-db&tag=cluster={cluster}")).await?, "title"),
            ("SLO", self.get(SLOS).await?["slos"].take(), "name"),
        ];
        let mut lines = Vec::new();
        for (noun, list, title) in lists {
            let shown = list.as_array().into_iter().flatten().filter(|object| {
                let text = object.to_string();
                text.contains(cluster) && !text.contains("grafana_slo_uuid") && !text.contains(r#""deleting""#)
            });
            lines.extend(shown.map(|object| format!("Grafana has the {noun} {}", object[title])));
        }
        Ok(lines)
    }

    /// Waits until the JSON at `path` has `wanted` at `pointer`.
    pub async fn sees(&self, path: &str, pointer: &str, wanted: &str) -> Result<()> {
        wait::within(wait::PATIENCE, &format!("{wanted:?} to be back"), async || match self.get(path).await {
            Ok(object) if object.pointer(pointer).is_some_and(|found| found == wanted) => Ok(()),
            other => Err(format!("{other:?}")),
        })
        .await
    }
}
