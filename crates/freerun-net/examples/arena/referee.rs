//! What only the server decides: spawns, hits and health.

use crate::Result;
use crate::game::{Arena, Fired, SCOUT, SOLDIER, blast};
use freerun::{Event, Ray, State, World};
use freerun_net::{PlayerId, ServerEvent};
use std::collections::BTreeMap;

type Server = freerun_net::Server<Arena>;

const RESPAWN_TICKS: u64 = 60;
/// How many kinds of thing [`Referee::count`] is told of in a match in which everything works.
const KINDS: usize = 12;

#[derive(Default)]
pub struct Referee {
    /// The ticks at which each player is to be spawned, and was last thrown by another's rocket.
    spawns: BTreeMap<PlayerId, u64>,
    pub blasts: BTreeMap<PlayerId, u64>,
    counts: BTreeMap<String, u32>,
}

impl Referee {
    pub fn judge(&mut self, server: &mut Server, world: &World) -> Result {
        for event in server.events() {
            match event {
                ServerEvent::Joined { player, spectator: false, .. } => {
                    _ = self.spawns.insert(player, 0)
                }
                ServerEvent::LevelReady => {
                    self.count("change of map");
                    self.spawns.values_mut().for_each(|tick| *tick = 0);
                }
                _ => {}
            }
        }
        let events = server
            .players()
            .flat_map(|it| it.events().iter().map(|event| (it.id(), event.clone())));
        for (player, event) in events.collect::<Vec<_>>() {
            match event {
                Event::Game(fired) => self.fire(server, player, fired, world)?,
                Event::Entered { name, .. } if name == "lava" => {
                    self.hurt(server, player, 100, "lava")?
                }
                Event::Entered { name, .. } => self.count(&name.to_string()),
                Event::Triggered { .. } => self.count("door"),
                _ => {}
            }
        }
        let now = server.tick();
        for (&player, tick) in self.spawns.iter_mut().filter(|(_, tick)| **tick <= now) {
            let (class, x) = match player {
                SCOUT => ("scout", 0.0),
                SOLDIER => ("soldier", 20.0),
                _ => ("heavy", 32.0),
            };
            let rules = server.rules();
            server.spawn(player, State::new([x, 0.0, 0.0], rules).with_profile(class, rules)?)?;
            server.publish(player, "health", &100u32)?;
            *tick = u64::MAX;
        }
        Ok(())
    }

    fn fire(&mut self, server: &mut Server, by: PlayerId, fired: Fired, world: &World) -> Result {
        let (Some(player), rules) = (server.player(by), server.rules()) else { return Ok(()) };
        let (state, sight) = (player.state(), player.sight());
        let Fired::Blast { point, direct_hit } = fired else {
            let now = rules.moment(server.tick());
            let ray = Ray::new(state.eye(rules), state.look(player.input()), 100.0, now);
            let hit = server.cast(by, sight, ray, world);
            return hit.map_or(Ok(()), |hit| self.hurt(server, hit.player, 50, "rifle hit"));
        };
        if state.velocity().y > 5.0 {
            self.count("rocket jump");
        }
        for (victim, capsule) in server.capsules_seen(by, sight, world).collect::<Vec<_>>() {
            let Some(push) = blast(point, capsule.centre()) else { continue };
            server.apply(victim, push)?;
            self.blasts.insert(victim, server.tick());
            self.hurt(server, victim, 40, if direct_hit { "rocket hit" } else { "splash" })?;
        }
        Ok(())
    }

    fn hurt(&mut self, server: &mut Server, player: PlayerId, damage: u32, cause: &str) -> Result {
        self.count(cause);
        let health = server.published(player, "health").unwrap_or(0u32).saturating_sub(damage);
        server.publish(player, "health", &health)?;
        if health == 0 {
            self.count("death");
            self.spawns.insert(player, server.tick() + RESPAWN_TICKS);
            server.despawn(player)?;
        }
        Ok(())
    }

    pub fn count(&mut self, what: &str) {
        *self.counts.entry(what.into()).or_default() += 1;
    }

    pub fn sum_up(&self) -> Result {
        self.counts.iter().for_each(|(what, count)| println!("{count:4} × {what}"));
        if self.counts.len() >= KINDS { Ok(()) } else { Err("something never happened".into()) }
    }
}
