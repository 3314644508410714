//! From bytes to text, for logs and programs alike.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE_BYTES: u64 = 1 << 20;

/// The text of a file as UTF-8, however it was saved: as UTF-8, as UTF-16 with its mark, or in an
/// older encoding such as Windows-1252. The first mebibyte decides.
///
/// ```
/// let text = astragal::decode_text(&b"W\xfcrfel"[..])?;
/// assert_eq!(std::io::read_to_string(text)?, "Würfel");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If `input` fails.
pub fn decode_text(mut input: impl Read) -> io::Result<impl Read> {
    let mut start = Vec::new();
    input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start, (start.len() as u64) < SAMPLE_BYTES);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .build(Cursor::new(start).chain(input)))
}
