//! First manifests of Grafana's kinds, from prompts or from flags.

mod alert;
mod dashboard;
mod slo;

use bowline_engine::tooling::generate::{Generator, Question};

pub fn all() -> Vec<Generator> {
    vec![
        Generator::new("alert", "A GrafanaAlertRule", crate::rule::id(), alert::draft),
        Generator::new("dashboard", "A GrafanaDashboard", crate::dashboard::id(), dashboard::draft),
        Generator::new("slo", "A GrafanaSLO", crate::slo::id(), slo::draft),
    ]
}

fn which_folder() -> Question<'static> {
    Question::new("--folder", "Folder:", "a title, or a path such as payments/alerts; it is made if missing")
}

fn which_datasource() -> Question<'static> {
    Question::new("--datasource", "Datasource:", "its uid in Grafana").or(super::DEFAULT_DATASOURCE)
}
