//! From the text of a `.map` file to entities and the planes of their brushes.
//!
//! The formats differ only in how a face places its texture, which is checked and passed over.

use freerun::DVec3;

use crate::formats::level::node::Node;
use crate::formats::level::{Entity, limits};

/// The most bytes of an unexpected word that an error quotes.
const QUOTED_BYTES: usize = 40;

/// A line, and what is wrong there.
pub type Fault = (usize, String);

/// An entity as it was written.
pub struct Written<'a> {
    pub entity: Entity,
    pub brushes: Vec<WrittenBrush<'a>>,
    /// The line and the keyword of each block that is not a brush, such as `patchDef2`.
    pub others: Vec<(usize, &'a str)>,
}

pub struct WrittenBrush<'a> {
    pub line: usize,
    pub sides: Vec<Side<'a>>,
}

pub struct Side<'a> {
    /// Three points of its plane, clockwise from outside, in the file's coordinates.
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// The content flags of Quake 2 and 3.
    pub contents: u32,
}

pub fn entities(text: &str) -> Result<Vec<Written<'_>>, Fault> {
    let mut parser = Parser { rest: text, line: 1, sides: 0 };
    let mut entities = Vec::new();
    while parser.peek().is_some() {
        entities.push(parser.entity().map_err(|cause| (parser.line, cause))?);
        let count = entities.len();
        limits::check(count, limits::PLACEMENTS, "entities")
            .map_err(|cause| (parser.line, cause))?;
    }
    Ok(entities)
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    sides: usize,
}

impl<'a> Parser<'a> {
    fn entity(&mut self) -> Result<Written<'a>, String> {
        self.expect(b'{', "`{` to start an entity")?;
        let entity = Entity { line: self.line, ..Entity::default() };
        let mut written = Written { entity, brushes: Vec::new(), others: Vec::new() };
        while !self.accept(b'}') {
            if self.accept(b'{') {
                self.block(&mut written)?;
                continue;
            }
            let key = self.quoted("a key in quotes, a brush or `}`")?;
            let value = self.quoted("the key's value in quotes")?;
            written.entity.keys.push((key.to_owned(), value.replace("\\\"", "\"")));
        }
        Ok(written)
    }

    /// What follows a `{` within an entity.
    fn block(&mut self, written: &mut Written<'a>) -> Result<(), String> {
        let (is_named, line) =
            (self.peek().is_some_and(|next| next.is_ascii_alphabetic()), self.line);
        if !is_named {
            written.brushes.push(WrittenBrush { line, sides: self.sides()? });
            return Ok(());
        }
        let keyword = self.take_until(|byte| !byte.is_ascii_alphanumeric());
        self.expect(b'{', "a face, or `{` after a keyword such as `patchDef2`")?;
        if keyword == "brushDef" {
            written.brushes.push(WrittenBrush { line, sides: self.sides()? });
        } else {
            written.others.push((line, Node::clip(keyword)));
            while !self.accept(b'}') {
                self.word("`}`")?;
            }
        }
        self.expect(b'}', "`}`")
    }

    fn sides(&mut self) -> Result<Vec<Side<'a>>, String> {
        let mut sides = Vec::new();
        while !self.accept(b'}') {
            if self.peek() != Some(b'(') {
                return Err(self.unexpected("a face or `}`"));
            }
            sides.push(self.side()?);
            self.sides += 1;
            limits::check(sides.len(), limits::BRUSH_FACES, "faces in a brush")?;
            limits::check(self.sides, limits::MAP_FACES, "faces of brushes")?;
        }
        Ok(sides)
    }

    fn side(&mut self) -> Result<Side<'a>, String> {
        let points = [self.point()?, self.point()?, self.point()?];
        // Quake 3's `brushDef` has a matrix before the texture, in place of the numbers after it.
        let has_matrix = self.accept(b'(');
        if has_matrix {
            self.bracketed::<3>(b'(', b')')?;
            self.bracketed::<3>(b'(', b')')?;
            self.expect(b')', "`)`")?;
        }
        let texture = match self.peek() {
            Some(b'"') => self.quoted("a texture")?,
            _ => self.word("a texture")?,
        };
        // Valve's format has two axes, a rotation and two scales. Quake's has two offsets in place
        // of the axes.
        if self.peek() == Some(b'[') {
            self.bracketed::<4>(b'[', b']')?;
            self.bracketed::<4>(b'[', b']')?;
            self.numbers::<3>()?;
        } else if !has_matrix {
            self.numbers::<5>()?;
        }
        // Quake 2 and 3 add contents, flags and a value. Hexen 2 adds one number that means nothing.
        let (mut first, mut count) = (None, 0);
        while self.peek().is_some_and(|next| next.is_ascii_digit() || next == b'-') {
            (first, count) = (first.or(Some(self.number()?)), count + 1);
        }
        let contents = first.filter(|_| count >= 3).map_or(0, |flags| flags as i64 as u32);
        Ok(Side { points, texture, contents })
    }

    fn point(&mut self) -> Result<DVec3, String> {
        let point = DVec3::from(self.bracketed::<3>(b'(', b')')?);
        let finite = point.is_finite().then_some(point);
        finite.ok_or_else(|| "a face has a coordinate that is not a finite number".into())
    }

    fn bracketed<const N: usize>(&mut self, open: u8, close: u8) -> Result<[f64; N], String> {
        let mark = |parser: &mut Self, mark: u8| match parser.accept(mark) {
            true => Ok(()),
            false => Err(parser.unexpected(&format!("`{}`", char::from(mark)))),
        };
        mark(self, open)?;
        let numbers = self.numbers()?;
        mark(self, close).map(|()| numbers)
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], String> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn number(&mut self) -> Result<f64, String> {
        self.peek();
        let before = self.rest;
        self.take_until(|byte| byte <= b' ' || b")]}/".contains(&byte)).parse().map_err(|_| {
            self.rest = before;
            self.unexpected("a number")
        })
    }

    /// The text between quotes, with its escapes as they are.
    fn quoted(&mut self, what: &str) -> Result<&'a str, String> {
        self.expect(b'"', what)?;
        let bytes = self.rest.as_bytes();
        // A Windows path may end in a backslash, which is no escape at the end of a line.
        let is_escaped = |at: usize| {
            bytes[..at].ends_with(b"\\") && !matches!(bytes.get(at + 1), None | Some(b'\r' | b'\n'))
        };
        let end = (0..bytes.len()).find(|&at| bytes[at] == b'"' && !is_escaped(at));
        // A value may span lines, but a quote that a word follows opens the next key.
        let closes = |&end: &usize| {
            !bytes[..end].contains(&b'\n') || bytes.get(end + 1).is_none_or(|&next| next <= b' ')
        };
        let end = end.filter(closes).ok_or("a closing quote is missing")?;
        let text = &self.rest[..end];
        self.line += text.matches('\n').count();
        self.rest = &self.rest[end + 1..];
        Ok(text)
    }

    fn word(&mut self, what: &str) -> Result<&'a str, String> {
        match self.peek() {
            Some(_) => Ok(self.take_until(|byte| byte <= b' ')),
            None => Err(self.unexpected(what)),
        }
    }

    fn expect(&mut self, mark: u8, what: &str) -> Result<(), String> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    fn unexpected(&mut self, what: &str) -> String {
        match self.take_until(|byte| byte <= b' ') {
            "" => format!("expected {what}, but the file ends"),
            word => format!(
                "expected {what}, not `{}`",
                &word[..word.floor_char_boundary(QUOTED_BYTES)]
            ),
        }
    }

    /// Passes over spaces and comments, and gives the byte after them.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match self.rest.as_bytes() {
                [b'/', b'/', ..] | [b';', ..] => {
                    self.take_until(|byte| byte == b'\n' || byte == b'\r');
                    continue;
                }
                [b'\r', b'\n', ..] => {}
                [b'\r' | b'\n', ..] => self.line += 1,
                [..=b' ', ..] => {}
                rest => return rest.first().copied(),
            }
            self.rest = &self.rest[1..];
        }
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().position(ends).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
