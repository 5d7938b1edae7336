//! How SQLite runs the statements that the SQL back ends share.

use crate::referee::PlayerId;
use crate::store::StoreError;
use crate::store::sql::writes::{Table, Transaction};
use crate::store::sql::{Row, Value, Values};
use rusqlite::{Connection, params_from_iter};

pub fn rows(db: &Connection, sql: &str, values: &[Value]) -> Result<Vec<Row>, StoreError> {
    // SQLite would number `$2` by where it first stands.
    let mut statement = db.prepare_cached(&sql.replace('$', "?"))?;
    let width = statement.column_count();
    let found = statement.query_map(params_from_iter(values), |row| {
        let mut values = Values::with_capacity(width);
        for column in 0..width {
            values.push(row.get(column)?);
        }
        Ok(values)
    })?;
    found.map(|values| Ok(Row(values?.into_iter()))).collect()
}

/// Each of these blocks, and so is ready when it is first polled.
impl Transaction for Connection {
    type Error = StoreError;

    const DELETE_TRANSFERS: &str = "DELETE FROM transfers WHERE expires_ms <= $1 OR hash = $2";

    async fn query(&self, sql: &str, values: Values) -> Result<Vec<Row>, StoreError> {
        rows(self, sql, &values)
    }

    async fn insert(
        &self,
        Table(table, _): Table,
        new: Vec<Values>,
        clauses: &str,
    ) -> Result<Vec<Row>, StoreError> {
        let mut returned = Vec::new();
        for row in new {
            let slots = vec!["?"; row.len()].join(", ");
            returned.extend(rows(
                self,
                &format!("INSERT INTO {table} VALUES ({slots}) {clauses}"),
                &row,
            )?);
        }
        Ok(returned)
    }

    async fn delete(
        &self,
        table: &str,
        players: Vec<PlayerId>,
        clauses: &str,
    ) -> Result<(), StoreError> {
        players.into_iter().try_for_each(|player| {
            let sql = format!("DELETE FROM {table} WHERE player = ? {clauses}");
            rows(self, &sql, &[player.into()]).map(drop)
        })
    }
}
