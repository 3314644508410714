//! The N-sided die and the Delta game as a function.

use astragal::{Die, DieError, RollingDie, Toss, delta_game};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::assert_plausible;

const WEIGHTS: [f64; 6] = [1.0, 2.0, 0.5, 1.0, 1.5, 2.0];

#[test]
fn weights_give_exact_chances_and_bounds() {
    let die = Die::weighted(&WEIGHTS).unwrap();
    let chances: Vec<_> = (0..=7).map(|face| die.probability(face).to_string()).collect();
    assert_eq!(chances, ["0", "1/8", "1/4", "1/16", "1/8", "3/16", "1/4", "0"]);
    let bounds: Vec<_> = die.upper_bounds().map(|bound| bound.to_string()).collect();
    assert_eq!(bounds, ["1/8", "3/8", "7/16", "9/16", "3/4", "1"]);
    assert_eq!(Die::weighted(&[0.1, 0.2, 0.7]).unwrap().probability(1).to_string(), "1/10");
    assert_eq!(Die::default(), Die::weighted(&[2.5; 6]).unwrap());
}

#[test]
fn a_face_owns_its_half_open_interval() {
    let die = Die::weighted(&WEIGHTS).unwrap();
    let faces =
        [0.0, 0.125f64.next_down(), 0.125, 0.375, 0.75, 1.0f64.next_down()].map(|z| die.face_at(z));
    assert_eq!(faces, [1, 1, 2, 3, 6, 6].map(Some));
    assert_eq!([-0.1, 1.0, f64::NAN].map(|z| die.face_at(z)), [None; 3]);
    let gaps = Die::weighted(&[0.0, 1.0, 0.0, 1.0, 0.0]).unwrap();
    assert_eq!([0.0, 0.5].map(|z| gaps.face_at(z)), [Some(2), Some(4)]);
}

#[test]
fn bad_dice_are_typed_errors_that_name_the_weight() {
    assert_eq!(Die::fair(0), Err(DieError::ZeroSides));
    assert_eq!(Die::weighted(&[]), Err(DieError::NoWeights));
    assert_eq!(Die::weighted(&[0.0, -0.0]), Err(DieError::AllWeightsZero));
    assert_eq!(
        Die::weighted(&[1.0, -2.0]),
        Err(DieError::NegativeWeight { face: 2, weight: -2.0 })
    );
    assert!(matches!(
        Die::weighted(&[1.0, 1.0, f64::NAN]),
        Err(DieError::NonFiniteWeight { face: 3, .. })
    ));
    assert!(matches!(
        Die::weighted(&[f64::NEG_INFINITY]),
        Err(DieError::NonFiniteWeight { face: 1, .. })
    ));
}

#[test]
fn extreme_dice_work() {
    assert_eq!(Die::weighted(&[f64::MAX, f64::MAX]).unwrap().probability(1).to_string(), "1/2");
    assert_eq!(Die::weighted(&[5e-324, 1e-323]).unwrap().probability(1).to_string(), "1/3");
    assert_eq!(RollingDie::seeded(Die::weighted(&[5e-324, f64::MAX]).unwrap(), 1).toss(), 2);
    let huge = Die::fair(u64::MAX).unwrap();
    assert_eq!(huge.probability(u64::MAX).to_string(), format!("1/{}", u64::MAX));
    assert_eq!(huge.face_at(0.5), Some(1 << 63));
    let ramp: Vec<f64> = (1..=1_000_000).map(f64::from).collect();
    assert_eq!(Die::weighted(&ramp).unwrap().probability(1_000_000).to_string(), "2/1000001");
}

/// These rolls are promised for every release. They come from a separate implementation of
/// xoshiro256++, Lemire's method and the alias method.
#[test]
fn seeded_rolls_never_change() {
    let rolls = |die: Die| {
        let mut die = RollingDie::seeded(die, 42);
        [(); 10].map(|()| die.toss())
    };
    assert_eq!(rolls(Die::default()), [5, 2, 6, 5, 5, 4, 1, 4, 2, 6]);
    assert_eq!(rolls(Die::weighted(&WEIGHTS).unwrap()), [5, 5, 5, 1, 2, 6, 5, 6, 2, 4]);
    assert_eq!(rolls(Die::weighted(&[1e30, 1.0, 2e30]).unwrap()), [3, 3, 3, 1, 1, 3, 3, 3, 1, 3]);
}

#[test]
fn single_and_bulk_rolls_fit_the_weights() {
    const ROLLS: usize = 300_001;
    let ramp = |count: u32, scale: f64| {
        (0..count).map(|face| f64::from(face % 7) * scale + f64::from(face % 2)).collect::<Vec<_>>()
    };
    let mut runs = vec![1.0; 70_000];
    runs[3] = 50_000.0;
    // One die for each way of sampling.
    let fair = [1, 6, 20, 100, 1000].map(|sides| vec![1.0; sides]);
    let loaded = [
        WEIGHTS.to_vec(),
        ramp(9, 1.0),
        ramp(20, 1e4),
        ramp(50, 1.0),
        ramp(50, 1e4),
        ramp(5, 1e30),
        runs,
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for weights in fair.into_iter().chain(loaded) {
        let die = Die::weighted(&weights).unwrap();
        let mut bulk = vec![0; ROLLS];
        die.fill(&mut rng, &mut bulk);
        for rolls in [bulk, (0..ROLLS).map(|_| die.roll(&mut rng)).collect()] {
            let mut counts = vec![0; weights.len()];
            rolls.iter().for_each(|&face| counts[face as usize - 1] += 1);
            let total: f64 = weights.iter().sum();
            for (count, weight) in counts.into_iter().zip(&weights).take(1000) {
                assert_plausible(count, ROLLS as u64, weight / total, &format!("{die:?}"));
            }
        }
    }
}

struct Scripted(std::vec::IntoIter<u64>);

impl Toss for Scripted {
    fn toss(&mut self) -> u64 {
        self.0.next().expect("one roll too many")
    }
}

#[test]
fn the_delta_game_counts_every_roll() {
    let play = |a: &[u64], b: &[u64]| {
        let [mut a, mut b] = [a, b].map(|rolls| Scripted(Vec::from(rolls).into_iter()));
        let rolls = delta_game(&mut a, &mut b);
        assert_eq!((a.0.len(), b.0.len()), (0, 0));
        rolls
    };
    assert_eq!(play(&[4], &[4]), 2);
    assert_eq!(play(&[2, 2, 2], &[3, 3]), 5);
    assert_eq!(play(&[6, 1], &[1, 1, 5]), 5);
}

#[test]
fn the_delta_game_lasts_seven_rolls_on_average() {
    let (mut a, mut b) =
        (RollingDie::seeded(Die::default(), 1), RollingDie::seeded(Die::default(), 2));
    let mean = (0..100_000).map(|_| delta_game(&mut a, &mut b)).sum::<u64>() as f64 / 1e5;
    assert!((mean - 7.0).abs() < 5.0 * (30.0f64 / 1e5).sqrt(), "{mean}");
}

fn play(text: &str) -> astragal::Play {
    astragal::Roller::new(&text.parse().unwrap(), 1).roll().unwrap()
}

#[test]
fn a_play_lists_its_dice_and_not_the_totals_of_groups() {
    let faces = |text| play(text).dice().map(|die| die.value.to_string()).collect::<Vec<_>>();
    assert_eq!(faces("2d{3} + d{5}"), ["3", "3", "5"]);
    assert_eq!(faces("{2d{3}, d{5}}kh1 + d{7}"), ["3", "3", "5", "7"]);
    assert_eq!(faces("var x = 0; repeat 2 { x += d{4} }; x"), ["4", "4"]);
    assert!(faces("7").is_empty());
}

#[test]
fn a_play_gives_a_number_only_if_that_is_its_one_result() {
    assert_eq!(play("3d1 - 5").number().unwrap(), -2);
    for (text, cause) in [("d{\"hit\"}", "the text \"hit\""), ("output 1; output 2", "2 results")] {
        let error = play(text).number().unwrap_err();
        assert!(error.kind() == astragal::ErrorKind::Type && error.message().contains(cause));
    }
}
