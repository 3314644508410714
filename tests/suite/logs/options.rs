//! Options that state a reading, and the files that must not be read without them.

use astragal::fairness::{Checker, Layout, LogReader};
use astragal::{Change, ErrorKind};

use super::real::{joined, rolls, table, tally};
use super::{COUNTS, ROLLS, die, lines, read};

#[test]
fn row_numbers_are_not_the_faces_of_a_tally() {
    let text = "row,heads,Freq\n1,0,12\n2,1,41\n3,2,35\n4,3,12\n";
    for reader in [die("3d{0,1}"), die("3d{0,1}").faces("heads").column("Freq")] {
        assert_eq!(read(&reader, text).unwrap(), [[12, 41, 35, 12]]);
    }
}

#[test]
fn bare_counts_are_asked_about_and_can_be_stated() {
    for counts in [[112, 114, 121, 115, 116, 122], [16, 18, 15, 17, 14, 20]] {
        for between in [", ", " ", "\n"] {
            let text = joined(&counts, between);
            for reader in [LogReader::new(), die("d6")] {
                let error = read(&reader, &text).unwrap_err();
                assert!(
                    crate::advised(&error).contains(&Change::Layout(Layout::Counts)),
                    "{error}"
                );
                assert_eq!(read(&reader.layout(Layout::Counts), &text).unwrap(), [counts]);
            }
        }
    }
    let counts = LogReader::new().layout(Layout::Counts);
    assert_eq!(read(&counts, "Ann: 2 2 1 3 2 4\nBo: 2 2 1 3 2 4\n").unwrap(), [COUNTS; 2]);
    for text in ["2 2 1 3 2", "2,2,1,3,2,4\n2,2,1,3,2\n", "2,2,#N/A,3,2,4"] {
        assert_eq!(read(&counts, text).unwrap_err().kind(), ErrorKind::Invalid, "{text}");
    }
}

#[test]
fn a_column_may_give_the_size_of_each_die() {
    let (d6, d10) = (rolls(6, 40, 1), rolls(10, 40, 2));
    let text = table("size,roll\n", 40, |i| format!("6,{}\nd10,{}", d6[i], d10[i] % 10));
    let reader = LogReader::new().sides("size");
    assert_eq!(read(&reader, &text).unwrap(), [tally(&d6, 6), tally(&d10, 10)]);
    assert!(read(&reader, text.clone() + "6,7\n").unwrap_err().message().starts_with("line 82"));
    assert!(read(&reader, text + "big,3\n").unwrap_err().message().contains("size of a die"));
}

#[test]
fn a_chosen_cell_may_hold_a_list() {
    for (length, between) in [(2, ","), (5, ","), (3, " "), (4, "; ")] {
        let cells: Vec<_> = ROLLS.chunks(length).map(|rolls| joined(rolls, between)).collect();
        let text = table("damage,results\n", cells.len(), |i| format!("31,\"{}\"", cells[i]));
        assert_eq!(read(&LogReader::new().column("results"), &text).unwrap(), [COUNTS], "{text}");
    }
}

#[test]
fn rows_can_be_skipped_and_a_header_stated() {
    let text = lines("2019\n12 3\n6\n", "R");
    assert_eq!(read(&die("d6").skip_rows(3), &text).unwrap(), [COUNTS]);
    assert_eq!(read(&die("d6").skip_rows(2).header(true), &text).unwrap(), [COUNTS]);
    assert!(read(&die("d6").header(false), lines("roll\n", "R")).is_err());
    assert_eq!(
        read(&die("d6").separator('/').column("2..3"), lines("", "7/R/R")).unwrap(),
        [COUNTS; 2]
    );
}

#[test]
fn a_misspelt_face_is_no_header_however_it_starts_the_file() {
    let flips = rolls(2, 80, 1);
    let text = table("head\n", 80, |i| ["head", "tails"][flips[i] - 1].to_owned());
    let error = read(&die(r#"d{"heads", "tails"}"#), text).unwrap_err();
    assert!(error.message().contains("\"head\""), "{error}");
    assert!(!crate::advised(&error).contains(&Change::SkipInvalid), "{error}");
    let joined_files = lines("red,blue\n", "R,R").repeat(3);
    assert_eq!(read(&LogReader::new(), joined_files).unwrap(), [COUNTS.map(|it| 3 * it); 2]);
}

#[test]
fn an_error_in_a_tally_is_not_zero_even_if_slips_are_skipped() {
    for cell in ["#N/A", "#DIV/0!", "NA", "?"] {
        let text = format!("face,count\n1,4\n2,{cell}\n3,2\n4,3\n");
        let error = read(&LogReader::new().skip_invalid(true), text).unwrap_err();
        assert!(error.message().contains(cell), "{error}");
    }
}

#[test]
fn labels_that_look_alike_are_one_die() {
    let text = lines("die,roll\n", "Dé rouge,R\nDE\u{301}  rOUGE,R\ndé\u{a0}rouge,R\nblue,R");
    let log = LogReader::new().read(text.as_bytes()).unwrap();
    assert_eq!(log.samples[0].name(), "Dé rouge");
    assert_eq!(read(&LogReader::new(), text).unwrap(), [COUNTS.map(|it| 3 * it), COUNTS]);
}

#[test]
fn identical_counts_get_a_warning_before_they_are_pooled() {
    let text = "who,1,2,3,4\nAna,9,12,8,11\nBo,10,10,13,7\nCy,9,12,8,11\n";
    assert!(LogReader::new().read(text.as_bytes()).unwrap().warnings.is_empty());
    let log = LogReader::new().pooled(true).read(text.as_bytes()).unwrap();
    assert!(log.warnings[0].contains(r#""Cy" like "Ana""#), "{:?}", log.warnings);
}

#[test]
fn several_files_are_one_log() {
    let (list, columns) = (lines("", "R"), lines("red,blue\n", "R,R"));
    let files = || {
        [("a", list.as_bytes()), ("b", columns.as_bytes())].map(|(name, it)| (name.to_owned(), it))
    };
    let log = LogReader::new().read_all(files()).unwrap();
    assert!(log.samples.iter().map(|it| it.name()).eq(["a", "b red", "b blue"]));
    let log = LogReader::new().pooled(true).read_all(files()).unwrap();
    assert_eq!(log.samples[0].counts(), COUNTS.map(|it| 3 * it));
    assert!(
        LogReader::new().column("red").read_all(files()).unwrap_err().message().starts_with("a: ")
    );
}

#[test]
fn an_assumed_die_convicts_only_with_all_of_its_faces() {
    let loaded = |ones: u64| format!("face,count\n1,{ones}\n2,50\n3,50\n4,50\n5,50\n6,150\n");
    let is_biased = |reader: LogReader, text: String| {
        let log = reader.read(text.as_bytes())?;
        Checker::new().check(&log.samples).map(|reports| reports[0].is_biased())
    };
    assert!(is_biased(LogReader::new(), loaded(50)).unwrap());
    assert!(
        is_biased(LogReader::new(), loaded(0)).unwrap_err().message().contains("1 never came up")
    );
    assert!(is_biased(die("d6"), loaded(0)).unwrap());
}
