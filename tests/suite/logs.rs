//! Logs in the shapes and encodings that people save.

mod advice;
mod generated;
mod options;
mod real;
mod workbooks;

use astragal::fairness::{Layout, LogReader, Model};
use astragal::{Change, Error, ErrorKind};

const ROLLS: [u8; 14] = [4, 1, 6, 6, 2, 5, 3, 6, 1, 4, 4, 6, 2, 5];
const COUNTS: [u64; 6] = [2, 2, 1, 3, 2, 4];

fn die(text: &str) -> LogReader {
    LogReader::new().die(Model::parse(text).unwrap())
}

fn read(reader: &LogReader, log: impl AsRef<[u8]>) -> Result<Vec<Vec<u64>>, Error> {
    Ok(reader.read(log.as_ref())?.samples.iter().map(|sample| sample.counts().to_vec()).collect())
}

/// A line for each roll, with `N` for its number and `R` for its face.
fn lines(header: &str, row: &str) -> String {
    let line = |(index, roll): (usize, &u8)| {
        row.replace('N', &(index + 1).to_string()).replace('R', &roll.to_string()) + "\n"
    };
    header.to_owned() + &ROLLS.iter().enumerate().map(line).collect::<String>()
}

/// The same text, as Windows and spreadsheets save it.
fn saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf_16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{windows}");
    let latin = windows.chars().map(|c| c as u8).collect();
    let others = [
        text.into(),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        format!("# a comment, 2019\n\n{text}\n\n"),
    ];
    let bytes = [
        utf_16(&marked, u16::to_le_bytes),
        utf_16(&marked, u16::to_be_bytes),
        latin,
        marked.into(),
    ];
    others.map(String::into_bytes).into_iter().chain(bytes).collect()
}

#[test]
fn every_shape_gives_the_same_counts_however_it_is_saved() {
    let shapes = [
        (lines("", "R"), 1),
        (lines("My Würfel, 2024\n14 throws of it\n\nresult\n", "R.0"), 1),
        (lines("Wurf\n", "R,0"), 1),
        (lines("", "R.000e+00"), 1),
        ("4 1 6 6 2\n5 3 6 1 4\n4 6 2 5\n".into(), 1),
        ("Rolls of my red die\n4 1 6 6 2\n5 3 6 1 4\n4 6 2 5\n".into(), 1),
        ("[4, 1, 6, 6, 2, 5, 3, 6, 1, 4, 4, 6, 2, 5]\n".into(), 1),
        (lines("", "N,R"), 1),
        (lines("#,Roll\n", "N,R"), 1),
        (lines("Roll;rot;Würfel\n", "N;R;R"), 2),
        (lines("Roll,1,2\n", "N,R,R"), 2),
        (lines("Sides,6\nDate,Roll,Note\n", "2024-01-N,R,\"fine, I think\""), 1),
        (lines("\"n\",\"roll\"\n", "\"N\",\"R\""), 1),
        (lines("a\tb\ttotal\n", "R\tR\t") + "Total\t55\t55\n", 2),
        (lines("die,result\n", "amber,R\njade,R"), 2),
        (lines("die,trial,result\n#1,0,NA\n", "#1,N,R\n#2,N,R"), 2),
        (lines("\"roll\",\"die\"\n", "R,\"r\"\nR,\"b\""), 2),
        (lines("red  blue\n", "R     ").replace("     \n", "    NA\n") + &lines("", "     R"), 2),
        ("face,count\n6,4\n1,2\n2,2\n3,1\n4,3\n5,2\nTotal,14\n".into(), 1),
        ("face,1,2,3,4,5,6\ncount,2,2,1,3,2,4\n".into(), 1),
    ];
    for (text, dice) in shapes {
        for (bytes, reader) in saved(&text).iter().zip([LogReader::new(), die("d6")].iter().cycle())
        {
            let counts = read(reader, bytes).unwrap_or_else(|error| panic!("{text}\n{error}"));
            assert_eq!(counts, vec![COUNTS; dice], "{text}");
        }
    }
}

#[test]
fn tallies_may_group_their_thousands() {
    for text in [
        "1: 3,246\n2: 1,000\n3: 7\n4: 0\n",
        "1;3.246\n2;1.000\n3;7\n4;0\nSumme;4.253\n",
        "1: 3246 times (76%)\n2: 1000 times (24%)\n3: 7 times (0%)\n4: 0 times (0%)\n",
        "1 3,246\n2 1,000\n3 7\n4 0\n",
        "1,\"3,246\"\n2,1000\n3,7\n4,0\n",
    ] {
        assert_eq!(read(&die("d4"), text).unwrap(), [[3246, 1000, 7, 0]], "{text}");
    }
}

#[test]
fn faces_are_read_by_the_model() {
    assert_eq!(read(&die("d6"), "4166253\n6144625\n").unwrap(), [COUNTS]);
    assert_eq!(read(&die("d10"), "0 1 0 10").unwrap(), [[1, 0, 0, 0, 0, 0, 0, 0, 0, 3]]);
    assert_eq!(read(&die("d100"), "00\n07\n").unwrap()[0][99], 1);
    assert_eq!(read(&die("dF"), "+ - 0 +1 -1 +").unwrap(), [[2, 1, 3]]);
    for text in ["H T h H", "flip\nH\nT\nH\nH\n", "HTHH", "n,flip\n1,H\n2,T\n3,H\n4,H\n"] {
        assert_eq!(read(&die("d{\"H\", \"T\"}"), text).unwrap(), [[3, 1]], "{text}");
    }
}

#[test]
fn two_live_readings_stop_and_name_the_option() {
    let unclear = "1,4\n2,1\n3,1\n4,6\n5,2\n6,3\n";
    let totals = "7 6 8 7 5 9 7 6 8 10 4 7 8 6 7 9 5 7 3 11";
    let test_as = |die: &str| Change::Die(Some(die.into()));
    for (text, change) in [
        (unclear.into(), Change::Layout(Layout::Tally)),
        (lines("# red,blue\n", "R,R"), Change::Layout(Layout::Columns)),
        (lines("player,die,result\n", "a,red,R\nb,blue,R"), Change::By(Some("die".into()))),
        (lines("die,result\n", "1,R\n2,R"), Change::By(Some("die".into()))),
        (totals.into(), test_as("2d6")),
        (lines("", "R R R") + "37\n", test_as("d6")),
        ("3 0 9 5".into(), test_as("d10")),
    ] {
        let error = read(&LogReader::new(), &text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Ambiguous, "{text}\n{error}");
        assert!(crate::advised(&error).contains(&change), "{text}\n{error}");
    }
    assert_eq!(read(&die("d6").layout(Layout::Tally), unclear).unwrap(), [[4, 1, 1, 6, 2, 3]]);
    assert_eq!(read(&die("d6").layout(Layout::Rolls), unclear).unwrap(), [[2, 1, 1, 1, 0, 1]]);
    assert_eq!(
        read(&die("d6").by("die").column("result"), lines("die,result\n", "1,R\n2,R")).unwrap(),
        [COUNTS; 2]
    );
}

#[test]
fn a_slip_is_an_error_with_its_line_unless_skipped() {
    for (text, line) in [
        (lines("", "R") + "66\n", 15),
        (lines("roll\nx\n", "R"), 2),
        (lines("time,roll\n12:00:00,t\n", "12:N:00,R"), 2),
        ("face,count\nl,9\n1,2\n2,2\n3,1\n4,3\n5,2\n6,4\n".into(), 2),
        ("4 1 6 6 2 5 3\nSession 2\n6 1 4 4 6 2 5\n".into(), 2),
    ] {
        assert!(
            read(&die("d6"), &text).unwrap_err().message().starts_with(&format!("line {line}:")),
            "{text}"
        );
        let log = die("d6").skip_invalid(true).read(text.as_bytes()).unwrap();
        assert_eq!(log.samples[0].counts(), COUNTS, "{text}");
        assert!(log.notes.iter().any(|note| note.contains(&format!("on line {line}"))));
    }
}

#[test]
fn what_is_no_log_is_refused() {
    let many_dice: String = (0..1001).map(|die| format!("d{die}x,1\nd{die}x,2\n")).collect();
    for (bytes, says) in [
        (&b""[..], "empty"),
        (b"hello\nworld\n", "is not a face"),
        (br#"[{"roll": 4}, {"roll": 2}]"#, "JSON"),
        (b"<table><tr><td>4</td></tr></table>", "HTML"),
        (b"%PDF-1.7 4 2 6", "PDF"),
        (b"face,count\n1,0\n2,0\n3,0\n4,0\n", "no rolls"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0", "picture"),
        (b"4\0\n\x006\0\n\0", "UTF-16"),
        (b"PK\x03\x04 broken", "spreadsheet"),
        (b"1,\"open\n2,3\n", "quote"),
        (many_dice.as_bytes(), "1,000 dice"),
        (&vec![b'1'; (32 << 20) + 1], "32 MiB"),
    ] {
        let error = read(&LogReader::new(), bytes).unwrap_err();
        assert!(error.message().contains(says) && !error.help().is_empty(), "{error}");
    }
}

#[test]
fn old_encodings_keep_their_letters() {
    for (bytes, name) in [
        (&b"W\xfcrfel"[..], "Würfel"),
        (b"d\xe9 \xe0 six faces", "dé à six faces"),
        (b"\xbf\xf3\xb3ta kostka Ma\xb3gorzaty", "żółta kostka Małgorzaty"),
        (b"\xe8erven\xe1 kostka Ji\xf8\xedho", "červená kostka Jiřího"),
        (b"\xea\xf0\xe0\xf1\xed\xfb\xe9 \xea\xf3\xe1\xe8\xea", "красный кубик"),
    ] {
        let log = [bytes, lines("\n", "R").as_bytes()].concat();
        assert_eq!(LogReader::new().read(&log[..]).unwrap().samples[0].name(), name);
    }
}
