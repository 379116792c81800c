//! Generic code is compiled with the settings of the first crate that uses it. This one is optimised
//! for speed, so that the step is too, while the rest of the module is optimised for size.

use freerun::{Effect, Geometry, Rules, Scratch, State};
use freerun_script::{Controls, Scripted};

/// [`freerun::step`], with the next input of some controls.
#[inline(never)]
pub fn step(
    state: &mut State<Scripted>,
    controls: &mut Controls,
    effects: &[Effect],
    rules: &Rules<Scripted>,
    geometry: &dyn Geometry,
    scratch: &mut Scratch<Scripted>,
) {
    freerun::step(state, &controls.take(), effects, rules, geometry, scratch);
}
