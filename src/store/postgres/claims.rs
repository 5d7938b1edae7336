//! The SQL that gives games and tournaments their owners. Rows are locked in the order of their keys,
//! as a commit locks them.

use super::error::{PostgresError, Result};
use super::pool::Db;
use crate::store::{Claim, Lease, Node, Owned};
use std::collections::BTreeMap;

/// Each table that is named, with its rows' codes.
fn by_table(all: &[Owned]) -> BTreeMap<&'static str, BTreeMap<String, Owned>> {
    let mut tables = BTreeMap::<_, BTreeMap<_, _>>::new();
    for &what in all {
        let (table, code) = match what {
            Owned::Game(code) => ("games", code.to_string()),
            Owned::Tournament(code) => ("tournaments", code.to_string()),
        };
        tables.entry(table).or_default().insert(code, what);
    }
    tables
}

pub async fn claim(db: Db, lease: Lease, wanted: Vec<Owned>) -> Result<Vec<Claim>> {
    let mut claims = BTreeMap::new();
    for (table, mut open) in by_table(&wanted) {
        while !open.is_empty() {
            open = try_to_claim(&db, lease, table, open, &mut claims).await?;
        }
    }
    Ok(wanted.iter().map(|what| claims.get(what).copied().unwrap_or(Claim::NoSuchRoom)).collect())
}

/// Gives those that another server took meanwhile.
///
/// It looks first, and names the leases that have ended. After waiting for a row's lock a statement sees
/// that row anew, but not the leases, and would take one that is newer than itself for one that has ended.
async fn try_to_claim(
    db: &Db,
    lease: Lease,
    table: &str,
    wanted: BTreeMap<String, Owned>,
    claims: &mut BTreeMap<Owned, Claim>,
) -> Result<BTreeMap<String, Owned>> {
    let sql = format!(
        "SELECT code, owner, (SELECT node FROM leases WHERE id = owner),
            EXISTS (SELECT FROM leases WHERE id = $2) AS alive
        FROM {table} WHERE code = ANY ($1)"
    );
    let (mut free, mut ended) = (BTreeMap::new(), Vec::new());
    for row in db.rows(&sql, &[&Vec::from_iter(wanted.keys()), &lease.id]).await? {
        if !row.get::<_, bool>("alive") {
            return Err(PostgresError::LeaseEnded);
        }
        let (code, owner): (String, Option<i64>) = (row.get("code"), row.get("owner"));
        let what = wanted[&code];
        let claim = match owner.zip(row.get::<_, Option<i32>>("node")) {
            Some((id, _)) if id == lease.id => Claim::Mine { lease, inherited: false },
            Some((id, node)) => Claim::Theirs(Lease { id, node: Node(node.unsigned_abs()) }),
            None => {
                free.insert(code, what);
                ended.extend(owner.filter(|owner| !ended.contains(owner)));
                Claim::Mine { lease, inherited: owner.is_some() }
            }
        };
        claims.insert(what, claim);
    }
    if !free.is_empty() {
        let sql = set_owner(table, "(owner IS NULL OR owner = ANY ($3))");
        for taken in db.rows(&sql, &[&Vec::from_iter(free.keys()), &lease.id, &ended]).await? {
            free.remove(taken.get::<_, &str>(0));
        }
    }
    claims.retain(|what, _| free.values().all(|lost| lost != what));
    Ok(free)
}

pub async fn release(db: Db, lease: Lease, unwanted: Vec<Owned>) -> Result<()> {
    for (table, rows) in by_table(&unwanted) {
        let (sql, codes) = (set_owner(table, "owner = $3"), Vec::from_iter(rows.keys()));
        db.run(&sql, &[&codes, &None::<i64>, &lease.id]).await?;
    }
    Ok(())
}

/// To `$2`, for the codes in `$1` whose rows meet the condition once they are locked. The sum keeps
/// the planner from walking the whole of the keys' index for their order.
fn set_owner(table: &str, condition: &str) -> String {
    format!(
        "UPDATE {table} SET owner = $2 WHERE id = ANY (ARRAY (
            SELECT id FROM {table} WHERE code = ANY ($1) AND {condition}
            ORDER BY id + 0 FOR NO KEY UPDATE
        )) RETURNING code"
    )
}
