//! A record among its named relatives, and species under their older and newer names.

use otulab::{
    input::Source,
    results::{Find, FindRelatives, FindSubset, Found, Identify, Query, SubsetChoice},
    settings::Definition,
};

use crate::support::{ask, open, pipeline, settings};

#[test]
fn a_records_alignment_and_tree_have_the_identity_of_its_name() {
    for (id, naming) in ask("soil100", Identify).rows().take(12) {
        let relatives = ask("soil100", FindRelatives { id: id.to_owned() });
        let (nearest, subset) = (&relatives.comparisons[0], relatives.tree.unwrap().subset);
        assert_eq!(subset.leaves[0].id, id);
        assert_eq!(subset.leaves.len(), 1 + relatives.comparisons.len());
        assert_eq!(
            subset.identity(0, 1),
            Some(nearest.tally().identity(Definition::Overlap))
        );
        if !naming.is_approximate() {
            assert_eq!(subset.identity(0, 1), naming.identity, "{id}");
            assert_eq!(
                nearest.sides[1].name.as_deref(),
                naming.nearest().first().copied()
            );
        }
        // The relatives are compared in the record's region alone.
        assert!(subset.identity(1, 2).unwrap().columns() < 300, "{id}");
    }
}

#[test]
fn predicted_names_are_marked_and_do_not_change_which_sequences_are_shown() {
    for choice in [
        SubsetChoice::Anywhere,
        SubsetChoice::Selection("soilclone.2".into()),
    ] {
        let query = FindSubset { choice, most: 8 };
        let [plain, named] =
            [false, true].map(|it| query.find(&pipeline("soil100", "whole").named(it)).unwrap());
        assert_eq!(plain.title, named.title);
        assert!((plain.leaves.iter().map(|it| &it.id)).eq(named.leaves.iter().map(|it| &it.id)));
        assert!(
            named
                .leaves
                .iter()
                .all(|it| it.name().unwrap().ends_with('?'))
        );
    }
}

#[test]
fn a_renamed_species_is_selected_and_found_by_either_name() {
    let names = ["Bacillus megaterium", "Priestia megaterium"];
    let genes = &pipeline("twelve", "whole").dataset().unwrap().sequences;
    for (own, other) in [(names[0], names[1]), (names[1], names[0])] {
        let [a, b] = [0, 1].map(|at| String::from_utf8_lossy(genes[at].bases()));
        let text = format!(">a {own}\n{a}\n>b Bacillus subtilis\n{b}\n");
        let run = open(
            &[Source::new("a.fa", text.into_bytes())],
            &settings("whole"),
        );
        let selected = run
            .dataset()
            .unwrap()
            .selected(&other.to_lowercase())
            .unwrap();
        assert_eq!((&*selected.name, &*selected.record), (own, "a"));

        let text = other[..12].to_owned();
        let found = Find {
            text,
            most: 1,
            otus: (Default::default(), otulab::Threshold::MAX),
        }
        .answer(&run)
        .unwrap();
        assert!(
            matches!(&found[..], [Found::Taxon { name, .. }] if name == own),
            "{found:?}"
        );

        let kept = run
            .with(|it| it.taxon = Some(other.to_owned()))
            .dataset()
            .unwrap();
        assert_eq!(kept.members.len(), 1);
    }
}
