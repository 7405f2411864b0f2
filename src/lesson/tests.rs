use super::*;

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
        ("Ask:", "Question:", "Line 15: “Question:” is no field"),
        (
            "Why: Because.",
            "Why: a\nWhy: b",
            "Line 22: This field is given twice",
        ),
        ("of {species}", "of {species", "Line 10: Its braces"),
        ("view=tree ", "", "Line 6: This step names no view"),
        ("tree-heat,", "*{}", "Line 8: Name parts"),
        ("Do: Drag it.\n", "", "Line 6: This step waits"),
        ("Why: Because.", "Same: otus", "Line 21: Name values"),
        (
            "Then: threshold={best} method=nn",
            "Same: {otus}",
            "Line 6: This step has a “Same:”",
        ),
        ("} < {", "} > {", "None of the choices is right"),
        ("} < {", "} under {", "“4 under 6” is no condition"),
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
