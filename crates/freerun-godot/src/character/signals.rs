//! Events as signals.

use crate::convert::IntoGodot;
use crate::driver;
use crate::scene::Scene;
use freerun::Event;
use freerun_script::{Report, Scripted};
use godot::prelude::*;

pub fn emit(character: InstanceId, event: &Event<Scripted>, scene: &Scene) {
    let report = Report::of(event);
    let name = || report.name.godot().to_variant();
    let reason = || report.reason.godot().to_variant();
    let value = || report.value.to_variant();
    let (signal, mut arguments) = match report.kind {
        "started" => ("move_started", vec![name(), reason()]),
        "ended" => ("move_ended", vec![name(), reason()]),
        "refused" => ("move_refused", vec![name(), reason()]),
        "take_off" => ("took_off", vec![reason()]),
        "apex" => ("apex_reached", vec![]),
        "landed" => ("landed", vec![value()]),
        "impact" => ("impacted", vec![value(), report.normal.godot().to_variant()]),
        "crushed" => ("crushed", vec![]),
        "teleported" => ("teleported", vec![]),
        "entered" => ("volume_entered", vec![name()]),
        "left" => ("volume_exited", vec![name()]),
        "game" => ("move_event", vec![name(), value()]),
        _ => return,
    };
    // An earlier signal may free the other node, so that is looked up at the last moment.
    let other = report.body.map(|body| scene.mirror.borrow().owner(body));
    driver::later(move || {
        let node = |id: Option<_>| id.and_then(|id| Gd::<Node3D>::try_from_instance_id(id).ok());
        arguments.extend(other.map(|id| node(id).to_variant()));
        if let Some(mut character) = node(Some(character)) {
            character.emit_signal(signal, &arguments);
        }
    });
}
