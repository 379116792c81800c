//! Each test builds a small level, and sends a bot through it with the real step.

mod fixtures;
mod following;
mod moves;
mod own_move;
mod reach;
mod rig;
mod stored;
