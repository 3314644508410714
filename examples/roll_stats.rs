//! The Dice Roll Stats Calculator: a million rolls of a pair of dice, most frequent total first.

use astragal::{Program, Simulator};

fn main() -> Result<(), astragal::Error> {
    let rolls = 1_000_000;
    let tallies = Simulator::new(rand::random()).threads(0).run(&Program::parse("2d6")?, rolls)?;
    for (total, count) in tallies[0].by_count() {
        println!("{total:>4} {count:>8} {:>7.2}%", 100.0 * count as f64 / rolls as f64);
    }
    Ok(())
}
