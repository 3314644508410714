//! Logs as tables really are: with odd names, gaps, mixed dice and whole classes.

use astragal::fairness::{Layout, LogReader};
use astragal::{Change, ErrorKind};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::{COUNTS, die, lines, read};

pub fn rolls(sides: usize, count: usize, seed: u64) -> Vec<usize> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count).map(|_| rng.random_range(1..=sides)).collect()
}

pub fn tally(rolls: &[usize], sides: usize) -> Vec<u64> {
    (1..=sides).map(|face| rolls.iter().filter(|&&roll| roll == face).count() as u64).collect()
}

pub fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    header.to_owned() + &(0..rows).map(|index| row(index) + "\n").collect::<String>()
}

pub fn joined(numbers: &[impl ToString], separator: &str) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

fn notes(reader: &LogReader, text: &str) -> String {
    reader.read(text.as_bytes()).unwrap().notes.join("\n")
}

#[test]
fn a_name_is_a_name_whatever_it_sounds_like() {
    for name in ["Max", "min", "Total", "Mean", "speckled #A", "#A", "[DM] Bo"] {
        let text = lines("name,result\n", &format!("Ann,R\n{name},R")) + "Sum,110\nAverage,3.9\n";
        for reader in [LogReader::new().by("name"), die("d6").by("name").column("result")] {
            assert_eq!(read(&reader, &text).unwrap(), [COUNTS; 2], "{name}");
        }
        assert_eq!(read(&LogReader::new(), &text).unwrap(), [COUNTS; 2], "{name}");
    }
    let statistics = lines("name,result\n", "Ann,R\nBo,R") + "Mean,3.9\nMin,1\nMax,6\n";
    assert_eq!(read(&LogReader::new(), statistics).unwrap(), [COUNTS; 2]);
}

#[test]
fn a_chosen_column_is_split_only_by_a_column_of_dice() {
    let twice = [COUNTS.map(|count| 2 * count)];
    let reader = LogReader::new().column("roll");
    assert_eq!(read(&reader, lines("drink,roll\n", "tea,R\nmilk,R")).unwrap(), twice);
    assert_eq!(read(&reader, lines("die,roll\n", "red,R\nblue,R")).unwrap(), [COUNTS; 2]);
}

#[test]
fn whatever_is_not_counted_is_in_the_notes() {
    let text = lines("Our dice\n# kitchen\nday,red,blue\n", "Mon,R,R")
        + "Tue,#N/A,#REF!,oops\nTotal,55,55\n";
    assert_eq!(read(&LogReader::new(), &text).unwrap(), [COUNTS; 2]);
    let notes = notes(&LogReader::new(), &text);
    for part in
        ["Our dice", "comments: line 2", "\"day\"", "#N/A", "#REF!", "column 4", "Total 55 55"]
    {
        assert!(notes.contains(part), "{part}: {notes}");
    }
}

#[test]
fn comments_notes_and_line_numbers_survive_each_other() {
    for row in ["R # 2 of 3", "R #fine", "N,R # fine, 2", "N,R,\"two\nlines\"", "R\n"] {
        assert_eq!(read(&LogReader::new(), lines("", row)).unwrap(), [COUNTS], "{row}");
    }
    for end in ["\n", "\r\n", "\r"] {
        let text = "roll,note\n1,\"two\nlines\"\n\n\n2,\n9,\n".replace('\n', end);
        assert!(read(&die("d6"), text).unwrap_err().message().starts_with("line 7:"), "{end:?}");
    }
    let astray = lines("roll,note\n3,\"cocked\n", "R,") + "3,cocked\"\n";
    assert!(read(&die("d6"), astray).unwrap_err().message().starts_with("line 2: a quote"));
}

#[test]
fn a_mixed_set_has_a_tens_die_and_a_d10_with_a_zero() {
    let [d4, d10, tens, d20] =
        [(4, 1), (10, 2), (10, 3), (20, 4)].map(|(sides, seed)| rolls(sides, 80, seed));
    let row = |i: usize| format!("{},{},{:02},{}", d4[i], d10[i] % 10, tens[i] * 10 - 10, d20[i]);
    let counts = [tally(&d4, 4), tally(&d10, 10), tally(&tens, 10), tally(&d20, 20)];
    for header in ["a,b,c,d\n", "d4,d10,d%,d20\n"] {
        assert_eq!(read(&LogReader::new(), table(header, 80, row)).unwrap(), counts);
    }
}

#[test]
fn a_name_can_give_the_size_of_its_die() {
    let (d3, d20) = (rolls(3, 60, 1), rolls(20, 60, 2));
    let text = table("die,roll\n", 60, |i| format!("bone d3,{}\nd20,{}", d3[i], d20[i]));
    assert_eq!(read(&LogReader::new(), text).unwrap(), [tally(&d3, 3), tally(&d20, 20)]);
    assert_eq!(read(&LogReader::new(), lines("d1,d8\n", "R,R")).unwrap(), [COUNTS; 2]);
}

#[test]
fn a_class_has_a_die_for_each_student_or_one_for_all() {
    let names = ["Ana", "Max", "Li", "Omar", "Zoe", "Kit", "Sam", "Ike"];
    let thrown: Vec<_> = (0..8).map(|seed| rolls(6, 30, seed)).collect();
    let counts: Vec<_> = thrown.iter().map(|rolls| tally(rolls, 6)).collect();
    let all = [tally(&thrown.concat(), 6)];
    let numbered =
        |stem: &str| joined(&(1..=30).map(|n| format!("{stem}{n}")).collect::<Vec<_>>(), ",");
    let rows = |header: &str, between| {
        table(header, 8, |i| format!("{},{}", names[i], joined(&thrown[i], between)))
    };
    let tallies =
        |header: &str| table(header, 8, |i| format!("{},{},30", names[i], joined(&counts[i], ",")));
    for text in [
        rows(&format!("Student,{}\n", numbered("Roll ")), ","),
        rows(&format!("Student,{}\n", numbered("")), ","),
        rows("", ","),
        rows("name,rolls\n", " "),
        tallies("Student,1,2,3,4,5,6,Total\n") + &format!("Total,{},240\n", joined(&all[0], ",")),
        tallies(",1s,2s,3s,4s,5s,6s,n\n"),
        table(&format!("face,{}\n", names.join(",")), 6, |face| {
            format!(
                "{},{}",
                face + 1,
                joined(&counts.iter().map(|it| it[face]).collect::<Vec<_>>(), ",")
            )
        }),
    ] {
        for reader in [LogReader::new(), die("d6")] {
            let log = reader.read(text.as_bytes()).unwrap_or_else(|error| panic!("{text}{error}"));
            assert!(log.samples.iter().map(|it| it.name()).eq(names), "{text}");
            assert_eq!(read(&reader, &text).unwrap(), counts, "{text}");
            assert_eq!(read(&reader.pooled(true), &text).unwrap(), all, "{text}");
        }
    }
    let nameless = table("1,2,3,4,5,6\n", 8, |i| joined(&counts[i], ","));
    assert_eq!(read(&LogReader::new().layout(Layout::Tally), nameless).unwrap(), counts);
}

#[test]
fn a_student_who_never_rolled_high_still_has_the_die_of_the_class() {
    let text = "Ana,1,6,3,5,2\nBo,2,4,1,1,3\nCy,6,2,5,3,4\n";
    assert_eq!(read(&LogReader::new(), text).unwrap()[1], [2, 1, 1, 1, 0, 0]);
}

#[test]
fn dice_of_different_sizes_are_not_pooled() {
    let (d6, d20) = (rolls(6, 40, 1), rolls(20, 40, 2));
    let text = table("a,b\n", 40, |i| format!("{},{}", d6[i], d20[i]));
    assert!(
        read(&LogReader::new().pooled(true), text)
            .unwrap_err()
            .message()
            .contains("seems to be a d20")
    );
}

#[test]
fn what_comes_after_the_head_is_read_as_well() {
    let text = "name,roll\n".to_owned()
        + &lines("", "Ann,R").repeat(800)
        + &lines("", "Max,R")
        + "Total,44055\n";
    assert_eq!(read(&die("d6"), text).unwrap(), [COUNTS.map(|count| 800 * count), COUNTS]);
}

#[test]
fn what_is_worked_out_from_the_rolls_is_not_counted() {
    let down = |header: &str, row: &dyn Fn(u64, u64) -> String| {
        table(header, 6, |i| row(i as u64 + 1, COUNTS[i]))
    };
    for text in [
        "[1] 4 1 6 6 2 5 3\n [8] 6 1 4 4 6 2 5\n".to_owned(),
        lines("trial,roll\n", "N,R") + "Mode,6\nRange,5\n",
        down("score,frequency,score x frequency\n", &|face, count| {
            format!("{face},{count},{}", face * count)
        }),
        down("face,tally,frequency\n", &|face, count| {
            format!("{face},{},{count}", "|".repeat(count as usize))
        }),
        down(",side,n\n", &|face, count| format!("{face},{face},{count}")),
        down("number,marks,frequency\n", &|face, count| {
            format!("{face},{},{count}", "I".repeat(count as usize))
        }),
    ] {
        assert_eq!(read(&LogReader::new(), &text).unwrap(), [COUNTS], "{text}");
    }
    let twice = [COUNTS.map(|count| 2 * count)];
    for text in [
        "who,Ones,Twos,Threes,Fours,Fives,Sixes\nAna,2,2,1,3,2,4\nBo,2,2,1,3,2,4\nClass,4,4,2,6,4,8\n".to_owned(),
        down("face,Ana,Bo,both\n", &|face, count| format!("{face},{count},{count},{}", 2 * count)),
    ] {
        assert_eq!(read(&LogReader::new().pooled(true), &text).unwrap(), twice, "{text}");
    }
    let text = table("who,R1,R2,R3,R4,R5,R6,R7,best\n", 4, |i| {
        format!("p{i}x,{},6", joined(&super::ROLLS[i % 2 * 7..][..7], ","))
    });
    let pooled = LogReader::new().pooled(true);
    let asked = read(&pooled, &text).unwrap_err();
    let advised = pooled.following(asked.hints().next().unwrap()).unwrap();
    assert_eq!(read(&advised, &text).unwrap(), twice);
    assert!(read(&die("d6"), "face,count,face,count\n1,10,4,9\n2,12,5,11\n3,8,6,10\n").is_err());
}

#[test]
fn a_label_may_hold_digits_and_a_line_may_be_very_long() {
    let all = joined(&super::ROLLS, ", ");
    assert_eq!(
        read(&LogReader::new(), format!("Set 1: {all}\nSet 2: {all}\n")).unwrap(),
        [COUNTS; 2]
    );
    for between in [" ", ","] {
        let line = vec![joined(&super::ROLLS, between); 2000].join(between);
        let text = format!("red{between}{line}\nblue{between}{line}\n");
        assert_eq!(read(&LogReader::new(), text).unwrap(), [COUNTS.map(|count| 2000 * count); 2]);
    }
}

#[test]
fn among_a_thousand_fair_dice_none_raises_a_doubt() {
    let dice: Vec<_> = (0..1000).map(|seed| rolls(20, 60, seed)).collect();
    let text = table("", 1000, |i| format!("seat {i}x,{}", joined(&dice[i], ",")));
    let counts: Vec<_> = dice.iter().map(|rolls| tally(rolls, 20)).collect();
    assert_eq!(read(&LogReader::new(), text).unwrap(), counts);
}

#[test]
fn a_stray_quote_swallows_no_rolls() {
    for text in [
        "roll,note\n4\n2\n3,\"cocked\n5\n6\n2\n",
        "roll,note\n4\n2\n3,\"cocked\n5\n6,a 5\" drop\n2\n",
        "4 2 6 1 3\n5 2 3 1 6 # the \"lucky die\n5 6 2 1\n3 4 1 2\n",
    ] {
        assert!(read(&die("d6"), text).unwrap_err().message().contains("quote"), "{text}");
    }
    let noted = "roll,note\n4,\n2,\"hit the ogre\ndamage, 12\"\n6,\n";
    assert_eq!(read(&die("d6"), noted).unwrap(), [[0, 1, 0, 1, 0, 1]]);
}

#[test]
fn what_leads_a_line_of_rolls_is_told_from_its_first_roll() {
    let log = |leads: [&str; 2]| {
        table("", 2, |i| format!("{} {}", leads[i], joined(&super::ROLLS[7 * i..][..7], ", ")))
    };
    let pooled = die("d6").pooled(true);
    assert_eq!(read(&pooled, log(["Ann:", "Ben:"])).unwrap(), [COUNTS]);
    for leads in [["1)", "2)"], ["Ann", "Ben"], ["Ann -", "Ben -"]] {
        assert_eq!(
            read(&pooled.clone().separator(' '), log(leads)).unwrap(),
            [COUNTS],
            "{leads:?}"
        );
        assert_eq!(read(&pooled, log(leads)).unwrap_err().kind(), ErrorKind::Ambiguous);
    }
}

#[test]
fn a_tally_may_have_its_faces_among_words() {
    let class = |heading: &str| {
        let headings = (1..=6).map(|face| heading.replace('N', &face.to_string()));
        let header = format!("who,{}\n", headings.collect::<Vec<_>>().join(","));
        table(&header, 2, |i| format!("{},{}", ["Ana", "Bo"][i], joined(&COUNTS, ",")))
    };
    assert_eq!(read(&LogReader::new(), class("Count of N")).unwrap(), [COUNTS; 2]);
    for heading in ["Rolled N", "How many Ns?", "#N", "N dots"] {
        let error = read(&LogReader::new(), class(heading)).unwrap_err();
        assert!(crate::advised(&error).contains(&Change::Layout(Layout::Tally)), "{error}");
        let told = LogReader::new().layout(Layout::Tally);
        assert_eq!(read(&told, class(heading)).unwrap(), [COUNTS; 2], "{heading}");
    }
    let printed = "{1: 9, 2: 11, 3: 10, 4: 8, 5: 12, 6: 10}";
    assert!(read(&LogReader::new(), printed).unwrap_err().message().contains("JSON"));
}
