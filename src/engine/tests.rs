use std::sync::{Arc, Mutex};

use super::*;
use crate::{
    Error, Rank, Result, Threshold,
    cache::Cache,
    cluster::Method,
    input::{FilesId, Source},
    limits::Limits,
    progress::{Progress, Stage},
    results::{Analyse, OtusAt, Run},
    settings::{Definition, Region, Settings},
};

const TWELVE: &[u8] = include_bytes!("../../assets/examples/twelve.fasta");

/// Plays the page: holds files, sends them on demand, and notes the stages of the last query.
struct Page {
    session: Session,
    files: Vec<Source>,
    stages: Mutex<Vec<Stage>>,
    cancel_at: Option<Stage>,
}

impl Progress for Page {
    fn begin(&self, stage: Stage, _: u64) {
        self.stages.lock().unwrap().push(stage);
    }

    fn advance(&self, _: u64) -> Result<()> {
        match self.cancel_at {
            Some(stage) if self.went_through(stage) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl Page {
    fn new() -> Self {
        Self {
            session: Session::new(Limits::PAGE),
            files: vec![
                Source::new("twelve.fasta", TWELVE),
                Source::new("renamed.fasta", TWELVE),
                Source::new("protein.fasta", ">p\nMKLVFFPEEILQ\n"),
            ],
            stages: Mutex::default(),
            cancel_at: None,
        }
    }

    fn ask<Q: Registered>(&self, run: &Run, query: &Q) -> Result<Q::Answer> {
        self.stages.lock().unwrap().clear();
        loop {
            match self.session.respond(&query.request(run), self) {
                Reply::Answer(bytes) => return Ok(decode(&bytes)),
                Reply::Failed(error) => return Err(error),
                Reply::Missing(id) => {
                    let file = self.files[(u32::MAX - id.0) as usize].clone();
                    self.session.add_files(id, vec![file]);
                }
            }
        }
    }

    fn otus(&self, run: &Run, method: Method, threshold: &str) -> usize {
        let query = OtusAt {
            method,
            threshold: threshold.parse().unwrap(),
        };
        self.ask(run, &query).unwrap().otus.len()
    }

    fn went_through(&self, stage: Stage) -> bool {
        self.stages.lock().unwrap().contains(&stage)
    }

    fn aligns(&self, run: Run) -> bool {
        self.ask(&run, &Analyse::default()).unwrap();
        self.went_through(Stage::Screening)
    }
}

fn run(files: u32, change: impl FnOnce(&mut Settings)) -> Run {
    let mut settings = Settings::default();
    change(&mut settings);
    Run {
        files: FilesId(u32::MAX - files),
        settings,
        ..Run::default()
    }
}

fn whole() -> Run {
    run(0, |_| ())
}

fn v4() -> Run {
    run(0, |settings| settings.region = Region::V4)
}

#[test]
fn threshold_method_rank_and_file_name_align_nothing_again() {
    let page = Page::new();
    assert!(page.aligns(whole()));
    for (threshold, otus) in [("97", 4), ("99", 6), ("100", 10)] {
        assert_eq!(page.otus(&whole(), Method::Average, threshold), otus);
        assert!(!page.went_through(Stage::Screening));
    }
    assert_eq!(page.otus(&whole(), Method::ALL[0], "100"), 10);
    assert!(!page.went_through(Stage::Screening));
    assert!(!page.aligns(run(0, |settings| settings.rank = Rank::Genus)));
    assert!(!page.aligns(run(1, |_| ())));
}

#[test]
fn region_floor_and_definition_each_get_their_own_identities_and_all_are_kept() {
    let page = Page::new();
    let runs = [
        whole(),
        v4(),
        run(0, |settings| settings.floor = Threshold::MIN),
        run(0, |settings| settings.identity = Definition::Columns),
    ];
    assert_eq!(runs.clone().map(|run| page.aligns(run)), [true; 4]);
    assert_eq!(runs.map(|run| page.aligns(run)), [false; 4]);
    assert_eq!(page.otus(&v4(), Method::Average, "97"), 5);
}

#[test]
fn floor_and_definition_prepare_nothing_again() {
    let page = Page::new();
    page.aligns(whole());
    assert!(page.went_through(Stage::Preparing));
    for run in [
        run(0, |settings| settings.floor = Threshold::MIN),
        run(0, |settings| settings.identity = Definition::Columns),
    ] {
        page.aligns(run);
        assert!(!page.went_through(Stage::Preparing));
    }
}

#[test]
fn a_further_method_aligns_nothing_again() {
    let page = Page::new();
    page.aligns(whole());
    let extra = Some(Method::DistanceGreedy);
    let results = page
        .ask(
            &whole(),
            &Analyse {
                extra,
                ..Analyse::default()
            },
        )
        .unwrap();
    assert_eq!(results.sweep.series.len(), 6);
    assert!(!page.went_through(Stage::Screening));
}

#[test]
fn a_bad_file_and_a_cancelled_run_leave_the_earlier_run_answering() {
    let mut page = Page::new();
    page.aligns(whole());
    let bad = page.ask(&run(2, |_| ()), &Analyse::default());
    assert!(bad.unwrap_err().to_string().contains("protein.fasta"));
    page.cancel_at = Some(Stage::Screening);
    for _ in 0..2 * Cache::ROUNDS {
        assert_eq!(page.ask(&v4(), &Analyse::default()), Err(Error::Cancelled));
    }
    page.cancel_at = None;

    assert_eq!(page.otus(&whole(), Method::Average, "97"), 4);
    assert!(!page.went_through(Stage::Screening));
    assert_eq!(page.otus(&v4(), Method::Average, "97"), 5);
}

#[test]
fn a_session_without_room_gives_the_same_answers() {
    let (roomy, mut cramped) = (Page::new(), Page::new());
    cramped.session = Session::new(Limits {
        cache: 0,
        ..Limits::PAGE
    });
    for run in [whole(), v4(), whole()] {
        let query = Analyse::default();
        assert_eq!(
            cramped.ask(&run, &query).unwrap(),
            roomy.ask(&run, &query).unwrap()
        );
        assert!(cramped.went_through(Stage::Reading));
    }
}

#[test]
fn twenty_analyses_leave_only_the_last_few_and_the_one_in_use() {
    let page = Page::new();
    let at_floor = |tenths| run(0, |it| it.floor = Threshold::from_tenths(tenths).unwrap());
    let mut made = Vec::new();
    for run in (900..920).map(at_floor) {
        page.aligns(run.clone());
        let analysis = page.session.pipeline(run, &page).analysis().unwrap();
        made.push(Arc::downgrade(analysis.identities()));
        assert_eq!(page.aligns(v4()), made.len() == 1);
    }
    let kept = made.iter().filter(|it| it.strong_count() > 0).count();
    assert_eq!(kept, 1 + Cache::ROUNDS as usize);
    assert!(!page.aligns(at_floor(919)));
    assert!(page.aligns(at_floor(900)));
}

#[test]
fn time_left_follows_the_pace_so_far_once_there_is_one() {
    let left = |done, total, seconds| {
        let stage = Stage::Aligning;
        (StageProgress {
            stage,
            done,
            total,
            seconds,
        })
        .seconds_left()
    };
    assert_eq!(left(25, 100, 2.0), Some(6.0));
    assert_eq!(left(120, 100, 2.0), Some(0.0));
    assert_eq!(
        [left(25, 100, 0.1), left(0, 100, 2.0), left(5, 0, 2.0)],
        [None; 3]
    );
}
