use crate::process::Client;

#[tokio::test]
async fn a_program_that_cannot_be_used_is_reported_before_any_server_is_asked() {
    let config = tempfile::tempdir().unwrap();
    let unused = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let server = unused.local_addr().unwrap().to_string();
    for (variant, program, status, complaint) in [
        ("ultimate", "./no-such-bot", 1, "Cannot start ./no-such-bot"),
        ("ultimate", "sh -c 'unclosed", 2, "every quote closed"),
        ("ultimate4", "cat", 2, "only ultimate and ultimate:count"),
        ("classic", "cat", 2, "only ultimate and ultimate:count"),
    ] {
        let arguments = ["--server", &server, "bot", variant, "--exec", program];
        Client::start(config.path(), &arguments).end().await.assert_failure(status, complaint);
    }
}
