//! Reads numbers out of buffers: interleaved or packed, float or quantised, dense or sparse.
//!
//! Opening an accessor checks every range once. After that any element can be read in place, so a
//! mesh costs only the vertices that it uses.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::buffers::Buffer;
use super::compression;
use super::schema::{self, Document, Whole};
use crate::formats::level::limits;

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    /// From an accessor's `componentType`, which is the number of the type in OpenGL.
    fn from_code(code: Whole) -> Result<Self, String> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(format!("{other} is not a component type")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number at the start of `b`.
    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => b[0].cast_signed().into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }

    /// The number that stands for 1 when normalised, if this is an integer type.
    fn unit(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }
}

/// Elements of `N` numbers that are known to lie within their bytes.
struct Elements<'a, const N: usize> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    count: usize,
    component: Component,
}

impl<const N: usize> Elements<'_, N> {
    fn get(&self, index: usize) -> [f64; N] {
        let element = &self.bytes[index * self.stride..];
        std::array::from_fn(|i| self.component.read(&element[i * self.component.size()..]))
    }
}

impl Elements<'_, 1> {
    /// Where `wanted` is in this rising list.
    fn find(&self, wanted: f64) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.get(middle)[0] {
                found if found == wanted => return Some(middle),
                found if found < wanted => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }
}

/// A list of elements of `N` numbers each.
pub struct Accessor<'a, const N: usize> {
    pub count: usize,
    /// Absent when all is zero but for the sparse elements.
    dense: Option<Elements<'a, N>>,
    /// Which elements are replaced, and by what.
    sparse: Option<(Elements<'a, 1>, Elements<'a, N>)>,
    unit: Option<f64>,
}

impl<const N: usize> Accessor<'_, N> {
    /// The element at `index`, which must be below `count`.
    pub fn get(&self, index: usize) -> [f64; N] {
        let replaced = (self.sparse.as_ref())
            .and_then(|(indices, values)| Some(values.get(indices.find(index as f64)?)));
        let element = replaced
            .or_else(|| self.dense.as_ref().map(|dense| dense.get(index)))
            .unwrap_or([0.0; N]);
        match self.unit {
            Some(unit) => element.map(|number| (number / unit).max(-1.0)),
            None => element,
        }
    }

    /// The same accessor, with numbers that were decoded from elsewhere.
    pub fn with_numbers(self, numbers: &[f32]) -> Self {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let (count, component) = (numbers.len() / N, Component::F32);
        let dense = Elements { bytes, stride: N * component.size(), count, component };
        Self { count, dense: Some(dense), ..self }
    }

    pub fn is_all_zero(&self) -> bool {
        self.dense.is_none() && self.sparse.is_none()
    }
}

/// A document with the bytes of its buffers.
pub struct Data<'a> {
    pub document: &'a Document<'a>,
    buffers: Vec<Buffer<'a>>,
    /// For each buffer view that is compressed, its bytes once they have been needed.
    decoded: Vec<OnceCell<Result<Vec<u8>, String>>>,
    decoded_bytes: Cell<usize>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document<'a>, buffers: Vec<Buffer<'a>>) -> Self {
        let decoded = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, buffers, decoded, decoded_bytes: Cell::new(0) }
    }

    /// The bytes of a buffer view: its plain copy if there is one, and else decompressed.
    pub fn view(&self, index: Whole) -> Result<&[u8], String> {
        let view = index.pick(&self.document.buffer_views, "buffer view")?;
        let range = |buffer: Whole, offset, length: Whole| {
            let bytes = buffer.pick(&self.buffers, "buffer")?.as_ref()?;
            slice(bytes, offset, length.0).ok_or_else(|| {
                let (buffer, size, view) = (buffer.0, bytes.len(), index.0);
                format!(
                    "buffer {buffer} is cut short: its {size} bytes do not hold buffer view {view}"
                )
            })
        };
        let plain = range(view.buffer, view.byte_offset, view.byte_length);
        if plain.is_ok() {
            return plain;
        }
        let Some(packed) = view.extensions.meshopt.get("its meshopt compression")? else {
            return plain;
        };
        let decoded = self.decoded[index.0].get_or_init(|| {
            let size = packed.count.0.saturating_mul(packed.byte_stride.0);
            self.decoded_bytes.set(self.decoded_bytes.get().saturating_add(size));
            limits::check(
                self.decoded_bytes.get(),
                limits::FILE_BYTES as usize,
                "bytes, once decompressed",
            )?;
            compression::meshopt(
                packed,
                range(packed.buffer, packed.byte_offset, packed.byte_length)?,
            )
        });
        Ok(decoded.as_ref()?)
    }

    pub fn accessor<const N: usize>(&self, index: Whole) -> Result<Accessor<'_, N>, String> {
        let accessor = index.pick(&self.document.accessors, "accessor")?;
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).copied().unwrap_or("MAT4");
        if accessor.shape != shape {
            return Err(format!("accessor {} must be a {shape}", index.0));
        }
        let count = accessor.count.0;
        limits::check(count, limits::VERTICES, "elements in an accessor")?;
        let component = Component::from_code(accessor.component_type)?;
        let dense = |view| self.elements(view, accessor.byte_offset, count, component);
        let sparse = |sparse: &schema::Sparse| -> Result<_, String> {
            let (count, indices, values) = (sparse.count.0, &sparse.indices, &sparse.values);
            let index_type = Component::from_code(indices.component_type)?;
            Ok((
                self.elements(indices.buffer_view, indices.byte_offset, count, index_type)?,
                self.elements(values.buffer_view, values.byte_offset, count, component)?,
            ))
        };
        Ok(Accessor {
            count,
            dense: accessor.buffer_view.map(dense).transpose()?,
            sparse: accessor.sparse.as_ref().map(sparse).transpose()?,
            unit: component.unit().filter(|_| accessor.normalized),
        })
    }

    fn elements<const N: usize>(
        &self,
        view_index: Whole,
        offset: Whole,
        count: usize,
        component: Component,
    ) -> Result<Elements<'_, N>, String> {
        let view = view_index.pick(&self.document.buffer_views, "buffer view")?;
        let view_bytes = self.view(view_index)?;
        let size = N * component.size();
        let stride = view.byte_stride.0.max(size);
        let length = match count {
            0 => 0,
            _ => (count - 1).saturating_mul(stride).saturating_add(size),
        };
        let bytes = slice(view_bytes, offset, length).ok_or_else(|| {
            format!("an accessor runs past the end of buffer view {}", view_index.0)
        })?;
        Ok(Elements { bytes: bytes.into(), stride, count, component })
    }
}

fn slice(bytes: &[u8], offset: Whole, length: usize) -> Option<&[u8]> {
    bytes.get(offset.0..)?.get(..length)
}
