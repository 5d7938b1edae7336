//! Counting nodes, and knowing when to stop.

use crate::computer::Meter;

/// How many nodes go by between looks at the clock.
const NODES_PER_LOOK: u64 = 32;

/// The search must stop.
#[derive(Clone, Copy, Debug)]
pub struct Spent;

pub struct Effort<'a> {
    /// `None` for a search that must finish whatever the budget.
    pub meter: Option<&'a Meter>,
    pub nodes: u64,
    pub max_nodes: u64,
}

impl Effort<'_> {
    /// Counts one node, if there is room for it.
    pub fn spend(&mut self) -> Result<(), Spent> {
        let look = self.nodes.is_multiple_of(NODES_PER_LOOK);
        if self.nodes >= self.max_nodes
            || look && self.meter.is_some_and(|m| m.is_spent(self.nodes))
        {
            return Err(Spent);
        }
        self.nodes += 1;
        Ok(())
    }
}
