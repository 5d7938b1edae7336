//! Facts about every set of the nine cells of a board, or of the nine boards of a game.

/// Bit N is cell or board N.
pub type Set = u16;

pub const ALL: Set = 0o777;

const LINES: [Set; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Facts {
    members: [u8; 9],
    len: u8,
    has_line: bool,
    completers: Set,
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { members: [0; 9], len: 0, has_line: false, completers: 0 }; 512];
    let mut set = 0;
    while set <= ALL {
        let facts = &mut table[set as usize];
        facts.has_line = holds_a_line(set);
        let mut cell = 0;
        while cell < 9 {
            if set >> cell & 1 == 1 {
                facts.members[facts.len as usize] = cell;
                facts.len += 1;
            } else if holds_a_line(set | 1 << cell) {
                facts.completers |= 1 << cell;
            }
            cell += 1;
        }
        set += 1;
    }
    table
};

const fn holds_a_line(set: Set) -> bool {
    let mut line = 0;
    while line < LINES.len() && set & LINES[line] != LINES[line] {
        line += 1;
    }
    line < LINES.len()
}

fn facts(set: Set) -> &'static Facts {
    &FACTS[usize::from(set & ALL)]
}

pub fn has_line(set: Set) -> bool {
    facts(set).has_line
}

/// The cells that would give `set` a line.
pub fn completers(set: Set) -> Set {
    facts(set).completers
}

pub fn len(set: Set) -> u32 {
    facts(set).len.into()
}

pub fn nth(set: Set, index: u32) -> usize {
    facts(set).members[index as usize].into()
}

pub fn members(set: Set) -> impl Iterator<Item = usize> {
    let facts = facts(set);
    facts.members[..facts.len.into()].iter().map(|&member| member.into())
}
