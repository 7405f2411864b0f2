//! Reads the files that a class has handed in.

use crate::{input::unpack::Unpacker, lesson::class::Submission, results::prelude::*};

/// Reads each of a run's files, and each member of its zip files, as a student's answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadSubmissions;

impl Query for ReadSubmissions {
    type Answer = Vec<Submission>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Submission>> {
        let mut submissions = Vec::new();
        for source in pipeline.sources()?.iter() {
            match Unpacker::new(pipeline.limits).unpack(std::slice::from_ref(source)) {
                // A binary file is parsed as empty text, so it is refused like any other file that has no
                // answers.
                Ok(files) => submissions.extend(
                    files
                        .iter()
                        .map(|file| (file.name.clone(), file.text().unwrap_or_default().parse())),
                ),
                Err(error) => submissions.push((source.name.clone(), Err(error.to_string()))),
            }
        }
        Ok(submissions)
    }
}
