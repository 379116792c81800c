//! The numbers that both sides read and write in place. They are good until the next call.
//!
//! A name crosses as its index in a list that only grows, so JavaScript decodes each one once.

use freerun::{DVec3, Name, Pose, Vec3};
use freerun_script::{Controls, Value};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;

/// `exchange.ts` has the same.
const LENGTH: usize = 128;

thread_local! {
    static NUMBERS: [Cell<f64>; LENGTH] = const { [const { Cell::new(0.0) }; LENGTH] };
    static NAMES: RefCell<Vec<Name>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
pub fn exchange_address() -> usize {
    NUMBERS.with(|numbers| numbers.as_ptr().addr())
}

#[wasm_bindgen]
pub fn name_at(index: usize) -> String {
    NAMES.with_borrow(|names| names.get(index).map(Name::to_string).unwrap_or_default())
}

pub fn index_of(name: Name) -> u32 {
    NAMES.with_borrow_mut(|names| {
        let known = names.iter().position(|known| *known == name);
        known.unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        }) as u32
    })
}

pub fn number(at: usize) -> f64 {
    NUMBERS.with(|numbers| numbers[at].get())
}

pub fn point(at: usize) -> DVec3 {
    [at, at + 1, at + 2].map(number).into()
}

pub fn vector(at: usize) -> Vec3 {
    [at, at + 1, at + 2].map(|at| number(at) as f32).into()
}

/// Reads the stick and the look.
pub fn steer(controls: &mut Controls) {
    let [right, forward, yaw, pitch] = [0, 1, 2, 3].map(|at| number(at) as f32);
    (controls.movement, controls.yaw, controls.pitch) = ([right, forward], yaw, pitch);
}

/// Reads a value of a move's memory: its type, and then up to three numbers.
pub fn value() -> Value {
    match number(0) as u8 {
        0 => Value::Number(number(1)),
        1 => Value::Flag(number(1) != 0.0),
        _ => Value::Vector(point(1).to_array()),
    }
}

/// Writes numbers one after another, from the start.
#[derive(Default)]
pub struct Writer(usize);

impl Writer {
    pub fn number(&mut self, number: impl Into<f64>) -> &mut Self {
        NUMBERS.with(|numbers| numbers[self.0].set(number.into()));
        self.0 += 1;
        self
    }

    pub fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |writer, &number| writer.number(number))
    }

    pub fn name(&mut self, name: Name) -> &mut Self {
        self.number(index_of(name))
    }

    pub fn point(&mut self, point: DVec3) -> &mut Self {
        self.number(point.x).number(point.y).number(point.z)
    }

    pub fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.numbers(&vector.to_array())
    }

    pub fn pose(&mut self, pose: Pose) -> &mut Self {
        self.point(pose.position).numbers(&pose.rotation.to_array())
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        match value {
            Value::Number(number) => self.number(0).number(number),
            Value::Flag(flag) => self.number(1).number(flag),
            Value::Vector(vector) => self.number(2).point(vector.into()),
        }
    }
}
