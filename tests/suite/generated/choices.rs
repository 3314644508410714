//! Random small games, whose best play must be that of a brute-force search.

use astragal::strategy::Strategist;
use astragal::{Limits, Program};
use rand::prelude::*;

use super::{Skipped, brute, generate, seeds};

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-5 * (1.0 + b.abs())
}

/// The other engines play by the strategy, so their means are its value.
fn assert_engines_reach(program: &Program, value: f64, text: &str) {
    let odds = program.odds().unwrap_or_else(|error| panic!("{text}\n{error}")).remove(0);
    assert!(odds.never_ends().is_zero(), "{text}");
    assert!(
        odds.mean().is_none_or(|mean| is_close(mean, value)),
        "{odds:?}, not {value}, in\n{text}"
    );
    let (tally, Some(variance)) = (&program.simulate(400, 1).unwrap()[0], odds.variance()) else {
        return;
    };
    let slack = 6.0 * (variance / 400.0).sqrt() + 0.1;
    assert!((tally.mean().unwrap() - value).abs() <= slack, "{tally:?}, not {value}, in\n{text}");
}

#[test]
fn values_agree_with_a_search_that_sees_no_later_roll() {
    let (games, mut checked, mut skipped) = (seeds().end / 3, 0, Skipped::default());
    for seed in 0..games {
        let game = generate::game(seed);
        let (text, Some(truth)) = (game.text(), brute::best_value(&game)) else { continue };
        for strategist in [Strategist::new(), Strategist::new().always_by_passes()] {
            let program = Program::parse(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
            let solved = strategist.limits(Limits::new().budget(0.02)).solve(&program);
            let Some(strategy) = skipped.unless_over_budget(solved, &text) else { continue };
            assert!(is_close(strategy.value(), truth), "{strategy:?}, not {truth}, in\n{text}");
            assert!(strategy.error() <= 1e-9 * truth.abs().max(1.0), "{text}");
            assert_engines_reach(&program, truth, &text);
            checked += 1;
        }
    }
    // Each game counts twice, but brute force gives up on half of them.
    skipped.assert_few(checked, games * 3 / 2);
}

/// Each pass starts with a roll, as the solver by passes needs, and may have a second roll and choice.
fn game_of_passes(seed: u64) -> String {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut pick = |texts: &[&'static str]| *texts.choose(&mut rng).unwrap();
    let (passes, roll) = (pick(&["2", "3", "5"]), pick(&["d4", "2d3", "d{0: 2, 5}", "3d2kh2"]));
    let test = pick(&["", "where x < 2 or r > 2", "as 1 + left % 2"]);
    let second = pick(&["", "if x == 0 { r = d3 }", "choose y in 0..1; if y { r = d6 - 1 }"]);
    let gain = pick(&["r * x - held", "if r > held { r } else { -x }", "(r + held + x) % 3"]);
    let held = pick(&["x", "min(held + x, 3)", "r % 2"]);
    format!(
        "var left = {passes}; var held = 0; var sum = 0
         while left > 0 {{
           var r = {roll}; choose x in 0..2 {test}; {second}
           sum += {gain}; held = {held}; left -= 1
         }}
         maximize sum"
    )
}

#[test]
fn solving_by_passes_agrees_with_solving_the_whole_game() {
    for seed in 0..seeds().end / 10 {
        let text = game_of_passes(seed);
        let program = || Program::parse(&text).unwrap_or_else(|error| panic!("{error}"));
        let value = program().strategy().unwrap().exact_value().unwrap().to_f64();
        let (program, limits) = (program(), Limits::new().threads(1 + seed as usize % 3));
        let by_passes =
            Strategist::new().always_by_passes().limits(limits).solve(&program).unwrap();
        // Only the whole graph gives a fraction.
        assert!(by_passes.exact_value().is_none(), "{text}");
        assert!(is_close(by_passes.value(), value), "{by_passes:?}, not {value}, in\n{text}");
        assert_engines_reach(&program, value, &text);
    }
}

/// Each square has two exits, each with its square and its gain. Square 0 is the end, and 1 the start.
struct Board {
    /// 0 for a coin, or else the player.
    movers: Vec<u8>,
    exits: Vec<[(usize, i64); 2]>,
}

enum Verdict {
    Value(f64),
    Stuck,
    /// Some picks gain on a round that never ends.
    Unbounded,
}

impl Board {
    fn random(seed: u64) -> Self {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (squares, players) = (rng.random_range(3..7), rng.random_range(2..4));
        let movers = (0..squares).map(|_| rng.random_range(0..players)).collect();
        let mut exit = || {
            let to = rng.random_range(0..squares);
            let gains: &[i64] = if to == 0 { &[-3, 0, 1, 5] } else { &[-2, -1, 0, 0, 0, 0, 0, 1] };
            (to, *gains.choose(&mut rng).unwrap())
        };
        Self { movers, exits: (0..squares).map(|_| [exit(), exit()]).collect() }
    }

    fn text(&self) -> String {
        let mut arms = String::new();
        for square in 1..self.movers.len() {
            let pick = match self.movers[square] {
                0 => "let way = d2".to_owned(),
                player => format!("choose way in 1..2 as {player}"),
            };
            let [a, b] =
                self.exits[square].map(|(to, gain)| format!("{{ at = {to}; sum += {gain} }}"));
            arms += &format!("{square} => {{ {pick}; if way == 1 {a} else {b} }},\n");
        }
        format!(
            "var at = 1; var sum = 0\nwhile at != 0 {{ match at {{\n{arms}_ => {{}} }} }}\nmaximize sum"
        )
    }

    /// With a bit for the pick at each square: the mean sum over 2^30 moves, and whether all plays end.
    fn play(&self, picks: usize) -> (f64, bool) {
        let squares = self.movers.len();
        let (mut moves, mut sums) = (vec![vec![0.0; squares]; squares], vec![0.0; squares]);
        moves[0][0] = 1.0;
        for square in 1..squares {
            let exits = self.exits[square];
            let taken =
                if self.movers[square] == 0 { exits } else { [exits[picks >> square & 1]; 2] };
            for (to, gain) in taken {
                moves[square][to] += 0.5;
                sums[square] += 0.5 * gain as f64;
            }
        }
        for _ in 0..30 {
            let then = |row: &Vec<f64>| row.iter().zip(&sums).map(|(p, sum)| p * sum).sum::<f64>();
            sums = moves.iter().zip(&sums).map(|(row, sum)| sum + then(row)).collect();
            moves = brute::squared(&moves);
        }
        (sums[1], moves[1][0] > 1.0 - 1e-9)
    }

    fn verdict(&self) -> Verdict {
        let all = 0..1 << self.movers.len();
        let of_first = (1..self.movers.len())
            .filter(|&it| self.movers[it] == 1)
            .map(|it| 1 << it)
            .sum::<usize>();
        let plays: Vec<(f64, bool)> = all.clone().map(|picks| self.play(picks)).collect();
        if plays.iter().any(|&(sum, _)| sum > 1e5) {
            return Verdict::Unbounded;
        }
        let worst_reply = |first: usize| {
            let replies = all.clone().map(|second| plays[first & of_first | second & !of_first]);
            replies
                .map(|(sum, ends)| if ends { sum } else { f64::NEG_INFINITY })
                .fold(f64::MAX, f64::min)
        };
        match all.clone().map(worst_reply).fold(f64::NEG_INFINITY, f64::max) {
            f64::NEG_INFINITY => Verdict::Stuck,
            value => Verdict::Value(value),
        }
    }
}

#[test]
fn games_with_cycles_agree_with_trying_all_strategies() {
    let mut kinds = [0; 3];
    for seed in 0..seeds().end / 2 {
        let board = Board::random(seed);
        let text = board.text();
        let program = Program::parse(&text).unwrap();
        match (board.verdict(), program.strategy()) {
            (Verdict::Value(value), Ok(strategy)) => {
                assert!(is_close(strategy.exact_value().unwrap().to_f64(), value), "{text}");
                assert_engines_reach(&program, value, &text);
                kinds[0] += 1;
            }
            (Verdict::Stuck, Err(error)) if error.message().contains("made to end") => {
                kinds[1] += 1
            }
            (Verdict::Unbounded, Err(_)) => kinds[2] += 1,
            // The round that gains is one that best play keeps away from.
            (Verdict::Unbounded, Ok(strategy)) => {
                assert_engines_reach(&program, strategy.value(), &text)
            }
            (_, solved) => panic!("{solved:?} for\n{text}"),
        }
    }
    assert!(kinds.iter().all(|&count| count > seeds().end / 100), "{kinds:?}");
}
