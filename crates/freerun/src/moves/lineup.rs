//! The enabled moves, as a step goes through them.
//!
//! On most ticks most moves have nothing to do, and calling each through a pointer would cost more
//! than they do. So built-in moves are called by name, where their first tests are compiled in line.

use super::with_built_in_moves;
use crate::{Character, Game, Move, Name, Reason};
use std::sync::Arc;

/// A move under its name.
#[derive(Clone)]
pub(crate) struct Named<G: Game> {
    pub name: Name,
    pub entry: Arc<dyn Move<G>>,
    /// Which one it is, unless it is the game's own.
    pub built_in: Option<Place>,
}

/// A move that the tuning enables.
pub(crate) struct Enabled<G: Game> {
    pub named: Named<G>,
    /// The moves that may take over from it. A step asks only these.
    pub challengers: Lineup<G>,
}

impl<G: Game> Enabled<G> {
    pub fn all(moves: &[Named<G>]) -> Arc<[Self]> {
        let enabled = moves.iter().enumerate().map(|(place, named)| {
            let challengers = moves[..place].iter().filter(|next| named.entry.yields_to(next.name));
            Self { named: named.clone(), challengers: Lineup::new(challengers) }
        });
        enabled.collect()
    }
}

/// Some moves, highest priority first.
#[derive(Clone)]
pub(crate) struct Lineup<G: Game>(Arc<[Stretch<G>]>);

/// Built-in moves, which a game cannot reorder, and then any move of the game's own.
struct Stretch<G: Game> {
    /// A bit for each [`Place`].
    built_in: u32,
    own: Option<Named<G>>,
}

impl<G: Game> Lineup<G> {
    pub fn new<'a>(moves: impl Iterator<Item = &'a Named<G>>) -> Self {
        let (mut stretches, mut built_in) = (Vec::new(), 0);
        for named in moves {
            match named.built_in {
                Some(place) => built_in |= place.bit(),
                None => stretches.push(Stretch {
                    built_in: std::mem::take(&mut built_in),
                    own: Some(named.clone()),
                }),
            }
        }
        stretches.extend((built_in != 0).then_some(Stretch { built_in, own: None }));
        Self(stretches.into())
    }

    /// Prepares each.
    #[inline]
    pub fn prepare(&self, character: &mut Character<'_, G>) {
        for Stretch { built_in, own } in self.0.iter() {
            prepare_built_in(*built_in, character);
            let Some(Named { name, entry, .. }) = own else { break };
            prepare(*name, &**entry, character);
        }
    }

    /// The first that should start, and why.
    #[inline]
    pub fn first_to_start(&self, character: &mut Character<'_, G>) -> Option<(Name, Reason)> {
        if self.0.is_empty() { None } else { self.ask_each(character) }
    }

    #[inline(never)]
    fn ask_each(&self, character: &mut Character<'_, G>) -> Option<(Name, Reason)> {
        self.0.iter().find_map(|Stretch { built_in, own }| {
            ask_built_in(*built_in, character).or_else(|| {
                let Named { name, entry, .. } = own.as_ref()?;
                ask(*name, &**entry, character)
            })
        })
    }
}

#[inline(always)]
fn prepare<G: Game>(name: Name, entry: &(impl Move<G> + ?Sized), character: &mut Character<'_, G>) {
    if character.is_allowed(name) {
        entry.prepare(character);
    } else {
        entry.prepare_withheld(character);
    }
}

#[inline(always)]
fn ask<G: Game>(
    name: Name,
    entry: &(impl Move<G> + ?Sized),
    character: &mut Character<'_, G>,
) -> Option<(Name, Reason)> {
    if character.is_allowed(name) { Some((name, entry.should_start(character)?)) } else { None }
}

macro_rules! by_name {
    ($($module:ident::$move:ident $({ $tuning:ident, $memory:ident })?,)*) => {
        /// A built-in move's place in their list.
        #[derive(Clone, Copy)]
        pub(crate) enum Place {
            $($move,)*
        }

        #[inline(always)]
        fn prepare_built_in<G: Game>(places: u32, character: &mut Character<'_, G>) {
            $(if places & Place::$move.bit() != 0 {
                let name = const { Name::new(stringify!($module)) };
                prepare(name, &super::$module::$move, character);
            })*
        }

        #[inline(always)]
        fn ask_built_in<G: Game>(
            places: u32,
            character: &mut Character<'_, G>,
        ) -> Option<(Name, Reason)> {
            $(if places & Place::$move.bit() != 0 {
                let name = const { Name::new(stringify!($module)) };
                if let found @ Some(_) = ask(name, &super::$module::$move, character) {
                    return found;
                }
            })*
            None
        }
    };
}

with_built_in_moves!(by_name);

impl Place {
    const fn bit(self) -> u32 {
        1 << self as u32
    }
}
