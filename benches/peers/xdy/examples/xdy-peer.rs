//! Prints the seconds that xdy takes for the distribution of its argument, and the mean.

fn main() {
    let text = std::env::args().nth(1).expect("give a roll");
    let clock = std::time::Instant::now();
    let evaluator = xdy::Evaluator::new(xdy::compile(&text).expect("the roll compiles"));
    let plan = evaluator.plan_distribution([]).expect("it takes no arguments");
    let distribution = plan.build(xdy::Budget::UNLIMITED, &xdy::Unobserved).expect("no limit");
    println!("{} {}", clock.elapsed().as_secs_f64(), distribution.mean().to_f64());
}
