//! Paragraphs and tables as plain data, which `plain` writes for a terminal and `markdown` as that.

mod markdown;
pub mod model;
mod plain;

use std::io::{self, Write};

pub use model::{Block, Document, Table};

use super::options::{Format, Options};

impl Document {
    pub fn write(&self, out: &mut impl Write, options: &Options) -> io::Result<()> {
        for block in &self.blocks {
            if options.format == Format::Markdown {
                markdown::write(out, block, options)?;
            } else {
                plain::write(out, block, options)?;
            }
        }
        Ok(())
    }
}
