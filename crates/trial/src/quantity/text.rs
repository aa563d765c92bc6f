//! The deserialiser shared by every value that is written as text.

use crate::Problem;
use serde::de::{
    Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, Visitor,
    value::MapAccessDeserializer,
};
use std::{fmt, marker::PhantomData, str::FromStr};

pub(crate) struct Text<T>(pub PhantomData<T>);

impl<'de, T: FromStr<Err = Problem>> Visitor<'de> for Text<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value, such as 0.7 or \"18 months\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        let words: Vec<&str> = text.split_whitespace().collect();
        words.join(" ").parse().map_err(E::custom)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&format!("{number:?}"))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    /// TOML hands over a bare date as a map.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        match toml::value::Datetime::deserialize(MapAccessDeserializer::new(map)) {
            Ok(date) => self.visit_str(&date.to_string()),
            Err(_) => Err(Error::invalid_type(serde::de::Unexpected::Other("table"), &self)),
        }
    }
}

/// Reads one of an enum's names, whatever its case and however its words are joined.
pub fn any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    named(&String::deserialize(from)?)
}

fn named<'de, T: Deserialize<'de>, E: Error>(name: &str) -> Result<T, E> {
    T::deserialize(
        name.trim().to_lowercase().replace([' ', '_', '–', '/'], "-").into_deserializer(),
    )
}

/// [`any_case`], for a key that may be left out.
pub fn some_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Option::<String>::deserialize(from)?.as_deref().map(named).transpose()
}
