//! The one type parameter through which a game adds to the simulation.

use crate::{Error, Moves, Name, State};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

/// Plain data: what deriving `Clone, Debug, PartialEq, Serialize, Deserialize` gives.
///
/// It is hashed and sent in a format that does not describe itself, so it must not use serde's
/// `flatten`, `untagged`, `tag` or `skip_serializing_if`, nor hold a hash map.
pub trait Data:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static> Data
    for T
{
}

/// A game's own moves and data, which are saved, hashed and predicted along with the built-in ones.
///
/// Implement it on a unit struct, with `()` for each type you have no use for. `()` itself is the
/// game that adds nothing, and is the default everywhere.
pub trait Game: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// Each character's own state, such as fuel.
    type State: Data + Default;
    /// Extra buttons and axes. A client can send any value, so clamp what you read.
    type Input: Data + Default + Copy;
    /// Extra tuning, which is the `game` table of a tuning file.
    type Tuning: Data + Default;
    /// What the game's moves report.
    type Event: Data;
    /// What other players see of [`Game::State`].
    type Visible: Data + Default;

    /// Inserts, replaces or removes moves.
    fn moves(_moves: &mut Moves<Self>) {}

    /// What other players see of this state.
    fn visible(_state: &Self::State) -> Self::Visible {
        Self::Visible::default()
    }

    /// What is seen `share` of the way between two ticks. By default it is the later one's.
    fn blend(_earlier: &Self::Visible, later: &Self::Visible, _share: f32) -> Self::Visible {
        later.clone()
    }

    /// Whether a character may use a move now: for stamina, or a flag that it carries.
    ///
    /// A mode that is not allowed ends, and does not start. See [`Move::prepare_withheld`](crate::Move::prepare_withheld).
    #[inline]
    fn allows(_state: &State<Self>, _name: Name) -> bool {
        true
    }

    /// Refuses tuning that the game's moves cannot work with.
    fn validate(_tuning: &Self::Tuning) -> Result<(), Error> {
        Ok(())
    }
}

impl Game for () {
    type State = ();
    type Input = ();
    type Tuning = ();
    type Event = ();
    type Visible = ();
}
