//! The nodes of one site, by their keys.

use super::grid::Grid;
use super::key_table::KeyTable;

/// From so many keys on, a grid is tried each time that their number has doubled.
const MANY_KEYS: u32 = 1024;

pub(super) struct SiteTable {
    /// It has a row for every key, but can only find those outside the grid.
    pub keys: KeyTable,
    grid: Grid,
    /// How many keys are outside the grid.
    strays: u32,
}

impl SiteTable {
    pub fn new(keys: KeyTable) -> Self {
        Self { keys, grid: Grid::default(), strays: 0 }
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        (self.grid, self.strays) = (Grid::default(), 0);
    }

    /// `number` gives that at each place of the key.
    #[inline]
    pub fn find(&self, number: impl Fn(usize) -> i64 + Copy) -> Option<u32> {
        match self.grid.cell(number) {
            Some(cell) => Some(self.grid.cells[cell]).filter(|&node| node != 0),
            None => self.keys.find((0..self.keys.width).map(number)).map(|node| node as u32),
        }
    }

    /// Adds a key that it does not have, and returns its row. The node is not 0.
    #[inline]
    pub fn insert(&mut self, number: impl Fn(usize) -> i64 + Copy, node: u32) -> u32 {
        let key = (0..self.keys.width).map(number);
        let row = match self.grid.cell(number) {
            Some(cell) => {
                self.grid.cells[cell] = node;
                self.keys.push(key, node.into())
            }
            None => {
                self.strays += 1;
                self.keys.insert(key, node.into())
            }
        };
        if row >= MANY_KEYS && row.is_power_of_two() && self.strays > 0 {
            self.try_grid();
        }
        row
    }

    #[cold]
    fn try_grid(&mut self) {
        let Some(mut grid) = Grid::around(&self.keys) else { return };
        for row in 0..self.keys.len() {
            let cell = grid.cell(|place| self.keys.key(row)[place]).expect("it is around them");
            grid.cells[cell] = self.keys.value(row) as u32;
        }
        self.keys.drop_index();
        (self.grid, self.strays) = (grid, 0);
    }
}
