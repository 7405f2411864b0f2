//! One algorithm at work on a network, move by move.

use super::{
    Figure, identity,
    network::{Network, Panel, grouping, letter, otus, spelled},
    words,
};
use crate::{
    align::Identity,
    analysis::{Action, Contest, Entrant},
    cluster::Method,
};

/// One algorithm after so many of its moves.
pub fn after_moves(contest: &Contest, entrant: &Entrant, moves: usize) -> Figure {
    let (moves, all) = (moves.min(entrant.moves.len()), entrant.moves.len());
    let last = moves.checked_sub(1).map(|last| &entrant.moves[last]);
    let division = match last {
        _ if moves == all => &entrant.result,
        Some((_, after)) => after,
        None => &contest.start,
    };
    let mut panel = Panel::new(String::new(), division);
    if let Some((a, b)) = last.map(|(action, _)| action.sequences()) {
        panel.ringed.extend([a].into_iter().chain(b));
    }
    if moves < all {
        // The counts would mislead while it is at work. Thin spaces keep their room.
        panel.notes.fill("\u{2009}".to_owned());
    }
    let mut table = contest.moves();
    table
        .rows
        .retain(|row| row[0] == entrant.method.name().into());
    let stage = match moves < all {
        true => format!("move {moves} of {all}"),
        false => "finished".to_owned(),
    };
    Figure {
        title: format!("{}, {stage}: {}", entrant.method.label(), otus(division)),
        description: format!(
            "The network, in these groups: {}.",
            grouping(&division.otus)
        ),
        table,
        drawing: Network::new(contest).drawing(vec![panel]),
    }
}

/// What an algorithm did in its last move, and why, in [prose](super::prose).
pub fn narration(contest: &Contest, entrant: &Entrant, moves: usize) -> String {
    let moves = moves.min(entrant.moves.len());
    let Some(last) = moves.checked_sub(1) else {
        return match entrant.method {
            _ if entrant.moves.is_empty() => "There is nothing to decide here.",
            Method::Greedy if contest.even => "With no abundance to go by, it takes the sequences in alphabetical order of their DNA.",
            Method::Greedy => "It takes the sequences one at a time, the most abundant first.",
            Method::OptiClust => "Every sequence starts alone. It visits them in a random order.",
            _ => "Every sequence starts alone. The two most similar groups merge first.",
        }
        .to_owned();
    };
    let before = last
        .checked_sub(1)
        .map_or(&contest.start, |at| &entrant.moves[at].1);
    let group = |at: u32| {
        let group = &before.otus.groups()[before.otus.otu(at) as usize];
        format!("**{}**", spelled(group))
    };
    let one = |at: u32| format!("**{}**", letter(at as usize));
    let level = |a: u32, b: u32, tenths: u16| {
        let size = |at| before.otus.sizes()[before.otus.otu(at) as usize];
        let value = identity(Identity::new(tenths.into(), 1000));
        match entrant.method {
            _ if size(a) + size(b) == 2 => format!("they are {value} identical"),
            Method::Nearest => format!("the best pair between them is at {value}"),
            Method::Furthest => format!("the worst pair between them is at {value}"),
            _ => format!("the pairs between them average {value}"),
        }
    };
    let threshold = words::threshold(contest.threshold);
    let action = entrant.moves[last].0;
    let ending = match action {
        _ if moves < entrant.moves.len() => "",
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
            let value = contest.among.identity(a as usize, b as usize).map(identity);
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
