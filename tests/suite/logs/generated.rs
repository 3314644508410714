//! Fair rolls in random shapes: each log is read right, or the reader asks and its advice is right.

use astragal::fairness::LogReader;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::advice::following;
use super::real::{joined, rolls, table, tally};
use super::{die, read};

const NAMES: [&str; 4] = ["red", "Max", "sea green", "no. 4"];

/// A log of these dice, of which some shapes show only the first. Returns how many it shows.
fn log(dice: &[Vec<usize>], sides: usize, rng: &mut impl Rng) -> (String, usize) {
    let (count, rows, names) = (dice.len(), dice[0].len(), NAMES[..dice.len()].join(","));
    let across = |i: usize| joined(&dice.iter().map(|rolls| rolls[i]).collect::<Vec<_>>(), ",");
    let counts: Vec<_> = dice.iter().map(|rolls| tally(rolls, sides)).collect();
    let faces: Vec<usize> = (1..=sides).collect();
    let (text, shown) = match rng.random_range(0..11) {
        0 => (table("", rows, |i| dice[0][i].to_string()), 1),
        1 => (table("", rows, |i| format!("{},{}", i + 1, dice[0][i])), 1),
        2 => {
            let lines: Vec<_> = dice[0].chunks(rng.random_range(2..12)).collect();
            (table("", lines.len(), |i| joined(lines[i], ",")), 1)
        }
        3 => (table(&format!("{names}\n"), rows, across), count),
        4 => (
            table(&format!("throw,{names}\n"), rows, |i| format!("{},{}", i + 1, across(i))),
            count,
        ),
        5 => {
            let row = |i: usize| format!("2025-03-{:02},{},fine", i % 28 + 1, across(i));
            (table(&format!("date,{names},note\n"), rows, row), count)
        }
        6 => (
            table("die,result\n", rows * count, |i| {
                format!("{},{}", NAMES[i % count], dice[i % count][i / count])
            }),
            count,
        ),
        7 => (table("", sides, |face| format!("{},{}", face + 1, counts[0][face])), 1),
        8 => {
            let row = |i: usize| {
                format!("{},{},{}", NAMES[i / sides], i % sides + 1, counts[i / sides][i % sides])
            };
            (table("die,face,count\n", sides * count, row), count)
        }
        9 => {
            let row = |i: usize| format!("{},{}", NAMES[i], joined(&counts[i], ","));
            (table(&format!("die,{}\n", joined(&faces, ",")), count, row), count)
        }
        _ => (table("", count, |i| format!("{},{}", NAMES[i], joined(&dice[i], ","))), count),
    };
    let title = ["", "", "Kitchen test\n\n", "# second try\n"].choose(rng).unwrap();
    (
        format!("{title}{}", text.replace(',', [",", ";", "\t", ", ", " | "].choose(rng).unwrap())),
        shown,
    )
}

#[test]
fn random_logs_are_read_right_or_asked_about() {
    let logs = std::env::var("ASTRAGAL_LOGS").map_or(400, |logs| logs.parse().unwrap());
    let mut asked = 0;
    for seed in 0..logs {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sides = *[4, 6, 6, 8, 10, 12, 20].choose(&mut rng).unwrap();
        let length = sides * rng.random_range(6..20);
        let dice: Vec<_> =
            (0..rng.random_range(1..=4)).map(|_| rolls(sides, length, rng.random())).collect();
        let (text, shown) = log(&dice, sides, &mut rng);
        let wanted: Vec<_> = dice[..shown].iter().map(|rolls| tally(rolls, sides)).collect();
        let reader = if rng.random() { LogReader::new() } else { die(&format!("d{sides}")) };
        match read(&reader, &text) {
            Ok(found) => assert_eq!(found, wanted, "seed {seed}\n{text}"),
            Err(error) => {
                asked += 1;
                let mut readers = error.hints().filter_map(|hint| following(&reader, hint));
                assert!(
                    readers.any(|it| read(&it, &text).unwrap() == wanted),
                    "seed {seed}\n{text}{error}"
                );
            }
        }
    }
    assert!(asked * 12 < logs, "{asked} of {logs}");
}
