//! From a URL to a connection. The driver reads all of the URL but its TLS options.

use super::error::{PostgresError, Result};
use super::tls::{self, Check};
use deadpool_postgres::Connect;
use futures::FutureExt;
use futures::future::BoxFuture;
use percent_encoding::percent_decode_str;
use std::path::PathBuf;
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config, Error};
use tokio_postgres_rustls::MakeRustlsConnect;

#[derive(Clone)]
pub struct Address {
    pub config: Config,
    tls: MakeRustlsConnect,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        // The driver ends the password at the first @, wherever that is. Part of a password could
        // then pass for a name, and be quoted in an error.
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        if rest.rsplit_once('@').is_some_and(|(login, _)| login.contains(['@', '/', '?'])) {
            return Err(PostgresError::Unescaped);
        }
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut roots, mut others) = (None, None, Vec::new());
        for option in query.split('&').filter(|option| !option.is_empty()) {
            let decoded = |value| Some(percent_decode_str(value).decode_utf8_lossy());
            match option.split_once('=') {
                Some(("sslmode", value)) => mode = decoded(value),
                Some(("sslrootcert", value)) => roots = decoded(value),
                Some(("application_name", _)) => return Err(PostgresError::ApplicationName),
                _ => others.push(option),
            }
        }
        let mut config: Config = format!("{base}?{}", others.join("&")).parse()?;
        let roots = roots.as_deref().filter(|roots| !roots.is_empty());
        let (mode, check) = security(mode.as_deref(), roots)?;
        config.ssl_mode(mode);
        Ok(Self { config, tls: tls::connector(check) })
    }

    async fn open(&self, config: &Config) -> Result<(Client, JoinHandle<()>), Error> {
        let (client, connection) = config.connect(self.tls.clone()).await?;
        let task = tokio::spawn(async {
            if let Err(error) = connection.await {
                let error = PostgresError::from(error);
                tracing::debug!(%error, "a connection to PostgreSQL ended");
            }
        });
        Ok((client, task))
    }
}

/// As in libpq: whenever there are roots, the certificate must come from one of them.
fn security(mode: Option<&str>, roots: Option<&str>) -> Result<(SslMode, Check)> {
    if roots == Some("system") {
        return match mode {
            None | Some("verify-full") => Ok((SslMode::Require, Check::Host(tls::system_roots()))),
            Some(_) => Err(PostgresError::WeakSystemRoots),
        };
    }
    let usual = || std::env::home_dir().map(|home| home.join(".postgresql/root.crt"));
    let file = roots.map(PathBuf::from).or_else(|| usual().filter(|path| path.exists()));
    let roots = || file.as_deref().map(tls::roots_in).transpose();
    let mode = mode.unwrap_or("prefer");
    let needed = || roots()?.ok_or_else(|| PostgresError::NoRoots(mode.into()));
    Ok(match mode {
        "disable" => (SslMode::Disable, Check::Nothing),
        "prefer" => (SslMode::Prefer, roots()?.map_or(Check::Nothing, Check::Issuer)),
        "require" => (SslMode::Require, roots()?.map_or(Check::Nothing, Check::Issuer)),
        "verify-ca" => (SslMode::Require, Check::Issuer(needed()?)),
        "verify-full" => (SslMode::Require, Check::Host(needed()?)),
        _ => return Err(PostgresError::SslMode(mode.into())),
    })
}

impl Connect for Address {
    /// As in libpq, `prefer` goes without TLS if the handshake fails or `pg_hba.conf` forbids it.
    fn connect(&self, config: &Config) -> BoxFuture<'_, Result<(Client, JoinHandle<()>), Error>> {
        let mut config = config.clone();
        let may_be_tls = |error: &Error| {
            error.code().is_none_or(|code| *code == SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
        };
        async move {
            match self.open(&config).await {
                Err(error) if config.get_ssl_mode() == SslMode::Prefer && may_be_tls(&error) => {
                    let Ok(plain) = self.open(config.ssl_mode(SslMode::Disable)).await else {
                        return Err(error);
                    };
                    let error = PostgresError::from(error);
                    tracing::warn!(%error, "connected to PostgreSQL at a second try, without TLS");
                    Ok(plain)
                }
                opened => opened,
            }
        }
        .boxed()
    }
}
