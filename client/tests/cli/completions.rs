use crate::process::Client;

#[tokio::test]
async fn each_shell_gets_a_script_that_knows_the_commands() {
    let config = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let ending = Client::start(config.path(), &["completions", shell]).end().await;
        assert_eq!(ending.status, Some(0), "{}", ending.stderr);
        assert!(ending.stdout.contains("invite") && ending.stdout.contains("clock"), "{shell}");
    }
}
