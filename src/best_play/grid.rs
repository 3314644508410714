//! A cell for every key within some ranges. Where keys fill their ranges, that is far quicker than a hash.

use super::key_table::KeyTable;

/// A grid may have so many cells for each key that is known, which is about the memory of its row.
const CELLS_PER_KEY: u64 = 16;

#[derive(Default)]
pub(super) struct Grid {
    /// From the number that changes least often to the one that changes most.
    axes: Vec<Axis>,
    /// Zero where there is no key.
    pub cells: Vec<u32>,
}

struct Axis {
    /// Its place in a key.
    place: usize,
    low: i64,
    length: u64,
}

impl Grid {
    /// An empty one for the ranges of a table's keys, unless they are too sparse.
    pub fn around(table: &KeyTable) -> Option<Self> {
        let (mut axes, mut cells) = (Vec::new(), 1u64);
        for place in 0..table.key(0).len() {
            let numbers = (0..table.len()).map(|row| table.key(row)[place]);
            let (low, high) =
                numbers.fold((i64::MAX, i64::MIN), |(low, high), it| (low.min(it), high.max(it)));
            let length = high.abs_diff(low).checked_add(1)?;
            cells = cells.saturating_mul(length);
            if cells > CELLS_PER_KEY * u64::from(table.len()) {
                return None;
            }
            axes.push(Axis { place, low, length });
        }
        axes.sort_by_key(|axis| axis.place == table.restless);
        Some(Self { axes, cells: vec![0; cells as usize] })
    }

    /// The cell of the key whose number at each place is given, if it has one.
    #[inline]
    pub fn cell(&self, number: impl Fn(usize) -> i64) -> Option<usize> {
        let mut cell = 0;
        for axis in &self.axes {
            let above = number(axis.place).wrapping_sub(axis.low) as u64;
            if above >= axis.length {
                return None;
            }
            cell = cell * axis.length + above;
        }
        Some(cell as usize).filter(|&cell| cell < self.cells.len())
    }
}
