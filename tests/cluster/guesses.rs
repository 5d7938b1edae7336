//! A wrong guess on one server counts on the others.

use crate::fleet::Fleet;
use crate::support::Server;
use serde_json::json;

#[tokio::test]
async fn an_address_that_has_used_its_guesses_on_one_server_has_none_on_another() {
    let fleet = Fleet::new().await;
    let (store, nats) = (fleet.postgres.url(), fleet.nats.url());
    let limits = "off,outage=10m,guesses-per-minute=1";
    let flags = format!("--store {store} --nats {nats} --password sesame --limits {limits}");
    let [a, b] = [Server::start(&flags).await, Server::start(&flags).await];
    for server in [&a, &b] {
        server.await_metric("servers", 2).await;
    }
    let mut member = a.hello(json!({"password": "sesame"})).await;
    let (pass, token) = (member.welcome["pass"].clone(), member.welcome["token"].clone());
    let mut same_member = b.hello(json!({"pass": pass, "token": token})).await;
    let code = member.ask(json!({"type": "transfer"}), "transfer").await["code"].clone();
    a.hello(json!({"pass": pass, "code": code})).await;

    let guesses = [
        (json!({"type": "hello", "password": "barley"}), "bad_password"),
        (json!({"type": "hello", "pass": "0123"}), "bad_password"),
        (json!({"type": "hello", "pass": pass, "code": code}), "bad_code"),
    ];
    for (guess, error) in guesses.clone() {
        a.stranger().await.refused(guess, error).await;
    }
    // News of this follows that of the guesses over the bus.
    member.send(json!({"type": "rename", "name": "later"})).await;
    same_member.skip_to(|event| event["type"] == "renamed").await;
    for (guess, _) in guesses {
        b.stranger().await.refused(guess, "rate_limited").await;
    }
}
