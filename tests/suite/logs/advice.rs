//! Where the reader asks, its advice must lead to the right reading.

use astragal::Change;
use astragal::fairness::{Checker, Layout, LogReader};

use super::real::{rolls, table, tally};
use super::{die, read};

/// The first advice gives these counts, and all of it works.
#[track_caller]
fn assert_asks(reader: &LogReader, text: &str, counts: &[Vec<u64>]) {
    let error = read(reader, text).unwrap_err();
    let followed: Vec<_> = error
        .hints()
        .filter_map(|hint| Some(read(&reader.following(hint)?, text).unwrap()))
        .collect();
    assert_eq!(followed.first().map(Vec::as_slice), Some(counts), "{error}");
}

#[test]
fn a_die_whose_top_face_never_shows_is_asked_about() {
    for sides in [2, 3, 5, 7, 14, 16, 30] {
        let thrown = rolls(sides, 150, 1);
        assert_asks(
            &LogReader::new(),
            &table("", 150, |i| thrown[i].to_string()),
            &[tally(&thrown, sides)],
        );
    }
}

#[test]
fn a_stray_value_is_a_slip_and_not_another_die() {
    for (sides, stray) in [(6, 0), (6, 7), (6, 66), (4, 0), (8, 0), (20, 0), (20, 21), (12, 122)] {
        let thrown = rolls(sides, 200, 2);
        let text = table("", 200, |i| thrown[i].to_string()) + &format!("{stray}\n");
        assert_asks(&LogReader::new(), &text, &[tally(&thrown, sides)]);
        for hint in read(&LogReader::new(), &text).unwrap_err().hints() {
            let Some(reader) = LogReader::new().following(hint) else { continue };
            let log = reader.read(text.as_bytes()).unwrap();
            assert!(!Checker::new().check(&log.samples).unwrap()[0].is_biased(), "{hint}");
        }
    }
}

#[test]
fn digits_that_are_run_together_are_offered_as_rolls() {
    for (sides, length) in [(6, 2), (4, 2), (8, 2), (6, 3), (8, 40)] {
        let thrown = rolls(sides, 60 * length, 3);
        let line = |i: usize| thrown[i * length..][..length].iter().map(usize::to_string).collect();
        assert_asks(&LogReader::new(), &table("", 60, line), &[tally(&thrown, sides)]);
    }
}

#[test]
fn the_column_of_natural_rolls_is_the_one_advised() {
    let (natural, bonus) = (rolls(20, 120, 4), rolls(3, 120, 5));
    let counts = [tally(&natural, 20)];
    let total = |i: usize| natural[i] + bonus[i] * 2;
    for text in [
        table("evening,plus,plain\n", 120, |i| {
            format!("{},{},{}", i / 15 + 1, total(i), natural[i])
        }),
        table("plus,plain\n", 120, |i| format!("{},{}", total(i), natural[i])),
        table("plain,modifier,total\n", 120, |i| {
            format!("{},{},{}", natural[i], bonus[i] * 2, total(i))
        }),
    ] {
        assert_asks(&LogReader::new(), &text, &counts);
        assert_asks(&die("d20"), &text, &counts);
    }
}

#[test]
fn a_tally_beside_the_rolls_is_not_counted_with_them() {
    let thrown = rolls(6, 30, 6);
    let counts = tally(&thrown, 6);
    for (header, side) in [("", ",face F,C"), ("", ",,F,C"), ("roll,face,count\n", ",F,C")] {
        let side =
            |i: usize| side.replace('F', &(i + 1).to_string()).replace('C', &counts[i].to_string());
        let text = table(header, 30, |i| {
            format!("{}{}", thrown[i], if i < 6 { side(i) } else { String::new() })
        });
        assert_asks(&LogReader::new(), &text, std::slice::from_ref(&counts));
    }
}

#[test]
fn chat_between_the_rolls_can_be_skipped_and_rolls_inside_it_are_refused() {
    let thrown = rolls(20, 60, 7);
    let chat = table("", 60, |i| format!("{}\nSEARCH ({})\nPlayer 2:", thrown[i], i % 5));
    assert_asks(&LogReader::new(), &chat, &[tally(&thrown, 20)]);
    let bot = table("", 60, |i| format!("ann, 3d20 (4, {}, 9)", thrown[i]));
    let error = read(&die("d20").skip_invalid(true).layout(Layout::Rolls), bot).unwrap_err();
    assert!(error.message().contains("may have a roll in it"), "{error}");
}

#[test]
fn a_question_shows_the_first_rows_and_what_each_reading_counts() {
    let error = read(&die("d6"), "1,4\n2,1\n3,1\n4,6\n5,2\n6,3\n").unwrap_err().to_string();
    for part in ["1 | 4", "(17 rolls of d6)", "(6 rolls of d6)"] {
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn a_table_of_other_things_does_not_convict_a_die() {
    let minutes = "evening,minutes\n1,250\n2,140\n3,130\n4,190\n5,220\n6,300\n";
    assert!(read(&LogReader::new(), minutes).is_err());
}

#[test]
fn a_bonus_a_template_and_a_mix_do_not_convict() {
    let (d6, d12) = (rolls(6, 200, 8), rolls(12, 200, 9));
    let (none, counts) = (LogReader::new(), tally(&d12, 20));
    assert_asks(&none, &table("", 200, |i| (d6[i] + 2).to_string()), &[tally(&d6, 6)]);
    assert_asks(
        &none,
        &table("face,count\n", 20, |i| format!("{},{}", i + 1, counts[i])),
        &[tally(&d12, 12)],
    );
    let both = [tally(&d6, 6), tally(&d12, 12)];
    assert_asks(&none, &table("", 200, |i| format!("{},{}", d6[i], d12[i])), &both);
    assert_asks(&none, &table("d,result\n", 200, |i| format!("6,{}\n12,{}", d6[i], d12[i])), &both);
}

#[test]
fn a_first_row_that_numbers_the_columns_is_asked_about() {
    let dice = [1, 2, 3, 4].map(|seed| rolls(20, 90, seed));
    let row = |i: usize| dice.each_ref().map(|rolls| rolls[i].to_string()).join(",");
    let text = table("1,2,3,4\n", 90, row);
    let error = read(&die("d20"), &text).unwrap_err();
    assert!(crate::advised(&error).contains(&Change::Header(true)), "{error}");
    let counts = dice.each_ref().map(|rolls| tally(rolls, 20));
    assert_eq!(read(&die("d20").layout(Layout::Columns), &text).unwrap(), counts);
    let all = read(&die("d20").layout(Layout::Rolls), &text).unwrap();
    assert_eq!(all[0].iter().sum::<u64>(), 364);
}

#[test]
fn uneven_counts_are_told_their_layout_but_get_no_offer() {
    let error = read(&LogReader::new(), "112, 114, 121, 115, 116, 300").unwrap_err();
    assert!(error.help().iter().any(|line| line.contains("the layout `counts`")), "{error}");
    assert!(!crate::advised(&error).contains(&Change::Layout(Layout::Counts)), "{error}");
}

#[test]
fn a_header_with_numbers_in_it_does_not_hide_the_separator() {
    for between in [";", "\t", " | "] {
        let text = "name,Count of 1,Count of 2,Count of 3,Count of 4\nred,20,11,21,16\n";
        assert_eq!(
            read(&LogReader::new(), text.replace(',', between)).unwrap(),
            [[20, 11, 21, 16]]
        );
    }
}

#[test]
fn a_tally_without_counts_is_no_list_of_rolls() {
    let error = read(&LogReader::new(), "face,count\n1,\n2,\n3,\n4,\n").unwrap_err();
    assert!(error.message().contains("only lists the faces"), "{error}");
}

#[test]
fn a_full_stop_after_a_label_makes_no_new_die() {
    let text = "die,result\nred,1\nblue,2\nred.,3\nblue,4\nred,4\nblue,1\n";
    assert_eq!(read(&die("d4"), text).unwrap(), [[1, 0, 1, 1], [1, 1, 0, 1]]);
}

#[test]
fn a_column_that_is_no_die_is_asked_about_before_it_is_convicted() {
    let (a, b) = (rolls(6, 120, 1), rolls(6, 120, 2));
    let uneven = |row: usize| [1, 1, 2, 1, 3, 1, 4, 2, 1, 1, 1][row % 11];
    for header in ["Period,Roll\n", "Tisch,Augenzahl\n"] {
        let text = table(header, 120, |i| format!("{},{}", uneven(i + b[i]), a[i]));
        assert_asks(&LogReader::new(), &text, &[tally(&a, 6)]);
    }
    let text =
        table("first,second,kept\n", 120, |i| format!("{},{},{}", a[i], b[i], a[i].max(b[i])));
    assert_asks(&LogReader::new(), &text, &[tally(&a, 6), tally(&b, 6)]);
}

#[test]
fn a_summary_under_the_rolls_is_not_counted() {
    let (a, b) = (rolls(20, 100, 1), rolls(20, 100, 2));
    let text =
        table(",red,blue\n", 100, |i| format!(",{},{}", a[i], b[i])) + "Crits,8,5\nFumbles,3,9\n";
    assert_asks(&LogReader::new(), &text, &[tally(&a, 20), tally(&b, 20)]);
    let counts = tally(&a, 20);
    for header in ["\n", "\nface,count\n"] {
        let below = table(header, 20, |i| format!("{},{}", i + 1, counts[i]));
        let text = table("", 100, |i| a[i].to_string()) + &below;
        assert_asks(&LogReader::new(), &text, std::slice::from_ref(&counts));
    }
}

#[test]
fn rows_that_are_worked_out_from_a_tally_are_left_out() {
    for derived in [
        "cf,9,20,30,42,50,60",
        "fx,9,22,30,48,40,60",
        "p,15,18.3,16.7,20,13.3,16.7",
        "My guess,5,5,20,20,5,5",
    ] {
        let text = format!("Score,1,2,3,4,5,6\nFrequency,9,11,10,12,8,10\n{derived}\n");
        assert_eq!(read(&LogReader::new(), &text).unwrap(), [[9, 11, 10, 12, 8, 10]], "{text}");
    }
    let text = "who,1,2,3,4\nAna,5,6,4,5\nBo,4,4,7,5\nP1,9,10,11,10\nCy,6,5,5,4\nDi,3,6,5,6\nP2,9,11,10,10\n";
    assert_eq!(
        read(&die("d4").layout(Layout::Tally).pooled(true), text).unwrap(),
        [[18, 21, 21, 20]]
    );
}

#[test]
fn tally_marks_are_not_taken_for_numbers() {
    let error = read(&LogReader::new(), "Number,Tally\n1,111\n2,11\n3,1111\n4,111\n").unwrap_err();
    assert!(error.message().contains("tally marks"), "{error}");
}
