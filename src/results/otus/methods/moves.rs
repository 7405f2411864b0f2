//! One algorithm at work on a network, move by move.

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

/// One algorithm after so many of its moves.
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
        // Counts would mislead before the last move. Thin spaces keep their room.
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
            "The network, in these groups: {}.",
            grouping(&division.otus)
        ),
        table,
        drawing: Network::new(comparison).drawing(vec![panel]),
    }
}

/// What an algorithm did in its last move, and why, in [prose](super::prose).
pub fn narration(comparison: &MethodComparison, trace: &MethodTrace, moves: usize) -> String {
    let moves = moves.min(trace.moves.len());
    let Some(last) = moves.checked_sub(1) else {
        return match trace.method {
            _ if trace.moves.is_empty() => "There is nothing to decide here.",
            Method::Greedy if comparison.even => "With no abundance to go by, it takes the sequences in alphabetical order of their DNA.",
            Method::Greedy => "It takes the sequences one at a time, the most abundant first.",
            Method::OptiClust => "Every sequence starts alone. It visits them in a random order.",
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
            Method::Nearest => format!("the best pair between them is at {value}"),
            Method::Furthest => format!("the worst pair between them is at {value}"),
            _ => format!("the pairs between them average {value}"),
        }
    };
    let threshold = words::threshold(comparison.threshold);
    let action = trace.moves[last].0;
    let ending = match action {
        _ if moves < trace.moves.len() => "",
        Action::Stop(..) => "",
        Action::Merge(..) => " No other groups can merge, so it stops.",
        Action::Found(_) | Action::Join(..) => " That was the last sequence, so it stops.",
        Action::Move(..) => " No further move gains enough, so it stops.",
    };
    let told = match action {
        Action::Merge(a, b, tenths) => {
            format!(
                "{} and {} merge: {}.",
                group(a),
                group(b),
                level(a, b, tenths)
            )
        }
        Action::Stop(a, b, tenths) => format!(
            "{} and {} would be next, but {}, under {threshold}. It stops.",
            group(a),
            group(b),
            level(a, b, tenths)
        ),
        Action::Found(a) if last == 0 => format!(
            "{} is first, so it founds an OTU as its [[centroid]].",
            one(a)
        ),
        Action::Found(a) => format!("{} is close to no [[centroid]], so it becomes one.", one(a)),
        Action::Join(a, b) => {
            let value = comparison
                .subset
                .identity(a as usize, b as usize)
                .map(identity);
            let value = value.unwrap_or_default();
            format!(
                "{} joins {}, the first [[centroid]] close to it ({value}).",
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
    told + ending
}
