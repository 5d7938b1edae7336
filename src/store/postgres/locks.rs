//! The advisory locks, which PostgreSQL keeps for each database.

use super::Sharing;

/// "9fld", and a number.
const SERVING: &str = "963013732, 1";
pub const UPGRADING: &str = "963013732, 2";
/// `v5.sql` repeats it.
pub const PACKING: &str = "963013732, 3";

/// A row for each server that holds [`SERVING`].
pub const SERVERS: &str = "
    SELECT FROM pg_locks
    WHERE locktype = 'advisory' AND (classid, objid, objsubid) = (963013732, 1, 2)
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";

/// Has a connection, called `name`, end its predecessor and wait for the lock `key`, which that one
/// gives up only once its last transaction has committed or failed for good.
pub fn succession(name: &str, key: i64) -> String {
    format!(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
         WHERE application_name = '{name}' AND pid <> pg_backend_pid();
         SELECT pg_advisory_lock('{key}'::bigint);"
    )
}

/// What a writing connection does before anything else: [`succession`], and then the lock that keeps a
/// lone server apart. The short wait there is for the connection of a server that has just died.
pub fn writer_setup(name: &str, key: i64, sharing: Sharing) -> String {
    let lock = match sharing {
        Sharing::Visitor => return String::new(),
        Sharing::Alone => "pg_advisory_lock",
        Sharing::Cluster => "pg_advisory_lock_shared",
    };
    format!("{} SET LOCAL lock_timeout = '1s'; SELECT {lock}({SERVING});", succession(name, key))
}
