//! Findings, each on the smallest build that shows it by the rules.

use dust_scan::{Audit, FindingKind, Id, Pos, Ticks};

use crate::common::{audit, draw, recordings};
use crate::recordings::Contraption;

fn findings(picture: &str) -> Vec<(FindingKind, [i32; 2])> {
    let found = audit(draw(Pos::new(0, 64, 0), picture)).findings;
    found.iter().map(|finding| (finding.kind, [finding.pos.x, finding.pos.y - 64])).collect()
}

#[test]
fn a_sound_build_has_none() {
    assert_eq!(findings("L - 29:5 41\n# # # #"), []);
    // The cake pops off its TNT, but the explosion would have taken it anyway.
    assert_eq!(findings(". 92\nL 46\n# #"), []);
}

#[test]
fn a_piston_against_obsidian_is_blocked() {
    assert_eq!(findings("L 33:5 49\n#"), [(FindingKind::Blocked, [1, 1])]);
}

#[test]
fn quasi_power_from_three_cells_away_brings_no_update() {
    assert_eq!(findings("L - .\n# # .\n. . 33:5"), [(FindingKind::MissedUpdate, [2, 0])]);
}

#[test]
fn a_pushed_pumpkin_is_destroyed() {
    assert_eq!(findings("L 33:5 86\n#"), [(FindingKind::Destroyed(Id::PUMPKIN), [2, 1])]);
}

#[test]
fn live_dust_with_no_source_is_stale() {
    assert_eq!(findings("L - 55:9\n# # #"), [(FindingKind::StaleDust, [1, 1])]);
}

/// A torch on a block, led back into that block through a repeater with this data.
fn clock(repeater: i32) -> Vec<FindingKind> {
    let mut rows = draw(Pos::new(0, 64, 0), "69:10 # 75:1\n. . .");
    for [x, z, id, data] in [[2, 1, 55, 0], [2, 2, 55, 0], [1, 2, 55, 0], [1, 1, 93, repeater]] {
        rows.extend([[x, 65, z, id, data], [x, 64, z, 1, 0]]);
    }
    audit(rows).findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn a_clock_has_twice_its_delay_for_a_period_unless_it_burns_out() {
    // The torch takes 2 ticks and the repeater 6 or 8. At 2, the torch goes out 8 times in 64 ticks.
    assert_eq!(clock(8), [FindingKind::Clock(Ticks(16))]);
    assert_eq!(clock(12), [FindingKind::Clock(Ticks(20))]);
    assert_eq!(clock(0), [FindingKind::Burnout]);
}

#[test]
fn sand_that_is_pushed_as_it_starts_to_fall_is_duplicated() {
    // A head lands beside the floating sand at tick 3, so it falls at tick 6. Later in that tick,
    // and before the entity runs, the repeaters work the other piston.
    let mut rows = draw(Pos::new(0, 63, 0), "L 93:5 93:1 33:5 12\n# # # # . #\n. . . . #");
    for (x, z) in (1..=4).flat_map(|along| [(0, along), (along, 4)]).chain([(4, 3)]) {
        rows.extend([[x, 65, z, 55, 0], [x, 64, z, 1, 0]]);
    }
    rows.push([4, 65, 2, 33, 2]);
    assert_eq!(audit(rows).findings[0].kind, FindingKind::Duplicated(Id::SAND));
}

#[test]
fn blocks_never_land_exactly_where_the_game_left_them_moving() {
    let mut stuck = 0;
    for case in ["falling", "poseidon"].into_iter().flat_map(recordings::<Contraption>) {
        let scan = Audit { settings: case.settings(), ..Audit::default() }.scan(&case.open().0, &()).unwrap();
        let found =
            &scan.inputs.iter().find(|audited| audited.judgement.input.pos == case.input).unwrap().findings;
        let recorded =
            case.flips.iter().any(|flip| flip.settled && flip.changed.iter().any(|row| row[3] == 36));
        assert_eq!(found.iter().any(|finding| finding.kind == FindingKind::Stuck), recorded, "{}", case.name);
        stuck += usize::from(recorded);
    }
    assert!(stuck > 0);
}
