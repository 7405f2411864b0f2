//! Takes the reads of a library from its files, each with its mate, some thousands at a time.

use super::{layout::Library, names::are_mates};
use crate::{
    Result,
    input::{entries::Entry, fault, feed::Feed},
    parallel::both,
    words::{counted, shortened},
};

/// The entries that are taken from a file at a time.
const ROUND: usize = 8 * 1024;
const REPAIR: &str = "Open the R1 and R2 files of the same sample, as the sequencer wrote them: \
                      filtering them apart puts them out of step.";

/// A read, and its mate if it has one.
pub(super) type Mates<'a> = (Entry<'a>, Option<Entry<'a>>);

impl Library<'_> {
    /// Gives `visit` all reads in order. Fails unless each has its mate in the same place.
    pub fn rounds(&self, visit: &mut dyn FnMut(&[Mates]) -> Result<()>) -> Result<()> {
        let name = self.first.name;
        let other = self.second.as_ref().filter(|it| it.name != name);
        let step = 1 + usize::from(self.second.is_some() && other.is_none());
        let mut first = self.first.text.feed()?;
        let mut second = other.map(|it| it.text.feed()).transpose()?;
        let mut done = 0;
        loop {
            let (xs, ys) = both(
                || first.fill(ROUND).and_then(|()| first.peek(ROUND)),
                || {
                    second
                        .as_mut()
                        .map(|it| it.fill(ROUND).and_then(|()| it.peek(ROUND)))
                },
            );
            let (xs, ys) = (xs?, ys.transpose()?);
            let mates: Vec<Mates> = match &ys {
                Some(ys) => (xs.iter().zip(ys).map(|(x, y)| (x.0, Some(y.0)))).collect(),
                None => (xs
                    .chunks_exact(step)
                    .map(|it| (it[0].0, it.get(1).map(|it| it.0))))
                .collect(),
            };
            let Some(last) = mates.len().checked_sub(1) else {
                let (x, y) = (xs.len(), ys.map_or(0, |it| it.len()));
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
            let ends = (xs[step * (last + 1) - 1].1, ys.map(|it| it[last].1));
            first.resume(ends.0);
            second
                .iter_mut()
                .zip(ends.1)
                .for_each(|(feed, end)| feed.resume(end));
        }
    }

    fn uneven(&self, counts: [usize; 2]) -> crate::Error {
        let [other, own] = counts.map(|it| counted(it, "read"));
        let cause = format!(
            "The paired files do not match: this one has {own}, and {} has {other}.",
            self.first.name
        );
        let remedy = "The shorter one may be truncated: download or copy it again.";
        fault(
            self.second.as_ref().unwrap_or(&self.first).name,
            None,
            &cause,
            remedy,
        )
    }
}

fn check((a, b): &Mates) -> Result<()> {
    let Some(b) = b.filter(|b| !are_mates(a.header, b.header)) else {
        return Ok(());
    };
    let cause = format!(
        "The paired files do not match: the read “{}” is not the mate of “{}” on line {} of {}.",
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
