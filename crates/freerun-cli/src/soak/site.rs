//! A level and the props of one life, as one geometry. The level is not loaded again for them.

use freerun::{
    BodyKey, DVec3, Geometry, Layers, Moment, Pose, Ray, Region, Revision, Sink, WayOut, World,
};

pub struct Site<'a> {
    level: &'a dyn Geometry,
    props: &'a World,
}

impl<'a> Site<'a> {
    pub fn new(level: &'a dyn Geometry, props: &'a World) -> Self {
        Self { level, props }
    }
}

impl Geometry for Site<'_> {
    /// The props never change, and no cache outlives them.
    fn revision(&self, tick: u64) -> Revision {
        self.level.revision(tick)
    }

    fn gather(&self, region: &Region, sink: &mut Sink<'_>) {
        self.level.gather(region, sink);
        self.props.gather(region, sink);
    }

    fn gather_moving(&self, region: &Region, sink: &mut Sink<'_>) {
        self.level.gather_moving(region, sink);
        self.props.gather_moving(region, sink);
    }

    fn has_moving_bodies(&self) -> bool {
        self.level.has_moving_bodies() || self.props.has_moving_bodies()
    }

    fn along_ray(&self, ray: &Ray, sink: &mut Sink<'_>) {
        self.level.along_ray(ray, sink);
        self.props.along_ray(ray, sink);
    }

    fn pose(&self, body: BodyKey, moment: Moment) -> Option<Pose> {
        self.props.pose(body, moment).or_else(|| self.level.pose(body, moment))
    }

    fn way_out(&self, point: DVec3, moment: Moment, layers: Layers) -> Option<WayOut> {
        let ways = [self.level, self.props].map(|part| part.way_out(point, moment, layers));
        ways.into_iter().flatten().min_by(|a, b| {
            a.offset
                .length_squared()
                .total_cmp(&b.offset.length_squared())
                .then(a.body.cmp(&b.body))
        })
    }
}
