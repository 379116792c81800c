//! Takes a file's long lists apart, so that they can be parsed one entry at a time.
//!
//! The parser spends about 70 bytes on a token and a kilobyte on a table, which for a whole scenario
//! can be over a gigabyte. Its lexer spends nothing. So one pass of the lexer finds where each entry
//! is written, and a second weighs each piece before the parser is given it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

/// The most tokens that are parsed at once, which take about 150 MB.
pub(super) const PIECE_TOKENS: usize = 1 << 21;
/// More tokens than any header has that the parser would take.
const HEADER_TOKENS: usize = 1000;

/// Where an entry is written: from its `[[name]]` to the next header, or from a comma to its `}`.
type Pieces = BTreeMap<String, Vec<Range<usize>>>;

/// A text, and the entries that have been taken out of it.
pub(crate) struct Split {
    /// With spaces in place of the entries, so that all else keeps its offset.
    pub(super) rest: String,
    pub(super) pieces: Pieces,
}

impl Split {
    pub(crate) fn of(text: &str, lists: &[&str]) -> Self {
        let (pieces, mut rest) = (entries(text, lists), text.as_bytes().to_vec());
        pieces.values().flatten().for_each(|piece| rest[piece.clone()].fill(b' '));
        Self { rest: String::from_utf8(rest).expect("pieces start and end between tokens"), pieces }
    }
}

/// The entries of the top-level lists with these names, but for those that must stay in place.
///
/// The first of each list stays, so that the parser still sees what the list clashes with. So does
/// one whose sub-table comes after some other table.
fn entries(text: &str, names: &[&str]) -> Pieces {
    let source = Source::new(text);
    let mut tokens = significant(source);
    let (mut pieces, mut open) = (Pieces::new(), None::<String>);
    // The lists whose latest entry has been taken out.
    let mut latest = BTreeSet::new();
    let mut is_top_level = true;
    while let Some(first) = tokens.next() {
        if first.kind() != TokenKind::LeftSquareBracket {
            let name = key(source, first).filter(|name| is_top_level && names.contains(&&**name));
            let inline = inline_entries(first, &mut tokens);
            pieces.extend(name.filter(|_| !inline.is_empty()).map(|name| (name, inline)));
            continue;
        }
        is_top_level = false;
        let header: Vec<Token> =
            tokens.by_ref().take_while(is_within_line).take(HEADER_TOKENS).collect();
        let kinds: Vec<TokenKind> = header.iter().map(Token::kind).collect();
        let name = header.iter().find_map(|&token| key(source, token)).unwrap_or_default();
        let is_dotted = kinds.contains(&TokenKind::Dot);
        if is_dotted && open.as_ref() == Some(&name) {
            continue;
        }
        let start = first.span().start();
        if let Some(piece) = open.take().and_then(|name| pieces.get_mut(&name)?.last_mut()) {
            piece.end = start;
        }
        match pieces.get_mut(&name) {
            Some(list) if is_dotted && latest.remove(&name) => _ = list.pop(),
            _ if is_dotted || kinds.first() != Some(&TokenKind::LeftSquareBracket) => {}
            Some(list) if list.first().is_none_or(|piece| text[piece.start..].starts_with('[')) => {
                list.push(start..text.len());
                latest.insert(name.clone());
                open = Some(name);
            }
            None if names.contains(&&*name) => _ = pieces.insert(name, Vec::new()),
            _ => {}
        }
    }
    pieces
}

/// Reads to the end of a `key = value`. If the value is a list, gives each table that follows another.
fn inline_entries(first: Token, tokens: &mut impl Iterator<Item = Token>) -> Vec<Range<usize>> {
    use TokenKind::*;
    let (mut entries, mut depth, mut start) = (Vec::new(), 0usize, None);
    let (mut before, mut last, mut is_plain_list) = (first, first, false);
    if !is_within_line(&first) {
        return entries;
    }
    for token in tokens {
        match (token.kind(), depth) {
            (Newline, 0) => break,
            (Newline, _) => continue,
            (LeftSquareBracket, 0) => is_plain_list = before == first && last.kind() == Equals,
            (LeftCurlyBracket, 1) if (before.kind(), last.kind()) == (RightCurlyBracket, Comma) => {
                start = Some(last.span().start()).filter(|_| is_plain_list);
            }
            (RightCurlyBracket, 2) => entries.extend(start.take().map(|at| at..token.span().end())),
            _ => {}
        }
        match token.kind() {
            LeftSquareBracket | LeftCurlyBracket => depth += 1,
            RightSquareBracket | RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        (before, last) = (last, token);
    }
    entries
}

/// Where the table starts in a piece of an inline list.
pub(super) fn table_start(piece: &str) -> usize {
    let brace = Source::new(piece).lex().find(|token| token.kind() == TokenKind::LeftCurlyBracket);
    brace.map_or(0, |brace| brace.span().start())
}

/// The offset at which a text has too many tokens to parse at once, if it does.
pub(super) fn overflow(text: &str) -> Option<usize> {
    Source::new(text).lex().nth(PIECE_TOKENS).map(|token| token.span().start())
}

fn significant(source: Source<'_>) -> impl Iterator<Item = Token> {
    source.lex().filter(|token| !matches!(token.kind(), TokenKind::Whitespace | TokenKind::Comment))
}

fn is_within_line(token: &Token) -> bool {
    token.kind() != TokenKind::Newline
}

fn key(source: Source, token: Token) -> Option<String> {
    use TokenKind::{Atom, BasicString, LiteralString};
    let raw =
        source.get(token).filter(|_| matches!(token.kind(), Atom | BasicString | LiteralString))?;
    let mut key = String::new();
    raw.decode_key(&mut key, &mut ());
    Some(key)
}
