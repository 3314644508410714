//! Many rolls at once.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::generators::GENERATORS;
use super::lane::{Cpu, Lane};
use super::sampler::{Alias, FEW_FACES, Sampler, Shortcut, Steps};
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
}

/// A fair die with so few sides that its rolls can be added up as they are drawn.
#[derive(Clone, Copy)]
pub(crate) struct SmallDie {
    first: i64,
    sides: u64,
    per_word: usize,
}

impl SmallDie {
    pub fn of(sampler: &Sampler) -> Option<Self> {
        let &Sampler::Fair { first, len: sides } = sampler else { return None };
        let per_word = tickets_in_short_word(sides);
        (per_word > 0).then_some(Self { first, sides, per_word })
    }
}

impl Stream {
    pub fn new(cpu: Cpu, seed: u64) -> Self {
        let (state, single) = (Default::default(), Xoshiro256PlusPlus::seed_from_u64(0));
        let mut stream =
            Self { source: Source { cpu, state, single }, short: Words::new(), long: Words::new() };
        stream.restart(seed, 0);
        stream
    }

    /// Moves to the start of a seed's stream with this index.
    pub fn restart(&mut self, seed: u64, index: u64) {
        // Streams take stretches of one SplitMix64 sequence that do not overlap.
        const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        const WORDS: u64 = 4 * (GENERATORS as u64 + 1);
        let start = SplitMix64::seed_from_u64(seed).next_u64();
        let skipped = index.wrapping_mul(WORDS).wrapping_mul(SPLITMIX_STEP);
        let mut seeder = SplitMix64::seed_from_u64(start.wrapping_add(skipped));
        self.source.state = std::array::from_fn(|_| std::array::from_fn(|_| seeder.next_u64()));
        self.source.single = Xoshiro256PlusPlus::from_rng(&mut seeder);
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
            Sampler::Loaded { shortcut: Some(Shortcut::Table(table)), .. } => {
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

    /// Rolls a die `count` times for each of the `sums`, which must have room for any result. Unless
    /// it `adds`, what they held does not count.
    pub fn add_rolls<T: Lane>(&mut self, die: SmallDie, count: usize, sums: &mut [T], adds: bool) {
        for sums in sums.chunks_mut(STRETCH) {
            for done in (0..count).step_by(die.per_word) {
                let (dice, kept) = (die.per_word.min(count - done), T::mask(adds || done > 0));
                self.short.refill(sums.len(), die.sides, dice, &mut self.source);
                let least = T::wrap(die.first.wrapping_mul(dice as i64));
                match dice {
                    1 => self.add_tickets::<T, 1>(sums, kept, least),
                    2 => self.add_tickets::<T, 2>(sums, kept, least),
                    3 => self.add_tickets::<T, 3>(sums, kept, least),
                    _ => self.add_tickets::<T, MOST_TICKETS>(sums, kept, least),
                }
            }
        }
    }

    /// Adds `least` and the tickets of a word to the `kept` bits of each sum.
    fn add_tickets<T: Lane, const TICKETS: usize>(&self, sums: &mut [T], kept: T, least: T) {
        let Words { words, bounds } = &*self.short;
        self.source.cpu.run(
            #[inline(always)]
            move || {
                for (sum, (&word, &bound)) in sums.iter_mut().zip(words.iter().zip(bounds)) {
                    let (mut word, mut tickets) = (word, 0);
                    for _ in 0..TICKETS {
                        tickets += word.high_product(bound);
                        word = word.low_product(bound);
                    }
                    *sum = (*sum & kept).plus(least).plus(T::wrap(tickets.into()));
                }
            },
        );
    }

    fn read_table<T: Lane>(&mut self, table: &[i64], faces: &mut [T]) {
        let mut tickets = [0; STRETCH];
        for faces in faces.chunks_mut(STRETCH) {
            self.tickets(table.len() as u64, &mut tickets[..faces.len()]);
            for (face, &ticket) in faces.iter_mut().zip(&tickets) {
                *face = T::wrap(table[ticket as usize]);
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
        let (short, long) = (staircase::<_, _, STEPS>(steps), staircase::<_, _, STEPS>(steps));
        self.draw(steps.tickets.into(), faces, short, long);
    }

    /// Fills `out` with what is made of uniform tickets below `bound`, from words of either length.
    #[inline(always)]
    fn draw<T>(
        &mut self,
        bound: u64,
        out: &mut [T],
        of_short: impl Fn(u16) -> T + Copy,
        of_long: impl Fn(u32) -> T + Copy,
    ) {
        match tickets_in_short_word(bound) {
            0 => draw_from(&mut self.long, &mut self.source, (bound, 1), out, of_long),
            per_word => {
                draw_from(&mut self.short, &mut self.source, (bound, per_word), out, of_short)
            }
        }
    }
}

/// With a fixed number of steps, some of them level, the whole staircase stays in registers.
fn staircase<W: Word, T: Lane, const STEPS: usize>(steps: &Steps) -> impl Fn(W) -> T + Copy {
    let mut rises = [(W::default(), T::ZERO); STEPS];
    for (rise, &(start, by)) in rises.iter_mut().zip(&steps.rises) {
        *rise = (W::wrap(start.into()), T::wrap(by));
    }
    let first = T::wrap(steps.first);
    #[inline(always)]
    move |ticket| {
        let mut face = first;
        for (start, by) in rises {
            face = face.plus(by & T::mask(ticket >= start));
        }
        face
    }
}

/// The first tickets of some words fill a part of `out`, their second ones the next, and so on.
fn draw_from<W: Word, T>(
    words: &mut Words<W>,
    source: &mut Source,
    (bound, per_word): (u64, usize),
    out: &mut [T],
    convert: impl Fn(W) -> T + Copy,
) {
    for out in out.chunks_mut(STRETCH * per_word) {
        let count = out.len().div_ceil(per_word).next_multiple_of(BLOCK);
        words.refill(count, bound, per_word, source);
        let Words { words, bounds } = &*words;
        source.cpu.run(
            #[inline(always)]
            move || {
                let mut used_up = W::wrap(1);
                for part in out.chunks_mut(count) {
                    for (out, (&word, &bound)) in part.iter_mut().zip(words.iter().zip(bounds)) {
                        *out = convert(word.low_product(used_up).high_product(bound));
                    }
                    used_up = used_up.low_product(bounds[0]);
                }
            },
        );
    }
}
