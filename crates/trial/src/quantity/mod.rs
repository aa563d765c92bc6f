//! Values that carry a unit or a range, read from the way that people write them.

/// Makes a `FromStr` type readable from a file. A bare number is read as its text, so that the
/// type's own message, such as a missing unit, is the one shown.
macro_rules! written_as_text {
    ($type:ty, $schema:tt) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_any($crate::quantity::text::Text(std::marker::PhantomData))
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

/// Writes each type as the text that it displays.
macro_rules! shown_as_text {
    ($($type:ty),+) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }
    )+};
}

mod calendar;
mod dose;
mod either;
mod list;
mod named;
mod number;
mod text;
mod time;

pub use calendar::{Age, When};
pub use dose::{Doses, Level, Rates};
pub use either::Either;
pub use list::{List, Word};
pub use named::{Phase, Spending, Test};
pub use number::{Amount, Number, Positive, Probability};
pub use text::{any_case, some_case};
pub use time::{Date, Loss, Months, Rate, ShareAt, Unit};

#[cfg(test)]
mod tests;
