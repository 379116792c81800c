//! Events as reports show them.

use freerun::{Event, Game};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::formats::document::game::to_json;

/// An event as one flat object: its `kind`, then its fields.
#[derive(Clone, Debug, Serialize)]
pub(super) struct FlatEvent {
    pub kind: &'static str,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl<G: Game> From<&Event<G>> for FlatEvent {
    fn from(event: &Event<G>) -> Self {
        let fields = match (event, to_json(event).get_mut(event.kind()).map(Value::take)) {
            // A game's fields stay apart, so that they cannot shadow `kind`.
            (Event::Game(_), Some(own)) => Map::from_iter([("event".to_owned(), own)]),
            (_, Some(Value::Object(fields))) => fields,
            _ => Map::new(),
        };
        Self { kind: event.kind(), fields }
    }
}
