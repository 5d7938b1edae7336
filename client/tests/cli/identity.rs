use crate::mock::{Mock, TOKEN};
use serde_json::{Value, json};

/// The `hello` that this profile now sends, as its name and its token.
async fn next_hello(mock: &Mock, profile: &str) -> [Value; 2] {
    let client = mock.client(&["rooms", "--name", profile]);
    let (_, hello) = mock.accept().await;
    client.end().await;
    [hello["name"].clone(), hello["token"].clone()]
}

#[tokio::test]
async fn a_rename_is_not_undone_by_the_next_hello() {
    let mock = Mock::new().await;
    let client = mock.client(&["rename", "Ann B", "--name", "ann"]);
    let (mut peer, _) = mock.welcome(json!([]), None).await;
    assert_eq!(peer.expect("rename").await["name"], "Ann B");
    peer.grant(json!({"type": "renamed", "player": {"id": "1", "name": "Ann B"}})).await;
    client.end().await.assert_says("You are now Ann B#1");
    assert_eq!(next_hello(&mock, "ann").await, ["Ann B", TOKEN]);
}

#[tokio::test]
async fn a_transfer_keeps_the_player_that_it_displaces_and_a_bad_code_changes_nothing() {
    let mock = Mock::new().await;
    let client = mock.client(&["history", "--name", "ann"]);
    mock.welcome(json!([]), None).await;
    mock.answer("500 Oops", "").await;
    client.end().await;

    let take = async |answer| {
        let client = mock.client(&["transfer", "7gq4m", "2kd9x", "--name", "ann"]);
        assert_eq!(mock.welcome(json!([]), None).await.1["token"], TOKEN);
        let (mut peer, hello) = mock.accept().await;
        assert_eq!(
            [&hello["code"], &hello["token"], &hello["name"]],
            [&json!("7gq4m2kd9x"), &Value::Null, &Value::Null]
        );
        peer.send(answer).await;
        client.end().await
    };
    take(json!({"type": "error", "code": "bad_code", "message": "Expired."}))
        .await
        .assert_failure(1, "Expired.");
    assert_eq!(next_hello(&mock, "ann").await, ["ann", TOKEN]);

    let ending = take(json!({
        "type": "welcome", "protocol": 1, "version": "0", "token": "carried",
        "player": {"id": "2", "name": "bob"}, "rooms": [],
    }))
    .await;
    ending.assert_says("You are now bob#2");
    ending.assert_says("Before, you were ann#1.");
    ending.assert_says("--name previous");
    assert_eq!(next_hello(&mock, "ann").await, [Value::Null, json!("carried")]);
    assert_eq!(next_hello(&mock, "previous").await, ["ann", TOKEN]);
}
