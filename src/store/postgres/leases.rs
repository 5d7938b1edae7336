//! The SQL behind [`Leases`]. Each statement commits by itself, so a server that is paused between
//! two of them holds no lock.

use super::error::Result;
use super::pool::Db;
use super::{Postgres, claims};
use crate::store::{Answer, Claim, Lease, Leases, Node, Owned, Roster, StoreError};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

impl Postgres {
    fn lease(&self) -> Lease {
        Lease { id: self.lease.load(Ordering::SeqCst), node: self.node }
    }
}

impl Leases for Postgres {
    fn cluster_name(&self) -> &str {
        &self.cluster
    }

    fn join(&self, term: Duration) -> Answer<Lease> {
        let (node, server, present) = (self.node, self.server.clone(), Arc::clone(&self.lease));
        self.renewer.ask(move |db| async move {
            let sql = "
                INSERT INTO leases (node, server, expires)
                VALUES ($1, $2, clock_timestamp() + make_interval(secs => $3))
                ON CONFLICT (node) DO UPDATE
                SET id = excluded.id, server = excluded.server, expires = excluded.expires
                RETURNING id";
            let row = db.row(sql, &[&(node.0 as i32), &server, &term.as_secs_f64()]).await?;
            let id = row.ok_or(StoreError::Damaged("lease"))?.get(0);
            present.store(id, Ordering::SeqCst);
            Ok(Lease { id, node })
        })
    }

    fn renew(&self, term: Duration, reap: bool) -> Answer<Option<Roster>> {
        let lease = self.lease();
        self.renewer.ask(move |db| renew(db, lease, term, reap))
    }

    fn end_if_disconnected(&self, node: Node) -> Answer<()> {
        self.renewer.ask(move |db| async move {
            let sql = "
                DELETE FROM leases WHERE id = (
                    SELECT id FROM leases WHERE node = $1 AND NOT EXISTS (
                        SELECT FROM pg_stat_activity WHERE starts_with(application_name, server)
                    ) FOR UPDATE SKIP LOCKED
                )";
            db.run(sql, &[&(node.0 as i32)]).await.map(drop)
        })
    }

    fn claim(&self, wanted: Vec<Owned>) -> Answer<Vec<Claim>> {
        let lease = self.lease();
        self.claimer.ask(move |db| claims::claim(db, lease, wanted))
    }

    fn release(&self, unwanted: Vec<Owned>) -> Answer<()> {
        let lease = self.lease();
        self.claimer.ask(move |db| claims::release(db, lease, unwanted))
    }

    /// By node, in case the answer to a `join` was lost.
    fn leave(&self) -> Answer<()> {
        let node = self.node.0 as i32;
        self.renewer.ask(move |db| async move {
            db.run("DELETE FROM leases WHERE node = $1", &[&node]).await.map(drop)
        })
    }
}

async fn renew(db: Db, lease: Lease, term: Duration, reap: bool) -> Result<Option<Roster>> {
    // This need not wait for the disk: a crash that loses it outlasts the term anyway.
    let sql = "
        UPDATE leases SET expires = clock_timestamp() + make_interval(secs => $2) WHERE id = $1
        RETURNING set_config('synchronous_commit', 'off', true)";
    if db.run(sql, &[&lease.id, &term.as_secs_f64()]).await? == 0 {
        return Ok(None);
    }
    if reap {
        end_overdue(&db, lease).await?;
    }
    let mut found = roster(&db).await?;
    if found.lobby.is_none() {
        let sql = "
            UPDATE lobby SET lease = (SELECT id FROM leases WHERE id = $1 FOR KEY SHARE)
            WHERE lease IS NULL";
        db.run(sql, &[&lease.id]).await?;
        found = roster(&db).await?;
    }
    Ok(found.leases.contains(&lease).then_some(found))
}

/// Ends their connections too, and with those any transaction that holds their games' rows.
async fn end_overdue(db: &Db, reaper: Lease) -> Result<()> {
    let sql = "
        DELETE FROM leases WHERE id = ANY (ARRAY (
            SELECT id FROM leases WHERE expires < clock_timestamp() AND id <> $1
            FOR UPDATE SKIP LOCKED
        )) RETURNING server";
    for ended in db.rows(sql, &[&reaper.id]).await? {
        let sql = "
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE starts_with(application_name, $1) AND usename = current_user";
        db.run(sql, &[&ended.get::<_, &str>(0)]).await?;
    }
    Ok(())
}

async fn roster(db: &Db) -> Result<Roster> {
    let sql = "SELECT id, node, id IN (SELECT lease FROM lobby) IS TRUE FROM leases ORDER BY id";
    let mut roster = Roster::default();
    for row in db.rows(sql, &[]).await? {
        let lease = Lease { id: row.get(0), node: Node(row.get::<_, i32>(1).unsigned_abs()) };
        roster.leases.push(lease);
        if row.get(2) {
            roster.lobby = Some(lease);
        }
    }
    Ok(roster)
}
