//! A column holds one number for each play of a batch. This file has the loops over them.

use std::cell::RefCell;
use std::rc::Rc;

use crate::die::bulk::{BLOCK, Cpu, Lane};

/// Plays in a full batch.
pub(super) const LANES: usize = 4096;
const CACHE_LINE: usize = 64;

type Spares<T> = Rc<RefCell<Vec<Vec<T>>>>;

/// Clones share their numbers. A column whose lanes are all equal stores a single block.
#[derive(Clone)]
pub(super) struct Column<T>(Rc<Buffer<T>>);

struct Buffer<T> {
    storage: Vec<T>,
    /// Where the first cache line of `storage` starts.
    start: usize,
    len: usize,
    is_uniform: bool,
    home: Spares<T>,
}

impl<T> Buffer<T> {
    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..self.start + self.len]
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.home.borrow_mut().push(std::mem::take(&mut self.storage));
    }
}

impl<T: Lane> Column<T> {
    /// The stored lanes: just one block of them if the column is uniform.
    #[inline(always)]
    pub fn lanes(&self) -> &[T] {
        &self.0.storage[self.0.start..self.0.start + self.0.len]
    }

    pub fn uniform(&self) -> Option<T> {
        self.0.is_uniform.then(|| self.lanes()[0])
    }

    pub fn get(&self, lane: usize) -> T {
        self.lanes()[if self.0.is_uniform { 0 } else { lane }]
    }
}

/// Makes columns of one length, and reuses the memory of those that are dropped.
#[derive(Clone)]
pub(super) struct Columns<T> {
    cpu: Cpu,
    /// A whole number of blocks.
    pub len: usize,
    spares: Spares<T>,
}

impl<T: Lane> Columns<T> {
    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, len: BLOCK, spares: Spares::default() }
    }

    fn buffer(&self, is_uniform: bool) -> Buffer<T> {
        let storage = self.spares.borrow_mut().pop().unwrap_or_else(|| vec![T::ZERO; LANES + CACHE_LINE]);
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let len = if is_uniform { BLOCK } else { self.len };
        Buffer { storage, start, len, is_uniform, home: Rc::clone(&self.spares) }
    }

    pub fn splat(&self, value: T) -> Column<T> {
        let mut buffer = self.buffer(true);
        buffer.lanes_mut()[..BLOCK].fill(value);
        Column(Rc::new(buffer))
    }

    /// A column whose every lane `fill` writes.
    pub fn make(&self, fill: impl FnOnce(&mut [T])) -> Column<T> {
        let mut buffer = self.buffer(false);
        fill(buffer.lanes_mut());
        Column(Rc::new(buffer))
    }

    /// A copy of `column` that `change` has changed.
    pub fn edit(&self, mut column: Column<T>, change: impl FnOnce(&mut [T])) -> Column<T> {
        if let Some(buffer) = Rc::get_mut(&mut column.0).filter(|buffer| !buffer.is_uniform) {
            change(buffer.lanes_mut());
            return column;
        }
        self.make(|lanes| {
            match column.uniform() {
                Some(value) => lanes.fill(value),
                None => lanes.copy_from_slice(column.lanes()),
            }
            change(lanes);
        })
    }

    /// Applies `f` lane by lane. Besides its outputs it gives a flag, and the flags are or-ed.
    #[inline(always)]
    pub fn zip<const IN: usize, const OUT: usize>(
        &self,
        inputs: [&Column<T>; IN],
        f: impl Fn([T; IN]) -> ([T; OUT], T),
    ) -> ([Column<T>; OUT], T) {
        let is_uniform = inputs.iter().all(|input| input.0.is_uniform);
        let mut buffers: [Buffer<T>; OUT] = std::array::from_fn(|_| self.buffer(is_uniform));
        let blocks = if is_uniform { 1 } else { self.len / BLOCK };
        let sources = inputs.map(|input| (input.lanes().as_chunks::<BLOCK>().0, usize::from(!input.0.is_uniform)));
        let mut targets = buffers.each_mut().map(|buffer| buffer.lanes_mut().as_chunks_mut::<BLOCK>().0);
        let flags = self.cpu.run(
            #[inline(always)]
            move || {
                let mut flags = [T::ZERO; BLOCK];
                for block in 0..blocks {
                    let mut from = [&sources[0].0[0]; IN];
                    for (from, (blocks, stride)) in from.iter_mut().zip(sources) {
                        *from = &blocks[block * stride];
                    }
                    // A local result tells the compiler that it overlaps no input.
                    let mut to = [[T::ZERO; BLOCK]; OUT];
                    for lane in 0..BLOCK {
                        let mut arguments = [T::ZERO; IN];
                        for (argument, from) in arguments.iter_mut().zip(from) {
                            *argument = from[lane];
                        }
                        let (results, flag) = f(arguments);
                        for (to, result) in to.iter_mut().zip(results) {
                            to[lane] = result;
                        }
                        flags[lane] = flags[lane] | flag;
                    }
                    for (target, to) in targets.iter_mut().zip(&to) {
                        target[block] = *to;
                    }
                }
                flags.iter().fold(T::ZERO, |all, &flag| all | flag)
            },
        );
        (buffers.map(|buffer| Column(Rc::new(buffer))), flags)
    }

    /// [`zip`](Self::zip) with one output and no flag.
    #[inline(always)]
    pub fn map<const IN: usize>(&self, inputs: [&Column<T>; IN], f: impl Fn([T; IN]) -> T) -> Column<T> {
        let ([output], _) = self.zip(
            inputs,
            #[inline(always)]
            move |arguments| ([f(arguments)], T::ZERO),
        );
        output
    }

    /// `yes` in the lanes of `mask`, and `no` in the others.
    pub fn select(&self, mask: &Column<T>, yes: &Column<T>, no: &Column<T>) -> Column<T> {
        match mask.uniform() {
            Some(mask) => (if mask == T::ZERO { no } else { yes }).clone(),
            None => self.map([mask, yes, no], |[mask, yes, no]| (yes & mask) | (no & !mask)),
        }
    }

    /// `values` in the lanes of `mask`, and zero in the others.
    pub fn masked(&self, values: &Column<T>, mask: &Column<T>) -> Column<T> {
        if mask.uniform() == Some(!T::ZERO) { values.clone() } else { self.map([values, mask], |[a, b]| a & b) }
    }

    /// Splits `mask` into the lanes where `condition` is not zero, and the rest.
    pub fn split(&self, mask: &Column<T>, condition: &Column<T>) -> [Column<T>; 2] {
        let parts = |[mask, condition]: [T; 2]| {
            let zero = T::mask(condition == T::ZERO);
            ([mask & !zero, mask & zero], T::ZERO)
        };
        self.zip([mask, condition], parts).0
    }

    pub fn any(&self, column: &Column<T>) -> bool {
        let blocks = column.lanes().as_chunks::<BLOCK>().0;
        self.cpu.run(
            #[inline(always)]
            || {
                for block in blocks {
                    if block.iter().fold(T::ZERO, |all, &lane| all | lane) != T::ZERO {
                        return true;
                    }
                }
                false
            },
        )
    }

    /// How many lanes a mask has.
    pub fn count(&self, mask: &Column<T>) -> usize {
        let lanes = mask.lanes();
        let count = self.cpu.run(
            #[inline(always)]
            || lanes.iter().fold(T::ZERO, |count, &lane| count.minus(lane)),
        );
        count.into() as usize * (self.len / lanes.len())
    }

    /// The least and the greatest lane.
    pub fn bounds(&self, column: &Column<T>) -> (T, T) {
        column.uniform().map_or_else(|| bounds(self.cpu, column.lanes()), |value| (value, value))
    }

    /// The indices of a mask's lanes.
    pub fn indices(&self, mask: &Column<T>) -> Vec<u16> {
        if let Some(mask) = mask.uniform() {
            return (0..self.len as u16).filter(|_| mask != T::ZERO).collect();
        }
        let mut indices = Vec::with_capacity(self.len);
        self.cpu.run(
            #[inline(always)]
            || {
                for (block, first) in mask.lanes().as_chunks::<BLOCK>().0.iter().zip((0..).step_by(BLOCK)) {
                    let mut bits = 0u64;
                    for (lane, &set) in block.iter().enumerate() {
                        bits |= u64::from(set != T::ZERO) << lane;
                    }
                    let next = |_| {
                        let lane = bits.trailing_zeros() as u16;
                        bits &= bits.wrapping_sub(1);
                        first + lane
                    };
                    indices.extend((0..self.count_block(block)).map(next));
                }
            },
        );
        indices
    }

    #[inline(always)]
    fn count_block(&self, block: &[T; BLOCK]) -> i64 {
        block.iter().fold(T::ZERO, |count, &lane| count.minus(lane)).into()
    }

    /// The mask of the first `count` lanes.
    pub fn first_lanes(&self, count: usize) -> Column<T> {
        if count == self.len {
            return self.splat(!T::ZERO);
        }
        self.make(|lanes| {
            lanes[..count].fill(!T::ZERO);
            lanes[count..].fill(T::ZERO);
        })
    }

    /// The chosen lanes of a longer column, packed together.
    pub fn gather(&self, from: &Column<T>, indices: &[u16]) -> Column<T> {
        if from.0.is_uniform {
            return from.clone();
        }
        let from = from.lanes();
        self.make(|lanes| {
            lanes.iter_mut().zip(indices).for_each(|(lane, &index)| *lane = from[usize::from(index)]);
            lanes[indices.len()..].fill(T::ZERO);
        })
    }

    /// `into` with packed values put back in the chosen lanes.
    pub fn scatter(&self, into: Column<T>, indices: &[u16], packed: &Column<T>) -> Column<T> {
        self.edit(into, |lanes| match packed.uniform() {
            Some(value) => indices.iter().for_each(|&index| lanes[usize::from(index)] = value),
            None => indices.iter().zip(packed.lanes()).for_each(|(&index, &value)| lanes[usize::from(index)] = value),
        })
    }
}

/// The least and the greatest of some numbers.
pub(super) fn bounds<T: Lane>(cpu: Cpu, values: &[T]) -> (T, T) {
    cpu.run(
        #[inline(always)]
        || {
            let (mut low, mut high) = (T::MAX, T::MIN);
            for &value in values {
                low = low.min(value);
                high = high.max(value);
            }
            (low, high)
        },
    )
}
