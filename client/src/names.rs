//! Names are not unique, so those that could be confused get a tag: `ada#13d1`.

use crate::game::Game;
use ninefold::protocol::{Identity, Lobby, Seat, printable, tag};
use std::collections::HashMap;

/// More speakers than this in one chat are all tagged.
const MOST_NAMES: usize = 1_000;

pub fn tagged(id: &str, name: &str) -> String {
    let tag = tag(id);
    // The server calls a nameless player by their tag already.
    let is_nameless = name == format!("guest-{tag}");
    printable(&if is_nameless { name.to_owned() } else { format!("{name}#{tag}") })
}

/// The players seen in one place.
#[derive(Default)]
pub struct Names {
    /// The one id that has each name, or `None` if several have it.
    owners: HashMap<String, Option<String>>,
}

impl Names {
    pub fn of<'a>(seats: impl IntoIterator<Item = &'a Seat>) -> Self {
        let mut names = Self::default();
        names.note_seats(seats);
        names
    }

    /// Everyone in a live game, and the user.
    pub fn in_lobby(lobby: &Lobby, user: &Identity) -> Self {
        let mut names =
            Self::of(lobby.rooms.iter().flat_map(|live| [&live.players.x, &live.players.o]));
        names.note(&user.id, &user.name);
        names
    }

    /// The name of someone who has just spoken in `game`.
    pub fn speaker(&mut self, from: &Identity, game: Option<&Game>) -> String {
        self.note_seats(game.into_iter().flat_map(Game::seats));
        self.note(&from.id, &from.name);
        self.show(&from.id, &from.name)
    }

    fn note_seats<'a>(&mut self, seats: impl IntoIterator<Item = &'a Seat>) {
        seats.into_iter().for_each(|seat| self.note(&seat.id, &seat.name));
    }

    fn note(&mut self, id: &str, name: &str) {
        if let Some(owner) = self.owners.get_mut(&name.to_lowercase()) {
            owner.take_if(|owner| owner != id);
        } else if self.owners.len() < MOST_NAMES {
            self.owners.insert(name.to_lowercase(), Some(id.to_owned()));
        }
    }

    pub fn show(&self, id: &str, name: &str) -> String {
        match self.owners.get(&name.to_lowercase()) {
            Some(Some(owner)) if owner == id => printable(name),
            _ => tagged(id, name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_two_players_have_is_tagged() {
        let mut names = Names::default();
        for (id, name) in [("13d1f", "ada"), ("77aaf", "bob"), ("77aaf", "bob"), ("0000f", "ADA")] {
            names.note(id, name);
        }
        assert_eq!(names.show("13d1f", "ada"), "ada#13d1");
        assert_eq!(names.show("77aaf", "bob"), "bob");
    }

    #[test]
    fn a_guest_s_tag_is_said_once_and_cannot_be_borrowed() {
        assert_eq!(tagged("13d1f", "guest-13d1"), "guest-13d1");
        assert_eq!(tagged("77aaf", "guest-13d1"), "guest-13d1#77aa");
    }
}
