//! The Delta game: played once with two dice, then solved exactly.

use astragal::{Die, Program, RollingDie, delta_game, games};

fn main() -> Result<(), astragal::Error> {
    let mut a = RollingDie::from_rng(Die::default(), &mut rand::rng());
    let mut b = RollingDie::from_rng(Die::default(), &mut rand::rng());
    println!("this game took {} rolls", delta_game(&mut a, &mut b));

    let delta = games::find("delta").expect("it is bundled");
    if let Some(mean) = Program::parse(delta.source())?.odds()?[0].exact_mean() {
        println!("a game takes exactly {mean} rolls on average");
    }
    Ok(())
}
