//! What can be done to a curve, apart from how it is shown. Each edit keeps the keys in order.

use std::ops::RangeInclusive;

use freerun::{Curve, CurveKey, Error, Interpolation};

/// Edited numbers are rounded to this, so that a saved file reads well. Keys stay this far apart.
const GRAIN: f32 = 0.001;

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Move(usize, [f32; 2]),
    Add([f32; 2]),
    Remove(usize),
    /// With `None`, the interpolation chooses again.
    Slopes(usize, Option<[f32; 2]>),
    Interpolate(Interpolation),
}

impl Edit {
    /// The edited curve, whose values stay within `range`.
    pub fn apply(self, curve: &Curve, range: &RangeInclusive<f32>) -> Result<Curve, Error> {
        let within = |y: f32| tidy(y).clamp(*range.start(), *range.end());
        let (mut keys, mut interpolation) = (curve.keys().to_vec(), curve.interpolation());
        match self {
            Self::Move(index, [x, y]) => {
                let least =
                    index.checked_sub(1).map_or(f32::MIN, |before| tidy(keys[before].x + GRAIN));
                let most = keys.get(index + 1).map_or(f32::MAX, |after| tidy(after.x - GRAIN));
                if least <= most {
                    keys[index].x = tidy(x).clamp(least, most);
                }
                keys[index].y = within(y);
            }
            Self::Add([x, y]) => {
                let key = CurveKey::new(tidy(x), within(y));
                keys.insert(keys.partition_point(|other| other.x < key.x), key);
            }
            Self::Remove(index) => drop(keys.remove(index)),
            Self::Slopes(index, slopes) => {
                keys[index].slopes = slopes.map(|slopes| slopes.map(tidy))
            }
            Self::Interpolate(chosen) => interpolation = chosen,
        }
        Curve::with_interpolation(keys, interpolation)
    }

    /// Adds a key on the curve, halfway from this one to its neighbour.
    pub fn beside(curve: &Curve, index: usize) -> Self {
        let keys = curve.keys();
        let neighbour = keys.get(index + 1).or(index.checked_sub(1).map(|before| &keys[before]));
        let x = neighbour.map_or(keys[index].x + 1.0, |other| other.x.midpoint(keys[index].x));
        Self::Add([x, curve.value(x)])
    }
}

fn tidy(number: f32) -> f32 {
    let grains = (1.0 / GRAIN).round();
    (number * grains).round() / grains + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jump() -> Curve {
        Curve::new([[0.0, 0.0], [0.35, 1.2], [0.7, 0.0]]).unwrap()
    }

    fn points_after(edit: Edit) -> Vec<[f32; 2]> {
        let curve = edit.apply(&jump(), &(0.0..=10.0)).unwrap();
        curve.keys().iter().map(|key| [key.x, key.y]).collect()
    }

    #[test]
    fn a_dragged_key_is_rounded_and_stops_at_its_neighbour_and_the_range() {
        assert_eq!(points_after(Edit::Move(1, [0.40004, 2.12345]))[1], [0.4, 2.123]);
        assert_eq!(points_after(Edit::Move(1, [5.0, 50.0]))[1], [0.699, 10.0]);
        assert_eq!(points_after(Edit::Move(1, [-5.0, -50.0]))[1], [0.001, 0.0]);
    }

    #[test]
    fn keys_are_added_in_order_and_removed() {
        assert_eq!(points_after(Edit::Add([0.5, 1.0]))[2], [0.5, 1.0]);
        // The curve is a parabola, which has three quarters of its height halfway down.
        assert_eq!(points_after(Edit::beside(&jump(), 2))[2], [0.525, 0.9]);
        assert_eq!(points_after(Edit::Remove(1)), [[0.0, 0.0], [0.7, 0.0]]);
    }

    #[test]
    fn slopes_are_set_and_given_back() {
        let steep = Edit::Slopes(0, Some([0.0, 9.0])).apply(&jump(), &(0.0..=10.0)).unwrap();
        assert_eq!(steep.slope(0.0), 9.0);
        assert_eq!(Edit::Slopes(0, None).apply(&steep, &(0.0..=10.0)).unwrap(), jump());
    }

    #[test]
    fn a_second_key_in_one_place_is_refused() {
        assert!(Edit::Add([0.35, 2.0]).apply(&jump(), &(0.0..=10.0)).is_err());
    }
}
