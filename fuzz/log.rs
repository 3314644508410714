//! The reader of logs must give counts or an error for any bytes, with any options.
//!
//!     cargo +nightly fuzz run --fuzz-dir fuzz/.package -s none log -- -max_total_time=600 -timeout=10
//!
//! The first byte chooses the options. A log that starts with `<` is packed as a sheet's XML.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use astragal::fairness::{Layout, LogReader, Model};

static DICE: LazyLock<[Model; 3]> = LazyLock::new(|| {
    ["d6", "d10", r#"d{"H", "T", ""}"#].map(|die| Model::parse(die).expect("it is a die"))
});

fn reader(options: u8) -> LogReader {
    let mut reader = LogReader::new().skip_invalid(options & 1 > 0).pooled(options & 2 > 0);
    if let Some(die) = DICE.get(usize::from(options >> 2 & 3)) {
        reader = reader.die(die.clone());
    }
    match options >> 4 {
        0 => reader.layout(Layout::Rolls),
        1 => reader.layout(Layout::Columns),
        2 => reader.layout(Layout::Tally),
        3 => reader.by("1"),
        4 => reader.column("2"),
        5 => reader.by("die").column("roll"),
        6 => reader.layout(Layout::Counts),
        7 => reader.layout(Layout::Digits),
        8 => reader.faces("1"),
        9 => reader.sides("1").column("2..3"),
        10 => reader.skip_rows(1).header(true),
        11 => reader.separator(' ').header(false),
        _ => reader,
    }
}

fn ods(content: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [
        ("mimetype", &b"application/vnd.oasis.opendocument.spreadsheet"[..]),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content),
    ] {
        zip.start_file(name, stored)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&options, log)) = input.split_first() else { return };
    let bytes =
        if log.starts_with(b"<") { ods(log).expect("memory takes it") } else { log.to_vec() };
    match reader(options).read(&bytes[..]) {
        Ok(log) => {
            assert!(!log.samples.is_empty() && log.samples.iter().all(|die| die.rolls() > 0))
        }
        Err(error) => assert!(!error.to_string().contains('\u{1b}')),
    }
});
