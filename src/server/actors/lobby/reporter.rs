//! How a room keeps the lobby informed.

use super::Lobby;
use super::request::{Member, Report, Request};
use crate::protocol::RoomCode;
use crate::referee::PlayerId;
use crate::server::transport::{Name, SocketId};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

const TRY_AGAIN_AFTER: Duration = Duration::from_secs(1);

/// Dropping it takes the room out of the lists. Whoever owes a first move there still owes it.
pub struct Reporter {
    lobby: Arc<Lobby>,
    id: SocketId,
    /// What the lobby has, less the listing.
    reported: Option<Report>,
}

impl Reporter {
    pub fn new(lobby: &Arc<Lobby>, id: SocketId) -> Self {
        Self { lobby: Arc::clone(lobby), id, reported: None }
    }

    pub fn report(&mut self, report: Option<Box<Report>>) {
        let enter = |report| self.lobby.enter(Name::Lobby, self.id, Member::Report(report));
        let kept = report.as_ref().map(|report| Report { listed: None, ..**report });
        match (std::mem::replace(&mut self.reported, kept), report) {
            (_, Some(report)) => enter(report),
            (Some(last), None) => {
                if last.unmoved != [None; 2] {
                    enter(Box::new(Report { unmoved: [None; 2], ..last }));
                }
                self.lobby.evict(Name::Lobby, self.id);
            }
            (None, None) => {}
        }
    }

    pub fn playing(&self, player: PlayerId) {
        self.lobby.tell(Name::Lobby, self.id, Request::Playing(player));
    }

    /// Ends once the lobby has answered.
    pub fn concluded(&self, room: RoomCode) -> impl Future<Output = ()> + use<> {
        let lobby = Arc::clone(&self.lobby);
        async move {
            while lobby.ask(Name::Lobby, Request::Concluded(room)).await.is_err() {
                sleep(TRY_AGAIN_AFTER).await;
            }
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if self.reported.is_some() {
            self.lobby.evict(Name::Lobby, self.id);
        }
    }
}
