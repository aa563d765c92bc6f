//! A table that is built a column at a time, as Parquet or CSV.

use super::Cell;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use std::sync::Arc;

#[derive(Clone, Debug)]
enum Values {
    /// NaN is missing.
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

/// Named columns of equal length.
#[derive(Clone, Debug, Default)]
pub struct Columns(Vec<(String, Values)>);

fn write<T: DataType>(
    column: &mut SerializedColumnWriter,
    cells: impl Iterator<Item = Option<T::T>> + Clone,
) -> Result<usize> {
    let present: Vec<i16> = cells.clone().map(|own| own.is_some().into()).collect();
    column.typed::<T>().write_batch(&cells.flatten().collect::<Vec<_>>(), Some(&present), None)
}

impl Columns {
    #[must_use]
    pub fn numbers(mut self, name: &str, values: impl IntoIterator<Item: Into<f64>>) -> Self {
        self.0.push((name.into(), Values::Numbers(values.into_iter().map(Into::into).collect())));
        self
    }

    #[must_use]
    pub fn texts(mut self, name: &str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.push((name.into(), Values::Texts(values.into_iter().map(Into::into).collect())));
        self
    }

    /// These rows, in this order. A row may come twice.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        self.0.iter().fold(Self::default(), |all, (name, values)| match values {
            Values::Numbers(own) => all.numbers(name, rows.iter().map(|&row| own[row])),
            Values::Texts(own) => all.texts(name, rows.iter().map(|&row| &own[row])),
        })
    }

    pub fn rows(&self) -> usize {
        self.0.first().map_or(0, |column| match &column.1 {
            Values::Numbers(own) => own.len(),
            Values::Texts(own) => own.len(),
        })
    }

    pub fn to_csv(&self) -> std::io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.0.iter().map(|own| Cell::Text(&own.0).written()))?;
        for row in 0..self.rows() {
            writer.write_record(self.0.iter().map(|column| match &column.1 {
                Values::Numbers(own) if own[row].is_nan() => String::new(),
                Values::Numbers(own) => Cell::Number(own[row]).written(),
                Values::Texts(own) => Cell::Text(&own[row]).written(),
            }))?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    /// ```
    /// let columns = equipoise_table::Columns::default().texts("arm", ["A", "B"]);
    /// let bytes = columns.numbers("time", [1.5, f64::NAN]).to_parquet().unwrap();
    /// let table = equipoise_table::read("a.parquet", &bytes, &Default::default()).unwrap();
    /// let time = table.column("time").unwrap();
    /// assert_eq!([time.text(0), time.text(1)], [Some("1.5".into()), None]);
    /// ```
    pub fn to_parquet(&self) -> std::io::Result<Vec<u8>> {
        let fields = self.0.iter().map(|(name, values)| {
            let field = match values {
                Values::Numbers(_) => Type::primitive_type_builder(name, Physical::DOUBLE),
                Values::Texts(_) => Type::primitive_type_builder(name, Physical::BYTE_ARRAY)
                    .with_logical_type(Some(LogicalType::String)),
            };
            field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        });
        let schema = Type::group_type_builder("table").with_fields(fields.collect::<Result<_>>()?);
        let settings = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let mut file =
            SerializedFileWriter::new(Vec::new(), schema.build()?.into(), settings.into())?;
        let mut group = file.next_row_group()?;
        for (_, values) in &self.0 {
            let Some(mut column) = group.next_column()? else { break };
            match values {
                Values::Numbers(own) => write::<DoubleType>(
                    &mut column,
                    own.iter().map(|&it| (!it.is_nan()).then_some(it)),
                ),
                Values::Texts(own) => write::<ByteArrayType>(
                    &mut column,
                    own.iter().map(|it| Some(ByteArray::from(&**it))),
                ),
            }?;
            column.close()?;
        }
        group.close()?;
        Ok(file.into_inner()?)
    }
}
