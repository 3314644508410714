//! A column holds one number for each play of a batch. This file has the loops over them.

use std::cell::RefCell;
use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use crate::die::bulk::BLOCK;
use crate::die::lane::{Cpu, Lane};
use crate::lang::program::Program;

/// Lanes stored for a column whose lanes are all equal. Loops go over them again and again.
const STRETCH: usize = 512;
const CONSTANTS: usize = 128;
const CACHE_LINE: usize = 64;

/// The plays in a full batch. Short columns stay in the cache, but a loop needs long
/// ones, since its last passes are over a few lanes.
pub(super) fn lanes(program: &Program) -> usize {
    if program.loops { 16384 } else { 4096 }
}

type Stretch<T> = [T; STRETCH];
/// A column's stretches and the stride through them, which is 0 if it is uniform.
type Input<'a, T> = (&'a [Stretch<T>], usize);
type Spares<T> = Rc<RefCell<Vec<Vec<T>>>>;

/// Clones share their numbers.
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

    #[inline(always)]
    fn stretches(&self) -> &[Stretch<T>] {
        self.storage[self.start..].as_chunks().0
    }

    #[inline(always)]
    fn stretches_mut(&mut self) -> &mut [Stretch<T>] {
        self.storage[self.start..].as_chunks_mut().0
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.home.borrow_mut().push(std::mem::take(&mut self.storage));
    }
}

impl<T: Lane> Column<T> {
    /// The stored lanes: [`STRETCH`] of them if the column is uniform.
    #[inline(always)]
    pub fn lanes(&self) -> &[T] {
        &self.0.storage[self.0.start..self.0.start + self.0.len]
    }

    #[inline(always)]
    fn input(&self) -> Input<'_, T> {
        (self.0.stretches(), usize::from(!self.0.is_uniform))
    }

    pub fn uniform(&self) -> Option<T> {
        self.0.is_uniform.then(|| self.lanes()[0])
    }

    pub fn get(&self, lane: usize) -> T {
        self.lanes()[if self.0.is_uniform { 0 } else { lane }]
    }
}

/// Makes columns of one length, and reuses the memory of those that are dropped.
pub(super) struct Columns<T> {
    cpu: Cpu,
    /// A whole number of blocks.
    pub len: usize,
    capacity: usize,
    spares: Spares<T>,
    /// Recent uniform columns, by their value's low bits.
    constants: RefCell<[Option<Column<T>>; CONSTANTS]>,
}

impl<T: Lane> Columns<T> {
    pub fn new(cpu: Cpu, capacity: usize) -> Self {
        Self {
            cpu,
            len: BLOCK,
            capacity,
            spares: Spares::default(),
            constants: RefCell::new([const { None }; CONSTANTS]),
        }
    }

    fn buffer(&self, is_uniform: bool) -> Buffer<T> {
        let storage = self
            .spares
            .borrow_mut()
            .pop()
            .unwrap_or_else(|| vec![T::ZERO; self.capacity + CACHE_LINE]);
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let len = if is_uniform { STRETCH } else { self.len };
        Buffer { storage, start, len, is_uniform, home: Rc::clone(&self.spares) }
    }

    pub fn splat(&self, value: T) -> Column<T> {
        let mut constants = self.constants.borrow_mut();
        let place = &mut constants[value.into() as usize % CONSTANTS];
        if let Some(column) = place.as_ref().filter(|column| column.get(0) == value) {
            return column.clone();
        }
        let mut buffer = self.buffer(true);
        buffer.lanes_mut().fill(value);
        place.insert(Column(Rc::new(buffer))).clone()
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
        f: impl Fn([T; IN]) -> ([T; OUT], T) + Copy,
    ) -> ([Column<T>; OUT], T) {
        let is_uniform = inputs.iter().all(|input| input.0.is_uniform);
        let mut buffers: [Buffer<T>; OUT] = std::array::from_fn(|_| self.buffer(is_uniform));
        let len = if is_uniform { STRETCH } else { self.len };
        let from = inputs.map(Column::input);
        let to = buffers.each_mut().map(Buffer::stretches_mut);
        let flags = self.cpu.run(
            #[inline(always)]
            move || {
                zip_stretches(
                    len,
                    from,
                    to,
                    #[inline(always)]
                    move |arguments, _| f(arguments),
                )
            },
        );
        (buffers.map(|buffer| Column(Rc::new(buffer))), flags)
    }

    /// [`zip`](Self::zip) with one output, which takes the place of the first input if nothing else
    /// holds that. Less memory then passes through the cache.
    #[inline(always)]
    pub fn update(
        &self,
        mut first: Column<T>,
        [second, third]: [&Column<T>; 2],
        f: impl Fn([T; 3]) -> ([T; 1], T) + Copy,
    ) -> (Column<T>, T) {
        let Some(buffer) = Rc::get_mut(&mut first.0).filter(|buffer| !buffer.is_uniform) else {
            let ([output], flags) = self.zip([&first, second, third], f);
            return (output, flags);
        };
        let (len, from, to) = (self.len, [second.input(), third.input()], [buffer.stretches_mut()]);
        let flags = self.cpu.run(
            #[inline(always)]
            move || {
                zip_stretches(
                    len,
                    from,
                    to,
                    #[inline(always)]
                    move |[b, c], [a]| f([a, b, c]),
                )
            },
        );
        (first, flags)
    }

    /// [`zip`](Self::zip) with one output and no flag.
    #[inline(always)]
    pub fn map<const IN: usize>(
        &self,
        inputs: [&Column<T>; IN],
        f: impl Fn([T; IN]) -> T + Copy,
    ) -> Column<T> {
        let ([output], _) = self.zip(
            inputs,
            #[inline(always)]
            move |arguments| ([f(arguments)], T::ZERO),
        );
        output
    }

    /// `yes` in the lanes of `mask`, and `no` in the others.
    pub fn select(&self, mask: &Column<T>, yes: &Column<T>, no: Column<T>) -> Column<T> {
        let pick = |[no, yes, mask]: [T; 3]| ([(yes & mask) | (no & !mask)], T::ZERO);
        match mask.uniform() {
            Some(mask) if mask == T::ZERO => no,
            Some(_) => yes.clone(),
            None => self.update(no, [yes, mask], pick).0,
        }
    }

    /// `values` in the lanes of `mask`, and zero in the others.
    pub fn masked(&self, values: &Column<T>, mask: &Column<T>) -> Column<T> {
        if mask.uniform() == Some(!T::ZERO) {
            values.clone()
        } else {
            self.map([values, mask], |[a, b]| a & b)
        }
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
        if let Some(mask) = mask.uniform() {
            return if mask == T::ZERO { 0 } else { self.len };
        }
        let lanes = mask.lanes();
        let count = self.cpu.run(
            #[inline(always)]
            || lanes.iter().fold(T::ZERO, |count, &lane| count.minus(lane)),
        );
        count.into() as usize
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
        let mut set = vec![0u8; self.len];
        let (lanes, bytes) = (mask.lanes(), &mut set[..]);
        self.cpu.run(
            #[inline(always)]
            move || bytes.iter_mut().zip(lanes).for_each(|(byte, &lane)| *byte = lane.into() as u8),
        );
        let mut indices = Vec::with_capacity(self.len);
        dispatch!(self.cpu.0, simd => push_set(simd, &set, &mut indices));
        indices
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
            lanes
                .iter_mut()
                .zip(indices)
                .for_each(|(lane, &index)| *lane = from[usize::from(index)]);
            lanes[indices.len()..].fill(T::ZERO);
        })
    }

    /// `into` with packed values put back in the chosen lanes.
    pub fn scatter(&self, into: Column<T>, indices: &[u16], packed: &Column<T>) -> Column<T> {
        self.edit(into, |lanes| match packed.uniform() {
            Some(value) => indices.iter().for_each(|&index| lanes[usize::from(index)] = value),
            None => indices
                .iter()
                .zip(packed.lanes())
                .for_each(|(&index, &value)| lanes[usize::from(index)] = value),
        })
    }
}

/// The inner loop has the shape that the compiler reliably turns into SIMD: one index, into
/// arrays. `f` also gets what the outputs held.
#[inline(always)]
fn zip_stretches<T: Lane, const IN: usize, const OUT: usize>(
    len: usize,
    inputs: [Input<'_, T>; IN],
    mut outputs: [&mut [Stretch<T>]; OUT],
    f: impl Fn([T; IN], [T; OUT]) -> ([T; OUT], T),
) -> T {
    let mut flags = T::ZERO;
    for index in 0..len.div_ceil(STRETCH) {
        let mut from = [&inputs[0].0[0]; IN];
        for i in 0..IN {
            from[i] = &inputs[i].0[index * inputs[i].1];
        }
        let to = outputs.each_mut().map(|output| &mut output[index]);
        for lane in 0..(len - index * STRETCH).min(STRETCH) {
            let mut arguments = [T::ZERO; IN];
            for i in 0..IN {
                arguments[i] = from[i][lane];
            }
            let mut held = [T::ZERO; OUT];
            for i in 0..OUT {
                held[i] = to[i][lane];
            }
            let (results, flag) = f(arguments, held);
            for i in 0..OUT {
                to[i][lane] = results[i];
            }
            flags = flags | flag;
        }
    }
    flags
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

/// Pushes the index of each byte that is not zero.
#[inline(always)]
fn push_set<S: Simd>(simd: S, bytes: &[u8], indices: &mut Vec<u16>) {
    for (block, first) in bytes.as_chunks::<BLOCK>().0.iter().zip((0..).step_by(BLOCK)) {
        let mut bits = u8x64::from_slice(simd, block).simd_gt(0).to_bitmask();
        indices.extend((0..bits.count_ones()).map(|_| {
            let lane = bits.trailing_zeros() as u16;
            bits &= bits.wrapping_sub(1);
            first + lane
        }));
    }
}
