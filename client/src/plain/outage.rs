//! Saying when the connection goes, and when it is back.

use super::say;
use crate::connection::Update;
use crate::exit::Stop;
use crate::phrases;

#[derive(Default)]
pub struct Outage {
    announced: bool,
}

impl Outage {
    /// Says what `update` means for the connection, if anything, and passes it on.
    pub fn report(&mut self, update: Update) -> Result<Update, Stop> {
        match &update {
            Update::Connected(_) if self.announced => {
                self.announced = false;
                say("Connected again.")?;
            }
            Update::Lost(cause) => {
                self.announced = true;
                say(&phrases::connection_lost(cause))?;
            }
            Update::Connected(_) | Update::Event(_) => {}
        }
        Ok(update)
    }
}
