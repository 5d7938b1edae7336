//! A player's task: one real WebSocket after another.

use super::Player;
use crate::protocol::Event;
use crate::server::simulation::journal::{Journal, Ms};
use crate::server::simulation::machine::{Balancer, Port};
use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use rand::prelude::*;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

/// As the page does while a clock runs.
const PING_AFTER_MS: Ms = 3_000;
const GIVE_UP_MS: Ms = 8_000;

/// Often enough to hear of a new tournament, and of games to watch.
const LOOK_AROUND_MS: Ms = 1_000;

const REDIAL_MS: std::ops::Range<Ms> = 20..150;

/// Never returns.
pub async fn live(mut player: Player, journal: Arc<Mutex<Journal>>, balancer: Arc<Balancer>) {
    loop {
        let port = balancer.0.lock().choose(&mut player.rng).cloned();
        if let Some(port) = port {
            journal.lock().note(&player.name, &format!("dials {}", port.machine));
            talk(&mut player, &journal, &port).await;
            journal.lock().note(&player.name, "has no socket");
            player.disconnected(&mut journal.lock());
        }
        sleep(Duration::from_millis(player.rng.random_range(REDIAL_MS))).await;
    }
}

async fn talk(player: &mut Player, journal: &Mutex<Journal>, port: &Port) -> Option<()> {
    let opening =
        timeout(Duration::from_millis(GIVE_UP_MS), client_async("ws://test/ws", port.dial()));
    let mut socket = opening.await.ok()?.ok()?.0;
    socket.send(Message::text(player.hello().to_string())).await.ok()?;
    let (mut heard, mut has_pinged, mut is_welcome) = (journal.lock().now, false, false);
    loop {
        while let Some(request) = is_welcome.then(|| player.request(&mut journal.lock())).flatten()
        {
            let text = request.to_string();
            journal.lock().note(&player.name, &format!("-> {text}"));
            _ = socket.send(Message::text(text)).await;
        }
        player.note_waits(&mut journal.lock());
        let (now, is_dark) = (journal.lock().now, port.has_lost_power.load(SeqCst));
        // A spectator waits out any freeze, to see what the server then makes of the silence.
        let is_patient = player.role.is_spectator() && !is_dark;
        if !is_patient && now >= heard + PING_AFTER_MS + GIVE_UP_MS {
            return None;
        } else if !is_patient
            && now >= heard + PING_AFTER_MS
            && !std::mem::replace(&mut has_pinged, true)
        {
            _ = socket.send(Message::Ping(Default::default())).await;
        }
        let wait_ms = player.next_wish(now).map_or(LOOK_AROUND_MS, |wish| wish - now);
        let wait = Duration::from_millis(wait_ms.min(LOOK_AROUND_MS));
        let message = match timeout(wait, socket.next()).await {
            Ok(Some(Ok(message))) => message,
            Ok(_) if !port.has_lost_power.load(SeqCst) => return None,
            Ok(_) => {
                sleep(wait).await;
                continue;
            }
            Err(_) => continue,
        };
        let mut journal = journal.lock();
        (heard, has_pinged) = (journal.now, false);
        match message {
            Message::Text(text) => match serde_json::from_str(&text).unwrap() {
                Event::Error(_) if !is_welcome => return None,
                event @ Event::Welcome(_) => {
                    journal.note(&player.name, "<- welcome");
                    is_welcome = true;
                    player.hear(event, &mut journal);
                }
                event => {
                    journal.note(&player.name, text.as_str());
                    player.hear(event, &mut journal);
                }
            },
            Message::Close(Some(frame)) if frame.code != CloseCode::Away => {
                journal.violate(format!("dropped: {} got {frame}", player.name));
            }
            _ => {}
        }
    }
}
