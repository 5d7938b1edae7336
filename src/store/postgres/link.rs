//! Connections that come back by themselves, and work on them that ends in bounded time.

use super::address::Address;
use super::error::{PostgresError, Result};
use crate::store::{Answer, StoreError};
use deadpool_postgres::{Hook, HookError, Manager, ManagerConfig, Object, Pool};
use futures::FutureExt;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;

type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

/// One connection, on which each statement is prepared once.
pub struct Db(Arc<Object>);

impl Db {
    pub async fn rows(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>> {
        Ok(self.0.query(&self.0.prepare_cached(sql).await?, values).await?)
    }

    pub async fn row(&self, sql: &str, values: Values<'_>) -> Result<Option<Row>> {
        Ok(self.rows(sql, values).await?.pop())
    }

    /// Gives the number of rows that it changed.
    pub async fn run(&self, sql: &str, values: Values<'_>) -> Result<u64> {
        Ok(self.0.execute(&self.0.prepare_cached(sql).await?, values).await?)
    }

    pub async fn script(&self, sql: &str) -> Result<()> {
        Ok(self.0.batch_execute(sql).await?)
    }
}

#[derive(Clone)]
pub struct Link {
    pool: Pool,
    patience: Duration,
}

impl Link {
    /// `name` shows in `pg_stat_activity`. Each new connection first runs `greeting`.
    pub fn new(
        address: &Address,
        name: &str,
        connections: usize,
        patience: Duration,
        greeting: &str,
    ) -> Self {
        let mut config = address.config.clone();
        config.application_name(name).keepalives_idle(Duration::from_secs(5));
        config.keepalives_interval(Duration::from_secs(2)).keepalives_retries(3);
        let setup: Arc<str> = [include_str!("session.sql"), greeting].concat().into();
        let set_up = Hook::async_fn(move |client, _| {
            let setup = Arc::clone(&setup);
            Box::pin(async move { client.batch_execute(&setup).await.map_err(HookError::Backend) })
        });
        let manager = Manager::from_connect(config, address.clone(), ManagerConfig::default());
        let pool = Pool::builder(manager).max_size(connections).post_create(set_up).build();
        Self { pool: pool.expect("only the pool's own timeouts can fail its build"), patience }
    }

    /// For work with no deadline.
    pub async fn connection(&self) -> Result<Object> {
        let connection = timeout(self.patience, self.pool.get()).await;
        Ok(connection.map_err(|_| PostgresError::Silent(self.patience))??)
    }

    pub fn ask<T, F>(&self, work: impl FnOnce(Db) -> F + Send + 'static) -> Answer<T>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send,
    {
        let link = self.clone();
        async move {
            let deadline = Instant::now() + link.patience;
            let connection = Arc::new(link.connection().await?);
            // A task of its own, so that a caller who gives up cannot put a connection back that is
            // silent, or in the middle of a transaction.
            let task = tokio::spawn(async move {
                let mut suspect = Suspect(Some(Arc::clone(&connection)));
                let Ok(done) = timeout_at(deadline, work(Db(connection))).await else {
                    // Whatever silenced this one has probably silenced the idle ones.
                    link.pool.retain(|_, _| false);
                    return Err(PostgresError::Silent(link.patience));
                };
                if !matches!(done, Err(PostgresError::Driver(_))) {
                    suspect.0 = None;
                }
                done
            });
            Ok(task.await.map_err(|panic| StoreError::Backend(panic.into()))??)
        }
        .boxed()
    }

    pub fn close(&self) {
        self.pool.close();
    }
}

/// Closes a connection, which ends its transaction, unless it is cleared first.
struct Suspect(Option<Arc<Object>>);

impl Drop for Suspect {
    fn drop(&mut self) {
        drop(self.0.take().and_then(Arc::into_inner).map(Object::take));
    }
}
