//! The commands, a file each.

use std::io;

use crate::{
    few::Few,
    options::{Algorithm, Cut, Data, Level},
    raw::Reads,
    session::Session,
};

/// Lists the commands in the order of the help, each with the shared options that it takes. A
/// module has `Arguments`, its own options, whose doc comment is its help and whose `run` is given
/// the shared ones.
macro_rules! commands {
    ($($variant:ident => $module:ident($($name:ident: $shared:ident),*)),+ $(,)?) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $(
                #[command(next_display_order = 100)]
                $variant {
                    $(#[command(flatten)] $name: $shared,)*
                    // Last, since the last doc comment is the one shown; but first in the help.
                    #[command(flatten, next_display_order = 0)]
                    own: $module::Arguments,
                }
            ),+
        }

        impl Command {
            pub fn run(self, session: &Session) -> io::Result<()> {
                match self {
                    $(Self::$variant { $($name,)* own } => own.run($($name,)* session)),+
                }
            }
        }
    };
}

mod algorithms;
mod cluster;
mod compare;
mod confusion;
mod conspecific;
mod denoise;
mod diversity;
mod export;
mod genera;
mod genes;
mod inspect;
mod mock;
mod nast;
mod optimum;
mod outliers;
mod pairs;
mod precompute;
mod reference;
mod regions;
mod report;
mod resample;
mod simulate;
mod species;
mod sweep;
mod table;
mod tree;
mod triplets;
mod uparse;
mod variation;
mod versus;

commands! {
    Inspect => inspect(data: Data),
    Pairs => pairs(data: Data),
    Cluster => cluster(cut: Cut, data: Data),
    Sweep => sweep(data: Data),
    Optimum => optimum(data: Data),
    Conspecific => conspecific(data: Data),
    Triplets => triplets(level: Level, data: Data),
    Confusion => confusion(cut: Cut, data: Data),
    Tree => tree(few: Few, data: Data),
    Algorithms => algorithms(level: Level, few: Few, data: Data),
    Compare => compare(data: Data),
    Outliers => outliers(data: Data),
    Denoise => denoise(reads: Reads),
    Uparse => uparse(reads: Reads),
    Table => table(reads: Reads),
    Mock => mock(data: Data),
    Simulate => simulate(),
    Genes => genes(data: Data),
    Export => export(cut: Cut, data: Data),
    Report => report(cut: Cut, data: Data),
    Species => species(cut: Cut, data: Data),
    Variation => variation(data: Data),
    Genera => genera(algorithm: Algorithm, data: Data),
    Regions => regions(algorithm: Algorithm, data: Data),
    Resample => resample(data: Data),
    Versus => versus(cut: Cut, data: Data),
    Diversity => diversity(cut: Cut, data: Data),
    Nast => nast(data: Data),
    Reference => reference(),
    Precompute => precompute(),
}
