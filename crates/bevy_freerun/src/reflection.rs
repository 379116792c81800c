//! Reflection for wrappers of core types, which know nothing of Bevy.

/// Implements `TypePath` for types that are generic over a [`freerun::Game`], without asking the
/// game to implement it too.
macro_rules! type_path_over_game {
    ($($name:ident),+) => {$(
        impl<G: freerun::Game> bevy::reflect::TypePath for $name<G> {
            fn type_path() -> &'static str {
                std::any::type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                stringify!($name)
            }
        }
    )+};
}

pub(crate) use type_path_over_game;
