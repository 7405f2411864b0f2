//! Streams the reads of a library from its files, each with its mate, a few thousand at a time.

use super::{layout::Library, names::are_mates};
use crate::{
    Result,
    input::{
        entries::Entry,
        fault,
        feed::{Feed, Place},
    },
    parallel::both,
    words::{counted, shortened},
};

/// The entries that are taken from a file at a time.
const ROUND: usize = 8 * 1024;
const REPAIR: &str = "Open the R1 and R2 files of the same sample, as the sequencer wrote them. Filtering the two files \
    separately puts their reads out of step.";

/// A read, and its mate if it has one.
pub(super) type Mates<'a> = (Entry<'a>, Option<Entry<'a>>);

impl Library<'_> {
    /// Passes all reads to `visit`, in order. Fails if a read's mate is not at the same position in the other
    /// file.
    pub fn rounds(&self, visit: &mut dyn FnMut(&[Mates]) -> Result<()>) -> Result<()> {
        let name = self.first.name;
        let other = self.second.as_ref().filter(|reads| reads.name != name);
        let step = 1 + usize::from(self.second.is_some() && other.is_none());
        let mut first = self.first.text.feed()?;
        let mut second = other.map(|reads| reads.text.feed()).transpose()?;
        let mut done = 0;
        loop {
            let (xs, ys) = both(
                || next_round(&mut first),
                || second.as_mut().map(next_round),
            );
            let (xs, ys) = (xs?, ys.transpose()?);
            let mates: Vec<Mates> = match &ys {
                Some(ys) => xs.iter().zip(ys).map(|(x, y)| (x.0, Some(y.0))).collect(),
                None => {
                    let chunks = xs.chunks_exact(step);
                    chunks
                        .map(|pair| (pair[0].0, pair.get(1).map(|mate| mate.0)))
                        .collect()
                }
            };
            let Some(last) = mates.len().checked_sub(1) else {
                let (x, y) = (xs.len(), ys.map_or(0, |ys| ys.len()));
                return match second.as_mut() {
                    _ if x + y == 0 => Ok(()),
                    Some(second) => {
                        Err(self.uneven([done + left(&mut first)?, done + left(second)?]))
                    }
                    None => Err(self.uneven([done + 1, done])),
                };
            };
            mates.iter().try_for_each(check)?;
            visit(&mates)?;
            done += mates.len();
            let ends = (xs[step * (last + 1) - 1].1, ys.map(|ys| ys[last].1));
            first.resume(ends.0);
            if let Some((second, end)) = second.as_mut().zip(ends.1) {
                second.resume(end);
            }
        }
    }

    fn uneven(&self, counts: [usize; 2]) -> crate::Error {
        let [other, own] = counts.map(|count| counted(count, "read"));
        let cause = format!(
            "The paired files do not match. This file has {own}, and {} has {other}.",
            self.first.name
        );
        let remedy = "The shorter file may be truncated. Download or copy it again.";
        let name = self.second.as_ref().unwrap_or(&self.first).name;
        fault(name, None, &cause, remedy)
    }
}

fn next_round<'a>(feed: &'a mut Feed) -> Result<Vec<(Entry<'a>, Place)>> {
    feed.fill(ROUND)?;
    feed.peek(ROUND)
}

fn check((a, b): &Mates) -> Result<()> {
    let Some(b) = b.filter(|b| !are_mates(a.header, b.header)) else {
        return Ok(());
    };
    let cause = format!(
        "The paired files do not match. The read “{}” is not the mate of “{}” on line {} of {}.",
        shortened(b.id()),
        shortened(a.id()),
        a.line,
        a.file
    );
    Err(fault(b.file, Some(b.line), &cause, REPAIR))
}

/// How many entries are left.
fn left(feed: &mut Feed) -> Result<usize> {
    let mut count = 0;
    feed.each(|_| count += 1).map(|()| count)
}
