//! Pausing an SLO's alerts.

use bowline_engine::Desired;
use bowline_engine::adapter::Imported;
use bowline_engine::upkeep::Upkeep;

use super::adapter::Slos;
use crate::json;

impl Upkeep for Slos {
    fn can_pause(&self) -> bool {
        true
    }

    /// The app has no pause. Without `alerting` it removes the burn-rate alerts and goes on recording.
    fn pause(&self, desired: &mut Desired) {
        json::take(&mut desired.body, "alerting");
    }

    fn detach(&self, imported: &mut Imported) {
        self.scope.opt_out(&mut imported.spec);
    }
}
