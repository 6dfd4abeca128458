//! The stated limits that are cheap to reach, at the limit and just past it.

use crate::common::run;
use crate::loading::scan_bytes;

#[test]
fn a_flag_is_taken_at_its_limit_and_refused_past_it() {
    for (flag, at, past) in [
        ("--ticks", "72000", "72001"),
        ("--table", "16777216", "33554432"),
        ("--area", "0,0..32000000,32000000", "0,0..32000001,32000000"),
    ] {
        let with = |value| run(&format!("testworlds/demo --input 8,64,5 {flag} {value}"));
        with(at).says("lever at 8,64,5");
        with(past).is_refused(flag);
    }
}

#[test]
fn nbt_may_nest_to_the_limit() {
    // The root is level 0.
    let nested = |depth: usize| scan_bytes(&[b"\x0a\0\0".repeat(depth + 1), vec![0; depth + 1]].concat());
    nested(512).is_refused("neither a schematic nor a level.dat");
    nested(513).is_refused("nests deeper");
}
