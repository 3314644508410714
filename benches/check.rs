//! Checking logs, against a loop over `csv` that only counts their cells, in the same run.

use std::hint::black_box;
use std::time::Instant;

use astragal::fairness::{Checker, LogReader};
use rand::prelude::*;

/// Seconds at the best of three runs, and the number of rolls.
fn measure(run: impl Fn() -> u64) -> (f64, u64) {
    let (mut best, mut rolls) = (f64::MAX, 0);
    for _ in 0..3 {
        let start = Instant::now();
        rolls = run();
        best = best.min(start.elapsed().as_secs_f64());
    }
    (best, rolls)
}

fn log(dice: usize, rolls: usize, sides: u32) -> String {
    let mut rng = SmallRng::seed_from_u64(7);
    let mut text = (0..dice).map(|die| format!("die {die}")).collect::<Vec<_>>().join(",") + "\n";
    for _ in 0..rolls {
        let row: Vec<String> = (0..dice).map(|_| rng.random_range(1..=sides).to_string()).collect();
        text += &(row.join(",") + "\n");
    }
    text
}

fn compare(name: &str, text: &str) {
    let (theirs, their_rolls) = measure(|| {
        let (mut reader, mut row) =
            (csv::Reader::from_reader(text.as_bytes()), csv::StringRecord::new());
        let mut counts = [0u64; 101];
        while reader.read_record(&mut row).expect("it is CSV") {
            for cell in &row {
                counts[cell.parse::<usize>().expect("it is a roll")] += 1;
            }
        }
        black_box(counts).iter().sum()
    });
    let (ours, rolls) = measure(|| {
        let log = LogReader::new().read(text.as_bytes()).expect("the log is plain");
        let reports = Checker::new().check(&log.samples).expect("each die has rolls");
        reports.iter().map(|report| report.rolls).sum()
    });
    assert_eq!(rolls, their_rolls);
    println!("{name:24} {theirs:7.4} {ours:10.4} {:7.1}x", ours / theirs);
}

fn main() {
    println!("seconds                      csv   astragal    ratio");
    compare("10,000,000 rolls of a d6", &log(1, 10_000_000, 6));
    compare("1,000 d20 of 60 rolls", &log(1000, 60, 20));
}
