//! Small files that would take all the memory or all the time, and inputs just past a limit.

use crate::home::Home;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use std::io::Write;

fn packed(bytes: &[u8], times: usize) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    (0..times).for_each(|_| packer.write_all(bytes).unwrap());
    packer.finish().unwrap()
}

/// A page that draws the first of these streams, each given with the keys of its dictionary. Each
/// knows the next as `/X`.
fn pdf(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let next = |number: usize| format!("/Resources<</XObject<</X {number} 0 R>>>>");
    let mut bytes = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>\
        endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{}>>endobj\n",
        next(5)
    )
    .into_bytes();
    for ((keys, data), number) in streams.iter().zip(4..) {
        let head =
            format!("{number} 0 obj<<{keys}{}/Length {}>>stream\n", next(number + 1), data.len());
        bytes.extend([head.as_bytes(), data, b"\nendstream endobj\n"].concat());
    }
    [&bytes[..], b"trailer<</Root 1 0 R>>\n%%EOF"].concat()
}

#[test]
fn a_pdf_that_unpacks_or_draws_without_end_is_refused() {
    let form =
        ("/Subtype/Form/BBox[0 0 99 99]", &b"/X Do /X Do /X Do /X Do /X Do /X Do /X Do /X Do"[..]);
    let picture =
        "/Subtype/Image/Width 60000/Height 60000/ColorSpace/DeviceGray/BitsPerComponent 1";
    let files = [
        (pdf(&[("/Filter/FlateDecode", &packed(&[b' '; 1 << 20], 257))]), "256 MiB"),
        (
            pdf(&[("/Filter[/FlateDecode/FlateDecode]", &packed(&packed(b" ", 1), 1))]),
            "packed twice",
        ),
        (pdf(&[form; 12]), "five million"),
        (pdf(&[("", b"500 0 0 500 50 50 cm /X Do"), (picture, b"0")]), "150 million pixels"),
    ];
    let home = Home::new();
    for (bytes, words) in files {
        home.write("a.pdf", bytes);
        home.fails("evidence digitize a.pdf", 2, &[words]);
    }
}

#[test]
fn json_of_endless_values_is_refused() {
    let home = Home::new();
    let head = r#"{"datasetJSONVersion":"1.1.0","records":1,"columns":[{"name":"a","dataType":"integer"}]"#;
    home.write("wide.json", format!("{head},\"rows\":[[{}1]]}}", "1,".repeat(20_000)));
    home.fails("columns wide.json", 2, &["at most 20000 values"]);
    home.write("record.jsonl", format!("{{\"protocolSection\":[{}0]}}", "0,".repeat(5_000_000)));
    home.fails("registry show record.jsonl", 2, &["five million"]);
}

#[test]
fn an_input_past_a_limit_is_refused_by_name() {
    let home = Home::new();
    std::fs::File::create(home.path("huge.csv")).unwrap().set_len((1 << 30) + 1).unwrap();
    home.fails("columns huge.csv", 2, &["over 1024 MiB"]);
    home.write("titles.csv", "A title\n".repeat(200) + "a,b\n1,2\n");
    home.fails("columns titles.csv", 2, &["the first 200 lines"]);
    home.fails(
        "dose table --design tite-boin --target 0.3 --doses 3 --up-to 39",
        2,
        &["--up-to", "36"],
    );
    let rows: String =
        (0..244).map(|row| format!("{},{},{},{row},1\n", row % 4, row / 4, row % 2)).collect();
    home.write("wedge.csv", format!("site,period,arm,time,died\n{rows}"));
    let wedge = "analyze wedge.csv --arm arm --control 0 --time time --event died --cluster site --period period";
    home.fails(wedge, 2, &["over 60 periods"]);
    home.write("long.toml", format!("format = 1\naccrual.duration = '{}'", "x".repeat(900_000)));
    assert!(home.command("design long.toml").output().unwrap().stderr.len() < 5000);
}

/// The levels are noise, so no weights may be chosen for them.
#[test]
fn a_covariate_of_many_sparse_levels_is_no_reason_to_weight_for_dropout() {
    let (home, mut random) = (Home::new(), equipoise_numerics::random::Random::new(1, 0));
    let row = |row: usize| {
        let [event, leaves] = [12.0, 40.0].map(|mean| -mean * random.uniform().ln());
        format!(
            "{},s{},{},{}\n",
            row % 2,
            row / 2 % 60,
            event.min(leaves),
            u8::from(event < leaves)
        )
    };
    home.write("a.csv", format!("arm,z,time,died\n{}", (0..600).map(row).collect::<String>()));
    let result =
        home.json("analyze a.csv --arm arm --control 0 --time time --event died --covariates z");
    assert!(result["checks"].to_string().contains("too many levels"), "{}", result["checks"]);
    assert_ne!(result["primary"]["method"], "censoring-weights");
}
