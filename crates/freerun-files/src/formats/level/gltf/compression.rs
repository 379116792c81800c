//! Draco and meshopt. Each decoder is behind a feature, without which its files are refused by name.

use super::schema::{Meshopt, Whole};

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Whether this build can read an extension, if it is one that compresses geometry.
pub fn check(extension: &str) -> Option<Result<(), String>> {
    let (scheme, is_built) = match extension {
        DRACO => ("Draco", cfg!(feature = "draco")),
        _ if MESHOPT.contains(&extension) => ("meshopt", cfg!(feature = "meshopt")),
        _ => return None,
    };
    Some(if is_built { Ok(()) } else { Err(not_built(scheme, extension)) })
}

fn not_built(scheme: &str, extension: &str) -> String {
    format!(
        "uses {scheme} compression ({extension}), which needs the feature `{}` of freerun-files; \
         turn that on, or export it without compression",
        scheme.to_lowercase()
    )
}

/// Decodes a buffer view, whose size the caller has checked.
#[cfg(feature = "meshopt")]
pub fn meshopt(view: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>, String> {
    use meshoptimizer_rs::{Workspace, codec};

    let (count, stride, workspace) = (view.count.0, view.byte_stride.0, &mut Workspace::default());
    let decode = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(format!("`{other}` is not a meshopt mode")),
    };
    let damaged = |cause| format!("its meshopt data is damaged: {cause}");
    let mut decoded = decode(count, stride, bytes, workspace).map_err(damaged)?;
    let filter = match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => return Ok(decoded),
        "EXPONENTIAL" => codec::decode_filter_exp,
        "QUATERNION" => codec::decode_filter_quat,
        "OCTAHEDRAL" => codec::decode_filter_oct,
        other => return Err(format!("`{other}` is not a meshopt filter for geometry")),
    };
    filter(&mut decoded, count, stride, workspace).map_err(damaged)?;
    Ok(decoded)
}

#[cfg(not(feature = "meshopt"))]
pub fn meshopt(_: &Meshopt, _: &[u8]) -> Result<Vec<u8>, String> {
    Err(not_built("meshopt", MESHOPT[0]))
}

#[cfg(feature = "draco")]
pub struct DracoMesh(draco_core::Mesh);

#[cfg(feature = "draco")]
impl DracoMesh {
    /// Refuses a mesh of more than `most_triangles` before it is decoded. That is the number that
    /// the primitive declares, which has been counted toward the level's limit.
    pub fn decode(bytes: &[u8], most_triangles: usize) -> Result<Self, String> {
        use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};

        /// Room for every attribute that a vertex may have.
        const VERTEX_BYTES: u64 = 512;
        let most_points = 3 * most_triangles as u64;
        let limits = DecodeLimits::default()
            .with_max_faces(most_triangles as u64)
            .with_max_points(most_points)
            .with_max_decoded_bytes(super::limits::FILE_BYTES.min(VERTEX_BYTES * most_points));
        let mut mesh = Mesh::new();
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
        match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
            Ok(()) if mesh.num_points() as u64 <= most_points => Ok(Self(mesh)),
            Err(cause) if cause.kind() != ErrorKind::LimitExceeded => {
                Err(format!("its Draco data is damaged: {cause}"))
            }
            _ => Err(format!(
                "its Draco data holds more than the {most_triangles} triangles that it declares"
            )),
        }
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.0.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// The `width` numbers of each vertex.
    pub fn attribute(&self, id: Option<Whole>, width: usize) -> Result<Vec<f32>, String> {
        let attribute = id.and_then(|id| self.0.attribute_by_unique_id(id.0 as u32));
        let attribute = attribute.ok_or("its Draco data lacks an attribute that it lists")?;
        Ok(attribute.read_f32s(self.0.num_points(), width))
    }
}

#[cfg(not(feature = "draco"))]
pub enum DracoMesh {}

#[cfg(not(feature = "draco"))]
impl DracoMesh {
    pub fn decode(_: &[u8], _: usize) -> Result<Self, String> {
        Err(not_built("Draco", DRACO))
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        match *self {}
    }

    pub fn attribute(&self, _: Option<Whole>, _: usize) -> Result<Vec<f32>, String> {
        match *self {}
    }
}
