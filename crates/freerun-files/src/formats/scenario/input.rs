//! An `[[input]]` table.

use freerun::{Button, Game, Input, RawInput};

use crate::Result;
use crate::formats::document::{Field, Table, game, literal};

/// `input`, with what the table names changed.
pub(super) fn read<G: Game>(mut input: Input<G>, table: &Table) -> Result<Input<G>> {
    if let Some(field) = table.get("raw") {
        input.raw = raw(field)?;
    }
    if let Some(field) = table.get("move") {
        input = with_stick(input, field.numbers("[right, forward]")?);
    }
    if let Some(yaw) = table.read("yaw", Field::number)? {
        input = with_yaw(input, yaw);
    }
    if let Some(pitch) = table.read("pitch", Field::number)? {
        input = with_pitch(input, pitch);
    }
    if let Some(field) = table.get("hold") {
        input.raw.buttons = 0;
        for name in field.list("a list of buttons such as [\"jump\"]")? {
            input = input.holding(name.choice("button", Button::ALL, Button::name)?);
        }
    }
    if let Some(field) = table.get("game") {
        input.game = game::read(&input.game, field)?;
    }
    Ok(input)
}

/// The keys that turn `before` into exactly `input`.
pub(super) fn toml<G: Game>(before: &Input<G>, input: &Input<G>) -> String {
    let new = input.raw;
    let mut text = plain_keys(before, input).unwrap_or_else(|| {
        let [right, forward] = new.stick;
        literal::line(
            "raw",
            format_args!("[{right}, {forward}, {}, {}, {}]", new.yaw, new.pitch, new.buttons),
        )
    });
    if input.game != before.game {
        text += &literal::line("game", game::inline(&input.game));
    }
    text
}

/// The keys that people write, if they can say what has changed.
fn plain_keys<G: Game>(before: &Input<G>, input: &Input<G>) -> Option<String> {
    let (old, new) = (before.raw, input.raw);
    let mut text = String::new();
    if old.stick != new.stick {
        let stick = shortest(input.movement(), |stick| with_stick(*input, stick) == *input)?;
        text += &literal::line("move", literal::numbers(stick));
    }
    if old.yaw != new.yaw {
        let [yaw] = shortest([input.yaw()], |[yaw]| with_yaw(*input, yaw) == *input)?;
        text += &literal::line("yaw", literal::number(yaw));
    }
    if old.pitch != new.pitch {
        let [pitch] = shortest([input.pitch()], |[pitch]| with_pitch(*input, pitch) == *input)?;
        text += &literal::line("pitch", literal::number(pitch));
    }
    if old.buttons != new.buttons {
        let held: Vec<Button> =
            Button::ALL.iter().copied().filter(|&button| input.held(button)).collect();
        if held.len() != new.buttons.count_ones() as usize {
            return None;
        }
        text += &literal::line(
            "hold",
            literal::list(held.iter().map(|button| literal::text(button.name()))),
        );
    }
    Some(text)
}

/// `numbers` with the fewest decimals that are still `right`.
fn shortest<const N: usize>(
    numbers: [f32; N],
    right: impl Fn([f64; N]) -> bool,
) -> Option<[f64; N]> {
    let rounded =
        |scale: f64| numbers.map(|number| (f64::from(number) * scale).round() / scale + 0.0);
    [1.0, 10.0, 100.0, 1e3, 1e4].into_iter().map(rounded).find(|&numbers| right(numbers))
}

fn with_stick<G: Game>(input: Input<G>, stick: [f64; 2]) -> Input<G> {
    // Keeps the direction of a push that is too long for an `f32` to square.
    let excess = (stick[0].abs().max(stick[1].abs()) / 2.0).max(1.0);
    input.with_move((stick[0] / excess) as f32, (stick[1] / excess) as f32)
}

fn with_yaw<G: Game>(mut input: Input<G>, degrees: f64) -> Input<G> {
    input.raw.yaw = input.with_look((degrees % 360.0) as f32, 0.0).raw.yaw;
    input
}

fn with_pitch<G: Game>(mut input: Input<G>, degrees: f64) -> Input<G> {
    input.raw.pitch = input.with_look(0.0, degrees as f32).raw.pitch;
    input
}

fn raw(field: &Field) -> Result<RawInput> {
    const FORM: &str = "[right, forward, yaw, pitch, buttons] in stored units";
    let numbers: [f64; 5] = field.numbers(FORM)?;
    let mut raw = RawInput::default();
    raw.stick = [numbers[0] as i8, numbers[1] as i8];
    (raw.yaw, raw.pitch, raw.buttons) = (numbers[2] as u16, numbers[3] as i16, numbers[4] as u16);
    let stored: [f64; 5] = [
        raw.stick[0].into(),
        raw.stick[1].into(),
        raw.yaw.into(),
        raw.pitch.into(),
        raw.buttons.into(),
    ];
    if stored == numbers { Ok(raw) } else { Err(field.expected(FORM)) }
}
