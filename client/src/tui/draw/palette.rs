//! Colours. Each only repeats what a shape or a word already says.
//!
//! The board paints its own background, so it looks the same in every terminal. Around it, text is
//! in the terminal's own colours or in mid-tones that read on black and on white.

use ninefold::engine::Mark;
use ratatui::buffer::Buffer;
use ratatui::style::Color::{self, Indexed};
use ratatui::style::{Modifier, Style};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().fg(Indexed(244));
pub const KEY: Style = Style::new().fg(Indexed(30)).bold();
pub const GOOD: Style = Style::new().fg(Indexed(29));
pub const WARNING: Style = Style::new().fg(Indexed(166)).bold();
pub const SELECTED: Style = Style::new().fg(Indexed(231)).bg(SELECTION).bold();
pub const ALERT: Style = Style::new().fg(Indexed(231)).bg(ALARM).bold();

pub const SLAB: Style = Style::new().fg(Indexed(240)).bg(Indexed(235));
pub const FRAME: Style = Style::new().fg(Indexed(245));
pub const RULE: Style = Style::new().fg(Indexed(240));
pub const LIT: Style = Style::new().fg(Indexed(30)).bg(Indexed(23));
pub const LIT_FRAME: Style = Style::new().fg(Indexed(43)).bold();
pub const LIT_DOT: Style = Style::new().fg(Indexed(80));
pub const LIT_FOR_OTHER: Style = Style::new().fg(Indexed(242)).bg(Indexed(238));
pub const OTHER_FRAME: Style = Style::new().fg(Indexed(253)).bold();
pub const DOT: Style = Style::new().fg(Indexed(246));
pub const TARGET_FRAME: Style = Style::new().fg(GOLD).bold();
pub const LAST_MOVE: Style = Style::new().fg(Indexed(231)).bg(Indexed(240)).bold();
pub const WINNING: Style = Style::new().fg(Indexed(16)).bg(GOLD).bold();
pub const CURSOR: Style = Style::new().fg(Indexed(16)).bg(PAPER);
pub const WAITING_CURSOR: Style = Style::new().fg(Indexed(16)).bg(SLATE);
/// X's share rises in front of O's.
pub const GRAPH: Style = Style::new().fg(Indexed(167)).bg(Indexed(24));
pub const DRAWN: Style = Style::new().fg(Indexed(248)).bg(Indexed(237));

const SELECTION: Color = Indexed(30);
const ALARM: Color = Indexed(160);
const PAPER: Color = Indexed(253);
const SLATE: Color = Indexed(247);
const GOLD: Color = Indexed(221);

/// A side's colour in text.
pub fn side(mark: Mark) -> Style {
    by_mark(mark, 167, 32).bold()
}

/// A mark on the dark board.
pub fn piece(mark: Mark) -> Style {
    by_mark(mark, 210, 117).bold()
}

/// A mark on the cursor or on the winning line.
pub fn piece_on_light(mark: Mark) -> Style {
    by_mark(mark, 124, 25).bold()
}

pub fn taken(mark: Mark) -> Style {
    piece(mark).bg(Indexed(if mark == Mark::X { 52 } else { 17 }))
}

fn by_mark(mark: Mark, x: u8, o: u8) -> Style {
    Style::new().fg(Indexed(if mark == Mark::X { x } else { o }))
}

#[derive(Clone, Copy)]
pub enum Palette {
    Colour,
    /// For `NO_COLOR`.
    Monochrome,
}

impl Palette {
    pub(super) fn apply(self, buffer: &mut Buffer) {
        let Self::Monochrome = self else { return };
        for cell in &mut buffer.content {
            if [SELECTION, ALARM, PAPER, SLATE].contains(&cell.bg) {
                cell.modifier |= Modifier::REVERSED;
            } else if [FAINT.fg, RULE.fg, LIT_FOR_OTHER.fg].contains(&Some(cell.fg))
                || (Some(cell.fg), Some(cell.bg)) == (LIT.fg, LIT.bg)
            {
                cell.modifier |= Modifier::DIM;
            }
            (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
        }
    }
}
