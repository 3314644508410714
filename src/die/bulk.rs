//! Many rolls at once.

use super::lane::{Cpu, Lane};
use super::sampler::{Alias, AliasTable, FEW_FACES, Sampler, Shortcut, Steps};
use super::words::{MOST_TICKETS, STRETCH, Source, Word, Words, tickets_in_short_word};

/// Rolls come in whole blocks of this many.
pub(crate) const BLOCK: usize = 64;
/// With a larger bound, too many 32-bit words would need replacing.
const LARGEST_BOUND: u64 = 1 << 28;

/// One of the independent streams of randomness that a seed gives.
pub(crate) struct Stream {
    pub source: Source,
    short: Box<Words<u16>>,
    long: Box<Words<u32>>,
    bytes: Box<Bytes>,
}

/// Tickets below a small bound: as many as a stretch of words can give.
#[repr(align(64))]
struct Bytes([[u8; 2]; STRETCH * MOST_TICKETS / 2]);

/// A fair die with so few sides that its rolls can be added up as they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct SmallDie {
    first: i64,
    sides: u8,
    per_word: usize,
}

impl SmallDie {
    pub fn of(sampler: &Sampler) -> Option<Self> {
        let &Sampler::Fair { first, len: sides } = sampler else { return None };
        let sides = u8::try_from(sides).ok()?;
        Some(Self { first, sides, per_word: tickets_in_short_word(sides) })
    }

    /// Whether a word gives more than two rolls, so that one for each pair of dice would be a waste.
    pub fn is_tiny(self) -> bool {
        self.per_word > 2
    }
}

impl Stream {
    pub fn new(cpu: Cpu, seed: u64) -> Self {
        Self {
            source: Source::new(cpu, seed, 0),
            short: Words::new(),
            long: Words::new(),
            bytes: Box::new(Bytes([[0; 2]; _])),
        }
    }

    /// Moves to the start of a seed's stream with this index.
    pub fn restart(&mut self, seed: u64, index: u64) {
        self.source = Source::new(self.source.cpu, seed, index);
    }

    /// Fills `faces`, a whole number of blocks, with rolls of a die whose faces fit `T`.
    /// The rolls do not depend on `T`.
    pub fn roll<T: Lane>(&mut self, sampler: &Sampler, faces: &mut [T]) {
        match sampler {
            &Sampler::Fair { first, len } if len < LARGEST_BOUND => {
                let first = T::wrap(first);
                let face = move |ticket: u64| first.plus(T::wrap(ticket as i64));
                self.draw(len, faces, move |it| face(it.into()), move |it| face(it.into()));
            }
            Sampler::Loaded { shortcut: Some(Shortcut::Steps(steps)), .. } => {
                match steps.rises.len() {
                    0..=5 => self.climb::<T, 5>(steps, faces),
                    6..=11 => self.climb::<T, 11>(steps, faces),
                    _ => self.climb::<T, { FEW_FACES as usize - 1 }>(steps, faces),
                }
            }
            Sampler::Loaded { shortcut: Some(Shortcut::AliasTable(table)), .. } => {
                self.read_table(table, faces)
            }
            Sampler::Loaded { alias, .. }
                if alias.lengths.is_empty() && alias.tickets < LARGEST_BOUND =>
            {
                self.look_up(alias, faces)
            }
            _ => faces.fill_with(|| T::wrap(sampler.sample(&mut self.source.single))),
        }
    }

    /// Adds to each of the `sums` how far `count` rolls of a die lie above its first face.
    pub fn add_heights<T: Lane>(&mut self, die: SmallDie, count: usize, sums: &mut [T]) {
        for sums in sums.chunks_mut(STRETCH) {
            let mut left = count;
            while left > 0 {
                let dice = die.per_word.min(left);
                self.short.refill(sums.len(), die.sides.into(), dice, &mut self.source);
                match dice {
                    1 => self.add_tickets::<T, 1>(sums),
                    2 => self.add_tickets::<T, 2>(sums),
                    3 => self.add_tickets::<T, 3>(sums),
                    _ => self.add_tickets::<T, MOST_TICKETS>(sums),
                }
                left -= dice;
            }
        }
    }

    /// Fills `sums` with the totals of two rolls.
    pub fn roll_pairs<T: Lane>(&mut self, die: SmallDie, sums: &mut [T]) {
        let (cpu, least) = (self.source.cpu, T::wrap(die.first.wrapping_mul(2)));
        for sums in sums.chunks_mut(STRETCH * die.per_word / 2) {
            let tickets = self.bytes(die.sides, die.per_word, 2 * sums.len());
            let (firsts, seconds) = tickets.split_at(sums.len());
            cpu.run(
                #[inline(always)]
                move || {
                    for (sum, (&a, &b)) in sums.iter_mut().zip(firsts.iter().zip(seconds)) {
                        *sum = least.plus(T::wrap(a.into())).plus(T::wrap(b.into()));
                    }
                },
            );
        }
    }

    /// Adds the tickets of a word to each sum.
    fn add_tickets<T: Lane, const TICKETS: usize>(&self, sums: &mut [T]) {
        let Words { words, bounds } = &*self.short;
        self.source.cpu.run(
            #[inline(always)]
            move || {
                let (count, sums) = (sums.len(), sums);
                let (words, bounds) = (&words[..count], &bounds[..count]);
                for i in 0..count {
                    let (mut word, mut tickets) = (words[i], 0);
                    for _ in 0..TICKETS {
                        tickets += word.high_product(bounds[i]);
                        word = word.low_product(bounds[i]);
                    }
                    sums[i] = sums[i].plus(T::wrap(tickets.into()));
                }
            },
        );
    }

    fn read_table<T: Lane>(&mut self, table: &AliasTable, faces: &mut [T]) {
        let (first, heights, mut tickets) = (T::wrap(table.first), &*table.heights, [0; STRETCH]);
        for faces in faces.chunks_mut(STRETCH) {
            self.tickets(table.tickets, &mut tickets[..faces.len()]);
            // Groups let the compiler unroll the loop.
            for (faces, tickets) in
                faces.as_chunks_mut::<8>().0.iter_mut().zip(tickets.as_chunks::<8>().0)
            {
                for i in 0..8 {
                    let height = heights[tickets[i] as usize % heights.len()];
                    faces[i] = first.plus(T::wrap(height.into()));
                }
            }
        }
    }

    fn look_up<T: Lane>(&mut self, alias: &Alias, faces: &mut [T]) {
        let (mut indices, mut tickets) = ([0; STRETCH], [0; STRETCH]);
        for faces in faces.chunks_mut(STRETCH) {
            self.tickets(alias.cells.len() as u64, &mut indices[..faces.len()]);
            self.tickets(alias.tickets, &mut tickets[..faces.len()]);
            for (face, (&index, &ticket)) in faces.iter_mut().zip(indices.iter().zip(&tickets)) {
                let cell = &alias.cells[index as usize];
                *face = T::wrap(cell.firsts[usize::from(u64::from(ticket) >= cell.split)]);
            }
        }
    }

    fn tickets(&mut self, bound: u64, out: &mut [u32]) {
        self.draw(bound, out, u32::from, |ticket| ticket);
    }

    fn climb<T: Lane, const STEPS: usize>(&mut self, steps: &Steps, faces: &mut [T]) {
        let (of_byte, of_long) = (staircase::<_, _, STEPS>(steps), staircase::<_, _, STEPS>(steps));
        self.draw(steps.tickets.into(), faces, of_byte, of_long);
    }

    /// Fills `out` with what is made of uniform tickets below `bound`, which are bytes if they fit.
    #[inline(always)]
    fn draw<T>(
        &mut self,
        bound: u64,
        out: &mut [T],
        of_byte: impl Fn(u8) -> T + Copy,
        of_long: impl Fn(u32) -> T + Copy,
    ) {
        let Ok(bound) = u8::try_from(bound) else { return self.draw_long(bound, out, of_long) };
        let (cpu, per_word) = (self.source.cpu, tickets_in_short_word(bound));
        for out in out.chunks_mut(STRETCH * per_word) {
            let tickets = self.bytes(bound, per_word, out.len());
            cpu.run(
                #[inline(always)]
                move || {
                    for (out, &ticket) in out.iter_mut().zip(tickets) {
                        *out = of_byte(ticket);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn draw_long<T>(&mut self, bound: u64, out: &mut [T], convert: impl Fn(u32) -> T + Copy) {
        for out in out.chunks_mut(STRETCH) {
            self.long.refill(out.len(), bound, 1, &mut self.source);
            let Words { words, bounds } = &*self.long;
            self.source.cpu.run(
                #[inline(always)]
                move || {
                    for (out, (&word, &bound)) in out.iter_mut().zip(words.iter().zip(bounds)) {
                        *out = convert(word.high_product(bound));
                    }
                },
            );
        }
    }

    /// At least `count` tickets: the first one of each word, then the second ones, and so on.
    fn bytes(&mut self, bound: u8, per_word: usize, count: usize) -> &[u8] {
        let count = count.div_ceil(per_word).next_multiple_of(BLOCK);
        self.short.refill(count, bound.into(), per_word, &mut self.source);
        let (Words { words, bounds }, half) = (&*self.short, count / 2);
        let room = &mut self.bytes.0[..half * per_word];
        self.source.cpu.run(
            #[inline(always)]
            move || {
                let (left, right, bounds) =
                    (&words[..half], &words[half..][..half], &bounds[..half]);
                // Multiplying a word by this takes the earlier tickets out of it.
                let mut earlier: u16 = 1;
                for ticket in 0..per_word {
                    let part = &mut room[ticket * half..][..half];
                    for index in 0..half {
                        let of = |word: u16| word.low_product(earlier).high_product(bounds[index]);
                        // Two tickets side by side fill a 16-bit lane, which saves narrowing them. For a
                        // shift instead of the swap, the compiler would multiply in wider lanes.
                        part[index] =
                            (of(left[index]) | of(right[index]).swap_bytes()).to_le_bytes();
                    }
                    earlier = earlier.low_product(bound.into());
                }
            },
        );
        self.bytes.0.as_flattened()
    }
}

/// With a fixed number of steps, some of them level, the whole staircase stays in registers.
fn staircase<W, T: Lane, const STEPS: usize>(steps: &Steps) -> impl Fn(W) -> T + Copy
where
    W: Copy + Ord + Default + TryFrom<u32>,
{
    let mut rises = [(W::default(), T::ZERO); STEPS];
    for (rise, &(start, by)) in rises.iter_mut().zip(&steps.rises) {
        *rise = (W::try_from(start).unwrap_or_default(), T::wrap(by));
    }
    let first = T::wrap(steps.first);
    #[inline(always)]
    move |ticket| {
        let mut face = first;
        for &(start, by) in &rises[..] {
            face = face.plus(by & T::mask(ticket >= start));
        }
        face
    }
}
