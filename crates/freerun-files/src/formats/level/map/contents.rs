//! What the textures and content flags of a brush say that it is.

use super::parse::Side;

/// Content flags that Quake 2 and 3 share, and Quake 2's ladder.
const LAVA: u32 = 0x8;
const SLIME: u32 = 0x10;
const WATER: u32 = 0x20;
const MIST: u32 = 0x40;
const PLAYER_CLIP: u32 = 0x1_0000;
const MONSTER_CLIP: u32 = 0x2_0000;
const ORIGIN: u32 = 0x100_0000;
const LADDER: u32 = 0x2000_0000;

const CLIPS: [&str; 5] = ["clip", "playerclip", "player_clip", "weapclip", "fullclip"];
const UNDRAWN: [&str; 7] = ["skip", "caulk", "nodraw", "nodrawsolid", "null", "bevel", "invisible"];
/// These are hints for Quake's map compiler, or block only monsters.
const FOR_OTHERS: [&str; 11] = [
    "hint",
    "hintskip",
    "areaportal",
    "antiportal",
    "clusterportal",
    "donotenter",
    "botclip",
    "monsterclip",
    "nodrop",
    "nodrawnonsolid",
    "lightgrid",
];

/// What fills a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    Solid,
    /// With the name of its volume.
    Liquid(&'static str),
    Trigger,
    /// It marks the point of a train that follows the path.
    Origin,
    Nothing,
}

/// What a face looks like. Faces that differ in this go into different parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Drawn,
    /// Left undrawn, since nobody sees it.
    Skip,
    /// An invisible wall.
    Clip,
    Sky,
}

/// A texture's name in lower case, cut before its last part.
fn path(side: &Side) -> (String, String) {
    let (folder, name) = side.texture.rsplit_once(['/', '\\']).unwrap_or(("", side.texture));
    let folder = folder.rsplit(['/', '\\']).next().unwrap_or_default();
    (folder.to_ascii_lowercase(), name.to_ascii_lowercase())
}

impl Contents {
    /// One special face decides for the whole brush.
    pub fn of(sides: &[Side]) -> Self {
        let mut each = sides.iter().map(Self::of_side);
        each.find(|&contents| contents != Self::Solid).unwrap_or(Self::Solid)
    }

    fn of_side(side: &Side) -> Self {
        let (folder, name) = path(side);
        let has = |flags: u32| side.contents & flags != 0;
        if name.starts_with(['*', '!']) || folder == "liquids" || has(LAVA | SLIME | WATER) {
            let kinds = [("lava", LAVA), ("slime", SLIME)].into_iter();
            let mut kinds = kinds.filter(|&(kind, flag)| has(flag) || name.contains(kind));
            return Self::Liquid(kinds.next().map_or("water", |(kind, _)| kind));
        }
        match name.as_str() {
            "trigger" | "aaatrigger" => Self::Trigger,
            name if name == "origin" || has(ORIGIN) => Self::Origin,
            name if FOR_OTHERS.contains(&name) && !has(PLAYER_CLIP) => Self::Nothing,
            _ if has(MIST | MONSTER_CLIP) && !has(PLAYER_CLIP) => Self::Nothing,
            _ => Self::Solid,
        }
    }
}

impl Look {
    pub fn of(side: &Side) -> Self {
        let (folder, name) = path(side);
        let name = name.as_str();
        if CLIPS.contains(&name)
            || side.contents & PLAYER_CLIP != 0
            || is_ladder_clip(&folder, name)
        {
            Self::Clip
        } else if name.starts_with("sky") || folder == "skies" {
            Self::Sky
        } else if UNDRAWN.contains(&name) || name.starts_with('*') && name.ends_with("skip") {
            Self::Skip
        } else {
            Self::Drawn
        }
    }
}

pub fn is_ladder(side: &Side) -> bool {
    let (folder, name) = path(side);
    side.contents & LADDER != 0 || is_ladder_clip(&folder, &name)
}

/// A texture named `ladder` in any other folder is ordinary artwork, and makes no ladder.
fn is_ladder_clip(folder: &str, name: &str) -> bool {
    name == "ladderclip" || (folder, name) == ("common", "ladder")
}
