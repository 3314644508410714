//! The fairness figures against published counts and SciPy, and their error rates.

use astragal::Die;
use astragal::fairness::{Checker, Method, Model, Report, Sample, Verdict, Warning};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

fn report(model: &Model, counts: &[u64], tolerance: f64) -> Report {
    Checker::new()
        .tolerance(tolerance)
        .check(&[Sample::from_counts("die", model, counts).unwrap()])
        .unwrap()
        .remove(0)
}

fn d6() -> Model {
    Model::parse("d6").unwrap()
}

#[track_caller]
fn assert_close(found: f64, wanted: f64) {
    assert!((found / wanted - 1.0).abs() < 1e-6, "{found} is not {wanted}");
}

/// Rudolf Wolf's 20,000 throws of a white and a red die.
#[test]
fn wolfs_white_die_is_off_by_more_than_a_tenth() {
    let counts = [[3246, 3449, 2897, 2841, 3635, 3932], [3407, 3631, 3176, 2916, 3448, 3422]];
    let white = &Checker::new()
        .check(&counts.map(|counts| Sample::from_counts("die", &d6(), &counts).unwrap()))
        .unwrap()[0];
    assert_eq!(
        (white.verdict, &*white.fitted),
        (Verdict::Off, "dw{3247,3450,2898,2842,3636,3933}")
    );
    assert_close(white.chi_square, 270.9568);
    assert_close(white.p_value, 1.7436000354e-56);
    assert_close(white.p_adjusted, 2.0 * 1.7436000354e-56);
    assert_close(white.smallest_tolerance, 0.20767950675);
}

/// Zacariah Labby's 26,306 machine throws of twelve dice, 2009.
#[test]
fn labbys_dice_are_biased_and_yet_within_two_percent() {
    let labby = report(&d6(), &[53222, 52118, 52465, 52338, 52244, 53285], 0.02);
    assert!(labby.is_biased() && labby.verdict == Verdict::Within);
    assert_close(labby.p_value, 0.00015698786497);
    assert_close(labby.smallest_tolerance, 0.01939430697);
}

/// W. F. R. Weldon's 26,306 throws of twelve dice, by the number of fives and sixes.
#[test]
fn weldons_dice_are_biased() {
    let weldon = report(
        &Model::parse("12d6t5").unwrap(),
        &[185, 1149, 3265, 5475, 6114, 5194, 3067, 1331, 403, 105, 14, 4, 0],
        0.1,
    );
    assert_close(weldon.chi_square, 41.31222283);
    assert!(weldon.is_biased() && weldon.p_method == Method::Simulation);
}

#[test]
fn a_small_sample_gets_its_exact_p_value_by_simulation() {
    // 0.34774 is the sum over all 6,188 tallies of twelve rolls.
    let few = report(&d6(), &[5, 2, 2, 1, 1, 1], 0.1);
    assert!((few.p_value - 0.34774).abs() < 0.01 && few.verdict == Verdict::Undecided);
}

#[test]
fn the_rolls_that_certify_a_perfect_die() {
    for (text, about) in [("d6", 7_000.0), ("d20", 33_000.0), ("2d6", 37_500.0)] {
        let model = Model::parse(text).unwrap();
        let needed = report(&model, &vec![200; model.faces().len()], 0.1).rolls_to_certify.unwrap();
        assert!((needed as f64 / about - 1.0).abs() < 0.02, "{text}: {needed}");
    }
}

#[test]
fn bounds_stay_accurate_for_huge_counts() {
    // The one-sided normal bound is 1.644854 standard errors.
    let huge = report(&d6(), &[1_000_000_000_000; 6], 0.1);
    assert!((huge.smallest_tolerance / (1.644854 * (5.0f64 / 6e12).sqrt()) - 1.0).abs() < 1e-4);
}

fn reports_on(weights: &[f64], rolls: usize, logs: usize) -> Vec<Report> {
    let (die, model, mut rng) =
        (Die::weighted(weights).unwrap(), d6(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut faces = vec![0; rolls];
    let mut one = |_| {
        die.fill(&mut rng, &mut faces);
        let sample =
            Sample::from_rolls("die", &model, faces.iter().map(|&face| face as i64)).unwrap();
        Checker::new().check(&[sample]).unwrap().remove(0)
    };
    (0..logs).map(&mut one).collect()
}

#[test]
fn fair_dice_are_flagged_one_time_in_twenty() {
    let reports = reports_on(&[1.0; 6], 300, 4000);
    let flagged = reports.iter().filter(|report| report.is_biased()).count();
    // 200 are expected, give or take 14.
    assert!((160..=235).contains(&flagged), "{flagged}");
    assert!(reports.iter().filter(|report| !report.warnings.is_empty()).count() <= 16);
    assert!(reports.iter().all(|report| report.verdict != Verdict::Within));
}

#[test]
fn a_die_at_the_edge_is_called_within_at_most_one_time_in_twenty() {
    let reports = reports_on(&[1.1, 0.98, 0.98, 0.98, 0.98, 0.98], 12_000, 1500);
    let count = |verdict| reports.iter().filter(|report| report.verdict == verdict).count();
    // At most 75 are expected, give or take 8.
    assert!((30..=92).contains(&count(Verdict::Within)), "{}", count(Verdict::Within));
    assert!(count(Verdict::Off) <= 75);
}

#[test]
fn odd_orders_get_warnings() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let fair: Vec<i64> = (0..1200).map(|_| rng.random_range(1..=6)).collect();
    let warnings = |rolls: Vec<i64>| {
        Checker::new()
            .check(&[Sample::from_rolls("die", &d6(), rolls).unwrap()])
            .unwrap()
            .remove(0)
            .warnings
    };
    let (mut sorted, mut never_repeating) = (fair.clone(), fair.clone());
    sorted.sort();
    never_repeating.dedup();
    let sticky = (0..1200).map(|i| fair[if i % 7 == 1 { i - 1 } else { i }]).collect();
    let drifting = (0..1200).map(|i| if i > 600 && i % 5 == 0 { 6 } else { fair[i] }).collect();
    assert_eq!(warnings(fair), []);
    assert!(warnings(sorted).contains(&Warning::Sorted));
    assert!(
        matches!(warnings(sticky)[..], [Warning::Repeats { seen, expected, .. }] if seen as f64 > expected)
    );
    assert!(matches!(warnings(never_repeating)[..], [Warning::Repeats { seen: 0, .. }]));
    assert_eq!(warnings(drifting), [Warning::Drift]);
}

#[test]
fn the_fitted_die_is_a_program() {
    for text in ["4dF", "d{\"H\", \"T\"}", "d4"] {
        let model = Model::parse(text).unwrap();
        let fitted =
            Model::parse(&report(&model, &vec![9; model.faces().len()], 0.1).fitted).unwrap();
        assert!(
            fitted.faces().iter().map(|face| &face.0).eq(model.faces().iter().map(|face| &face.0))
        );
    }
    assert!(["d6!", "d1", "output d6; output d6"].iter().all(|text| Model::parse(text).is_err()));
}

#[test]
fn a_tiny_count_among_huge_ones_has_poisson_bounds() {
    // By SciPy's `beta.ppf` and `beta.isf` at 0.05 / 4, times the rolls.
    let coin = Model::parse("d2").unwrap();
    for rolls in [1e9, 1e12, 1e14] {
        let interval =
            |count: u64| report(&coin, &[count, rolls as u64 - count], 0.1).faces[0].interval;
        for (found, wanted) in
            [(interval(0).1, 4.382027), (interval(3).0, 0.474099), (interval(3).1, 9.739229)]
        {
            assert!((found * rolls / wanted - 1.0).abs() < 1e-5, "{rolls}: {}", found * rolls);
        }
    }
}

#[test]
fn a_p_value_is_never_zero() {
    let hopeless = report(&d6(), &[1_000_000, 0, 0, 0, 0, 0], 0.1);
    assert!(hopeless.p_value > 0.0 && hopeless.p_value < 1e-300);
}

#[test]
fn a_face_that_strays_by_luck_among_many_dice_is_not_off() {
    // Alone, this die has p = 0.004. Among fifty, one such is no surprise.
    let lucky = Sample::from_counts("lucky", &d6(), &[22, 8, 8, 8, 7, 7]).unwrap();
    let mut samples = vec![Sample::from_counts("even", &d6(), &[10; 6]).unwrap(); 50];
    samples[7] = lucky.clone();
    assert_eq!(Checker::new().check(&[lucky]).unwrap()[0].verdict, Verdict::Off);
    let among = &Checker::new().check(&samples).unwrap()[7];
    assert_eq!(
        (&*among.name, among.is_biased(), among.verdict),
        ("lucky", false, Verdict::Undecided)
    );
}

#[test]
fn a_die_has_the_same_p_value_alone_and_among_others() {
    let counts = [[5, 2, 2, 1, 1, 1], [2, 2, 2, 2, 2, 3], [9, 1, 1, 1, 0, 0]];
    let samples = counts.map(|counts| Sample::from_counts("die", &d6(), &counts).unwrap());
    for (together, counts) in Checker::new().check(&samples).unwrap().iter().zip(counts) {
        assert_eq!(together.p_value, report(&d6(), &counts, 0.1).p_value);
    }
}
