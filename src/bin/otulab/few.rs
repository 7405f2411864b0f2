//! The few sequences that `tree` and `algorithms` look at.

use otulab::{
    Result,
    analysis::{Analysis, Around, Neighbourhood},
};

use crate::{options::Data, session::Session};

/// Which few sequences.
#[derive(clap::Args)]
pub struct Few {
    /// A genus; or a species or an id, with its neighbours
    #[arg(long, value_name = "NAME")]
    around: Option<String>,
    /// Just these ids, assemblies or taxa, with commas between them
    #[arg(long, value_name = "NAMES", conflicts_with = "around")]
    among: Option<String>,
    /// Take at most N distinct sequences, up to 500
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=500))]
    most: u16,
}

impl Few {
    /// What the options ask for.
    pub fn around(&self) -> Around {
        let list = self.among.clone().map(Around::List);
        (list.or(self.around.clone().map(Around::Selection))).unwrap_or_default()
    }

    /// Finds them, and says if some are left out.
    pub fn find(
        &self,
        around: &Around,
        analysis: &Analysis,
        data: &Data,
        session: &Session,
    ) -> Result<Neighbourhood> {
        let most = self.most.into();
        let among = analysis.neighbourhood(around, most, data.identity, session.progress())?;
        let count = among.leaves.len();
        session.note(format_args!(
            "Looking at {}: {count} distinct.",
            among.title
        ));
        if let more @ 1.. = among.left_out {
            session.note(format_args!(
                "Left out: {more}. Raise --most, up to 500, to take more."
            ));
        }
        Ok(among)
    }
}
