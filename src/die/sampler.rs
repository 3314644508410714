//! From random words to one face, in constant time.
//!
//! Seeded rolls are promised to stay the same in every release, so this file owns the step from
//! word to face instead of using `rand`'s range sampling. Golden tests pin it.

use dashu_int::UBig;
use rand::Rng;

use super::run::Run;

/// Loaded dice with at most this many faces also get [`Steps`].
pub(crate) const FEW_FACES: u64 = 20;
/// Loaded dice whose weights add up to no more than this also get a table.
const FEW_TICKETS: u64 = 1 << 13;
/// Up to this many faces, each gets its own alias cell, which saves a draw within its run.
const SPREAD_FACES: u64 = 1 << 16;

#[derive(Debug)]
pub(crate) enum Sampler {
    Fair { first: i64, len: u64 },
    Loaded { alias: Alias, shortcut: Option<Shortcut> },
}

/// A way to roll many at once with one draw each, where the alias table takes two.
#[derive(Debug)]
pub(crate) enum Shortcut {
    Steps(Steps),
    AliasTable(AliasTable),
}

impl Sampler {
    pub fn loaded(runs: &[Run], total: &UBig) -> Self {
        let faces = runs.iter().fold(0u64, |sum, run| sum.saturating_add(run.len));
        let pieces: Vec<(Piece, UBig)> = if faces <= SPREAD_FACES {
            let spread = |run: &Run| {
                let weight = run.weight.clone();
                (run.first..=run.last()).map(move |first| (Piece { first, len: 1 }, weight.clone()))
            };
            runs.iter().flat_map(spread).collect()
        } else {
            runs.iter().map(|run| (Piece { first: run.first, len: run.len }, run.mass())).collect()
        };
        let (tickets, shares) = whole_shares(&pieces, total);
        let pieces: Vec<Piece> = pieces.into_iter().map(|(piece, _)| piece).collect();
        let shortcut = match faces {
            ..=FEW_FACES => Steps::new(&pieces, &shares, tickets).map(Shortcut::Steps),
            ..=SPREAD_FACES if tickets <= FEW_TICKETS => {
                AliasTable::new(&pieces, &shares, tickets).map(Shortcut::AliasTable)
            }
            _ => None,
        };
        Self::Loaded { alias: Alias::new(&pieces, &shares, tickets), shortcut }
    }

    #[inline]
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> i64 {
        match self {
            Self::Fair { first, len } => first.wrapping_add_unsigned(below(rng, *len)),
            Self::Loaded { alias, .. } => alias.sample(rng),
        }
    }
}

/// A uniform number in `0..bound`, by Lemire's multiply-shift with rejection.
#[inline]
pub(crate) fn below<R: Rng + ?Sized>(rng: &mut R, bound: u64) -> u64 {
    loop {
        let product = u128::from(rng.next_u64()) * u128::from(bound);
        let (number, rest) = ((product >> 64) as u64, product as u64);
        if rest >= bound || rest >= bound.wrapping_neg() % bound {
            return number;
        }
    }
}

/// A number of tickets that fits 64 bits, and each piece's share of them.
fn whole_shares(pieces: &[(Piece, UBig)], total: &UBig) -> (u64, Vec<u64>) {
    let tickets = u64::try_from(total).unwrap_or(u64::MAX);
    // Rounding the running sum keeps every share within one ticket of the truth.
    let (mut sum, mut given) = (UBig::ZERO, 0);
    let shares = pieces.iter().map(|(_, mass)| {
        sum += mass;
        let due = u64::try_from(&sum * tickets / total).unwrap_or(tickets);
        due - std::mem::replace(&mut given, due)
    });
    (tickets, shares.collect())
}

/// Equally likely faces that the alias table picks as one.
#[derive(Clone, Copy, Debug)]
struct Piece {
    first: i64,
    len: u64,
}

/// Walker's alias table in whole numbers: pick a cell, then with a ticket one of its two pieces.
#[derive(Debug)]
pub(crate) struct Alias {
    pub cells: Vec<Cell>,
    pub tickets: u64,
    /// The lengths of each cell's pieces; empty if every piece is a single face.
    pub lengths: Vec<[u64; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    /// Tickets below this pick the first piece.
    pub split: u64,
    pub firsts: [i64; 2],
}

impl Alias {
    fn new(pieces: &[Piece], shares: &[u64], tickets: u64) -> Self {
        let (count, full) = (pieces.len(), u128::from(tickets));
        let mut left: Vec<u128> =
            shares.iter().map(|&share| u128::from(share) * count as u128).collect();
        let mut partners: Vec<usize> = (0..count).collect();
        let (mut small, mut large): (Vec<usize>, Vec<usize>) =
            (0..count).partition(|&i| left[i] < full);
        while let (Some(short), Some(&donor)) = (small.pop(), large.last()) {
            partners[short] = donor;
            left[donor] -= full - left[short];
            if left[donor] < full {
                small.extend(large.pop());
            }
        }
        let pairs = || pieces.iter().zip(partners.iter().map(|&partner| pieces[partner]));
        let cell = |((own, other), &left): ((&Piece, Piece), &u128)| Cell {
            split: left as u64,
            firsts: [own.first, other.first],
        };
        let has_runs = pieces.iter().any(|piece| piece.len > 1);
        let lengths =
            pairs().filter(|_| has_runs).map(|(own, other)| [own.len, other.len]).collect();
        Self { cells: pairs().zip(&left).map(cell).collect(), tickets, lengths }
    }

    #[inline]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> i64 {
        let index = below(rng, self.cells.len() as u64) as usize;
        let cell = &self.cells[index];
        let side = usize::from(below(rng, self.tickets) >= cell.split);
        cell.firsts[side].wrapping_add_unsigned(
            self.lengths.get(index).map_or(0, |lengths| below(rng, lengths[side])),
        )
    }
}

/// A staircase from a ticket to its face, which SIMD climbs without a table lookup.
#[derive(Debug)]
pub(crate) struct Steps {
    pub tickets: u32,
    pub first: i64,
    /// From each ticket on, the face is higher by so much (modulo 2^64).
    pub rises: Vec<(u32, i64)>,
}

impl Steps {
    fn new(faces: &[Piece], shares: &[u64], tickets: u64) -> Option<Self> {
        let tickets = u32::try_from(tickets).ok()?;
        let mut start = 0;
        let rises = faces.windows(2).zip(shares).map(|(pair, &share)| {
            start += share as u32;
            (start, pair[1].first.wrapping_sub(pair[0].first))
        });
        Some(Self { tickets, first: faces[0].first, rises: rises.collect() })
    }
}

/// The face of each ticket, as its height above `first`: short numbers keep the table in the cache.
#[derive(Debug)]
pub(crate) struct AliasTable {
    pub tickets: u64,
    pub first: i64,
    /// Of a fixed length, so that reading it needs no check.
    pub heights: Box<[u16; FEW_TICKETS as usize]>,
}

impl AliasTable {
    fn new(faces: &[Piece], shares: &[u64], tickets: u64) -> Option<Self> {
        let (first, mut heights, mut start) = (faces[0].first, Box::new([0; _]), 0);
        for (face, &share) in faces.iter().zip(shares) {
            let height = u16::try_from(face.first.abs_diff(first)).ok()?;
            heights[start..][..share as usize].fill(height);
            start += share as usize;
        }
        Some(Self { tickets, first, heights })
    }
}
