//! Marks that are larger than a character, drawn in quarter blocks.

use ninefold::engine::Mark;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::pixel::QUADRANTS;

/// Fills the largest square in the middle of `area`. No mark is the sign of a drawn board.
pub fn draw(buffer: &mut Buffer, area: Rect, mark: Option<Mark>, style: Style) {
    if (area.height, mark) == (2, Some(Mark::X)) && area.width >= 3 {
        // Too few dots for the formula to give a clean cross.
        for (y, text) in (area.y..).zip(["▀▄▀", "▄▀▄"]) {
            buffer.set_string(area.x + (area.width - 3) / 2, y, text, style);
        }
        return buffer.set_style(area, style);
    }
    // Lengths are in character widths, and a character is twice as tall as it is wide.
    let (width, height) = (f32::from(area.width), 2.0 * f32::from(area.height));
    let radius = width.min(height) / 2.0 * if area.height > 3 { 0.84 } else { 1.0 };
    let stroke = (radius * 0.3).max(0.95);
    let is_inked = |x: f32, y: f32| {
        let (x, y) = ((x - width / 2.0).abs(), (y - height / 2.0).abs());
        x.max(y) < radius
            && match mark {
                Some(Mark::X) => (x - y).abs() < (stroke * 0.7).max(0.8),
                Some(Mark::O) => (radius - stroke..radius + 0.05).contains(&x.hypot(y)),
                None => x < radius * 0.8 && (y - radius * 0.45).abs() < stroke * 0.62,
            }
    };
    for position in area.positions() {
        let (x, y) = (f32::from(position.x - area.x), 2.0 * f32::from(position.y - area.y));
        let quarters = [(0.25, 0.5), (0.75, 0.5), (0.25, 1.5), (0.75, 1.5)].into_iter().enumerate();
        let bits: usize =
            quarters.map(|(bit, (dx, dy))| usize::from(is_inked(x + dx, y + dy)) << bit).sum();
        buffer[position].set_char(QUADRANTS[bits]).set_style(style);
    }
}
