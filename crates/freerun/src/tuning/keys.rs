//! Tuning keys as data, for files, schemas, panels and docs. Each is declared once, with its move.

use crate::{Curve, Error, Vec3};
use std::ops::RangeInclusive;

/// The description of one tuning key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// Its dotted name, such as `walk.speed`.
    pub name: &'static str,
    /// What it holds.
    pub kind: KeyKind,
    /// Its unit, if it has one. For a curve, that of y and then that of x: `m over s`.
    pub unit: &'static str,
    /// What is accepted for a number, for each y of a curve, or for the length of a vector.
    pub range: RangeInclusive<f32>,
    help: &'static str,
}

/// What a tuning key holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// A [`Value::Number`].
    Number,
    /// A [`Value::Number`] or [`Value::Never`].
    NumberOrNever,
    /// A [`Value::Number`] that is whole.
    Count,
    /// A [`Value::Flag`].
    Flag,
    /// A [`Value::Choice`] of one of these names.
    Choice(&'static [&'static str]),
    /// A [`Value::Curve`].
    Curve,
    /// A [`Value::Vector`].
    Vector,
}

/// The value of a tuning key.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(f32),
    /// An absent number: what the key would bring about never happens.
    Never,
    /// On or off.
    Flag(bool),
    /// One of the key's names.
    Choice(String),
    /// A curve.
    Curve(Curve),
    /// Three numbers.
    Vector(Vec3),
}

impl Key {
    pub(crate) const fn new<T: Field>(
        name: &'static str,
        help: &'static str,
        unit: &'static str,
        range: RangeInclusive<f32>,
    ) -> Self {
        Self { name, kind: T::KIND, unit, range, help }
    }

    /// One line on what it does.
    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    /// Checks that a value is of this key's kind and within its range.
    pub fn check(&self, value: &Value) -> Result<(), Error> {
        let within = |what: &str, number: f32| {
            let (low, high) = (self.range.start(), self.range.end());
            let cause = format_args!("must {what} from {low} to {high}, not {number}");
            Error::unless(self.range.contains(&number), self.name, cause)
        };
        match (self.kind, value) {
            (KeyKind::Number | KeyKind::NumberOrNever, Value::Number(number)) => {
                within("be", *number)
            }
            (KeyKind::Count, Value::Number(number)) if libm::truncf(*number) == *number => {
                within("be", *number)
            }
            (KeyKind::Vector, Value::Vector(vector)) => within("have a length", vector.length()),
            (KeyKind::Curve, Value::Curve(curve)) => {
                curve.keys().iter().try_for_each(|key| within("have values", key.y))
            }
            (KeyKind::Choice(names), Value::Choice(name)) if names.contains(&name.as_str()) => {
                Ok(())
            }
            (KeyKind::NumberOrNever, Value::Never) | (KeyKind::Flag, Value::Flag(_)) => Ok(()),
            (kind, _) => Err(Error::new(self.name, format!("must be {}", kind.describe()))),
        }
    }
}

impl KeyKind {
    fn describe(self) -> String {
        match self {
            Self::Number => "a number".into(),
            Self::NumberOrNever => "a number or never".into(),
            Self::Count => "a whole number".into(),
            Self::Flag => "true or false".into(),
            Self::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
            Self::Curve => "a curve".into(),
            Self::Vector => "three numbers".into(),
        }
    }
}

/// A type that a tuning key can have.
pub(crate) trait Field: Sized {
    const KIND: KeyKind;
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! plain_field {
    ($($type:ty => $variant:ident),*) => {$(
        impl Field for $type {
            const KIND: KeyKind = KeyKind::$variant;

            fn to_value(&self) -> Value {
                Value::$variant(Clone::clone(self))
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    )*};
}

plain_field!(f32 => Number, bool => Flag, Curve => Curve, Vec3 => Vector);

impl Field for u32 {
    const KIND: KeyKind = KeyKind::Count;

    fn to_value(&self) -> Value {
        Value::Number(*self as f32)
    }

    fn from_value(value: Value) -> Option<Self> {
        f32::from_value(value).map(|number| number as u32)
    }
}

impl Field for Option<f32> {
    const KIND: KeyKind = KeyKind::NumberOrNever;

    fn to_value(&self) -> Value {
        self.map_or(Value::Never, Value::Number)
    }

    fn from_value(value: Value) -> Option<Self> {
        Some(f32::from_value(value))
    }
}

/// A struct of tuning keys.
pub(crate) trait Table {
    fn keys(&self) -> &'static [Key];
    fn get(&self, name: &str) -> Option<Value>;
    /// Sets a key to a value that [`Key::check`] has passed.
    fn set(&mut self, name: &str, value: Value) -> Option<()>;
}

/// Declares a table of the tuning file. Each key is `/// help`, then `name: type = default, unit, range;`.
macro_rules! table {
    (
        $(#[$doc:meta])*
        $table:ident in $prefix:literal {
            $(#[doc = $help:literal] $key:ident: $type:ty = $default:expr $(, $unit:literal, $range:expr)?;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $table {
            $(
                #[doc = $help]
                $(#[doc = concat!(" Range: `", stringify!($range), "` ", $unit)])?
                pub $key: $type,
            )*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($key: $default),* }
            }
        }

        impl $crate::tuning::Table for $table {
            fn keys(&self) -> &'static [$crate::tuning::Key] {
                const KEYS: &[$crate::tuning::Key] = &[$(
                    $crate::tuning::table!(@key $type, concat!($prefix, ".", stringify!($key)), $help $(, $unit, $range)?)
                ),*];
                KEYS
            }

            fn get(&self, name: &str) -> Option<$crate::tuning::Value> {
                match name.strip_prefix(concat!($prefix, "."))? {
                    $(stringify!($key) => Some($crate::tuning::Field::to_value(&self.$key)),)*
                    _ => None,
                }
            }

            fn set(&mut self, name: &str, value: $crate::tuning::Value) -> Option<()> {
                match name.strip_prefix(concat!($prefix, "."))? {
                    $(stringify!($key) => self.$key = $crate::tuning::Field::from_value(value)?,)*
                    _ => return None,
                }
                Some(())
            }
        }
    };
    (@key $type:ty, $name:expr, $help:literal) => {
        $crate::tuning::Key::new::<$type>($name, $help, "", 0.0..=0.0)
    };
    (@key $type:ty, $name:expr, $help:literal, $unit:literal, $range:expr) => {
        $crate::tuning::Key::new::<$type>($name, $help, $unit, $range)
    };
}

/// Declares the type of a key that holds one of a few names.
macro_rules! choice {
    ($(#[$doc:meta])* $choice:ident { $($(#[$help:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$help])* #[serde(rename = $name)] $variant,)*
        }

        impl $crate::tuning::Field for $choice {
            const KIND: $crate::tuning::KeyKind = $crate::tuning::KeyKind::Choice(&[$($name),*]);

            fn to_value(&self) -> $crate::tuning::Value {
                $crate::tuning::Value::Choice(match self { $(Self::$variant => $name,)* }.into())
            }

            fn from_value(value: $crate::tuning::Value) -> Option<Self> {
                match value {
                    $($crate::tuning::Value::Choice(name) if name == $name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {choice, table};
