//! A scenario's lists are parsed an entry at a time, which must change nothing that a file means.

use freerun::Effect;
use freerun_files::Scenario;

use crate::own_game::Jetpack;
use crate::scenario::read;

#[test]
fn entries_keep_their_order_and_their_sub_tables_however_they_are_written() {
    let headed = "duration = 1
        [[input]]\nyaw = 1\n[[effect]]\nfreeze = 1
        [[ 'input' ]] # [[input]]\nyaw = 2\n[input.game]\nfiring = true
        [[\"\\u0069nput\"]]\nyaw = 3\n[[effect]]\nfreeze = 2\n[input.game]\nthrottle = 9
        [[input]]\npitch = 4\nmove = [\n0,\n1]\n[[effect]]\ncancel = '''\n[[input]]'''";
    let inline = "duration = 1
        input = [{ yaw = 1 }, { yaw = 2, game.firing = true }, # {
            { yaw = 3, game = { throttle = 9 } }\n, { pitch = 4, move = [0, 1] },
        ]
        effect = [{ freeze = 1 }, { freeze = 2 }, { cancel = '[[input]]' }]";
    for text in [headed, inline, &headed.replace('\n', "\r\n")] {
        let scenario = Scenario::<Jetpack>::from_bytes("run.toml", text.as_bytes()).unwrap();
        let input = scenario.input(0);
        assert_eq!((input.yaw().round(), input.pitch(), input.movement()), (3.0, 4.0, [0.0, 1.0]));
        assert_eq!((input.game.firing, input.game.throttle), (true, 9));
        let effects = [Effect::freeze(1.0), Effect::freeze(2.0), Effect::cancel("[[input]]")];
        assert_eq!(scenario.effects(0), effects);
    }
}

#[test]
fn a_fault_in_a_later_entry_gets_its_own_line() {
    for (text, cause) in [
        ("[[input]]\n[[input]]\nyaw = 'left'", "input.yaw must be a number, not 'left'"),
        ("[[input]]\n[[input]]\nyaw = = 1", "is not valid TOML"),
        ("input = [{},\n{},\n{ yaww = 1 }]", "unknown key `input.yaww`"),
        ("input = [{},\n{}\n,,{}]", "is not valid TOML"),
        ("input = [{},\n{}]\n[[input]]", "duplicate key"),
        ("[[input]]\n[[input]]\n[input]", "duplicate key"),
    ] {
        let error = read(&format!("duration = 1\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with("run.toml:4: ") && error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn what_cannot_be_taken_apart_is_refused_before_it_is_parsed() {
    let array = format!("duration = 1\nstart.position = [{}]", "0,".repeat(1 << 20));
    let error = read(&array).unwrap_err();
    assert!(error.line() == Some(2) && error.cause().contains("values and separators"), "{error}");
    let tables = format!("duration = 1\nother = [{}]", "{},".repeat(100_001));
    assert!(read(&tables).unwrap_err().cause().contains("limit of 100000 tables"));
}
