//! Shows each tuning key's help under it in the inspector.
//!
//! Godot's tooltips come from a class's documentation, which cannot describe properties that are
//! listed at run time.

use super::{FreerunTuning, properties};
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    EditorInspectorPlugin, EditorPlugin, IEditorInspectorPlugin, IEditorPlugin, Label,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

const DIMMED: Color = Color::from_rgba(1.0, 1.0, 1.0, 0.55);

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct FreerunEditorPlugin {
    help: Option<Gd<FreerunTuningHelp>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FreerunEditorPlugin {
    fn enter_tree(&mut self) {
        let help = self.help.insert(FreerunTuningHelp::new_gd()).clone();
        self.base_mut().add_inspector_plugin(&help);
    }

    fn exit_tree(&mut self) {
        if let Some(help) = self.help.take() {
            self.base_mut().remove_inspector_plugin(&help);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorInspectorPlugin)]
struct FreerunTuningHelp {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for FreerunTuningHelp {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| object.try_cast::<FreerunTuning>().is_ok())
    }

    fn parse_property(
        &mut self,
        _object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        _hint: PropertyHint,
        _hint_text: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        if let Some(key) = properties::key(&StringName::from(&name)) {
            let mut label = Label::new_alloc();
            label.set_text(&properties::help(key));
            label.set_autowrap_mode(AutowrapMode::WORD_SMART);
            label.set_modulate(DIMMED);
            self.base_mut().add_property_editor_ex(&name, &label).add_to_end(true).done();
        }
        false
    }
}
