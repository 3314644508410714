//! The simulator against loops that a Rust programmer would write with `rand`, in the same run.
//!
//! For AVX2 on a machine that has AVX-512, set `RUSTFLAGS="--cfg disable_dispatch_avx512"`.

#[path = "../src/die/generators.rs"]
mod generators;

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

use astragal::{Program, Simulator, games};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use generators::{Generators, State};
use rand::distr::Uniform;
use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;
use rand_distr::weighted::WeightedAliasIndex;

static TIME_OF_A_BIT: LazyLock<f64> = LazyLock::new(time_of_a_bit);

const KEEP_AND_REROLL: &str = "pool hand = 5d6
    repeat 2 {
        let kept = only(hand >= 5)
        hand = pool(kept, (5 - size(kept))d6)
    }
    hand";

/// Nanoseconds for each play at the best of three runs, and the mean result.
fn measure(mut run: impl FnMut(u64) -> f64) -> (f64, f64) {
    let mut timed = |plays: u64| {
        let start = Instant::now();
        let mean = run(plays);
        (start.elapsed().as_secs_f64() * 1e9 / plays as f64, mean)
    };
    let plays = (3e8 / timed(1_000_000).0) as u64;
    (0..3)
        .map(|_| timed(plays))
        .fold((f64::MAX, 0.0), |best, run| if run.0 < best.0 { run } else { best })
}

/// Nanoseconds for each bit that the simulator's generators make, with nothing done to it.
fn time_of_a_bit() -> f64 {
    let mut bits = [[0u64; generators::GENERATORS]; 32];
    let bits_in_all = 8 * size_of_val(&bits);
    let mut fill = |times: u64| {
        let mut state: State = SmallRng::seed_from_u64(7).random();
        dispatch!(Level::new(), simd => {
            let mut generators = Generators::load(simd, &state);
            for _ in 0..times {
                for words in &mut bits {
                    generators.step().store_slice(words);
                }
                black_box(&bits);
            }
            generators.store(&mut state);
        });
        0.0
    };
    measure(&mut fill).0 / bits_in_all as f64
}

/// `bits` is the information in all the dice of an average play. No method that rolls them needs less.
fn compare(name: &str, text: &str, bits: f64, play: impl Fn(&mut SmallRng) -> u32) {
    let (theirs, their_mean) = measure(|plays| {
        let (mut rng, mut tally) = (SmallRng::seed_from_u64(7), [0u64; 1024]);
        (0..plays).for_each(|_| tally[play(&mut rng) as usize % 1024] += 1);
        (0..).zip(tally).map(|(value, count)| value * count).sum::<u64>() as f64 / plays as f64
    });
    let program = Program::parse(text).expect("the program is valid");
    let on = |threads| {
        measure(|plays| {
            let tallies = Simulator::new(7).threads(threads).run(&program, plays);
            tallies.ok().and_then(|all| all.last()?.mean()).unwrap_or(f64::NAN)
        })
    };
    let ((ours, mean), (paired, _)) = (on(1), on(2));
    assert!(
        (mean / their_mean - 1.0).abs() < 0.01,
        "{name}: the means are {mean} and {their_mean}"
    );
    let (ratio, gain, limit) = (theirs / ours, ours / paired, bits * *TIME_OF_A_BIT);
    println!("{name:16} {theirs:9.2} {ours:11.2} {ratio:7.1}x {gain:11.2}x {limit:11.3}");
}

fn main() {
    // Hidden from the optimizer, as a die that is chosen at run time would be.
    let die = |sides: u32| Uniform::new_inclusive(1, black_box(sides)).expect("it has sides");
    let (d6, d8, d10, d20) = (die(6), die(8), die(10), die(20));
    let few = WeightedIndex::new(black_box([2u32, 4, 1, 2, 3, 4])).expect("the weights are valid");
    let many = WeightedAliasIndex::new([vec![7u32; 300], vec![2; 700]].concat())
        .expect("the weights are valid");

    let game = |name| games::find(name).expect("it is bundled").source();
    let bits = |dice: f64, sides: f64| dice * sides.log2();

    println!("ns for a play         rand    astragal    ratio  two threads  bits alone");
    compare("2d6", "2d6", bits(2.0, 6.0), |rng| d6.sample(rng) + d6.sample(rng));
    compare("100d6", "100d6", bits(100.0, 6.0), |rng| d6.sample_iter(rng).take(100).sum());
    compare("loaded d6", "dw{1, 2, 0.5, 1, 1.5, 2}", 2.45, |rng| 1 + few.sample(rng) as u32);
    compare("loaded d1000", "d{1..300: 7, 301..1000: 2}", 9.69, |rng| 1 + many.sample(rng) as u32);
    compare("4d6kh3", "4d6kh3", bits(4.0, 6.0), |rng| {
        let (mut sum, mut lowest) = (0, u32::MAX);
        for _ in 0..4 {
            let face = d6.sample(rng);
            (sum, lowest) = (sum + face, lowest.min(face));
        }
        sum - lowest
    });
    compare("10d10t8", "10d10t8", bits(10.0, 10.0), |rng| {
        d10.sample_iter(rng).take(10).filter(|&face| face >= 8).count() as u32
    });
    compare(
        "attack",
        "let r = d20; if r == 20 { 2d8 + 3 } else if r >= 10 { d8 + 3 } else { 0 }",
        bits(1.0, 20.0) + bits(0.6, 8.0),
        |rng| {
            let roll = d20.sample(rng);
            if roll < 10 {
                0
            } else {
                3 + d8.sample(rng) + if roll == 20 { d8.sample(rng) } else { 0 }
            }
        },
    );
    compare("Delta", game("delta"), bits(7.0, 6.0), |rng| {
        let (mut delta, mut rolls) = (d6.sample(rng) as i32, 1);
        while delta != 0 {
            delta -= delta.signum() * d6.sample(rng) as i32;
            rolls += 1;
        }
        rolls
    });
    compare("craps", game("craps"), bits(2.0 * 557.0 / 165.0, 6.0), |rng| {
        let (point, mut rolls) = (d6.sample(rng) + d6.sample(rng), 1);
        let mut is_over = matches!(point, 2 | 3 | 7 | 11 | 12);
        while !is_over {
            let throw = d6.sample(rng) + d6.sample(rng);
            (is_over, rolls) = (throw == point || throw == 7, rolls + 1);
        }
        rolls
    });
    compare("keep and reroll", KEEP_AND_REROLL, bits(95.0 / 9.0, 6.0), |rng| {
        let mut hand = [0; 5];
        for die in &mut hand {
            *die = d6.sample(rng);
        }
        for _ in 0..2 {
            for die in hand.iter_mut().filter(|die| **die < 5) {
                *die = d6.sample(rng);
            }
        }
        hand.iter().sum()
    });
    let deck: [u32; 52] = black_box(std::array::from_fn(|card| card as u32 % 13 + 1));
    compare("five cards", "draw(5, pool(1..13, 1..13, 1..13, 1..13))", bits(5.0, 13.0), |rng| {
        let mut deck = deck;
        deck.partial_shuffle(rng, 5).0.iter().sum()
    });
}
