//! `sslmode` and `sslrootcert`.

use super::*;
use std::path::Path;
use std::process::Command;

/// Writes `NAME.crt` and `NAME.key`.
fn certify(folder: &Path, name: &str, more: &str) {
    let flags = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
         -keyout {name}.key -out {name}.crt {more}"
    );
    services::run(Command::new("openssl").current_dir(folder).args(flags.split_whitespace()));
}

/// Whether the connection is encrypted, or why there is none.
async fn encrypted(url: &str) -> Result<bool, String> {
    let store = Postgres::open(url, Sharing::Cluster).await.map_err(|error| error.to_string())?;
    let db = store.readers.connection().await.unwrap();
    let sql = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    Ok(db.query_one(sql, &[]).await.unwrap().get(0))
}

#[tokio::test]
async fn each_mode_checks_what_libpq_checks() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    certify(folder.path(), "root", "");
    certify(folder.path(), "other", "");
    let signed = "-CA root.crt -CAkey root.key -addext basicConstraints=CA:FALSE \
                  -addext subjectAltName=DNS:db.test";
    certify(folder.path(), "server", signed);
    let files = [path("server.crt"), path("server.key")];
    let service = services::Postgres::with("ssl = on", &files).await;
    for (host, mode, root, expected) in [
        ("db.test", "verify-full", "root.crt", Ok(true)),
        ("wrong.test", "verify-full", "root.crt", Err("not valid for name")),
        ("db.test", "verify-full", "other.crt", Err("UnknownIssuer")),
        ("wrong.test", "verify-ca", "root.crt", Ok(true)),
        ("db.test", "verify-ca", "other.crt", Err("UnknownIssuer")),
        ("db.test", "require", "other.crt", Err("UnknownIssuer")),
        ("db.test", "require", "missing.crt", Err("missing.crt")),
        ("db.test", "require", "root.key", Err("root.key")),
        ("wrong.test", "require", "", Ok(true)),
        ("wrong.test", "prefer", "", Ok(true)),
        ("db.test", "prefer", "other.crt", Ok(false)),
        ("db.test", "disable", "", Ok(false)),
    ] {
        let root = if root.is_empty() { String::new() } else { path(root).display().to_string() };
        // With `hostaddr`, the host is only a name to check.
        let url = service.url().replace("127.0.0.1", host);
        let url = format!("{url}?sslmode={mode}&hostaddr=127.0.0.1&sslrootcert={root}");
        match (encrypted(&url).await, expected) {
            (Err(said), Err(why)) => assert!(said.contains(why), "{url}: {said}"),
            (found, _) => assert_eq!(found, expected.map_err(String::from), "{url}"),
        }
    }
}

#[tokio::test]
async fn what_cannot_be_honoured_is_refused_by_name() {
    let service = services::Postgres::new().await;
    assert_eq!(encrypted(&service.url()).await, Ok(false));
    for (query, why) in [
        ("sslmode=require", "does not support TLS"),
        ("sslrootcert=system", "does not support TLS"),
        ("sslmode=allow", "sslmode=allow"),
        ("sslmode=verify-full", "needs sslrootcert"),
        ("sslmode=require&sslrootcert=system", "needs sslmode=verify-full"),
        ("sslcrl=list.pem", "sslcrl"),
        ("application_name=mine", "application_name"),
    ] {
        let said = refusal(&format!("{}?{query}", service.url()), Sharing::Alone).await;
        assert!(said.contains(why), "{query}: {said}");
    }
}
