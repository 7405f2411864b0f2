//! Draws and narrates the steps of one algorithm.

use crate::{
    plot::*,
    results::{
        otus::methods::{
            Action, MethodComparison, MethodTrace, Network, Panel, grouping, letter, otus, spelled,
        },
        prelude::*,
    },
    words::identity,
};

/// The network after the algorithm's first `moves` moves.
pub fn after_moves(comparison: &MethodComparison, trace: &MethodTrace, moves: usize) -> Figure {
    let (moves, all) = (moves.min(trace.moves.len()), trace.moves.len());
    let last = moves.checked_sub(1).map(|last| &trace.moves[last]);
    let division = match last {
        _ if moves == all => &trace.result,
        Some((_, after)) => after,
        None => &comparison.start,
    };
    let mut panel = Panel::new(String::new(), division);
    if let Some((a, b)) = last.map(|(action, _)| action.sequences()) {
        panel.ringed.extend([a].into_iter().chain(b));
    }
    if moves < all {
        // The counts would mislead before the last move. Thin spaces replace them, so that the figure keeps
        // its height.
        panel.notes.fill("\u{2009}".to_owned());
    }
    let mut table = comparison.moves();
    table
        .rows
        .retain(|row| row[0] == trace.method.name().into());
    let stage = match moves < all {
        true => format!("move {moves} of {all}"),
        false => "finished".to_owned(),
    };
    Figure {
        title: format!("{}, {stage}: {}", trace.method.label(), otus(division)),
        description: format!(
            "Network of sequences in these groups: {}.",
            grouping(&division.otus)
        ),
        table,
        drawing: Network::new(comparison).drawing(vec![panel]),
    }
}

/// What an algorithm did in its last move, and why, in [prose](crate::plot::prose).
pub fn narration(comparison: &MethodComparison, trace: &MethodTrace, moves: usize) -> String {
    let moves = moves.min(trace.moves.len());
    let Some(last) = moves.checked_sub(1) else {
        return match trace.method {
            _ if trace.moves.is_empty() => "The algorithm has no moves to make here.",
            Method::Greedy if comparison.even => {
                "Abundance is ignored, so the sequences are taken in alphabetical order of their bases."
            }
            Method::Greedy => {
                "The algorithm takes the sequences one at a time, starting with the most abundant."
            }
            Method::OptiClust => {
                "Every sequence starts alone. The algorithm visits them in a random order."
            }
            _ if matches!(trace.moves.last(), Some((Action::Stop(..), _))) => {
                "Every sequence starts alone. The two most similar groups merge first. The last move merges \
                 nothing, and shows why the algorithm stops."
            }
            _ => "Every sequence starts alone. The two most similar groups merge first.",
        }
        .to_owned();
    };
    let before = last
        .checked_sub(1)
        .map_or(&comparison.start, |at| &trace.moves[at].1);
    let group = |at: u32| {
        let group = &before.otus.groups()[before.otus.otu(at) as usize];
        format!("**{}**", spelled(group))
    };
    let one = |at: u32| format!("**{}**", letter(at as usize));
    let level = |a: u32, b: u32, tenths: u16| {
        let size = |at| before.otus.sizes()[before.otus.otu(at) as usize];
        let value = identity(Identity::new(tenths.into(), 1000));
        match trace.method {
            _ if size(a) + size(b) == 2 => format!("they are {value} identical"),
            Method::Nearest => format!("their most similar pair is {value} identical"),
            Method::Furthest => format!("their least similar pair is {value} identical"),
            _ => format!("their mean identity is {value}"),
        }
    };
    let threshold = words::threshold(comparison.threshold);
    let action = trace.moves[last].0;
    let ending = match action {
        _ if moves < trace.moves.len() => "",
        Action::Stop(..) => "",
        Action::Merge(..) => " No other groups can merge, so the algorithm stops.",
        Action::Found(_) | Action::Join(..) => {
            " That was the last sequence, so the algorithm stops."
        }
        Action::Move(..) => " No other move raises the score enough, so the algorithm stops.",
    };
    let sentence = match action {
        Action::Merge(a, b, tenths) => {
            format!(
                "{} and {} merge, because {}.",
                group(a),
                group(b),
                level(a, b, tenths)
            )
        }
        Action::Stop(a, b, tenths) => format!(
            "{} and {} would be next, but {}. That is below {threshold}, so the algorithm stops.",
            group(a),
            group(b),
            level(a, b, tenths)
        ),
        Action::Found(a) if last == 0 => format!(
            "{} comes first, so it becomes the [[centroid]] of a new OTU.",
            one(a)
        ),
        Action::Found(a) => format!(
            "{} is not close to any [[centroid]], so it starts a new OTU.",
            one(a)
        ),
        Action::Join(a, b) => {
            let pair = comparison.subset.identity(a as usize, b as usize);
            let value = pair.map(identity).unwrap_or_default();
            format!(
                "{} joins {}, the first [[centroid]] that is close enough ({value}).",
                one(a),
                one(b)
            )
        }
        Action::Move(a, to, mcc) => format!(
            "{} {}, which raises [[MCC_SW]] to {}.",
            one(a),
            to.map_or("leaves its OTU".to_owned(), |b| format!(
                "joins {}",
                group(b)
            )),
            words::score(Some(mcc))
        ),
    };
    sentence + ending
}
