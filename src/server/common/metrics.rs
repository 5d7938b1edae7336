//! What `/metrics` reports.

use prometheus_client::metrics::{counter::Counter, gauge::Gauge};
use prometheus_client::registry::Registry;

/// Declares each metric once, with its name, its kind and its help.
macro_rules! metrics {
    ($($(#[$only:meta])? $name:ident: $kind:ident = $help:literal,)+) => {
        #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
        pub struct Metrics {
            $(pub $name: $kind,)+
        }

        impl Metrics {
            pub fn new() -> Self {
                Self { $($name: $kind::default(),)+ }
            }

            pub fn to_text(&self) -> String {
                let (mut registry, mut text) = (Registry::with_prefix("ninefold"), String::new());
                $($(#[$only])? registry.register(stringify!($name), $help, self.$name.clone());)+
                prometheus_client::encoding::text::encode(&mut text, &registry)
                    .expect("writing to a string cannot fail");
                text
            }
        }
    };
}

metrics! {
    connections: Gauge = "Open WebSockets",
    rooms: Gauge = "Rooms in memory",
    tournaments: Gauge = "Tournaments in memory",
    seeks: Gauge = "Players who wait for an opponent",
    store_up: Gauge = "1 while the store takes writes, else 0",
    computer_queue: Gauge = "Computer moves that wait for a thread",
    computer_searches: Gauge = "Threads that are thinking",
    moves: Counter = "Moves stored",
    games_ended: Counter = "Games that ended, in any way",
    reviews: Counter = "Reviews worked out",
    pushes_sent: Counter = "Push messages that a push service took",
    pushes_failed: Counter = "Push messages that were given up",
    subscriptions_dropped: Counter = "Push subscriptions that their service says have ended",
    requests_refused: Counter = "Requests answered with an error",
    sockets_refused: Counter = "Sockets turned away by a limit",
    waits: Counter = "Times that an address was over its pace, and its work waited",
    slow_readers: Counter = "Sockets dropped for falling behind",
    panics: Counter = "Panics caught in an actor, a connection or a search",
    stalled_milliseconds: Counter = "Time for which the server could not read or answer",
    rooms_inherited: Counter = "Rooms taken over from another server",
    #[cfg(feature = "cluster")] streams_lost: Counter = "Times that a room or the lobby caught up",
    #[cfg(feature = "cluster")] peer_lag_milliseconds: Counter = "Time for which another server was out of reach",
    #[cfg(feature = "cluster")] servers: Gauge = "Servers in the cluster",
    #[cfg(feature = "cluster")] lobby_here: Gauge = "1 on the server that holds the lobby",
}
