//! One Grafana address with several organisations, which only a token tells apart.

use serde_json::json;

use super::Grafana;
use crate::server::{Backend, Reply, Request, StandIn};

/// The organisations of one server. Their ids count from 1.
pub struct Organisations(Vec<Grafana>);

impl Organisations {
    /// Serves `members` at one address. From now on each accepts only its token.
    pub fn serve(members: &[(&Grafana, &str)]) -> StandIn<Self> {
        for (member, token) in members {
            member.with(|state| state.tokens = [(*token).to_owned()].into());
        }
        StandIn::start(Self(members.iter().map(|(member, _)| (*member).clone()).collect()))
    }

    fn place_of(&self, request: &Request) -> usize {
        let token = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        let accepts = |member: &Grafana| member.with(|state| token.is_some_and(|token| state.tokens.contains(token)));
        self.0.iter().position(accepts).unwrap_or_default()
    }
}

impl Backend for Organisations {
    fn arrive(&mut self, request: &Request) {
        self.0[self.place_of(request)].with(|state| state.arrive(request));
    }

    fn handle(&mut self, request: &Request) -> Reply {
        let place = self.place_of(request);
        match self.0[place].with(|state| state.handle(request)) {
            reply if reply.status == 200 && request.path == "/api/org" => {
                Reply::json(200, &json!({"id": place + 1, "name": format!("Org {}", place + 1)}))
            }
            reply => reply,
        }
    }
}
