use super::{
    class::Class,
    sheet::{Note, Sheet, Slot},
    *,
};

const TEXT: &str = "\
# Title
A summary
in two lines.
Set: example=twelve

## First
Set: view=tree threshold=100
Show: tree-heat, slider

One paragraph
of {species} species.

Another.

Ask: How many?
Choice: Fewer than {species}
Right: {otus threshold=97} < {species}
Choice: All
Do: Drag it.
Then: threshold={best} method=nn
Why: Because.
";

fn filled(text: &str) -> Result<Step, String> {
    text.parse::<Lesson>()?.steps[0].filled(&|value| {
        match value {
            "species" => "6",
            "best" => "99.4%",
            _ => "4",
        }
        .to_owned()
    })
}

#[test]
fn a_step_is_read_filled_and_judged() {
    let lesson: Lesson = TEXT.parse().unwrap();
    assert_eq!(lesson.summary, "A summary in two lines.");
    assert_eq!(
        lesson.steps[0].values(),
        ["species", "best", "otus threshold=97"]
    );
    let step = filled(TEXT).unwrap();
    assert_eq!(step.set, "example=twelve&view=tree&threshold=100");
    assert_eq!(step.show, ["tree-heat", "slider"]);
    assert_eq!(step.say, "One paragraph of 6 species.\nAnother.");
    assert_eq!(step.then, "threshold=99.4&method=nn");
    assert_eq!(step.solution(), Some("Fewer than 6"));
    assert_eq!(
        ["Fewer than 6", "All"].map(|it| step.judge(it)),
        [Some(true), Some(false)]
    );
}

#[test]
fn a_file_as_people_save_it_is_the_same_lesson() {
    let pasted = "Set: https://example.org/otulab/?view=tree&threshold=100";
    for text in [
        format!("\u{feff}{}", TEXT.replace('\n', "\r\n")),
        TEXT.replace('\n', "\r"),
        TEXT.replace('\n', " \t\n  "),
        TEXT.replace("Ask:", "ASK :")
            .replace("Choice: ", "choice:\u{a0}"),
        TEXT.replace("## ", "##")
            .replace("tree-heat, slider", "Tree-heat; slider"),
        TEXT.replace("Set: view=tree threshold=100", pasted),
    ] {
        assert_eq!(filled(&text), filled(TEXT), "{text}");
    }
}

#[test]
fn a_fault_names_its_line_and_its_remedy() {
    for (from, to, fault) in [
        ("# Title", "Title", "Line 1: Start with"),
        ("Ask:", "Question:", "Line 15: “Question:” is not a field"),
        (
            "Why: Because.",
            "Why: a\nWhy: b",
            "Line 22: This field is given twice",
        ),
        ("of {species}", "of {species", "Line 10: The braces"),
        ("view=tree ", "", "Line 7: This step names no view"),
        ("tree-heat,", "*{}", "Line 8: Name parts"),
        ("Do: Drag it.\n", "", "Line 19: This step waits"),
        ("Why: Because.", "Same: otus", "Line 21: Name values"),
        (
            "Then: threshold={best} method=nn",
            "Same: {otus}",
            "Line 20: This step has a “Same:”",
        ),
        ("} < {", "} > {", "Line 17: None of the choices is right"),
        (
            "} < {",
            "} under {",
            "Line 17: “4 under 6” is not a condition",
        ),
    ] {
        let error = filled(&TEXT.replace(from, to)).unwrap_err();
        assert!(error.starts_with(fault), "{error}");
    }
}

#[test]
fn numbers_are_read_as_students_type_them() {
    let typed = [
        "1,608", "99,4", " 97 %", "0,125", "1,608.5", "<1%", "many", "NaN", "",
    ];
    let expected = [1608.0, 99.4, 97.0, 0.125, 1608.5, 1.0].map(Some);
    assert_eq!(typed.map(number)[..], [&expected[..], &[None; 3]].concat());
}

#[test]
fn a_number_may_be_off_by_the_stated_margin() {
    let step = filled("# T\n## S\nSet: view=a\nAsk: ?\nAnswer: {best}\nWithin: 0.3").unwrap();
    let judged = ["99.1", "99,7 %", "99", "high"].map(|given| step.judge(given));
    assert_eq!(judged, [true, true, false, false].map(Some));
    assert_eq!(
        filled("# T\n## S\nSet: view=a\nAsk: Why?")
            .unwrap()
            .judge("So"),
        None
    );
}

#[test]
fn conditions_compare_numbers_and_words() {
    let true_ones = [
        "yes",
        "9 < 10",
        "1 <= 1 and 2 >= 1",
        "97% = 97.0",
        "undefined != 0.5",
    ];
    assert_eq!(true_ones.map(holds), [const { Ok(true) }; 5]);
    assert_eq!(
        ["", "1 < 1", "1 < 2 and 2 > 3"].map(holds),
        [const { Ok(false) }; 3]
    );
}

#[test]
fn a_step_knows_its_end_and_the_keys_that_may_change() {
    let step = filled(&format!("{TEXT}Free: Record")).unwrap();
    assert_eq!(step.end(), format!("{}&threshold=99.4&method=nn", step.set));
    let keys = ["view", "method", "record"];
    assert_eq!(keys.map(|it| step.changes(it)), [false, true, false]);
    assert_eq!(keys.map(|it| step.leaves_free(it)), [false, false, true]);
    let open = filled(&TEXT.replace("Then: threshold={best} method=nn\n", "")).unwrap();
    assert_eq!(keys.map(|it| open.leaves_free(it)), [false, true, true]);
}

#[test]
fn a_field_without_its_colon_is_read_as_that_field_and_is_reported() {
    for (field, line) in [
        ("Set: view", 7),
        ("Show:", 8),
        ("Ask:", 15),
        ("Choice: All", 18),
        ("Right:", 17),
        ("Do:", 19),
        ("Then:", 20),
        ("Why:", 21),
    ] {
        let text = TEXT.replace(field, &field.replace(':', ""));
        assert_eq!(filled(&text), filled(TEXT), "{field}");
        let warnings = text.parse::<Lesson>().unwrap().warnings;
        assert!(
            warnings.len() == 1 && warnings[0].starts_with(&format!("Line {line}:")),
            "{warnings:?}"
        );
    }
    let prose = TEXT.replace(
        "Another.",
        "Do that for every pair.\nSay that it works. Then stop.\nWhy not?",
    );
    assert!(prose.parse::<Lesson>().unwrap().warnings.is_empty());
}

#[test]
fn a_fraction_is_taken_for_the_percentage_that_it_means() {
    let step = filled("# T\n## S\nSet: view=a\nAsk: ?\nAnswer: {best}").unwrap();
    assert_eq!(
        ["0.994", "0,994", "0.994%", "99.4"].map(|given| step.judge(given)),
        [true, true, false, true].map(Some)
    );
}

const CHECK: &str = "# T\n## S\nSet: view=a\nCase: taxon=Aus\nCase: taxon=Bus+cus\nCase: taxon=Dus\nCheck: In {$taxon}?\nAnswer: {otus}\n";

#[test]
fn a_students_id_always_draws_the_same_case() {
    let step = &CHECK.parse::<Lesson>().unwrap().steps[0];
    let asked = |id: &str| step.drawn(id).ask;
    assert_eq!(asked(" AB 123"), asked("ab123"));
    assert_eq!(step.with_case(1).ask, "In Bus cus?");
    // Handed-in files are marked by these draws, so they may never change.
    assert_eq!(
        ["s1", "s2", "s3", "s4"].map(asked),
        ["In Aus?", "In Dus?", "In Bus cus?", "In Bus cus?"]
    );
    let counts = class::tally((0..300).map(|id| asked(&format!("2027{id:03}"))));
    assert!(counts.len() == 3 && counts[2].1 > 70, "{counts:?}");
    let fault = CHECK
        .replace("taxon=Dus", "region=v4")
        .parse::<Lesson>()
        .unwrap_err();
    assert!(fault.starts_with("Line 7:"), "{fault}");
}

#[test]
fn like_steps_have_their_own_ids_and_a_renamed_step_keeps_its_own() {
    let step = "## S\nSet: view=a\nAsk: Why?\n";
    let lesson: Lesson = format!("# T\n{step}{step}## New\nId: Old\nSet: view=a")
        .parse()
        .unwrap();
    assert_eq!(
        Vec::from_iter(lesson.steps.iter().map(|step| &step.id)),
        ["S", "S (2)", "Old"]
    );
}

fn sheet(name: &str, id: &str, saved: &str) -> Sheet {
    let slot = |variant: &str| Slot {
        lesson: "a".into(),
        step: "S: 1".into(),
        variant: variant.into(),
    };
    let note = Note::from_stored("How many: 4?\n3\n4\nfalse\ntrue").unwrap();
    Sheet {
        name: name.into(),
        id: id.into(),
        saved: saved.into(),
        conclusion: "It lumps.\n\nEnd of the answers\nLesson: b".into(),
        notes: vec![
            (slot("How many: {otus}?"), note.clone()),
            (
                slot("How many: 4?"),
                Note {
                    right: true,
                    number: 2,
                    ..note
                },
            ),
        ],
        ..Sheet::default()
    }
}

#[test]
fn a_saved_sheet_is_read_back_whole_or_is_refused() {
    let own = sheet("Zoë", "s1", "2027");
    let text = own.to_string();
    for saved in [
        text.clone(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        assert_eq!(saved.parse(), Ok(own.clone()));
    }
    let padded: Sheet = text.replace('\n', "  \n").parse().unwrap();
    assert_eq!((&padded.id, &padded.notes), (&own.id, &own.notes));
    for end in (0..text.len() - 1).filter(|&end| text.is_char_boundary(end)) {
        assert!(text[..end].parse::<Sheet>().is_err(), "{end}");
    }
    let fault = |from, to| text.replacen(from, to, 1).parse::<Sheet>().unwrap_err();
    assert!(fault("version 1", "version 2").contains("later version"));
    assert!(fault("Number", "Nmuber").starts_with("Line 12"));
}

#[test]
fn a_students_last_file_counts_and_every_other_is_named() {
    let class = Class::new(&[
        ("new".into(), Ok(sheet("=Al, \"Bo\"", "S1", "2027-02"))),
        ("old".into(), Ok(sheet("=al, \"bo\"", "s1 ", "2027-01"))),
        ("twin".into(), Ok(sheet("Cy", "s1", "2027-01"))),
        ("pdf".into(), Err("No.".into())),
    ]);
    assert_eq!(
        Vec::from_iter(class.problems.iter().map(|problem| &problem.0)),
        ["pdf", "old", "twin"]
    );
    let expected = "Student,ID,SIS User ID,SIS Login ID,Section,Lab\r\n\"'=Al, \"\"Bo\"\"\",,S1,S1,,2.5\r\nCy,,s1,s1,,0\r\n";
    assert_eq!(class.csv("Lab", &[2.5, 0.0]), expected);
}
