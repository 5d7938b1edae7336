use super::ports::BindError;
use crate::server::admin::AdminError;
use crate::server::tls::{AcmeSetupError, FilesError};
use crate::store::{OpenError, StoreError};
use std::io;
use std::path::PathBuf;

/// Why a server did not start. It prints as a sentence for the operator.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] StartError);

#[derive(Debug, thiserror::Error)]
pub(in crate::server) enum StartError {
    #[error(transparent)]
    Flags(#[from] clap::Error),
    #[error("cannot open the store {}: {cause}", path.display())]
    Store { path: PathBuf, cause: OpenError },
    #[cfg(feature = "cluster")]
    #[error("cannot open the PostgreSQL store: {0}")]
    Postgres(#[from] crate::store::PostgresError),
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    Nats(#[from] crate::server::transport::cluster::NatsError),
    #[error(transparent)]
    Cluster(#[from] crate::server::transport::cluster::JoinError),
    #[cfg(not(feature = "cluster"))]
    #[error("this build has no PostgreSQL or NATS; build the server with --features cluster")]
    NotBuilt,
    #[error("--nats needs a store that servers can share: add --store postgres://…")]
    NatsWithoutPostgres,
    #[cfg(feature = "cluster")]
    #[error(transparent)]
    Copy(#[from] crate::store::CopyError),
    #[error("--copy-from needs a store to copy into: add --store postgres://…")]
    CopyWithoutPostgres,
    #[error(transparent)]
    Listen(#[from] BindError),
    #[error(
        "--domain cannot be used with --nats: each server would order a certificate of its own, and \
         the authority's check could reach any of them. Use --tls-cert, or TLS at the load balancer"
    )]
    DomainInCluster,
    #[error(
        "Let's Encrypt certifies only public names, such as play.example.org, and `{0}` is not one. \
         Use --tls-cert, or name your own authority with --acme-directory"
    )]
    PrivateDomain(String),
    #[error("the server speaks HTTPS, so --public-url must begin with https://")]
    PlainPublicUrl,
    #[error("--listen-http redirects to HTTPS: add --domain, or --tls-cert and --public-url")]
    NowhereToRedirect,
    #[error(transparent)]
    CertificateFiles(#[from] FilesError),
    #[error(transparent)]
    Acme(#[from] AcmeSetupError),
    #[error("cannot read the store: {0}")]
    Read(#[from] StoreError),
    #[error(transparent)]
    Admin(#[from] AdminError),
    #[error("cannot write the manual: {0}")]
    Manual(io::Error),
    #[error("cannot start: {0}")]
    System(#[from] io::Error),
}
