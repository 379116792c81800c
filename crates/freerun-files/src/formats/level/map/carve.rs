//! Keeps the outside of a heap of brushes, by cutting from each face what other brushes bury.
//!
//! Each cut hands its pieces only the brushes that touch them. So a floor under a thousand crates is
//! halved again and again, and is not cut a thousand times over.

use super::brush::{Brush, Cut, Face, ON_PLANE, Polygon};
use super::contents::Look;
use super::index::{Budget, Index};
use crate::formats::level::bounds::Bounds;

/// The cosine of the largest angle between two planes that a face can be said to share.
const PARALLEL: f64 = 0.999;

/// What is left of a face.
pub struct Piece<'b> {
    pub polygon: Polygon,
    pub look: Look,
    pub brush: &'b Brush,
    /// It is seen through a clip brush, and cannot be touched.
    pub is_covered: bool,
}

pub fn outside<'b>(brushes: &'b [Brush], budget: &mut Budget) -> Result<Vec<Piece<'b>>, String> {
    let index = Index::of(brushes.iter().map(|brush| brush.bounds));
    let is_clear: Vec<bool> = brushes.iter().map(Brush::is_clear).collect();
    // Where faces of two brushes coincide, the lower rank keeps its face.
    let rank = |brush: usize| (is_clear[brush], brush);
    let mut pieces = Vec::new();
    for (own, brush) in brushes.iter().enumerate() {
        for face in &brush.faces {
            budget.begin_face();
            let near = index.near(reach(&face.polygon), budget)?.into_iter().filter(|&i| i != own);
            let cutter = |i: usize| Cutter { brush: &brushes[i], wins_ties: rank(i) < rank(own) };
            let (clear, opaque): (Vec<_>, Vec<_>) = near.partition(|&i| is_clear[i]);
            let [clear, opaque] =
                [clear, opaque].map(|list| Vec::from_iter(list.into_iter().map(cutter)));
            let mut keep = |polygon, is_covered| {
                pieces.push(Piece { polygon, look: face.look, brush, is_covered });
            };
            let [seen, _] = carve(face, face.polygon.clone(), &opaque, budget)?;
            for polygon in seen {
                let [open, covered] = carve(face, polygon, &clear, budget)?;
                open.into_iter().for_each(|polygon| keep(polygon, false));
                if face.look == Look::Drawn {
                    covered.into_iter().for_each(|polygon| keep(polygon, true));
                }
            }
        }
    }
    Ok(pieces)
}

fn reach(polygon: &Polygon) -> Bounds {
    Bounds::of(polygon.iter().copied()).grown(ON_PLANE)
}

/// The pieces of a polygon of `face` that are outside all the cutters, and those that are in one.
fn carve(
    face: &Face,
    polygon: Polygon,
    cutters: &[Cutter],
    budget: &mut Budget,
) -> Result<[Vec<Polygon>; 2], String> {
    let mut touching = |polygon: Polygon, cutters: &[Cutter<'_>], among: &[usize]| {
        budget.spend(among.len())?;
        let reach = reach(&polygon);
        let touch = among.iter().copied().filter(|&i| cutters[i].brush.bounds.meets(&reach));
        Ok::<_, String>((polygon, touch.collect::<Vec<_>>()))
    };
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    let mut waiting = vec![touching(polygon, cutters, &Vec::from_iter(0..cutters.len()))?];
    while let Some((polygon, mut near)) = waiting.pop() {
        if near.is_empty() {
            outside.push(polygon);
            continue;
        }
        let cutter = &cutters[near.swap_remove(near.len() / 2)];
        match cutter.split(face, &polygon) {
            None => waiting.push((polygon, near)),
            Some((around, within)) => {
                inside.push(within);
                for piece in around {
                    waiting.push(touching(piece, cutters, &near)?);
                }
            }
        }
    }
    Ok([outside, inside])
}

struct Cutter<'b> {
    brush: &'b Brush,
    wins_ties: bool,
}

impl Cutter<'_> {
    /// The pieces of a polygon around the brush and the piece within it, unless it is all outside.
    fn split(&self, face: &Face, polygon: &Polygon) -> Option<(Vec<Polygon>, Polygon)> {
        let (mut around, mut within) = (Vec::new(), None::<Polygon>);
        for Face { plane, .. } in &self.brush.faces {
            match plane.cut(within.as_ref().unwrap_or(polygon)) {
                Cut::Front => return None,
                Cut::On if !self.wins_ties && plane.normal.dot(face.plane.normal) > PARALLEL => {
                    return None;
                }
                Cut::On | Cut::Behind => {}
                Cut::Across { front, behind } => {
                    around.push(front);
                    within = Some(behind);
                }
            }
        }
        Some((around, within.unwrap_or_else(|| polygon.clone())))
    }
}
