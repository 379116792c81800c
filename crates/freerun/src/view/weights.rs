//! Cross-fading between modes and clips by name, for an animation graph.

use crate::Name;
use crate::math::scalar::move_toward;

/// The latest few names, each with its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct NamedWeights([(Name, f32); 6]);

impl NamedWeights {
    pub fn get(&self, name: &str) -> f32 {
        self.0.iter().find(|(known, _)| *known == name).map_or(0.0, |&(_, weight)| weight)
    }

    /// Moves the weights of the active names toward 1 by `change`, and the others toward 0.
    pub fn blend(&mut self, active: [Name; 2], change: f32) {
        for name in active.into_iter().filter(|&name| name != Name::default()) {
            if self.0.iter().all(|&(known, _)| known != name) {
                let fading =
                    self.0.iter_mut().filter(|(known, _)| !active.contains(known) || *known == "");
                if let Some(faintest) = fading.min_by(|a, b| a.1.total_cmp(&b.1)) {
                    *faintest = (name, 0.0);
                }
            }
        }
        for (name, weight) in &mut self.0 {
            let is_active = *name != Name::default() && active.contains(name);
            *weight = move_toward(*weight, f32::from(is_active), change);
        }
    }
}
