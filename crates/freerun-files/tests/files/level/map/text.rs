//! The dialects of the format, and damage to it.

use super::*;

#[test]
fn every_dialect_gives_the_same_level() {
    let sides = planes([0; 3], [64, 32, 16]);
    let hash = |brush: String| map(&entity("worldspawn", "", &brush)).hash();
    let standard = brush(&sides, "stone 0 0 0 1 1");
    for tail in [
        "stone [ 1 0 0 -8.5 ] [ 0 -1 0 1e-07 ] 0 1 1",
        "e1u1/stone 0 0 0 1 1 134217728 1 300",
        "base/stone [1 0 0 0] [0 -1 0 0] 0 .5 .5 0 0 0",
        "\"old stone\" 0 0 0 1 1 -1 // Hexen 2",
    ] {
        assert_eq!(hash(brush(&sides, tail)), hash(standard.clone()), "{tail}");
    }
    let primitive = brush(&sides, "( ( 1 0 0 ) ( 0 1 0 ) ) base/stone 0 0 0");
    assert_eq!(hash(format!("{{\nbrushDef\n{primitive}}}\n")), hash(standard.clone()));
    assert_eq!(hash(standard.replace("( ", "(").replace(" )", ")")), hash(standard));
}

#[test]
fn a_map_is_read_however_it_was_saved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{YARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [YARD.replace('\n', "\r\n"), YARD.replace('\n', "\r"), format!("\u{feff}{YARD}\u{1a}")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let level = read("yard.map", bytes).unwrap();
        assert_eq!((level.hash(), level.entities()), (map(YARD).hash(), map(YARD).entities()));
    }
}

#[test]
fn values_may_hold_quotes_backslashes_and_slashes() {
    let keys = r#"message=say \"hi\" // {now};wad=C:\wads\"#;
    let level = map(&on_floor("", &[entity("info_note", keys, "")]));
    assert_eq!(level.entities()[1].get("message"), Some(r#"say "hi" // {now}"#));
    assert_eq!(level.entities()[1].get("wad"), Some(r"C:\wads\"));
}

#[test]
fn what_cannot_be_read_is_named_in_a_warning() {
    let patch = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n";
    let open = brush(&planes([0; 3], [8; 3])[..5], "stone 0 0 0 1 1");
    let cube = block([0; 3], [32; 3], "stone");
    for (text, warning) in [
        (
            on_floor(&patch.repeat(2), &[]),
            "line 12: curved patches are not read, and `patchDef2` was left out, 2 in all",
        ),
        (on_floor(&open, &[]), "line 12: a brush is open"),
        (
            on_floor("", &[entity("func_rotating", "", &cube)]),
            "line 12: this `func_rotating` moves",
        ),
        (on_floor("", &[entity("func_train", "target=gone", &cube)]), "nowhere to go"),
        (on_floor("", &[entity("trigger_teleport", "", &cube)]), "has no target"),
        (
            on_floor("", &[entity("info_player_start", "origin=1,2,3", "")]),
            "`origin` that cannot be read",
        ),
    ] {
        let level = map(&text);
        assert!(level.warnings()[0].contains(warning), "{:?}", level.warnings());
    }
}

#[test]
fn damage_is_reported_with_its_line_and_cause() {
    let text = on_floor("", &[]);
    for (from, to, cause) in [
        ("( 512 512 0 )", "( 512 5l2 0 )", "x.map:7: expected a number, not `5l2`"),
        ("( 512 512 0 )", "( 512 512 )", "x.map:7: expected a number, not `)`"),
        ("( 512 512 0 )", "( 512 nan 0 )", "x.map:7: a face has a coordinate that is not a finite"),
        ("\"classname\"", "classname", "x.map:2: expected a key in quotes"),
        ("\"worldspawn\"", "\"worldspawn", "x.map:2: a closing quote is missing"),
        ("}\n}\n", "}", "x.map:10: expected a key in quotes, a brush or `}`, but the file ends"),
    ] {
        assert_refused(read("x.map", text.replacen(from, to, 1)), cause);
        assert_refused(read("x.map", text.replacen(from, to, 1).replace('\n', "\r\n")), cause);
    }
    assert_refused(read("x.map", "{\"version\":3}"), "x.map:1: expected the key's value");
    assert_refused(read("x.map", "// nothing"), "has no triangles");
    let many = brush(&planes([0; 3], [8; 3]).repeat(171), "stone 0 0 0 1 1");
    assert_refused(read("x.map", on_floor(&many, &[])), "limit of 1024 faces in a brush");
}
