//! A game with its own move, input, state and event, online over a transport of its own.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_freerun::prelude::*;
use freerun::{Event, Game, Move, Moves};
use freerun_net::{Client, PlayerId, Server};

use crate::rig::Rig;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hopper;

impl Game for Hopper {
    /// The hops so far, which are also the event and what others see.
    type State = u8;
    type Input = bool;
    type Tuning = ();
    type Event = u8;
    type Visible = u8;

    fn moves(moves: &mut Moves<Self>) {
        moves.insert_first(Self);
    }

    fn visible(hops: &u8) -> u8 {
        *hops
    }
}

impl Move<Self> for Hopper {
    fn name(&self) -> &'static str {
        "hop"
    }

    fn prepare(&self, character: &mut freerun::Character<Self>) {
        if character.input().game && !character.state().last_input().game {
            *character.game() += 1;
            character.apply(Effect::impulse([0.0, 4.0, 0.0]));
            character.raise(Event::Game(character.state().game));
        }
    }
}

/// The packets on their way up and on their way down.
#[derive(Clone, Default)]
struct Wire(Arc<Mutex<[Vec<Vec<u8>>; 2]>>);

const GUEST: PlayerId = PlayerId(7);

impl ClientTransport<Hopper> for Wire {
    fn receive(&mut self, client: &mut Client<Hopper>) {
        self.0.lock().unwrap()[1].drain(..).for_each(|packet| client.receive(&packet));
    }

    fn send(&mut self, client: &mut Client<Hopper>) {
        self.0.lock().unwrap()[0].extend(client.packets());
    }
}

impl ServerTransport<Hopper> for Wire {
    fn receive(&mut self, server: &mut Server<Hopper>) {
        self.0.lock().unwrap()[0].drain(..).for_each(|packet| server.receive(GUEST, &packet));
    }

    fn send(&mut self, server: &mut Server<Hopper>) {
        self.0.lock().unwrap()[1].extend(server.packets().map(|(_, packet)| packet));
    }
}

fn hops(rig: &Rig) -> Vec<u8> {
    let heard = rig.heard::<CharacterEvent<Hopper>>().iter();
    heard
        .filter_map(|heard| if let Event::Game(hop) = heard.event { Some(hop) } else { None })
        .collect()
}

#[test]
fn a_games_own_move_is_predicted_and_the_host_can_change_its_state() {
    let app = || Rig::with(FreerunPlugin::<Hopper>::for_game()).floored();
    let (mut host, mut guest, wire) = (app(), app().at_frame_rate(20), Wire::default());
    host.listen::<CharacterEvent<Hopper>>();
    guest.listen::<CharacterEvent<Hopper>>();
    host.insert_resource(NetServer::<Hopper>::over(wire.clone()));
    guest.insert_resource(NetClient::<Hopper>::over(wire));
    let player = guest.spawn(Player);
    let press = |mut input: Single<&mut CharacterInput<Hopper>>, mut ticks: Local<u32>| {
        *ticks += 1;
        input.game = [121, 123, 170].contains(&*ticks);
    };
    guest.add_systems(FixedUpdate, press.in_set(FreerunSystems::Input));
    let run = |host: &mut Rig, guest: &mut Rig, frames| {
        for _ in 0..frames {
            guest.update();
            host.ticks(3);
        }
        guest.world().resource::<NetClient<Hopper>>().client().unwrap().stats().corrections
    };

    assert_eq!(run(&mut host, &mut guest, 80), 0);
    assert_eq!((hops(&host), hops(&guest)), (vec![1, 2, 3], vec![1, 2, 3]));

    let on_host = host.world().resource::<NetServer<Hopper>>().entity(GUEST).unwrap();
    host.edit::<CharacterState<Hopper>>(on_host).game = 50;
    assert_eq!(run(&mut host, &mut guest, 20), 1);
    assert_eq!(guest.get::<CharacterAppearance<Hopper>>(player).game, 50);
}
