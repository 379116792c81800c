use std::f64::consts::TAU;
use std::fmt::Write;

use freerun_files::UpAxis;

use super::*;
use crate::random::Random;

#[test]
fn however_it_is_saved_it_is_the_same_level() {
    let utf16 = format!("\u{feff}{SQUARE}");
    let variants: [Vec<u8>; 9] = [
        SQUARE.replace('\n', "\r\n").into(),
        SQUARE.replace('\n', "\r").into(),
        SQUARE.replace(' ', " \t ").trim_end().into(),
        format!("\u{feff}{SQUARE}").into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# T\xfcr\nmtllib gone.mtl\nusemtl gone\n", SQUARE.as_bytes()].concat(),
        SQUARE.replace("1 2 3 4", "-4 -3 -2 -1 # last four").into(),
        SQUARE.replace("1 2 3 4", "1/9 2/9/9 \\\n 3//9 4\nl 1 2").into(),
        SQUARE.replace("v 2 0 2", "v +2. -0 0.2e1 0.5 0.5 0.5").into(),
    ];
    assert_flat(&obj(SQUARE), [0.0, 4.0, 0.0]);
    for variant in variants {
        let level = read("LEVEL.OBJ", &variant).unwrap();
        assert_eq!(level.hash(), obj(SQUARE).hash(), "{}", variant.escape_ascii());
    }
}

#[test]
fn any_simple_polygon_keeps_its_area_and_its_side() {
    let mut random = Random(1);
    for _ in 0..300 {
        // Corners in order around a centre, at any distance, make a simple and mostly concave face.
        let count = 4 + random.below(12);
        let turn = *random.pick(&[-TAU, TAU]) / count as f64;
        let radii: Vec<f64> = (0..count).map(|_| random.within(0.3..3.0)).collect();
        let across = random.below(3);
        let (mut text, mut area) = (String::new(), [0.0; 3]);
        for (i, radius) in radii.iter().enumerate() {
            let (sin, cos) = (turn * i as f64).sin_cos();
            let mut corner = [0.0, radius * cos, radius * sin];
            corner.rotate_right(across);
            writeln!(text, "v {} {} {}", corner[0], corner[1], corner[2]).unwrap();
            area[across] += 0.5 * radius * radii[(i + 1) % count] * turn.sin();
        }
        text.push('f');
        (1..=count).for_each(|i| write!(text, " {i}").unwrap());
        assert_eq!(obj(&text).triangle_count(), count - 2);
        assert_flat(&obj(&text), area);
    }
}

#[test]
fn triangles_without_area_are_counted() {
    let level = obj(&format!("{SQUARE}f 1 1 2\nf 3 3 3\n"));
    assert_eq!(level.triangle_count(), 4);
}

#[test]
fn scale_and_up_bring_a_file_to_metres_with_y_up() {
    let text = b"v 0 0 50\nv 200 0 50\nv 200 300 50\nv 0 300 50\nf 1 2 3 4";
    let options = LevelOptions::default().with_scale(0.01).with_up(UpAxis::Z);
    let level = Level::from_bytes("x.obj", text, &options).unwrap();
    assert_bounds(&level, [0.0, 0.5, -3.0], [2.0, 0.5, 0.0]);
    assert_flat(&level, [0.0, 6.0, 0.0]);
}

#[test]
fn far_from_the_origin_no_detail_is_lost() {
    let near = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";
    let far = "v 900000.001 0 0\nv 900000.001 0 1\nv 900001.002 0 0\nf -3 -2 -1\n";
    assert_bounds(&obj(far), [900000.001, 0.0, 0.0], [900001.002, 0.0, 1.0]);
    assert_bounds(&obj(&format!("{near}{far}")), [0.0; 3], [900001.002, 0.0, 1.0]);
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        ("v 1 2", "a vertex needs three coordinates"),
        ("v 1,5 0 0", "`1,5` is not a number; OBJ has decimal points"),
        ("v nan 0 0", "a vertex has a coordinate that is not a finite number"),
        ("f 0 1 2", "a face uses vertex 0"),
        ("f 1 2 9", "a face uses vertex 9, but the file has 4"),
        ("f 1 2 -9", "a face uses vertex -9"),
        ("f 1 2 x", "`x` is not a vertex number"),
    ] {
        let result = read("x.obj", format!("{SQUARE}{line}\n"));
        assert_refused(result, &format!("x.obj:6: {cause}"));
    }
    assert_refused(read("x.obj", ""), "no triangles");
}
