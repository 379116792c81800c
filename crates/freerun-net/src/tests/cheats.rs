//! A modified client gains nothing.

use super::*;
use crate::prediction::contact::View;
use crate::protocol::Request;
use crate::protocol::bits::BitReader;
use crate::protocol::body::BodyRecord;
use crate::protocol::channel::Packet;
use crate::protocol::inputs::{Ack, Inputs, MAX_INPUTS};
use crate::protocol::record::BLANK;
use crate::protocol::snapshot::{Entry, Header, read_entries};
use crate::{Disconnect, ServerEvent};
use freerun::{Ability, Button, Effect, Event, Random};
use std::collections::BTreeSet;

impl Trial {
    /// Sends inputs, the last of which is for the tick this far past the server's.
    fn send_inputs(&mut self, ahead: i64, inputs: &[Input]) {
        let tick = self.net.server().tick().saturating_add_signed(ahead);
        self.send(
            Kind::Inputs,
            &Inputs {
                tick,
                inputs: inputs.iter().map(|&input| (input, View::default())).collect(),
                ..Inputs::default()
            }
            .encode(),
        );
    }

    /// How far the rogue gets in two seconds, sending whatever it likes before each tick.
    fn distance(mut send: impl FnMut(&mut Self)) -> f64 {
        let mut trial = Self::new(Loadout::ALL);
        let start = trial.rogue_state().position();
        for _ in 0..120 {
            send(&mut trial);
            trial.step();
        }
        trial.assert_undisturbed();
        trial.rogue_state().position().distance(start)
    }
}

#[test]
fn extra_inputs_and_oversized_sticks_are_no_faster() {
    let fair = Trial::distance(|trial| trial.send_inputs(1, &[forward()]));
    assert!((11.5..12.0).contains(&fair), "{fair}");
    let flood = |trial: &mut Trial| {
        (0..30).for_each(|packet| trial.send_inputs(1 + packet * 20, &[forward(); MAX_INPUTS]))
    };
    assert_eq!(Trial::distance(flood), fair);
    for stick in [[0, 127], [127, 127], [-128, -128]] {
        let mut input = forward();
        input.raw.stick = stick;
        assert!(Trial::distance(|trial| trial.send_inputs(1, &[input])) <= fair + 1e-3);
    }
}

#[test]
fn past_and_far_future_ticks_are_ignored() {
    assert_eq!(Trial::distance(|trial| trial.send_inputs(0, &[forward(); MAX_INPUTS])), 0.0);
    assert_eq!(Trial::distance(|trial| trial.send_inputs(91, &[forward(); MAX_INPUTS])), 0.0);
    assert_eq!(Trial::distance(|trial| trial.send_inputs(1, &[forward(); MAX_INPUTS + 1])), 0.0);
}

#[test]
fn an_input_cannot_be_taken_back() {
    let second_thoughts = |trial: &mut Trial| {
        trial.send_inputs(3, &[Input::default(); 3]);
        trial.send_inputs(1, &[forward()]);
    };
    assert_eq!(Trial::distance(second_thoughts), 0.0);
}

#[test]
fn abilities_keep_to_the_loadout_and_their_charges() {
    // Three charges, none of which comes back within 3 s.
    for (loadout, expected) in [(Loadout::NONE.with(Ability::Stim), 0), (Loadout::ALL, 3)] {
        let (mut trial, mut blinks) = (Trial::new(loadout), 0);
        for tick in 0..170 {
            let mut input = forward().with_button(Button::Blink, tick % 2 == 1);
            input.raw.buttons |= 0xff00;
            trial.send_inputs(1, &[input]);
            trial.step();
            let events = trial.net.server().player(ROGUE).unwrap().events();
            blinks += events
                .iter()
                .filter(|event| matches!(event, Event::Started { name, .. } if *name == "blink"))
                .count();
        }
        assert_eq!(blinks, expected);
    }
}

#[test]
fn a_flood_of_messages_is_cut_to_a_megabyte_a_second() {
    let mut trial = Trial::new(Loadout::ALL);
    let mut received = 0;
    for _ in 0..60 {
        (0..500).for_each(|_| trial.send(Kind::Message, &[0; 1000]));
        trial.step();
        received += trial
            .net
            .server_mut()
            .events()
            .filter(|event| matches!(event, ServerEvent::Message { .. }))
            .count();
    }
    assert!((1000..=1250).contains(&received), "{received}");
    trial.assert_undisturbed();
}

#[test]
fn messages_that_the_game_leaves_unread_drop_their_sender_alone() {
    let mut trial = Trial::new(Loadout::ALL);
    for _ in 0..300 {
        (0..20).for_each(|_| trial.send(Kind::Message, &[0; 1000]));
        trial.step();
    }
    let events: Vec<ServerEvent> = trial.net.server_mut().events().collect();
    assert!(events.len() < 4200, "{}", events.len());
    assert_eq!(
        events.last(),
        Some(&ServerEvent::Left { player: ROGUE, reason: Disconnect::Overflow })
    );
    trial.assert_undisturbed();
}

#[test]
fn a_flood_of_hellos_is_heard_once_a_tick() {
    let mut trial = Trial::new(Loadout::ALL);
    trial.net.server_mut().events().for_each(drop);
    for _ in 0..60 {
        (0..200).for_each(|_| trial.join());
        trial.step();
    }
    assert_eq!(
        trial
            .net
            .server_mut()
            .events()
            .filter(|event| matches!(event, ServerEvent::Joined { .. }))
            .count(),
        2
    );
    trial.assert_undisturbed();
}

#[test]
fn holding_inputs_back_gives_no_more_steps_than_ticks() {
    let distance = |burst: usize| {
        let mut trial = Trial::with(|config| config.with_late_inputs(Duration::from_secs(1)));
        trial.send_inputs(1, &[Input::default()]);
        trial.step();
        for tick in 1..=120 {
            if tick % burst == 0 {
                trial.send_inputs(1, &[forward(); MAX_INPUTS]);
            }
            trial.step();
            let behind = trial.net.server().tick().checked_sub(trial.rogue_state().tick());
            assert!(behind.is_some_and(|behind| behind <= 60), "{behind:?}");
        }
        trial.rogue_state().position().z.abs()
    };
    assert_eq!(distance(40), distance(1));
    assert!(distance(120) < distance(1));
}

#[test]
fn a_made_up_view_walks_through_nobody() {
    for lag in [0, 1, 30, u16::MAX] {
        let mut trial = Trial::with(|config| config.with_predicted_contact(true));
        let mut tuning = Tuning::default();
        tuning.body.others = freerun::tuning::Others::Block;
        let server = trial.net.server_mut();
        server.set_tuning(tuning).unwrap();
        server.add_local(PlayerId(3), State::new([50.0, 0.0, -9.0], server.rules())).unwrap();
        server.spawn(ROGUE, State::new([50.0, 0.0, 0.0], server.rules())).unwrap();
        for _ in 0..180 {
            let view = View { snapshot_lag: lag, shown_lag: lag };
            let (tick, inputs) = (trial.net.server().tick() + 1, vec![(forward(), view)]);
            trial.send(Kind::Inputs, &Inputs { tick, inputs, ..Inputs::default() }.encode());
            trial.step();
        }
        assert!((trial.rogue_state().position().z + 8.3).abs() < 0.02, "with a lag of {lag}");
    }
}

#[test]
fn a_stale_view_walks_through_nobody_who_has_since_stepped_into_the_way() {
    let mut trial = Trial::with(|config| config.with_predicted_contact(true));
    let (mut tuning, guard) = (Tuning::default(), PlayerId(3));
    tuning.body.others = freerun::tuning::Others::Block;
    let server = trial.net.server_mut();
    server.set_tuning(tuning).unwrap();
    server.add_local(guard, State::new([60.0, 0.0, -9.0], server.rules())).unwrap();
    server.spawn(ROGUE, State::new([50.0, 0.0, 0.0], server.rules())).unwrap();
    let mut has_stepped_in = false;
    for _ in 0..150 {
        let now = trial.net.server().tick();
        if trial.rogue_state().position().z < -7.5 && !std::mem::replace(&mut has_stepped_in, true)
        {
            trial.net.server_mut().apply(guard, Effect::teleport([50.0, 0.0, -9.0])).unwrap();
        }
        let inputs = vec![(forward(), View { snapshot_lag: 34, shown_lag: 0 })];
        let ack = Some(Ack { tick: now, earlier: u8::MAX });
        trial.send(
            Kind::Inputs,
            &Inputs { tick: now + 1, ack, inputs, ..Inputs::default() }.encode(),
        );
        trial.step();
        let guard = trial.net.server().player(guard).unwrap().state();
        let apart = trial.rogue_state().position().z - guard.position().z;
        assert!(apart > 0.35, "{apart} m is less than a radius");
    }
    assert!(has_stepped_in);
}

#[test]
fn made_up_acknowledgements_show_no_hidden_player_and_bring_no_more_bytes() {
    let (mut trial, mut random) = (Trial::new(Loadout::ALL), Random::new(1));
    let (world, server) = (&trial.world, trial.net.server_mut());
    for id in (10..140).map(PlayerId) {
        server.add_local(id, State::new([id.0 as f64, 0.0, 0.0], server.rules())).unwrap();
        server.set_visible(ROGUE, id, id.0 % 3 != 0).unwrap();
    }
    server.remove(HONEST);
    let (mut introduced, mut bytes) = (BTreeSet::new(), 0);
    for _ in 0..240 {
        let (now, earlier) = (server.tick(), random.bits() as u8);
        let ack = Some(Ack { tick: now + 3 - random.bits() % 60, earlier });
        trial
            .rogue
            .send(Kind::Inputs, &Inputs::<()> { tick: now, ack, ..Inputs::default() }.encode());
        trial.rogue.seal();
        trial.rogue.take_packets().for_each(|packet| server.receive(ROGUE, &packet));
        server.step(world);
        for (_, packet) in server.packets().filter(|&(to, _)| to == ROGUE) {
            for (_, frame) in
                Packet::parse(&packet).unwrap().frames().filter(|it| it.0 == Kind::Snapshot)
            {
                bytes += frame.len();
                for (slot, id) in players_in(frame) {
                    // Ids were given out in order from slot 2, and the honest player had slot 1.
                    assert!(slot == 1 || slot > 1 && (slot + 8) % 3 != 0, "slot {slot} is hidden");
                    introduced.extend(id);
                }
            }
        }
    }
    assert_eq!(introduced, (10..140).filter(|id| id % 3 != 0).map(PlayerId).collect());
    assert!(bytes < 4 * 15_000, "{bytes}");
}

/// The slots that a snapshot says anything of, each with its player if it is introduced.
fn players_in(snapshot: &[u8]) -> Vec<(usize, Option<PlayerId>)> {
    let mut reader = BitReader::new(snapshot);
    let tick = Header::read(&mut reader).unwrap().tick;
    BodyRecord::read_list(&mut reader, tick).unwrap();
    let entries = read_entries(&mut reader, (tick, 2), 60, |_, _| Some(&*BLANK)).unwrap();
    let player = |entry| match entry {
        Entry::Seen { introduced, .. } => introduced,
        Entry::Gone => None,
    };
    entries.into_iter().map(|(slot, entry)| (slot, player(entry))).collect()
}

#[test]
fn a_client_cannot_spawn_itself_by_saying_that_it_has_loaded() {
    let mut trial = Trial::new(Loadout::ALL);
    trial.net.server_mut().despawn(ROGUE).unwrap();
    trial.send(Kind::Request, &to_bytes(&Request::Loaded { round: 0, level: 0 }));
    trial.step();
    assert!(trial.net.server().player(ROGUE).is_none());
}
