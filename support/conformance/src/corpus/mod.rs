//! The cases, in families that each have a recording of their own.

mod atomics;
mod bits;
mod comparisons;
mod control;
mod conversions;
mod course;
mod floats;
mod halves;
mod integers;
mod matrices;
mod memory;
mod textures;
mod warps;

use crate::case::Case;
use crate::table::Forms;

pub struct Family {
    pub name: &'static str,
    pub cases: fn() -> Vec<Case>,
}

pub const FAMILIES: [Family; 15] = [
    family("integers", || cases(integers::table())),
    family("bits", || cases(bits::table())),
    family("floats", || cases(floats::table())),
    family("comparisons", || cases(comparisons::table())),
    family("to-integer", || cases(conversions::to_integer())),
    family("to-float", || cases(conversions::to_float())),
    family("loads", || cases(memory::loads())),
    family("stores", || cases(memory::stores())),
    family("textures", textures::cases),
    family("atomics", || cases(atomics::table())),
    family("warps", || cases(warps::table())),
    family("control", || cases(control::table())),
    family("halves", || cases(halves::table())),
    family("matrices", || cases(matrices::table())),
    family("course", course::cases),
];

const fn family(name: &'static str, cases: fn() -> Vec<Case>) -> Family {
    Family { name, cases }
}

fn cases(table: Vec<Forms>) -> Vec<Case> {
    table.iter().flat_map(Forms::cases).collect()
}
