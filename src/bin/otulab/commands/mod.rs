//! The commands that stream their output, or that read or write extra files. Start with [`subcommands`].
//! Every other command is defined next to its result, in `otulab::results`.

mod exports;
mod genes;
mod nast;
mod reads;
mod simulate;
mod terms;
mod versus;

use otulab::engine::Visitor;

/// Visits these commands in the order of the help.
pub fn subcommands(all: &mut impl Visitor) {
    all.visit::<versus::VersusCommand>("versus");
    all.visit::<nast::NastCommand>("nast");
    all.visit::<exports::PairsCommand>("pairs");
    all.visit::<exports::ExportCommand>("export");
    all.visit::<exports::ReportCommand>("report");
    all.visit::<reads::DenoiseCommand>("denoise");
    all.visit::<reads::UparseCommand>("uparse");
    all.visit::<reads::TableCommand>("table");
    all.visit::<reads::MockCommand>("mock");
    all.visit::<simulate::SimulateCommand>("simulate");
    all.visit::<genes::GenesCommand>("genes");
    all.visit::<terms::TermsCommand>("terms");
}
