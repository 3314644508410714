//! From random words to one face, in constant time.
//!
//! Seeded rolls are promised to stay the same in every release, so this file owns the step from
//! word to face instead of using `rand`'s range sampling. Golden tests pin it.

use dashu_int::UBig;
use rand::Rng;

use super::faces::Run;

/// Loaded dice with at most this many faces also get [`Steps`].
const FEW_FACES: u64 = 24;
/// Up to this many faces, each gets its own alias cell, which saves a draw within its run.
const SPREAD_FACES: u64 = 1 << 16;

#[derive(Debug)]
pub(crate) enum Sampler {
    Fair { first: i64, len: u64 },
    Loaded { alias: Alias, steps: Option<Steps> },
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
        let steps = (faces <= FEW_FACES).then(|| Steps::new(&pieces, &shares, tickets)).flatten();
        Self::Loaded { alias: Alias::new(&pieces, &shares, tickets), steps }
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
        let (number, rest) = split_product(rng.next_u64(), bound);
        if rest >= bound || rest >= bound.wrapping_neg() % bound {
            return number;
        }
    }
}

/// The high and low halves of a product.
#[inline]
fn split_product(a: u64, b: u64) -> (u64, u64) {
    let product = u128::from(a) * u128::from(b);
    ((product >> 64) as u64, product as u64)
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

/// Walker's alias table in whole numbers: pick a cell, then one of its two pieces.
#[derive(Debug)]
pub(crate) struct Alias {
    cells: Vec<Cell>,
    tickets: u64,
    /// Set when one word has room for both the cell and the ticket: remainders below it are redrawn.
    joint_rejection: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Cell {
    /// Tickets below this pick the first piece.
    split: u64,
    pieces: [Piece; 2],
}

impl Alias {
    fn new(pieces: &[Piece], shares: &[u64], tickets: u64) -> Self {
        let (count, full) = (pieces.len(), u128::from(tickets));
        let mut cells: Vec<Cell> = pieces.iter().map(|&p| Cell { split: tickets, pieces: [p, p] }).collect();
        let mut left: Vec<u128> = shares.iter().map(|&share| u128::from(share) * count as u128).collect();
        let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..count).partition(|&i| left[i] < full);
        while let (Some(short), Some(&donor)) = (small.pop(), large.last()) {
            cells[short].split = left[short] as u64;
            cells[short].pieces[1] = pieces[donor];
            left[donor] -= full - left[short];
            if left[donor] < full {
                small.extend(large.pop());
            }
        }
        let pairs = tickets.checked_mul(count as u64).filter(|&pairs| pairs < 1 << 60);
        Self { cells, tickets, joint_rejection: pairs.map(|pairs| pairs.wrapping_neg() % pairs) }
    }

    #[inline(always)]
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> i64 {
        let count = self.cells.len() as u64;
        let (index, ticket) = match self.joint_rejection {
            // Two multiplications give the digits of one uniform draw below `count * tickets`.
            Some(rejection) => loop {
                let (index, rest) = split_product(rng.next_u64(), count);
                let (ticket, rest) = split_product(rest, self.tickets);
                if rest >= rejection {
                    break (index, ticket);
                }
            },
            None => (below(rng, count), below(rng, self.tickets)),
        };
        let cell = &self.cells[index as usize];
        let piece = cell.pieces[usize::from(ticket >= cell.split)];
        if piece.len == 1 { piece.first } else { piece.first.wrapping_add_unsigned(below(rng, piece.len)) }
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
