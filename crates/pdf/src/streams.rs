//! Refuses a PDF whose streams would unpack to more than any page needs. The interpreter has no
//! limit of its own.

use crate::Fault;
use hayro::hayro_syntax::object::{Object, Stream};
use hayro::hayro_syntax::{Filter, Pdf};
use std::io::{self, Read};

const LARGEST_STREAM: u64 = 1 << 28;
/// No Flate data unpack to more than this many times their size.
const BEST_RATIO: u64 = 1032;

fn is_too_large(stream: &Stream<'_>) -> bool {
    let filters = stream.filters();
    let expands = |own: &&Filter| {
        matches!(own, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode)
    };
    // Packing twice gains nothing on real content.
    if filters.iter().filter(expands).count() > 1 {
        return true;
    }
    let packed = stream.raw_data();
    let unpacked = || {
        let mut from = flate2::read::ZlibDecoder::new(&*packed).take(LARGEST_STREAM + 1);
        io::copy(&mut from, &mut io::sink()).unwrap_or(0)
    };
    filters.first() == Some(&Filter::FlateDecode)
        && packed.len() as u64 * BEST_RATIO > LARGEST_STREAM
        && unpacked() > LARGEST_STREAM
}

pub fn check(pdf: &Pdf) -> Result<(), Fault> {
    let mut objects = pdf.objects().into_iter();
    match objects.any(|own| matches!(own, Object::Stream(stream) if is_too_large(&stream))) {
        true => Err(Fault::new(
            "a part of this PDF is packed twice, or unpacks to over 256 MiB",
            "Print the pages that you need to a new PDF.",
        )),
        false => Ok(()),
    }
}
