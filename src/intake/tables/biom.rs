//! Reads BIOM tables. Version 1 is JSON. Version 2 is HDF5, and is what QIIME 2's `table.qza` holds.

use hdf5_reader::{Dataset, Hdf5File};
use serde::Deserialize;
use serde_json::Value;

use super::Sheet;
use crate::{
    Arrange, Error, Result,
    input::cell::{MAX_COUNT, REWRITE, WHOLE},
    input::{fault, unpack::composed},
    limits::Limits,
    words::shortened,
};

const CONVERT: &str = "If it is a BIOM table, convert it with “biom convert -i feature-table.biom -o table.tsv --to-tsv”. For a \
    .qza file, first run “qiime tools export --input-path table.qza --output-path .”.";

/// The counts of one id.
#[derive(Debug)]
pub(super) struct Feature {
    pub id: String,
    /// The counts above zero, each with the index of its sample in [`Biom::samples`].
    pub counts: Vec<(usize, u64)>,
    /// With `;` between its ranks; empty if the table has no taxonomy.
    lineage: String,
}

/// A table of counts, with a row for each feature and a column for each sample.
#[derive(Debug)]
pub(in crate::intake) struct Biom {
    pub(super) name: String,
    pub(super) samples: Vec<String>,
    features: Vec<Feature>,
}

#[derive(Deserialize)]
struct Json {
    rows: Vec<Entry>,
    columns: Vec<Entry>,
    matrix_type: String,
    data: Vec<Vec<f64>>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    #[serde(default)]
    metadata: Value,
}

impl Entry {
    /// R's biomformat writes the ranks as the metadata itself.
    fn lineage(&self) -> String {
        match self.metadata.get("taxonomy").unwrap_or(&self.metadata) {
            Value::String(lineage) => lineage.clone(),
            Value::Array(ranks) => {
                Vec::from_iter(ranks.iter().map(|rank| rank.as_str().unwrap_or_default())).join(";")
            }
            _ => String::new(),
        }
    }
}

impl Biom {
    pub const FORMAT: &str = "BIOM table";

    /// Reads version 1.
    pub fn of_json(name: &str, text: &str, limits: &Limits) -> Result<Self> {
        let json: Json = serde_json::from_str(text).map_err(|_| unreadable(name, "JSON"))?;
        let features = json.rows.iter().map(|row| (row.id.clone(), row.lineage()));
        let samples = json.columns.into_iter().map(|column| column.id).collect();
        let mut biom = Self::new(name, features.collect(), samples, limits)?;
        let is_index = |value: f64| value >= 0.0 && value.fract() == 0.0;
        for (at, values) in json.data.iter().enumerate() {
            match (json.matrix_type.as_str(), &values[..]) {
                ("sparse", &[row, sample, value]) if is_index(row) && is_index(sample) => {
                    biom.add(row as usize, sample as usize, value)?
                }
                ("dense", _) if values.len() == biom.samples.len() => {
                    let mut values = values.iter().enumerate();
                    values.try_for_each(|(sample, &value)| biom.add(at, sample, value))?
                }
                _ => return Err(unreadable(name, "JSON")),
            }
        }
        biom.finish()
    }

    /// Reads version 2.
    pub fn of_hdf5(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        let damaged = |_| unreadable(name, "HDF5");
        let file = Hdf5File::from_bytes(bytes).map_err(damaged)?;
        // Arrays are compressed, so each is measured before it is read.
        let open = |path: &str| -> Result<Dataset> {
            let array = file.dataset(path).map_err(damaged)?;
            let size = array.shape().iter().copied().fold(8, u64::saturating_mul);
            (size <= limits.bytes)
                .then_some(array)
                .ok_or_else(|| limits.too_many_bytes(name))
        };
        let texts = |path| open(path)?.read_strings().map_err(damaged);
        let indices = |path| -> Result<Vec<i32>> {
            let array = open(path)?.read_array().map_err(damaged)?;
            Ok(array.into_raw_vec_and_offset().0)
        };

        let ids = texts("observation/ids")?;
        let ranks = match file.dataset("observation/metadata/taxonomy") {
            Ok(_) => texts("observation/metadata/taxonomy")?,
            Err(_) => Vec::new(),
        };
        let mut lineages = ranks.chunks((ranks.len() / ids.len().max(1)).max(1));
        let features = ids
            .into_iter()
            .map(|id| (id, lineages.next().unwrap_or_default().join(";")));
        let mut biom = Self::new(name, features.collect(), texts("sample/ids")?, limits)?;

        let starts = indices("observation/matrix/indptr")?;
        let samples = indices("observation/matrix/indices")?;
        let values = open("observation/matrix/data")?.read_array::<f64>();
        let (values, _) = values.map_err(damaged)?.into_raw_vec_and_offset();
        let is_whole = starts.len() == biom.features.len() + 1
            && starts.is_sorted()
            && starts[0] == 0
            && [samples.len(), values.len()] == [starts[starts.len() - 1] as usize; 2];
        if !is_whole {
            return Err(unreadable(name, "HDF5"));
        }
        for (row, &[from, to]) in starts.array_windows().enumerate() {
            for at in from as usize..to as usize {
                biom.add(row, samples[at] as usize, values[at])?;
            }
        }
        biom.finish()
    }

    /// A table of zeros. `features` are ids with their lineages.
    fn new(
        name: &str,
        features: Vec<(String, String)>,
        samples: Vec<String>,
        limits: &Limits,
    ) -> Result<Self> {
        limits.check_records(name, features.len() as u64)?;
        let plain = |text: String| composed(text.into()).into_owned();
        let feature = |(id, lineage)| Feature {
            id: plain(id),
            counts: Vec::new(),
            lineage,
        };
        Ok(Self {
            name: name.to_owned(),
            samples: samples.into_iter().map(plain).collect(),
            features: features.into_iter().map(feature).collect(),
        })
    }

    fn add(&mut self, row: usize, sample: usize, value: f64) -> Result<()> {
        let Some((feature, name)) = self.features.get_mut(row).zip(self.samples.get(sample)) else {
            let cause = "The table has counts outside its rows and columns.";
            return Err(fault(&self.name, None, cause, REWRITE));
        };
        if value.fract() != 0.0 || !(0.0..=MAX_COUNT as f64).contains(&value) {
            let [id, name] = [&feature.id, name].map(|text| shortened(text));
            let cause =
                format!("“{id}” has the value {value} in sample “{name}”, which is not a count.");
            return Err(fault(&self.name, None, &cause, WHOLE));
        }
        feature
            .counts
            .extend((value > 0.0).then_some((sample, value as u64)));
        Ok(())
    }

    fn finish(mut self) -> Result<Self> {
        for Feature { id, counts, .. } in &mut self.features {
            counts.arrange();
            if let Some([(sample, _), _]) = counts.array_windows().find(|[a, b]| a.0 == b.0) {
                let [id, sample] = [&*id, &self.samples[*sample]].map(|text| shortened(text));
                let cause = format!("“{id}” has two counts in sample “{sample}”.");
                return Err(fault(&self.name, None, &cause, REWRITE));
            }
        }
        Ok(self)
    }

    /// Each row with its number, from 1.
    pub(super) fn rows(&self) -> impl Iterator<Item = (u64, &Feature)> {
        (1..).zip(&self.features)
    }

    /// Its lineages as a table of taxonomy, if it has any.
    pub fn taxonomy(&self) -> Option<Sheet> {
        let mut text = "Feature ID\tTaxon\n".to_owned();
        let headings = text.len();
        for Feature { id, lineage, .. } in &self.features {
            if lineage.contains(char::is_alphanumeric) {
                let [id, lineage] = [id, lineage].map(|text| Sheet::cell(text));
                text.extend([&id, "\t", &lineage, "\n"]);
            }
        }
        let mut sheet = (text.len() > headings)
            .then(|| Sheet::of_cells(format!("{}/taxonomy", self.name), text))?;
        // A BIOM table comes from a survey, so its lineages can only be a classifier's predictions.
        sheet.is_classified = true;
        Some(sheet)
    }
}

fn unreadable(name: &str, format: &str) -> Error {
    let cause = format!("This {format} file could not be read as a BIOM table.");
    fault(name, None, &cause, CONVERT)
}
