//! Integration tests, as one binary because each binary costs a link.

mod commands;
mod comparison;
mod diversity;
mod files;
mod layers;
mod lessons;
mod lumps;
mod markers;
mod names;
mod nast;
mod paper;
mod peers;
mod raw;
mod regions;
mod relatives;
mod resampling;
mod samples;
mod species_otus;
mod subsets;
mod support;
mod sweeps;
mod taxa;
