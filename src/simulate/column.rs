//! A column holds one number for each play of a batch. This file has the loops over them.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::indices::indices_of_set;
use super::packing::Pack;
use crate::die::bulk::BLOCK;
use crate::die::lane::{Cpu, Lane};

/// A column whose lanes are all equal is stored as one segment, which loops go over again and again.
pub(super) const SEGMENT: usize = 2048;
const CONSTANTS: usize = 128;
const CACHE_LINE: usize = 64;

type Segment<T> = [T; SEGMENT];
/// A column's segments and the stride through them, which is 0 if it is uniform.
type Input<'a, T> = (&'a [Segment<T>], usize);
type Unused<T> = RefCell<Vec<Rc<Buffer<T>>>>;

/// Clones share their numbers.
#[derive(Clone)]
pub(super) struct Column<T>(Rc<Buffer<T>>);

struct Buffer<T> {
    storage: Vec<T>,
    /// Where the first cache line of `storage` starts.
    start: usize,
    len: usize,
    is_uniform: bool,
    home: Weak<Unused<T>>,
}

impl<T> Buffer<T> {
    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..self.start + self.len]
    }

    #[inline(always)]
    fn segments(&self) -> &[Segment<T>] {
        self.storage[self.start..].as_chunks().0
    }

    #[inline(always)]
    fn segments_mut(&mut self) -> &mut [Segment<T>] {
        self.storage[self.start..].as_chunks_mut().0
    }
}

impl<T> Drop for Column<T> {
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1
            && let Some(home) = self.0.home.upgrade()
        {
            home.borrow_mut().push(Rc::clone(&self.0));
        }
    }
}

impl<T: Lane> Column<T> {
    /// All the lanes, or a block of them if the column is uniform.
    #[inline(always)]
    pub fn lanes(&self) -> &[T] {
        &self.0.storage[self.0.start..self.0.start + self.0.len]
    }

    #[inline(always)]
    fn input(&self) -> Input<'_, T> {
        (self.0.segments(), usize::from(!self.0.is_uniform))
    }

    pub fn uniform(&self) -> Option<T> {
        self.0.is_uniform.then(|| self.lanes()[0])
    }

    fn fresh(&mut self) -> &mut Buffer<T> {
        Rc::get_mut(&mut self.0).expect("a new column is not shared yet")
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
    unused: Rc<Unused<T>>,
    /// Recent uniform columns, by their value's low bits.
    constants: RefCell<[Option<Column<T>>; CONSTANTS]>,
}

impl<T: Lane> Columns<T> {
    /// `capacity` is a whole number of segments.
    pub fn new(cpu: Cpu, capacity: usize) -> Self {
        Self {
            cpu,
            len: BLOCK,
            capacity,
            unused: Rc::default(),
            constants: RefCell::new([const { None }; CONSTANTS]),
        }
    }

    /// A column of rubbish.
    fn blank(&self, is_uniform: bool) -> Column<T> {
        let reused = self.unused.borrow_mut().pop();
        let mut column = Column(reused.unwrap_or_else(|| self.allocate()));
        let buffer = column.fresh();
        (buffer.is_uniform, buffer.len) = (is_uniform, if is_uniform { BLOCK } else { self.len });
        column
    }

    #[cold]
    fn allocate(&self) -> Rc<Buffer<T>> {
        let storage = vec![T::ZERO; self.capacity + CACHE_LINE];
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        let home = Rc::downgrade(&self.unused);
        Rc::new(Buffer { storage, start, len: 0, is_uniform: false, home })
    }

    pub fn splat(&self, value: T) -> Column<T> {
        let mut constants = self.constants.borrow_mut();
        let place = &mut constants[value.into() as usize % CONSTANTS];
        if let Some(column) = place.as_ref().filter(|column| column.get(0) == value) {
            return column.clone();
        }
        let mut column = self.blank(true);
        column.fresh().segments_mut()[0].fill(value);
        place.insert(column).clone()
    }

    /// A column whose every lane `fill` writes.
    pub fn make(&self, fill: impl FnOnce(&mut [T])) -> Column<T> {
        let mut column = self.blank(false);
        fill(column.fresh().lanes_mut());
        column
    }

    /// `column` after `change`, which works on a copy if the column is shared.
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
        if inputs.iter().all(|input| input.0.is_uniform) {
            let (values, flag) = f(inputs.map(|input| input.get(0)));
            return (values.map(|value| self.splat(value)), flag);
        }
        let mut outputs: [Column<T>; OUT] = std::array::from_fn(|_| self.blank(false));
        let (len, from) = (self.len, inputs.map(Column::input));
        let to = outputs.each_mut().map(|output| output.fresh().segments_mut());
        let flags = self.cpu.run(
            #[inline(always)]
            move || {
                zip_segments(
                    len,
                    from,
                    to,
                    #[inline(always)]
                    move |arguments, _| f(arguments),
                )
            },
        );
        (outputs, flags)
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
        let (len, from, to) = (self.len, [second.input(), third.input()], [buffer.segments_mut()]);
        let flags = self.cpu.run(
            #[inline(always)]
            move || {
                zip_segments(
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
        let blocks = mask.lanes().as_chunks::<BLOCK>().0;
        self.cpu.run(
            #[inline(always)]
            || {
                let mut total = 0;
                for blocks in blocks.chunks(i8::MAX as usize) {
                    let mut counts = [T::ZERO; BLOCK];
                    for block in blocks {
                        for lane in 0..BLOCK {
                            counts[lane] = counts[lane].minus(block[lane]);
                        }
                    }
                    total += counts.iter().map(|&count| count.into() as u16).sum::<u16>() as usize;
                }
                total
            },
        )
    }

    /// The least and the greatest lane.
    pub fn bounds(&self, column: &Column<T>) -> (T, T) {
        column.uniform().map_or_else(|| bounds(self.cpu, column.lanes()), |value| (value, value))
    }

    /// The indices of a mask's lanes.
    pub fn indices(&self, mask: &Column<T>) -> Vec<u16> {
        if let Some(mask) = mask.uniform() {
            return (0..=u16::MAX).take(if mask == T::ZERO { 0 } else { self.len }).collect();
        }
        indices_of_set(self.cpu, mask.lanes(), self.count(mask))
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
}

/// Every buffer has room for a full batch, so these may go past the lanes of the packed column.
impl<T: Lane + Pack> Columns<T> {
    /// The `count` lanes of a longer column that are in `mask`, packed together.
    pub fn pack(&self, spread: &Column<T>, mask: &Column<T>, count: usize) -> Column<T> {
        if spread.0.is_uniform {
            return spread.clone();
        }
        let mut packed = self.blank(false);
        let room = packed.fresh().segments_mut().as_flattened_mut();
        T::pack(self.cpu, mask.lanes(), spread.lanes(), room);
        room[count..self.len].fill(T::ZERO);
        packed
    }

    /// `spread` with packed values put back in the lanes of `mask`.
    pub fn unpack(&self, spread: Column<T>, mask: &Column<T>, packed: &Column<T>) -> Column<T> {
        if mask.0.is_uniform || packed.0.is_uniform {
            return self.select(mask, packed, spread);
        }
        let packed = packed.0.segments().as_flattened();
        self.edit(spread, |spread| T::unpack(self.cpu, mask.lanes(), spread, packed))
    }
}

/// The inner loop has the shape that the compiler reliably turns into SIMD: one index, into
/// arrays. `f` also gets what the outputs held.
#[inline(always)]
fn zip_segments<T: Lane, const IN: usize, const OUT: usize>(
    len: usize,
    inputs: [Input<'_, T>; IN],
    mut outputs: [&mut [Segment<T>]; OUT],
    f: impl Fn([T; IN], [T; OUT]) -> ([T; OUT], T),
) -> T {
    let mut flags = T::ZERO;
    for index in 0..len.div_ceil(SEGMENT) {
        let mut from = [&inputs[0].0[0]; IN];
        for i in 0..IN {
            from[i] = &inputs[i].0[index * inputs[i].1];
        }
        let to = outputs.each_mut().map(|output| &mut output[index]);
        for lane in 0..(len - index * SEGMENT).min(SEGMENT) {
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
