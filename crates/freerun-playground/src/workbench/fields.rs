//! One row of the panel for each kind of tuning key.

use bevy_egui::egui::{Align, Button, DragValue, Layout, RichText, Slider, SliderClamping, Ui};
use freerun::Error;
use freerun::tuning::{Key, KeyKind, Value};

use super::curve_editor::CurveEditor;
use crate::ui::theme;

/// A key as the panel shows it.
pub struct Field<'a> {
    pub key: &'a Key,
    pub value: Value,
    /// The preset's value.
    pub original: Value,
    /// The x at which the character is, if the key is a curve that it follows.
    pub marker: Option<f32>,
}

impl Field<'_> {
    /// Shows the name, the control and the help, and returns a new value if one was given.
    pub fn show(&self, ui: &mut Ui) -> Option<Result<Value, Error>> {
        let reset = ui.horizontal(|ui| self.title(ui)).inner;
        let edited = match (&self.value, &self.original) {
            (Value::Curve(curve), Value::Curve(original)) => {
                let editor =
                    CurveEditor { name: self.key.name, curve, original, marker: self.marker };
                editor.show(ui).map(|edit| edit.apply(curve, &self.key.range).map(Value::Curve))
            }
            _ => ui.horizontal(|ui| self.control(ui)).inner.map(Ok),
        };
        theme::note(ui, self.key.help());
        edited.or(reset.then(|| Ok(self.original.clone())))
    }

    /// Returns whether the key is to be reset.
    fn title(&self, ui: &mut Ui) -> bool {
        let key = self.key;
        let changed = self.value != self.original;
        let name = key.name.rsplit('.').next().unwrap_or(key.name);
        ui.label(RichText::new(name).color(if changed { theme::accent() } else { theme::TEXT }));
        if !matches!(key.kind, KeyKind::Flag | KeyKind::Choice(_)) {
            theme::note(ui, &format!("{} to {} {}", key.range.start(), key.range.end(), key.unit));
        }
        let reset = |ui: &mut Ui| changed && ui.add(Button::new("Reset").small()).clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), reset).inner
    }

    fn control(&self, ui: &mut Ui) -> Option<Value> {
        let mut value = self.value.clone();
        if self.key.kind == KeyKind::NumberOrNever {
            let mut never = value == Value::Never;
            if ui.checkbox(&mut never, "Never").changed() {
                let (least, most) = self.key.range.clone().into_inner();
                value = if never {
                    Value::Never
                } else {
                    Value::Number((0.25 * most).min(3.0).max(least))
                };
            }
        }
        match (&mut value, self.key.kind) {
            (Value::Number(number), _) => self.slider(ui, number),
            (Value::Flag(on), _) => {
                let label = if *on { "On" } else { "Off" };
                ui.checkbox(on, label);
            }
            (Value::Choice(chosen), KeyKind::Choice(names)) => {
                for &name in names {
                    ui.selectable_value(chosen, name.to_owned(), name);
                }
            }
            (Value::Vector(vector), _) => {
                for (name, part) in
                    [("x ", &mut vector.x), ("y ", &mut vector.y), ("z ", &mut vector.z)]
                {
                    ui.add(DragValue::new(part).prefix(name).speed(0.1));
                }
            }
            _ => {}
        }
        (value != self.value).then_some(value)
    }

    fn slider(&self, ui: &mut Ui, number: &mut f32) {
        let (least, most) = self.key.range.clone().into_inner();
        // Most ranges reach far beyond the useful values, which a linear scale would crowd together.
        let slider = Slider::new(number, least..=most)
            .logarithmic(least >= 0.0 && most > 4.0)
            .smallest_positive(f64::from(most).min(100.0) / 1000.0)
            .clamping(SliderClamping::Edits);
        ui.add(if self.key.kind == KeyKind::Count {
            slider.step_by(1.0).max_decimals(0)
        } else {
            slider
        });
    }
}
