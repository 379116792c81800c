//! What a player may ask of a playground's server, as a game's own message.

use bevy_freerun::prelude::*;
use freerun::{Ability, Name};
use freerun_net::Delivery;

use crate::ui::Notices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    /// To be put at one of the venue's places.
    Place(usize),
    Pick(Option<Ability>),
    /// To play a root-motion clip of the tuning.
    Clip(Name),
}

impl Request {
    pub fn send(self, net: &mut NetClient, notices: &mut Notices) {
        if let Some(client) = net.client_mut()
            && let Err(error) = client.send(Delivery::Reliable, self.encode().as_bytes())
        {
            notices.warn(error);
        }
    }

    fn encode(self) -> String {
        match self {
            Self::Place(index) => format!("place {index}"),
            Self::Clip(name) => format!("clip {name}"),
            Self::Pick(pick) => format!("pick {}", pick.map_or("all", Ability::name)),
        }
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        match str::from_utf8(bytes).ok()?.split_once(' ')? {
            ("place", index) => index.parse().ok().map(Self::Place),
            ("clip", name) => Some(Self::Clip(name.into())),
            ("pick", "all") => Some(Self::Pick(None)),
            ("pick", name) => Some(Self::Pick(Some(Ability::from_name(name)?))),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_arrive_as_sent_and_nonsense_is_dropped() {
        for request in [
            Request::Place(12),
            Request::Clip("Roll over".into()),
            Request::Pick(None),
            Request::Pick(Some(Ability::SlideJump)),
        ] {
            assert_eq!(Request::decode(request.encode().as_bytes()), Some(request));
        }
        for nonsense in [&b""[..], b"place -1", b"pick wings", b"\xff \xff"] {
            assert_eq!(Request::decode(nonsense), None);
        }
    }
}
