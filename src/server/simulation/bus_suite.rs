//! What a bus must do, for the stand-in and for NATS.

use super::network::Network;
use crate::server::transport::cluster::Bus;
use crate::store::Node;
use futures::StreamExt;
use std::sync::Arc;

async fn messages_reach_only_their_reader_whole_and_in_order(a: &dyn Bus, b: &dyn Bus) {
    let (one, two) = (Node(1), Node(2));
    let mut at_b = b.subscribe("ours", two).await.unwrap();
    b.publish("ours", two, two, "echo".into()).await;
    assert_eq!(at_b.next().await, Some((two, "echo".into())));

    a.publish("theirs", one, two, "for another cluster".into()).await;
    a.publish("ours", one, Node(3), "for nobody".into()).await;
    let messages = (0..100).map(|number| vec![number; if number == 50 { 512 << 10 } else { 1 }]);
    for message in messages.clone() {
        a.publish("ours", one, two, message.into()).await;
    }
    a.flush().await;
    for message in messages {
        assert_eq!(at_b.next().await, Some((one, message.into())));
    }
    assert!(a.is_connected());
}

#[tokio::test]
async fn stand_in() {
    let (network, process) = (Network::new(1), Arc::new(()));
    let (a, b) = (network.cable(0, &process), network.cable(1, &process));
    tokio::spawn(async move {
        for now in 0.. {
            network.advance(now);
            tokio::task::yield_now().await;
        }
    });
    messages_reach_only_their_reader_whole_and_in_order(&a, &b).await;
}

#[cfg(feature = "cluster")]
#[tokio::test]
async fn nats() {
    let service = crate::store::services::Nats::new().await;
    let connect = async || crate::server::transport::cluster::Nats::connect(&service.url()).await;
    let (a, b) = (connect().await.unwrap(), connect().await.unwrap());
    messages_reach_only_their_reader_whole_and_in_order(&a, &b).await;
}
