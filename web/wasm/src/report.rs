//! Events and hits as JSON. A body's key goes as text, since a JSON number cannot hold it.

use freerun::{Contact, Event, RayHit};
use freerun_script::{Report, Scripted};
use serde_json::{Value, json};

pub fn event(event: &Event<Scripted>) -> Value {
    let report = Report::of(event);
    json!({
        "kind": report.kind,
        "name": report.name,
        "reason": report.reason,
        "value": report.value,
        "normal": report.normal.to_array(),
        "walkable": report.walkable,
        "body": report.body.map(|key| key.0.to_string()),
    })
}

pub fn hit(hit: &RayHit) -> Value {
    json!({
        "body": hit.id.body.0.to_string(),
        "distance": hit.distance,
        "point": hit.point.to_array(),
        "normal": hit.normal.to_array(),
        "tag": hit.surface.tag,
    })
}

pub fn contact(contact: &Contact) -> Value {
    json!({
        "body": contact.id.body.0.to_string(),
        "distance": contact.gap,
        "point": contact.point.to_array(),
        "normal": contact.normal.to_array(),
        "tag": contact.surface.tag,
    })
}
