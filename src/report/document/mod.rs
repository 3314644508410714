//! Paragraphs and tables as plain data, with a writer for a terminal, for Markdown and for HTML.

pub mod html;
mod markdown;
pub mod model;
mod plain;

use std::io::{self, Write};

pub use model::{Block, Document, Table};

use super::options::{Format, Options};

impl Document {
    pub fn write(&self, out: &mut impl Write, options: &Options) -> io::Result<()> {
        for block in &self.blocks {
            match options.format {
                Format::Markdown => markdown::write(out, block, options)?,
                Format::Html => html::write(out, block, options)?,
                _ => plain::write(out, block, options)?,
            }
        }
        Ok(())
    }
}
