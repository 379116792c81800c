//! Puts a recording's blocks in its file, and never more than a reader would take.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use super::record::{self, BLOCK_END_BYTES, BLOCK_START_BYTES, FILE_BYTES};
use crate::formats::sink;
use crate::{Error, Result};

/// The bytes that are always kept free for the block that ends the recording.
const EMPTY_BLOCK: u64 = (BLOCK_START_BYTES + BLOCK_END_BYTES) as u64;

#[derive(Debug)]
pub(super) struct BlockWriter<W> {
    pub out: W,
    /// The file, unless it is only known as a writer.
    pub path: Option<PathBuf>,
    pub written: u64,
    pub limit: u64,
    /// Why it has stopped writing, if it has.
    stopped: Option<Error>,
}

impl<W: Write> BlockWriter<W> {
    pub fn new(out: W, path: Option<PathBuf>) -> Self {
        Self { out, path, written: 0, limit: FILE_BYTES, stopped: None }
    }

    /// Fails once the recording has stopped.
    pub fn check(&self) -> Result<()> {
        self.stopped.clone().map_or(Ok(()), Err)
    }

    /// Adds bytes that start with a block, or with the first header.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.check()?;
        if self.written + bytes.len() as u64 + EMPTY_BLOCK > self.limit {
            let limit = self.limit;
            return Err(self.stop(format_args!("it has reached its limit of {limit} bytes")));
        }
        self.written += bytes.len() as u64;
        let outcome = self.out.write_all(bytes).and_then(|()| self.out.flush());
        self.stopped = outcome.err().map(|cause| self.error(cause));
        self.check()
    }

    /// Ends the recording after its last whole block, so that what is there stays readable.
    pub fn stop(&mut self, cause: impl Display) -> Error {
        if let Some(earlier) = &self.stopped {
            return earlier.clone();
        }
        // Should this fail too, the file reads as cut off, and the first cause is the one to tell.
        let _ = self.out.write_all(&block(&[], record::END)).and_then(|()| self.out.flush());
        self.stopped.insert(self.error(cause)).clone()
    }

    pub fn error(&self, cause: impl Display) -> Error {
        sink::unwritable(self.path.as_deref().unwrap_or("replay".as_ref()), cause)
    }
}

/// Records between a block's start and the checksum that `tag` announces.
pub(super) fn block(records: &[u8], tag: u8) -> Vec<u8> {
    let length = u32::try_from(records.len() + BLOCK_END_BYTES).unwrap_or(u32::MAX);
    let mut block = [&record::block_start(length), records, &[tag]].concat();
    block.extend(record::checksum(&block));
    block
}
