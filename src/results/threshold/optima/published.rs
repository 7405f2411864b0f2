//! The values in Table 1 of Edgar (2018). Wherever they are shown, they must be labelled as the paper's.

use crate::results::{
    prelude::*,
    threshold::optima::{Optima, Optimum},
};

/// One of the paper's four databases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Published {
    HiQFL,
    HiQFL1,
    HiQV4,
    HiQV41,
}

/// The paper's order of columns.
const METHODS: [Method; 5] = [
    Method::Nearest,
    Method::Average,
    Method::OptiClust,
    Method::Furthest,
    Method::Greedy,
];

/// For each of [`Metric::SPECIES`]: the maxima in hundredths, and their thresholds in tenths.
type Block = [([u8; 5], [u16; 5]); 4];

const BLOCKS: [Block; 4] = [
    [
        ([99, 99, 99, 100, 98], [993, 991, 990, 988, 991]),
        ([86, 86, 85, 85, 85], [993, 985, 984, 978, 980]),
        ([62, 63, 62, 62, 63], [994, 994, 994, 993, 994]),
        ([95, 95, 95, 95, 94], [993, 988, 989, 978, 980]),
    ],
    [
        ([100, 98, 98, 99, 99], [995, 994, 994, 992, 993]),
        ([55, 61, 61, 64, 59], [996, 994, 994, 990, 993]),
        ([68, 68, 67, 67, 67], [995, 994, 994, 994, 994]),
        ([96, 97, 97, 97, 97], [995, 992, 994, 991, 993]),
    ],
    [
        ([85, 97, 92, 98, 94], [1000, 996, 996, 996, 996]),
        ([78, 79, 79, 79, 78], [1000, 996, 996, 988, 993]),
        ([51, 51, 51, 51, 52], [1000; 5]),
        ([93; 5], [1000, 996, 996, 992, 1000]),
    ],
    [
        ([93; 5], [1000; 5]),
        ([48, 50, 50, 49, 48], [1000, 996, 993, 996, 1000]),
        ([56; 5], [1000; 5]),
        ([95; 5], [1000; 5]),
    ],
];

impl Published {
    pub const ALL: [Self; 4] = [Self::HiQFL, Self::HiQFL1, Self::HiQV4, Self::HiQV41];

    /// The citation to show with these values.
    pub const SOURCE: &str = "Edgar (2018), Bioinformatics 34:2371, Table 1";

    /// The paper's database for V4 or the whole gene, with all assemblies or one per species.
    pub fn like(v4: bool, one_per_species: bool) -> Self {
        Self::ALL[2 * usize::from(v4) + usize::from(one_per_species)]
    }

    pub fn name(self) -> &'static str {
        ["HiQFL", "HiQFL_1", "HiQV4", "HiQV4_1"][self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::HiQFL => "whole genes, all assemblies",
            Self::HiQFL1 => "whole genes, one assembly per species",
            Self::HiQV4 => "V4, all assemblies",
            Self::HiQV41 => "V4, one assembly per species",
        }
    }

    /// Its optima. The paper gives values to two decimals, and no ties.
    pub fn optima(self) -> Optima {
        let rows = Metric::SPECIES.into_iter().zip(BLOCKS[self as usize]);
        let cells = rows.flat_map(|(metric, (values, tenths))| {
            (0..METHODS.len()).map(move |column| {
                let optimum = Threshold::from_tenths(tenths[column]).map(|threshold| Optimum {
                    value: f64::from(values[column]) / 100.0,
                    threshold,
                    lowest: threshold,
                    at_floor: false,
                });
                (metric, METHODS[column], optimum)
            })
        });
        Optima::listed(cells.collect())
    }
}
