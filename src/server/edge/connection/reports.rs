//! Telling the operator of a name, or of a line of chat.

use super::identity;
use super::session::Session;
use crate::protocol::{Refusal, RoomCode, clean_chat};
use crate::referee::Person;
use crate::server::common::{Allowance, clock, not_allowed};
use crate::server::edge::bad_message;
use crate::store::{Report, ReportedLine, Write};

impl Session<'_> {
    pub(super) async fn report(
        &self,
        by: &Person,
        player: &str,
        room: Option<RoomCode>,
        text: Option<String>,
    ) -> Result<(), Refusal> {
        let (edge, made) = (self.edge, clock::now());
        let (about, _) = identity::find(self, player).await?;
        if about.id == by.id {
            return Err(not_allowed("You cannot report yourself."));
        }
        let line = match (room, text) {
            (_, None) => None,
            (None, Some(_)) => return Err(bad_message("a `text` needs the `room` that it was in")),
            (Some(room), Some(text)) => {
                let text =
                    clean_chat(&text).map_err(|why| bad_message(&format!("a line {why}")))?;
                let kept = self.read(|store| store.chat(room)).await?;
                let verified = kept.iter().any(|line| line.author == about.id && line.text == text);
                Some(ReportedLine { room, text, verified })
            }
        };
        edge.allowances.take(Allowance::Reports, self.address, made)?;
        let report = Report { by: by.clone(), about, line, made };
        Ok(edge.storage.write(Write::Report(Box::new(report))).await.map(drop)?)
    }
}
