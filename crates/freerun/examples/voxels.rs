//! Collision of a game's own: a grid of one-metre voxels that can be dug while characters walk on it.
//!
//! The grid only lists the boxes in a region. Seams, steps, rays and hooks need nothing more.

use freerun::*;
use std::collections::BTreeSet;

/// The filled cells of a grid.
#[derive(Debug, Default)]
pub struct Voxels {
    filled: BTreeSet<[i32; 3]>,
    revision: Revision,
}

impl Voxels {
    /// Fills or empties a cell.
    pub fn set(&mut self, cell: [i32; 3], filled: bool) {
        if filled {
            self.filled.insert(cell);
        } else {
            self.filled.remove(&cell);
        }
        self.revision = Revision::new();
    }
}

fn cell_of(point: DVec3) -> [i32; 3] {
    point.to_array().map(|coordinate| coordinate.floor() as i32)
}

/// Each cell is a body. Its key follows from where it is, so every machine agrees on it.
fn key_of(cell: [i32; 3]) -> BodyKey {
    BodyKey(cell.into_iter().fold(0, |key, part| key << 21 | part as u64 & 0x1f_ffff))
}

impl Geometry for Voxels {
    fn revision(&self, _tick: u64) -> Revision {
        self.revision
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        let (low, high) = (cell_of(region.min), cell_of(region.max));
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for &cell in self.filled.range([x, y, low[2]]..=[x, y, high[2]]) {
                    sink.body(key_of(cell), cell.map(f64::from).into(), Surface::default());
                    sink.cuboid(0, Vec3::ZERO, Vec3::splat(1.0));
                }
            }
        }
    }

    /// A character that is buried comes out on top.
    fn way_out(&self, point: DVec3, _moment: Moment, _layers: Layers) -> Option<WayOut> {
        let [x, y, z] = cell_of(point);
        let top = (y..).take_while(|&y| self.filled.contains(&[x, y, z])).last()?;
        Some(WayOut::new(key_of([x, top, z]), Vec3::Y * (f64::from(top) + 1.0 - point.y) as f32))
    }
}

fn main() -> Result<(), Error> {
    let mut voxels = Voxels::default();
    for x in -2..2 {
        for z in -20..2 {
            voxels.set([x, -1, z], true);
            voxels.set([x, 0, z], z < -5);
        }
    }

    let rules: Rules = Rules::new(Tuning::default(), 60)?;
    let (mut state, mut scratch) = (State::new([0.0, 0.0, 0.0], &rules), Scratch::default());
    for tick in 0..120 {
        let input = Input::default().with_move(0.0, 1.0).with_button(Button::Jump, tick == 35);
        for event in step(&mut state, &input, &[], &rules, &voxels, &mut scratch) {
            println!("{:?}: {event:?}", state.position().to_array());
        }
    }
    Ok(())
}
