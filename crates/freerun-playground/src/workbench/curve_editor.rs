//! The plot in which a curve is drawn with the mouse.

use bevy_egui::egui::{
    Button, Color32, CursorIcon, DragValue, Id, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2,
};
use egui_plot::{AxisHints, Line, Plot, PlotBounds, PlotPoint, PlotTransform, Points, VLine};
use freerun::{Curve, Interpolation};

use super::curve_edit::Edit;
use crate::look::palette::{self, on_screen};
use crate::ui::theme;

const HEIGHT: f32 = 160.0;
const SAMPLES: usize = 120;
/// Points from a key to the handles of its slopes.
const HANDLE_LENGTH: f32 = 34.0;

/// What the editor keeps from frame to frame.
#[derive(Clone, Copy, Default)]
struct Memory {
    selected: usize,
    /// The axes hold still during a drag, or the key would run away from the pointer.
    held_bounds: Option<PlotBounds>,
}

pub struct CurveEditor<'a> {
    pub name: &'a str,
    pub curve: &'a Curve,
    /// The preset's curve, shown faintly.
    pub original: &'a Curve,
    /// The x at which the character is.
    pub marker: Option<f32>,
}

impl CurveEditor<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Edit> {
        let id = Id::new(self.name);
        let mut memory: Memory = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        memory.selected = memory.selected.min(self.curve.keys().len() - 1);
        let bounds = memory.held_bounds.unwrap_or_else(|| self.fitting_bounds());
        memory.held_bounds = ui.input(|input| input.pointer.any_down()).then_some(bounds);

        let (response, axes) = self.plot(ui, bounds);
        let clicked = response.interact_pointer_pos().filter(|_| response.double_clicked());
        let edits = [
            clicked.map(|pointer| Edit::Add(value_at(&axes, pointer))),
            self.slope_handles(ui, &axes, memory.selected),
            self.key_handles(ui, &axes, &mut memory.selected),
            ui.horizontal(|ui| self.key_fields(ui, memory.selected)).inner,
            ui.horizontal(|ui| self.slope_fields(ui, memory.selected)).inner,
        ];
        ui.data_mut(|data| data.insert_temp(id, memory));
        edits.into_iter().flatten().next()
    }

    /// With room above and to the right, for a key to be dragged into.
    fn fitting_bounds(&self) -> PlotBounds {
        let mut bounds = PlotBounds::NOTHING;
        for key in self.curve.keys().iter().chain(self.original.keys()) {
            bounds.extend_with(&PlotPoint::new(key.x, key.y));
        }
        // Slopes that were set by hand can take the curve beyond its keys.
        for sample in 0..SAMPLES {
            let x = bounds.min()[0] + bounds.width() * sample as f64 / SAMPLES as f64;
            bounds.extend_with_y(self.curve.value(x as f32).into());
        }
        let ([left, bottom], [right, top]) = (bounds.min(), bounds.max());
        let [width, height] = [bounds.width(), bounds.height()].map(|size| size.max(0.1));
        PlotBounds::from_min_max(
            [left - 0.06 * width, bottom - 0.15 * height],
            [right + 0.25 * width, top + 0.7 * height],
        )
    }

    fn plot(&self, ui: &mut Ui, bounds: PlotBounds) -> (Response, PlotTransform) {
        let line = |curve: &Curve| {
            let point = |sample| {
                let x = bounds.min()[0] + bounds.width() * sample as f64 / SAMPLES as f64;
                [x, curve.value(x as f32).into()]
            };
            Line::new("", (0..=SAMPLES).map(point).collect::<Vec<_>>()).allow_hover(false)
        };
        let plot = Plot::new(self.name)
            .height(HEIGHT)
            .grid_spacing(10.0..=300.0)
            .grid_color(on_screen(palette::SLATE))
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(22.0..=28.0)])
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .allow_double_click_reset(false)
            .show_x(false)
            .show_y(false);
        let shown = plot.show(ui, |plot| {
            plot.set_plot_bounds(bounds);
            plot.line(line(self.original).color(Color32::from_gray(100)));
            plot.line(line(self.curve).color(theme::accent()).width(2.0));
            if let Some(x) = self.marker {
                let colour = on_screen(palette::GHOST);
                let point = [x, self.curve.value(x)].map(f64::from);
                plot.vline(VLine::new("", x).color(colour.gamma_multiply(0.5)));
                plot.points(Points::new("", point).radius(5.0).color(colour));
            }
        });
        (shown.response, shown.transform)
    }

    fn key_handles(&self, ui: &Ui, axes: &PlotTransform, selected: &mut usize) -> Option<Edit> {
        let mut edit = None;
        for index in 0..self.curve.keys().len() {
            let colour = if index == *selected { Color32::WHITE } else { theme::accent() };
            let id = Id::new((self.name, index));
            let response = handle(ui, id, self.on_plot(axes, index), 5.0, colour);
            if response.is_pointer_button_down_on() || response.clicked() {
                *selected = index;
            }
            if response.secondary_clicked() {
                edit = Some(Edit::Remove(index));
            } else if let Some(pointer) = dragged_to(&response) {
                edit = Some(Edit::Move(index, value_at(axes, axes.frame().clamp(pointer))));
            }
        }
        edit
    }

    /// Dragging one handle turns both, unless Alt is held.
    fn slope_handles(&self, ui: &Ui, axes: &PlotTransform, index: usize) -> Option<Edit> {
        let centre = self.on_plot(axes, index);
        let [across, upward] = axes.dpos_dvalue().map(|scale| scale as f32);
        let mut slopes = self.curve.key_slopes()[index];
        let mut edit = None;
        let sides = [(0, -1.0, index > 0), (1, 1.0, index + 1 < self.curve.keys().len())];
        for (side, sign, _) in sides.into_iter().filter(|&(.., has_span)| has_span) {
            let end =
                centre + sign * HANDLE_LENGTH * vec2(across, slopes[side] * upward).normalized();
            ui.painter().line_segment([centre, end], Stroke::new(1.0, theme::DIM));
            let response = handle(ui, Id::new((self.name, "slope", side)), end, 3.0, theme::DIM);
            if let Some(pointer) = dragged_to(&response) {
                let reach = sign * (pointer - centre);
                slopes[side] = (reach.y / upward) / (reach.x.max(1.0) / across);
                if !ui.input(|input| input.modifiers.alt) {
                    slopes = [slopes[side]; 2];
                }
                edit = Some(Edit::Slopes(index, Some(slopes)));
            }
        }
        edit
    }

    fn key_fields(&self, ui: &mut Ui, index: usize) -> Option<Edit> {
        let key = self.curve.keys()[index];
        let moved = number_pair(ui, ["x ", "y "], [key.x, key.y]).map(|to| Edit::Move(index, to));
        let add = ui.button("Add").on_hover_text("Or double-click the plot").clicked();
        let remove = ui.add_enabled(self.curve.keys().len() > 1, Button::new("Remove"));
        let remove = remove.on_hover_text("Or right-click the key").clicked();
        moved
            .or(add.then(|| Edit::beside(self.curve, index)))
            .or(remove.then_some(Edit::Remove(index)))
    }

    fn slope_fields(&self, ui: &mut Ui, index: usize) -> Option<Edit> {
        let slopes = self.curve.key_slopes()[index];
        let mut edit =
            number_pair(ui, ["in ", "out "], slopes).map(|to| Edit::Slopes(index, Some(to)));
        let mut automatic = self.curve.keys()[index].slopes.is_none();
        if ui.checkbox(&mut automatic, "Auto").changed() {
            edit = Some(Edit::Slopes(index, (!automatic).then_some(slopes)));
        }
        let mut linear = self.curve.interpolation() == Interpolation::Linear;
        if ui.checkbox(&mut linear, "Linear").changed() {
            edit = Some(Edit::Interpolate(if linear {
                Interpolation::Linear
            } else {
                Interpolation::Smooth
            }));
        }
        edit
    }

    fn on_plot(&self, axes: &PlotTransform, index: usize) -> Pos2 {
        let key = self.curve.keys()[index];
        axes.position_from_point(&PlotPoint::new(key.x, key.y))
    }
}

fn handle(ui: &Ui, id: Id, centre: Pos2, radius: f32, colour: Color32) -> Response {
    let area = Rect::from_center_size(centre, Vec2::splat(16.0));
    let response = ui.interact(area, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Grab);
    ui.painter().circle_filled(centre, radius + f32::from(response.hovered()), colour);
    response
}

/// The frame of the release counts too, since a quick drag can end between two frames.
fn dragged_to(response: &Response) -> Option<Pos2> {
    response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
}

fn value_at(axes: &PlotTransform, pointer: Pos2) -> [f32; 2] {
    let point = axes.value_from_position(pointer);
    [point.x as f32, point.y as f32]
}

fn number_pair(ui: &mut Ui, names: [&str; 2], mut numbers: [f32; 2]) -> Option<[f32; 2]> {
    let mut changed = false;
    for (name, number) in names.into_iter().zip(&mut numbers) {
        let field = DragValue::new(number).prefix(name).speed(0.01).max_decimals(3);
        changed |= ui.add(field.update_while_editing(false)).changed();
    }
    changed.then_some(numbers)
}
