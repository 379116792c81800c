//! The paths of ziplines and rails: a node's `points`, its children, or the edges of its mesh.

use std::collections::BTreeMap;

use freerun::DVec3;
use serde_json::Value;

use super::accessor::{Accessor, Data};
use super::schema::{self, Document, Primitive};
use crate::formats::level::node::Node;
use crate::formats::level::{Place, extras};

/// The primitive modes that are made of edges.
const PAIRS: usize = 1;
const LOOP: usize = 2;
const STRIP: usize = 3;

/// The points that a node gives without a mesh, in the level's coordinates.
pub fn listed(document: &Document, source: &schema::Node, node: &Node) -> Option<Vec<DVec3>> {
    let points: Vec<DVec3> = match extras::get(&source.extras, "points").and_then(Value::as_array) {
        Some(points) => points.iter().map(extras::point).collect::<Option<_>>()?,
        None => {
            let children = source.children.iter().filter_map(|child| document.nodes.get(child.0));
            let place = |child: &schema::Node| {
                Place::new(child.own_name().unwrap_or_default(), child.transform().origin, 0.0)
            };
            let mut places: Vec<Place> =
                children.filter(|child| child.mesh.is_none()).map(place).collect();
            places.sort_by(Place::by_name);
            places.into_iter().map(|place| place.position).collect()
        }
    };
    (points.len() >= 2)
        .then(|| points.into_iter().map(|point| node.transform.point(point)).collect())
}

/// How many ends of edges a primitive lists, found without reading a buffer.
pub fn corner_count(document: &Document, primitive: &Primitive) -> Result<usize, String> {
    let has_edges = primitive.mode.is_some_and(|mode| (PAIRS..=STRIP).contains(&mode.0));
    let list = primitive
        .attributes
        .position
        .filter(|_| has_edges)
        .map(|at| primitive.indices.unwrap_or(at));
    list.map_or(Ok(0), |list| Ok(list.pick(&document.accessors, "accessor")?.count.0))
}

/// The edges of a primitive, in its own coordinates.
pub fn edges(data: &Data, primitive: &Primitive) -> Result<Vec<[DVec3; 2]>, String> {
    let count = corner_count(data.document, primitive)?;
    let (Some(positions), Some(mode), 2..) = (primitive.attributes.position, primitive.mode, count)
    else {
        return Ok(Vec::new());
    };
    let positions: Accessor<3> = data.accessor(positions)?;
    let indices: Option<Accessor<1>> = primitive.indices.map(|i| data.accessor(i)).transpose()?;
    let point = |corner: usize| match indices
        .as_ref()
        .map_or(corner, |list| list.get(corner)[0] as usize)
    {
        index if index < positions.count => Ok(DVec3::from(positions.get(index))),
        index => Err(format!("an edge uses vertex {index}, but there are {}", positions.count)),
    };
    let starts =
        (0..count - usize::from(mode.0 != LOOP)).step_by(if mode.0 == PAIRS { 2 } else { 1 });
    starts.map(|start| Ok([point(start)?, point((start + 1) % count)?])).collect()
}

/// Joins edges, in any order and direction, into paths. A path ends where the edges fork or stop.
pub fn chain(edges: &[[DVec3; 2]]) -> Vec<Vec<DVec3>> {
    let key = |point: DVec3| point.to_array().map(|c| (c + 0.0).to_bits());
    let mut meeting = BTreeMap::<_, Vec<usize>>::new();
    let mut is_used: Vec<bool> = edges.iter().map(|&[from, to]| key(from) == key(to)).collect();
    for (index, edge) in edges.iter().enumerate().filter(|&(index, _)| !is_used[index]) {
        edge.iter().for_each(|&end| meeting.entry(key(end)).or_default().push(index));
    }
    let is_end = |point| meeting.get(&key(point)).is_some_and(|edges| edges.len() != 2);
    let starts = || edges.iter().enumerate().flat_map(|(index, edge)| edge.map(|end| (index, end)));
    let mut paths = Vec::new();
    // What is left after the paths that have ends is loops.
    for (first, start) in starts().filter(|&(_, point)| is_end(point)).chain(starts()) {
        let (mut path, mut next) = (vec![start], Some(first).filter(|&edge| !is_used[edge]));
        while let Some(edge) = next {
            is_used[edge] = true;
            let [from, to] = edges[edge];
            let far = if key(from) == key(path[path.len() - 1]) { to } else { from };
            path.push(far);
            let onward = meeting[&key(far)].iter().copied().take(2).find(|&edge| !is_used[edge]);
            next = onward.filter(|_| !is_end(far));
        }
        paths.extend((path.len() >= 2).then_some(path));
    }
    paths
}

/// The warning for a line that has no path.
pub fn pathless(node: &Node) -> String {
    let hint = "give it `points`, empty children, or a mesh that is exported with its loose edges";
    format!("{} is marked as a line, but has no path; {hint}", node.describe())
}
