//! The colours of the scenery, in sRGB. They are muted, so that what has a purpose stands out.

pub(super) const STONE: u32 = 0xbdb7ab;
pub(super) const WHITE: u32 = 0xf1eee6;
pub(super) const RED: u32 = 0xc2453a;
pub(super) const BRICK: u32 = 0xb4705a;
pub(super) const NAVY: u32 = 0x2c4468;
pub(super) const STEEL: u32 = 0x5b86b3;
pub(super) const IRON: u32 = 0x3b4250;
pub(super) const GLASS: u32 = 0x35506b;
pub(super) const LAMP: u32 = 0xffe9a3;
pub(super) const TIMBER: u32 = 0xb08d62;
pub(super) const GRASS: u32 = 0x86a068;
pub(super) const FIR: u32 = 0x3f6e52;
pub(super) const SEABED: u32 = 0x2f7580;
pub(super) const GRANITE: u32 = 0x8d8f92;
/// The green of what moves, for the mat that opens a door.
pub(super) const MAT: u32 = 0x62c66b;

pub(super) const CARGO: &[u32] = &[0xb5533f, 0x3f6c9e, 0xd9d4c7, 0x5f8a72, 0x8a4a4a, 0x4c5d78];
pub(super) const PLASTER: &[u32] = &[0xe8c98f, 0xd98d72, 0xf0e8d8, 0x93b1c4, 0xc9705f, 0xb5c4a0];
pub(super) const TILES: &[u32] = &[0x9c4f3c, 0x5a6070, 0xb0644a];

/// One of several colours, which looks random and depends only on the arguments.
pub(super) fn any(colours: &[u32], name: &str) -> u32 {
    let choice = xxhash_rust::xxh64::xxh64(name.as_bytes(), 0) % colours.len() as u64;
    colours[choice as usize]
}
