//! An N-sided, possibly unfair die.

use astragal::{Die, DieError, RollingDie};

fn main() -> Result<(), DieError> {
    let die = Die::weighted(&[1.0, 2.0, 0.5, 1.0, 1.5, 2.0])?;
    for (face, bound) in (1..).zip(die.upper_bounds()) {
        println!("face {face}: chance {:4}, up to {bound}", die.probability(face));
    }
    let mut die = RollingDie::from_rng(die, &mut rand::rng());
    println!("ten tosses: {:?}", [(); 10].map(|()| die.toss()));
    Ok(())
}
